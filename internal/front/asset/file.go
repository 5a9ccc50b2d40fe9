package asset

import (
	"encoding/binary"
	"io"
	"slices"
	"strconv"
)

// maxChain ends a walk along outers or redirects that form a loop.
const maxChain = 64

// object is a place in the tables: 0 is null, k is export k-1, and -k is import k-1.
type object int32

// nameRef is an entry of the name table. A number k above zero appends _ and k-1.
type nameRef struct{ index, number int32 }

type imported struct {
	class, name nameRef
	outer       object
}

type exported struct {
	class, super, outer   object
	name                  nameRef
	flags                 uint32
	offset, size, tagsEnd int64
}

const defaultObjectFlag = 0x10

// file is a package that is being read, by one goroutine. It keeps its first failure, after which no read leads anywhere,
// so decoders look at the failure only when they are done.
type file struct {
	summary
	source  io.ReaderAt
	size    int64
	asset   *Asset
	renames *renames
	failure *Unread
	window  window
	// allotted counts the bytes of all windows.
	allotted int64
	// typeSize is the length of the last pin type, which nearly all of a file's share.
	typeSize int
	scratch
}

// scratch is memory that is used again for the next package, so nothing that outlives the reading may point into it.
type scratch struct {
	bytes      []byte // of the latest windows
	streamed   []byte
	names      []rawString
	spelled    []string
	imports    []imported
	importRefs []Ref // by import, once asked for
	exports    []exported
	tagList    []tag
	pinList    []storedPin
	keyList    []pinKey
	types      map[string]*Type // by their stored form
	wiring     wires
	passing    passingNode
	interned   *internTable
}

// open reads a package's summary, names and imports.
func (f *file) open(a *Asset, source io.ReaderAt, size int64, r *renames) {
	*f = file{source: source, size: size, asset: a, renames: r, scratch: scratch{
		bytes: f.bytes[:0], names: f.names[:0], spelled: f.spelled[:0], imports: f.imports[:0], importRefs: f.importRefs[:0],
		exports: f.exports[:0], tagList: f.tagList[:0], pinList: f.pinList[:0], keyList: f.keyList[:0],
		types: emptied(f.types), streamed: f.streamed, wiring: f.wiring, passing: f.passing, interned: f.interned,
	}}
	if f.interned == nil {
		f.interned = new(internTable)
	}
	f.readSummary(f.view(0, min(size, headSize)))
	f.readNamesAndImports()
}

func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil {
		return map[K]V{}
	}
	clear(m)
	return m
}

// zeroed returns n zero values, in the given memory if they fit.
func zeroed[T any](memory []T, n int) []T {
	memory = slices.Grow(memory[:0], n)[:n]
	clear(memory)
	return memory
}

func (f *file) fail(cause Cause, detail string) {
	if f.failure != nil {
		return
	}
	if cause == Damaged && f.has(pastKnownEngines) {
		cause = Newer
	}
	f.failure = &Unread{Path: f.asset.Path, Cause: cause, Detail: detail}
}

// check reports whether the file is still sound.
func (f *file) check(ok bool, otherwise string) bool {
	if !ok {
		f.fail(Damaged, otherwise)
	}
	return f.failure == nil
}

func (f *file) readNamesAndImports() {
	start, imports := f.nameTable.offset, f.importTable.offset
	if !f.check(start < imports, "its tables are out of order") {
		return
	}
	tables := f.view(int64(start), int64(imports-start+f.importTable.count*f.importSize()))
	if f.failure != nil {
		return
	}
	f.readNames(tables[:imports-start])
	f.readImports(tables[imports-start:])
}

// readNames and readImports run for every file of a project, so they use a cursor only for what is unusual.
func (f *file) readNames(data []byte) {
	hashSize := sizeIf(f.ue4 >= ue4NameHashes, 4)
	for range f.nameTable.count {
		if len(data) > 4 {
			if end := 4 + int(int32(binary.LittleEndian.Uint32(data))); 4 < end && end <= len(data)-hashSize && data[end-1] == 0 {
				f.names, data = append(f.names, rawString{data: data[4 : end-1]}), data[end+hashSize:]
				continue
			}
		}
		c := cursor{f, data}
		f.names = append(f.names, c.rawString())
		if c.take(hashSize); f.failure != nil {
			return
		}
		data = c.data
	}
}

