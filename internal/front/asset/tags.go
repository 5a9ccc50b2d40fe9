package asset

import (
	"math"
	"strconv"
	"strings"
)

const noName = "None"

// tag is a stored property whose value has not been decoded.
type tag struct {
	name, kind string
	index      int // in a fixed array
	isTrue     bool
	data       []byte
}

// tags are the properties of an object or struct. Asking for one that is not stored gives zero.
type tags struct {
	f    *file
	list []tag
}

// body returns an export's tags, and a cursor on what follows them. A null or imported object has neither.
func (f *file) body(o object) (tags, cursor) {
	e := f.export(o)
	if o <= 0 {
		return tags{f: f}, cursor{file: f}
	}
	c := cursor{f, f.view(e.offset, e.size)}
	if f.ue5 >= ue5TagExtensions {
		c.skipIf(c.u8()&overridable != 0, 1)
	}
	t := c.tags()
	f.check(e.tagsEnd == 0 || e.tagsEnd == e.size-int64(len(c.data)), "an object's properties do not end where it says")
	if e.flags&defaultObjectFlag == 0 {
		c.skipIf(c.bool(), 16)
	}
	return t, c
}

func (f *file) tagsOf(o object) tags {
	t, _ := f.body(o)
	return t
}

func (c *cursor) tags() tags {
	first := len(c.tagList)
	for {
		next, size, ok := c.tagHeader()
		if !ok {
			return tags{c.file, c.tagList[first:]}
		}
		next.data = c.take(size)
		c.tagList = append(c.tagList, next)
	}
}

// The bits of a tag's flags, and of its extension.
const (
	tagHasIndex     = 0x01
	tagHasGUID      = 0x02
	tagHasExtension = 0x04
	tagIsTrue       = 0x10

	overridable = 0x02
)

func (c *cursor) tagHeader() (t tag, size int, ok bool) {
	if t.name = c.name(); c.failure != nil || len(t.name) == len(noName) && strings.EqualFold(t.name, noName) {
		return t, 0, false
	}
	t.kind = c.name()
	if c.ue5 < ue5TypeTrees {
		size, t.index = c.int(), c.int()
		c.oldTagExtras(&t)
		return t, size, true
	}
	for pending := c.count(12); pending > 0 && c.failure == nil; pending-- {
		c.nameRef()
		pending += c.count(12)
	}
	size = c.int()
	flags := c.u8()
	if flags&tagHasIndex != 0 {
		t.index = c.int()
	}
	c.skipIf(flags&tagHasGUID != 0, 16)
	if flags&tagHasExtension != 0 {
		c.skipIf(c.u8()&overridable != 0, 5)
	}
	t.isTrue = flags&tagIsTrue != 0
	return t, size, true
}

func (c *cursor) oldTagExtras(t *tag) {
	switch t.kind {
	case "StructProperty":
		c.nameRef()
		c.skipIf(c.ue4 >= ue4StructGUIDInTag, 16)
	case "BoolProperty":
		t.isTrue = c.u8() != 0
	case "ByteProperty", "EnumProperty", "ArrayProperty", "OptionalProperty":
		c.nameRef()
	case "SetProperty":
		c.skipIf(c.ue4 >= ue4SetAndMapTags, 8)
	case "MapProperty":
		c.skipIf(c.ue4 >= ue4SetAndMapTags, 16)
	}
	if c.ue4 >= ue4PropertyGUIDInTag {
		c.skipIf(c.u8() != 0, 16)
	}
	if c.ue5 >= ue5TagExtensions {
		c.skipIf(c.u8()&overridable != 0, 5)
	}
}

func (t tags) find(name string) (tag, bool) {
	for i := range t.list {
		if len(t.list[i].name) == len(name) && strings.EqualFold(t.list[i].name, name) {
			return t.list[i], true
		}
	}
	return tag{}, false
}

func (t tags) has(name string) bool {
	_, ok := t.find(name)
	return ok
}

