package sim

import (
	"fmt"
	"maps"
	"slices"
)

// CallbackKind is one of a fast array's client callbacks.
type CallbackKind uint8

// The fast-array callbacks, in the order that they run.
const (
	PreReplicatedRemove CallbackKind = iota
	PostReplicatedAdd
	PostReplicatedChange
	PostReplicatedReceive
)

var callbackNames = [...]string{"PreReplicatedRemove", "PostReplicatedAdd", "PostReplicatedChange", "PostReplicatedReceive"}

func (k CallbackKind) String() string { return callbackNames[k] }

// WholeArray is the Item of a callback on the array itself.
const WholeArray = -1

const (
	maxDeltaChanges = 2048
	unknownKey      = -1 // matches no key, so whatever holds it is sent again
)

// baseline is the state of a fast array that one connection is believed to hold. The zero value is the archetype's.
type baseline struct {
	key   int
	items map[int]int // keys by ID
}

type delta struct {
	complete bool // made against the archetype, so an item that it does not name is gone
	changed  []item
	removed  []int
}

// MarkItemDirty gives a fast-array item an ID if it has none, and advances its key and the array's.
func (w *World) MarkItemDirty(m Machine, element Place) error {
	t, err := w.locateFastArray(m, element.Field(""), true)
	if err != nil {
		return err
	}
	if m == Server && t.Kind != FastArrayNoDelta {
		t.cell.markItem(t.item)
	}
	w.log(Event{Machine: m, Kind: Marked, Object: element.object, Member: t.name})
	return nil
}

// MarkArrayDirty advances a fast array's key.
func (w *World) MarkArrayDirty(m Machine, array Place) error {
	t, err := w.locateFastArray(m, array, false)
	if err == nil {
		if t.Kind != FastArrayNoDelta { // which never learns what property to mark
			t.cell.markArray()
		}
		w.log(Event{Machine: m, Kind: Marked, Object: array.object, Member: t.name})
	}
	return err
}

func (w *World) locateFastArray(m Machine, p Place, indexed bool) (target, error) {
	t, err := w.locateArray(m, p, indexed)
	if err == nil && t.Kind == Array {
		err = fmt.Errorf("%s is not a fast array", t.Name)
	}
	return t, err
}

func (c *cell) markItem(it *item) {
	if it.id == 0 {
		c.lastID++
		it.id = c.lastID
	}
	it.key++
	c.markArray()
}

func (c *cell) markArray() {
	c.key++
	c.dirty = true
}

// snapshot returns the baseline of a connection that holds the live array. Items without an ID get one.
func (c *cell) snapshot() baseline {
	keys := make(map[int]int, len(c.items))
	for i := range c.items {
		if c.items[i].id == 0 {
			c.markItem(&c.items[i])
		}
		keys[c.items[i].id] = c.items[i].key
	}
	return baseline{c.key, keys}
}

// diff returns what a connection lacks, judged by keys alone, and advances its baseline. It is nil for an unchanged key.
func (w *World) diff(o *Object, property int, base *baseline) *delta {
	live := &o.on(Server).cells[property]
	if live.key == base.key {
		return nil
	}
	now := live.snapshot()
	d := &delta{complete: base.items == nil}
	for _, it := range live.items {
		if base.items[it.id] != it.key {
			it.slots = slices.Clone(it.slots)
			for i := range it.slots {
				it.slots[i].value = it.slots[i].value.serialized()
			}
			d.changed = append(d.changed, it)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(base.items)) {
		if _, kept := now.items[id]; !kept {
			d.removed = append(d.removed, id)
		}
	}
	*base = now
	if d.tooLarge() {
		w.warn(o, o.layout.entries[property].Name, fmt.Sprintf("more than %d changes in one update", maxDeltaChanges))
	}
	return d
}

func (d *delta) tooLarge() bool { return max(len(d.changed), len(d.removed)) > maxDeltaChanges }

// retry takes a lost delta back out of the baseline.
func (b *baseline) retry(d *delta) {
	b.key = unknownKey
	if d.complete || b.items == nil {
		b.items = nil
		return
	}
	for _, it := range d.changed {
		b.items[it.id] = unknownKey
	}
	for _, id := range d.removed {
		b.items[id] = unknownKey
	}
}

func (c *cell) indexOf(id int) int {
	return slices.IndexFunc(c.items, func(it item) bool { return it.id == id })
}

// applyDelta stores new and changed items, runs the callbacks, and only then erases the removed items.
func (w *World) applyDelta(m Machine, o *Object, p *Property, c *cell, d *delta) {
	if d.tooLarge() {
		w.Disconnect(m, "cannot read the update of "+p.Name)
		return
	}
	var added, changed []int
	for _, it := range d.changed {
		index := c.indexOf(it.id)
		isNew := index < 0
		if isNew {
			index = len(c.items)
			c.resize(p, index+1)
			c.items[index].id = it.id
		}
		differs := false
		for field, s := range it.slots {
			differs = p.sends(field) && c.items[index].slots[field].store(m, s.value) || differs
		}
		w.log(Event{Machine: m, Kind: Received, Object: o, Member: itemName(p, index), Value: c.items[index].format(p)})
		if isNew {
			added = append(added, it.id)
		} else if differs || !w.settings.Iris {
			changed = append(changed, it.id)
		}
	}
	removed := d.removals(c)
	w.callBack(m, o, p, c, PreReplicatedRemove, removed)
	w.callBack(m, o, p, c, PostReplicatedAdd, added)
	w.callBack(m, o, p, c, PostReplicatedChange, changed)
	for _, id := range slices.Backward(removed) {
		if index, last := c.indexOf(id), len(c.items)-1; index >= 0 {
			c.items[index] = c.items[last]
			c.items = c.items[:last]
		}
	}
	w.callBackOnArray(m, o, p, c, PostReplicatedReceive)
}

// removals returns the IDs of the client's items that a delta removes, in the client's order.
func (d *delta) removals(c *cell) []int {
	var ids []int
	for _, held := range c.items {
		omitted := d.complete && held.id != 0 && !slices.ContainsFunc(d.changed, func(it item) bool { return it.id == held.id })
		if omitted || slices.Contains(d.removed, held.id) {
			ids = append(ids, held.id)
		}
	}
	return ids
}

// callBack runs a callback on each item, then on the array. Items are found afresh, since a callback may move them.
func (w *World) callBack(m Machine, o *Object, p *Property, c *cell, kind CallbackKind, ids []int) {
	for _, id := range ids {
		if index := c.indexOf(id); index >= 0 {
			w.run(Event{
				Machine: m, Kind: Callback, Callback: kind, Object: o, Property: p.Name, Item: index,
				Member: itemName(p, index), Value: c.items[index].format(p),
			})
		}
	}
	if len(ids) > 0 {
		w.callBackOnArray(m, o, p, c, kind)
	}
}

func (w *World) callBackOnArray(m Machine, o *Object, p *Property, c *cell, kind CallbackKind) {
	e := Event{Machine: m, Kind: Callback, Callback: kind, Object: o, Property: p.Name, Item: WholeArray, Member: p.Name}
	if kind == PostReplicatedReceive {
		e.Value = c.format(p)
	}
	w.run(e)
}
