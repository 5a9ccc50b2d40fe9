package asset

import (
	"slices"
	"strings"
)

const (
	pinHidden   = 0x01
	pinOrphaned = 0x20
)

// pinKey identifies a pin in its file.
type pinKey struct {
	node object
	id   GUID
}

// storedPin is a pin whose references have not been resolved.
type storedPin struct {
	*Pin
	key          pinKey
	links, parts []pinKey
}

func (c *cursor) pinKey() (key pinKey, ok bool) {
	if isNull := c.bool(); isNull || c.failure != nil {
		return key, false
	}
	return pinKey{c.object(), c.guid()}, true
}

func (c *cursor) pinKeys() []pinKey {
	first := len(c.keyList)
	for range c.count(4) {
		if key, ok := c.pinKey(); ok {
			c.keyList = append(c.keyList, key)
		}
	}
	return c.keyList[first:]
}

func (c *cursor) pins(n *Node, memory *[]Pin) []storedPin {
	const smallestPin = 128
	first, count := len(c.pinList), c.count(4)
	room := min(count, len(c.data)/smallestPin)
	n.Pins, *memory = slices.Grow(n.Pins, room), slices.Grow((*memory)[:0], room)
	for range count {
		if key, ok := c.pinKey(); ok {
			*memory = append(*memory, Pin{Node: n})
			p := c.pin(&(*memory)[len(*memory)-1], key)
			n.Pins, c.pinList = append(n.Pins, p.Pin), append(c.pinList, p)
		}
	}
	return c.pinList[first:]
}

func (c *cursor) pin(into *Pin, key pinKey) storedPin {
	c.check(key == pinKey{c.object(), c.guid()}, "a pin does not repeat its identity")
	p := storedPin{Pin: into, key: key}
	p.Name = c.pinName()
	c.skipText(0)
	c.skipIf(c.has(pinSourceIndex), 4)
	c.rawString()
	p.Output = c.u8() == 1
	p.Type = c.sharedType()
	p.Default = c.interned.spell(c.rawString())
	c.rawString()
	p.DefaultObject = c.ref(c.object())
	c.skipText(0)
	p.links, p.parts = c.pinKeys(), c.pinKeys()
	c.pinKey() // the whole, which lists its parts
	c.pinKey() // the pin that a reference passes through to
	c.take(16)
	bits := c.u32()
	p.Hidden, p.Orphaned = bits&pinHidden != 0, bits&pinOrphaned != 0
	return p
}

func (c *cursor) pinName() string {
	if c.has(pinsUseNames) {
		return c.name()
	}
	return c.string()
}

func (c *cursor) elementType() Type {
	t := Type{Category: strings.ToLower(c.pinName()), Subcategory: c.pinName(), Object: c.ref(c.object())}
	if t.Subcategory == noName {
		t.Subcategory = ""
	}
	return t
}

// sharedType is pinType for a type that the file's other pins probably have too.
func (c *cursor) sharedType() *Type {
	start := c.data
	if known := c.types[string(start[:min(c.typeSize, len(start))])]; known != nil {
		c.take(c.typeSize)
		return known
	}
	t := c.pinType()
	stored := start[:len(start)-len(c.data)]
	c.typeSize = len(stored)
	shared := c.types[string(stored)]
	if shared == nil {
		shared = new(t)
		c.types[string(stored)] = shared
	}
	return shared
}

func (c *cursor) pinType() Type {
	t := c.elementType()
	if c.has(containerByte) {
		t.Container = Container(c.u8())
		c.check(t.Container <= MapOf, "a pin has an unknown container")
	} else if c.has(mapAndSetPins) && c.bool() {
		t.Container = MapOf
	}
	if t.Container == MapOf {
		value := c.elementType()
		t.Value = &value
		c.take(8 + sizeIf(c.has(wrapperInPinTypes), 4))
	}
	if !c.has(containerByte) {
		if c.has(mapAndSetPins) && c.bool() {
			t.Container = SetOf
		}
		if c.bool() {
			t.Container = ArrayOf
		}
	}
	t.Reference = c.bool()
	c.bool()   // weak
	c.take(28) // a delegate's signature
	t.Const = c.bool()
	c.skipIf(c.has(wrapperInPinTypes), 4)
	c.skipIf(c.has(precisionInPins), 4)
	return t
}

// skipTail passes what follows a node's pins. Plugins derive from the classes that have a tail, so its size tells
// which one it is: a cast's purity, or the list of pins that the user defined.
func (c *cursor) skipTail() {
	switch {
	case len(c.data) == 0:
	case len(c.data) == 1 && c.has(castPurity):
		c.take(1)
	default:
		for range c.count(16) {
			c.pinName()
			c.pinType()
			c.u8()
			c.rawString()
		}
	}
}

// wires is the memory in which links are resolved. A link is the places of its two pins.
type wires struct {
	places            map[pinKey]int
	forward, backward []uint64
}

// connect resolves the references between the pins of one Blueprint.
func (f *file) connect(pins []storedPin) {
	w := &f.wiring
	w.places, w.forward, w.backward = emptied(w.places), w.forward[:0], w.backward[:0]
	links := 0
	for i, p := range pins {
		w.places[p.key], links = i, links+len(p.links)
	}
	targets := make([]*Pin, 0, links)
	for from, p := range pins {
		first := len(targets)
		for _, key := range p.links {
			if to, found := w.places[key]; f.check(found, "a link leads to no pin") {
				targets = append(targets, pins[to].Pin)
				w.forward, w.backward = append(w.forward, uint64(from)<<32|uint64(to)), append(w.backward, uint64(to)<<32|uint64(from))
			}
		}
		p.Links = slices.Clip(targets[first:])
		for _, key := range p.parts {
			at, found := w.places[key]
			if part := pins[at].Pin; f.check(found && part.Whole == nil && !p.isWithin(part), "a split pin has a wrong part") {
				part.Whole, p.Parts = p.Pin, append(p.Parts, part)
			}
		}
	}
	slices.Sort(w.forward)
	slices.Sort(w.backward)
	f.check(slices.Equal(slices.Compact(w.forward), slices.Compact(w.backward)), "a link does not lead back")
}

func (p *Pin) isWithin(whole *Pin) bool {
	for ; p != nil; p = p.Whole {
		if p == whole {
			return true
		}
	}
	return false
}
