package asset

import "bytes"

const (
	packageTag        = "\xc1\x83\x2a\x9e"
	pointerStart      = "version https://git-lfs"
	withoutEditorData = 1 << 31 // a package flag
)

// The file versions at which the layout changed.
const (
	ue4NotForEditorGame  = 365
	ue4StructGUIDInTag   = 441
	ue4GatherableText    = 459
	ue4ExportIsAsset     = 485
	ue4ArrayInnerTag     = 500
	ue4PropertyGUIDInTag = 503
	ue4NameHashes        = 504
	ue4Dependencies      = 507
	ue4ExportTemplate    = 508
	ue4SetAndMapTags     = 509
	ue4WideExportSizes   = 511
	ue4LocalizationID    = 516
	ue4ImportPackage     = 520
	ue4Newest            = 522

	ue5OptionalResources = 1003
	ue5NoExportGUID      = 1005
	ue5InheritedInstance = 1006
	ue5SoftObjectPaths   = 1008
	ue5TagOffsets        = 1010
	ue5TagExtensions     = 1011
	ue5TypeTrees         = 1012
	ue5MetadataOffset    = 1014
	ue5Cells             = 1015
	ue5SavedHash         = 1016
	ue5Newest            = 1018

	newestLayout = -9
)

// stream is one of the engine's custom versions, each of which counts on its own.
type stream uint8

const (
	blueprintsStream stream = iota
	frameworkStream
	editorStream
	releaseStream
	fortniteStream
	ue5MainStream
	ue5ReleaseStream
	streamCount
)

var streamKeys = [streamCount]GUID{
	{0xB0D832E4, 0x1F894F0D, 0xACCF7EB7, 0x36FD4AA2},
	{0xCFFC743F, 0x43B04480, 0x939114DF, 0x171D2073},
	{0xE4B068ED, 0xF49442E9, 0xA231DA0B, 0x2E46BB41},
	{0x9C54D522, 0xA8264FBE, 0x94210746, 0x61B482D0},
	{0x601D1886, 0xAC644F84, 0xAA16D3DE, 0x0DEAC7D6},
	{0x697DD581, 0xE64F41AB, 0xAA4A51EC, 0xBEB7B628},
	{0xD89B5E42, 0x24BD4D46, 0x8412ACA8, 0xDF641779},
}

// gate is the custom version at which a field appeared.
type gate struct {
	stream  stream
	version int
}

var (
	pinsInNodes       = gate{blueprintsStream, 4}
	mapAndSetPins     = gate{blueprintsStream, 6}
	containerByte     = gate{frameworkStream, 26}
	pinsUseNames      = gate{frameworkStream, 31}
	signInNumberText  = gate{editorStream, 21}
	invariantText     = gate{editorStream, 32}
	wrapperInPinTypes = gate{releaseStream, 32}
	castPurity        = gate{fortniteStream, 85}
	notesInText       = gate{fortniteStream, 260}
	pastKnownEngines  = gate{fortniteStream, 269}
	pinSourceIndex    = gate{ue5MainStream, 50}
	wideTextArguments = gate{ue5ReleaseStream, 12}
	precisionInPins   = gate{ue5ReleaseStream, 36}
)

type table struct{ count, offset int }

// summary is the start of a package, which says where everything else is.
type summary struct {
	ue4, ue5                            int
	custom                              [streamCount]int
	headerSize                          int
	nameTable, exportTable, importTable table
	afterExports                        int
}

func (s *summary) has(g gate) bool { return s.custom[g.stream] >= g.version }

func (f *file) readSummary(head []byte) {
	if bytes.HasPrefix(head, []byte(pointerStart)) {
		f.fail(Pointer, "")
	}
	c := cursor{f, head}
	c.check(bytes.HasPrefix(c.data, []byte(packageTag)), "it does not start as a package does")
	c.take(len(packageTag))
	layout := c.readFileVersions()
	if f.ue5 >= ue5SavedHash {
		c.take(20)
		f.headerSize = c.int()
	}
	c.readCustomVersions(layout)
	if f.ue5 < ue5SavedHash {
		f.headerSize = c.int()
	}
	c.rawString()
	if c.u32()&withoutEditorData != 0 {
		f.fail(Cooked, "")
	}
	c.check(0 < f.headerSize && int64(f.headerSize) <= f.size, "it is shorter than its header")
	f.nameTable = c.table(4)
	c.skipIf(f.ue5 >= ue5SoftObjectPaths, 8)
	if f.ue4 >= ue4LocalizationID {
		c.rawString()
	}
	c.skipIf(f.ue4 >= ue4GatherableText, 8)
	f.exportTable, f.importTable = c.table(f.exportSize()), c.table(f.importSize())
	c.skipIf(f.ue5 >= ue5Cells, 16)
	c.skipIf(f.ue5 >= ue5MetadataOffset, 4)
	f.afterExports = c.int()
	c.check(f.nameTable.count > 0, "it has no names")
}

func (c *cursor) readFileVersions() (layout int) {
	layout = c.int()
	c.check(layout <= -2, "its layout is unknown")
	if layout < newestLayout {
		c.fail(Newer, "")
	}
	c.skipIf(layout != -4, 4)
	c.ue4 = c.int()
	if layout <= -8 {
		c.ue5 = c.int()
	}
	c.take(4)
	c.check(c.ue4 >= 0 && c.ue5 >= 0, "its version is negative")
	if c.ue4 == 0 {
		c.fail(Cooked, "")
	} else if c.ue4 > ue4Newest || c.ue5 > ue5Newest {
		c.fail(Newer, "")
	}
	return layout
}

func (c *cursor) readCustomVersions(layout int) {
	for range c.count(8) {
		if layout == -2 {
			c.take(8)
			continue
		}
		key, version := c.guid(), c.int()
		for s := range streamKeys {
			if streamKeys[s][0] == key[0] && streamKeys[s] == key {
				c.custom[s] = version
			}
		}
		if layout > -6 {
			c.rawString()
		}
	}
}

func (c *cursor) table(entrySize int) table {
	t := table{count: c.int(), offset: c.int()}
	if !c.check(0 <= t.count && 0 <= t.offset && t.offset <= c.headerSize-entrySize*t.count, "a table lies outside the header") {
		return table{}
	}
	return t
}

func sizeIf(present bool, size int) int {
	if present {
		return size
	}
	return 0
}

func (s *summary) importSize() int {
	return 28 + sizeIf(s.ue4 >= ue4ImportPackage, 8) + sizeIf(s.ue5 >= ue5OptionalResources, 4)
}

func (s *summary) exportSize() int {
	return 32 + sizeIf(s.ue4 >= ue4ExportTemplate, 4) + sizeIf(s.ue4 >= ue4WideExportSizes, 8) +
		s.unusedExportFields() + sizeIf(s.ue5 >= ue5TagOffsets, 16)
}

// unusedExportFields is the size of what lies between an export's offset and the offsets of its tags.
func (s *summary) unusedExportFields() int {
	return 16 + sizeIf(s.ue5 < ue5NoExportGUID, 16) + sizeIf(s.ue5 >= ue5InheritedInstance, 4) +
		sizeIf(s.ue4 >= ue4NotForEditorGame, 4) + sizeIf(s.ue4 >= ue4ExportIsAsset, 4) +
		sizeIf(s.ue5 >= ue5OptionalResources, 4) + sizeIf(s.ue4 >= ue4Dependencies, 20)
}