// decode reads a property's whole value, if it is stored with the given kind.
func decode[T any](t tags, name, kind string, read func(*cursor) T) (value T) {
	if found, ok := t.find(name); ok && found.kind == kind {
		c := cursor{t.f, found.data}
		value = read(&c)
		c.end(name)
	}
	return value
}

func (t tags) object(name string) object { return decode(t, name, "ObjectProperty", (*cursor).object) }

func (t tags) ref(name string) Ref { return t.f.ref(t.object(name)) }

func (t tags) guid(name string) GUID { return decode(t, name, "StructProperty", (*cursor).guid) }

func (t tags) fields(name string) tags {
	return tags{t.f, decode(t, name, "StructProperty", (*cursor).tags).list}
}

// objects returns an array's objects, without the null ones.
func (t tags) objects(name string) []object {
	return decode(t, name, "ArrayProperty", func(c *cursor) (objects []object) {
		for range c.count(4) {
			if o := c.object(); o != 0 {
				objects = append(objects, o)
			}
		}
		return objects
	})
}

func (t tags) structs(name string) []tags {
	return decode(t, name, "ArrayProperty", func(c *cursor) (items []tags) {
		count := c.count(8)
		if c.ue4 >= ue4ArrayInnerTag && c.ue5 < ue5TypeTrees && len(c.data) > 0 {
			c.tagHeader()
		}
		for i := 0; i < count && c.failure == nil; i++ {
			items = append(items, c.tags())
		}
		return items
	})
}

// text returns a value as Property.Value has it, except that the name None is empty.
func (t tags) text(name string) string {
	found, ok := t.find(name)
	if !ok {
		return ""
	}
	if value := t.f.property(found).Value; value != noName {
		return value
	}
	return ""
}

func (t tags) isTrue(name string) bool {
	found, _ := t.find(name)
	return found.isTrue
}

func (t tags) number(name string) int64 {
	found, _ := t.find(name)
	c := cursor{t.f, found.data}
	switch len(found.data) {
	case 4:
		return int64(c.int())
	case 8:
		return int64(c.u64())
	}
	return 0
}

func (t tags) properties() Properties {
	if len(t.list) == 0 {
		return nil
	}
	all := make(Properties, 0, len(t.list))
	for _, stored := range t.list {
		if stored.index == 0 {
			all = append(all, t.f.property(stored))
		}
	}
	return all
}

func (f *file) property(t tag) Property {
	p, c := Property{Name: t.name}, cursor{f, t.data}
	switch t.kind {
	case "BoolProperty":
		p.Value = strconv.FormatBool(t.isTrue)
	case "NameProperty":
		p.Value = c.name()
	case "ByteProperty", "EnumProperty":
		p.Value = c.enumerator()
	case "StrProperty":
		p.Value = c.string()
	case "IntProperty":
		p.Value = strconv.Itoa(c.int())
	case "UInt32Property":
		p.Value = strconv.FormatUint(uint64(c.u32()), 10)
	case "Int64Property":
		p.Value = strconv.FormatInt(int64(c.u64()), 10)
	case "UInt64Property":
		p.Value = strconv.FormatUint(c.u64(), 10)
	case "FloatProperty":
		p.Value = strconv.FormatFloat(float64(math.Float32frombits(c.u32())), 'g', -1, 32)
	case "DoubleProperty":
		p.Value = strconv.FormatFloat(math.Float64frombits(c.u64()), 'g', -1, 64)
	case "ObjectProperty", "ClassProperty":
		p.Object = f.ref(c.object())
	default:
		return p
	}
	c.end(t.name)
	return p
}

func (c *cursor) enumerator() string {
	if len(c.data) == 1 {
		return strconv.Itoa(int(c.u8()))
	}
	name := c.name()
	if _, short, qualified := strings.Cut(name, "::"); qualified {
		return short
	}
	return name
}
