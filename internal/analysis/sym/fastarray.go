package sym

import (
	"slices"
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

// Item returns the class of the items, or nil.
func (a *FastArray) Item() *Class { return a.Items.Type().Element().Class }

// HasTrait reports whether the struct, or one derived from it, is sent as a fast array.
func (a *FastArray) HasTrait() bool {
	return slices.ContainsFunc(append(a.Class.Descendants(), a.Class), func(c *Class) bool { return c.HasTrait("WithNetDeltaSerializer") })
}

// IsDeltaSent reports whether the struct is sent as a fast array. Iris goes by its shape, and needs no trait.
func (a *FastArray) IsDeltaSent(iris bool) bool {
	return a.HasTrait() || iris && len(a.Class.ExtraMembers()) == 0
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