func (f *file) readImports(data []byte) {
	for size := f.importSize(); len(data) >= size && f.failure == nil; data = data[size:] {
		word := func(i int) int32 { return int32(binary.LittleEndian.Uint32(data[4*i:])) }
		entry := imported{class: nameRef{word(2), word(3)}, outer: object(word(4)), name: nameRef{word(5), word(6)}}
		f.check(f.isName(nameRef{word(0), word(1)}) && f.isName(entry.class) && f.isName(entry.name), noSuchName)
		f.check(f.isObject(entry.outer), noSuchObject)
		f.imports = append(f.imports, entry)
	}
}

const (
	noSuchName   = "a name is not in the name table"
	noSuchObject = "an object is not in the tables"
)

func (f *file) isName(n nameRef) bool { return uint(n.index) < uint(len(f.names)) && n.number >= 0 }

func (f *file) isObject(o object) bool {
	return -f.importTable.count <= int(o) && int(o) <= f.exportTable.count
}

func (f *file) readExports() {
	f.exports = f.exports[:0]
	length := f.exportTable.count * f.exportSize()
	f.check(f.exportTable.offset+length == f.afterExports, "the export table does not end at the next table")
	c, unused := cursor{f, f.view(int64(f.exportTable.offset), int64(length))}, f.unusedExportFields()
	left := f.size // exports do not overlap, which bounds the work of reading them all
	for i := 0; i < f.exportTable.count && f.failure == nil; i++ {
		e := exported{class: c.object(), super: c.object()}
		c.skipIf(f.ue4 >= ue4ExportTemplate, 4)
		e.outer, e.name, e.flags = c.object(), c.nameRef(), c.u32()
		if f.ue4 >= ue4WideExportSizes {
			e.size, e.offset = int64(c.u64()), int64(c.u64())
		} else {
			e.size, e.offset = int64(c.int()), int64(c.int())
		}
		c.take(unused)
		if f.ue5 >= ue5TagOffsets {
			c.take(8)
			e.tagsEnd = int64(c.u64())
		}
		f.check(0 <= e.size && e.size <= left && 0 <= e.offset && e.offset <= f.size-e.size, "it is cut short")
		left -= e.size
		f.exports = append(f.exports, e)
	}
}

// eachExport yields every export with its place.
func (f *file) eachExport(yield func(object, exported) bool) {
	for i := 0; i < len(f.exports) && f.failure == nil; i++ {
		if !yield(object(i+1), f.exports[i]) {
			return
		}
	}
}

func (f *file) spell(n nameRef) string {
	if f.failure != nil {
		return ""
	}
	if len(f.spelled) == 0 {
		f.spelled = zeroed(f.spelled, len(f.names))
	}
	if f.spelled[n.index] == "" {
		f.spelled[n.index] = f.interned.spell(f.names[n.index])
	}
	if n.number > 0 {
		return f.spelled[n.index] + "_" + strconv.Itoa(int(n.number-1))
	}
	return f.spelled[n.index]
}

// export returns the zero entry for an object that is null or imported.
func (f *file) export(o object) exported {
	if o <= 0 || int(o) > len(f.exports) {
		return exported{}
	}
	return f.exports[o-1]
}

// place returns an object's name and the object that it is in.
func (f *file) place(o object) (name string, outer object) {
	switch {
	case o == 0 || f.failure != nil:
		return "", 0
	case o < 0:
		return f.spell(f.imports[-o-1].name), f.imports[-o-1].outer
	}
	return f.spell(f.export(o).name), f.export(o).outer
}

func (f *file) nameOf(o object) string {
	name, _ := f.place(o)
	return name
}

func (f *file) classNameOf(o object) string { return f.nameOf(f.export(o).class) }

// storedRef names an object as the file does.
func (f *file) storedRef(o object) Ref {
	if o == 0 {
		return Ref{}
	}
	at := o
	for range maxChain {
		name, outer := f.place(at)
		if outer == 0 && at < 0 {
			return Ref{name, f.nameOf(o)}
		} else if outer == 0 {
			return Ref{f.asset.Package, f.nameOf(o)}
		}
		at = outer
	}
	f.fail(Damaged, "an object is inside itself")
	return Ref{}
}

// ref names an object as it is called today.
func (f *file) ref(o object) Ref {
	if o >= 0 || f.failure != nil {
		return f.storedRef(o)
	}
	if len(f.importRefs) == 0 {
		f.importRefs = zeroed(f.importRefs, len(f.imports))
	}
	known := &f.importRefs[-o-1]
	if known.IsZero() {
		*known = f.renames.object(f.storedRef(o))
	}
	return *known
}
