package sym

import (
	"slices"

	"github.com/replint/replint/reference"
)

// FastArray is a struct that derives from FFastArraySerializer and declares the array of items.
type FastArray struct {
	Class *Class
	Items *Field
}

// IsFastArray reports whether the class is a fast array serializer.
func (c *Class) IsFastArray() bool { return c.Is("FFastArraySerializer") }

// IsFastArrayItem reports whether the class is an item of a fast array.
func (c *Class) IsFastArrayItem() bool { return c.Is("FFastArraySerializerItem") }

// FastArray returns the fast array that the class declares or inherits, or nil.
func (c *Class) FastArray() *FastArray {
	if !c.IsFastArray() || c.Undeclared {
		return nil
	}
	c.fastArrayOnce.Do(func() {
		if items := c.findItems(); items != nil {
			c.fastArray = &FastArray{c, items}
		} else {
			c.fastArray = c.Parent.FastArray()
		}
	})
	return c.fastArray
}

// findItems trusts the element type, and asks the serialise call only when that does not settle it.
func (c *Class) findItems() *Field {
	var candidates []*Field
	for _, f := range c.Fields() {
		if element := f.Type().Element(); f.SentInStruct() && element.Pointers == 0 && element.Class.IsFastArrayItem() {
			candidates = append(candidates, f)
		}
	}
	if len(candidates) != 1 && c.InProject() {
		if sent := c.Origin.DeltaSerialised(); sent != nil {
			return sent
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return candidates[0]
}

// FastArrays returns the project's fast arrays, and then those of the engine that the reference describes.
func (t *Table) FastArrays() (arrays []*FastArray) {
	for _, c := range slices.Concat(t.Class("FFastArraySerializer", nil).Descendants(), t.engineClasses) {
		if array := c.FastArray(); array != nil && array.Class == c {
			arrays = append(arrays, array)
		}
	}
	return arrays
}

// EditedArray returns the fast array of which the type is the engine's editor, or nil.
func (t Type) EditedArray() *FastArray {
	if len(t.Args) != 1 || t.Name != reference.FastArrayEditor() {
		return nil
	}
	return t.Args[0].Class.FastArray()
}

// EditorNames returns the identifiers by which code gets the engine's editor of the array: its type, and the methods that make
// one. There are none for a struct that lacks the getter which an editor needs.
func (a *FastArray) EditorNames() []string {
	if !a.Class.InProject() || a.Class.Method("GetItemArray") == nil {
		return nil
	}
	names := []string{reference.FastArrayEditor()}
	for _, method := range a.Class.Methods() {
		if method.Result().EditedArray() != nil {
			names = append(names, method.Name)
		}
	}
	return names
}

// Item returns the class of the items, or nil.
func (a *FastArray) Item() *Class { return a.Items.Type().Element().Class }

// HasTrait reports whether the struct, or one derived from it, is sent as a fast array.
func (a *FastArray) HasTrait() bool {
	return slices.ContainsFunc(append(a.Class.Descendants(), a.Class), func(c *Class) bool { return c.HasTrait("WithNetDeltaSerializer") })
}

// IsDeltaSent reports whether the struct is sent as a fast array. Iris goes by its shape, and needs no trait. A struct
// with Iris's own base is written for Iris, whatever the settings in sight say.
func (a *FastArray) IsDeltaSent(iris bool) bool {
	return a.HasTrait() || (iris || a.Class.Is("FIrisFastArraySerializer")) && len(a.Class.ExtraMembers()) == 0
}

// MarksItself reports whether the class is a fast array whose own marks also mark the property that holds it. The serializer
// learns of that property only when it is sent as a fast array.
func (c *Class) MarksItself(iris bool) bool {
	array := c.FastArray()
	return c.IsFastArray() && (array == nil || !c.InProject() || !c.DeclarationsKnown() || array.IsDeltaSent(iris))
}

// ExtraMembers returns the project's replicated members of a fast array, other than its items.
func (c *Class) ExtraMembers() (extra []*Field) {
	for at := c; at.InProject(); at = at.Parent {
		for _, f := range at.Fields() {
			if f.SentInStruct() && f != c.FastArray().Items {
				extra = append(extra, f)
			}
		}
	}
	return extra
}

// Holders returns the replicated properties of this type. One of the engine's has no Span.
func (a *FastArray) Holders() (holders []*Field) {
	properties := a.Class.table.ReplicatedFields()
	if a.Class.Engine != nil {
		properties = slices.Concat(a.Class.table.EngineProperties(), properties)
	}
	for _, f := range properties {
		if t := f.Type(); t.Pointers == 0 && t.Class.Derives(a.Class) {
			holders = append(holders, f)
		}
	}
	return holders
}

// EngineProperties returns the replicated properties of the engine's classes.
func (t *Table) EngineProperties() (properties []*Field) {
	for _, c := range t.engineClasses {
		for _, property := range c.Engine.Properties {
			properties = append(properties, c.Field(property.Name))
		}
	}
	return properties
}
