package assettest

import (
	"slices"
	"strings"
)

// pins writes what a node stores after its values.
func (w *writer) pins(n *Node) {
	if w.Blueprints < 4 {
		return
	}
	w.ints(len(n.Pins))
	for _, p := range n.Pins {
		w.pin(p)
	}
	switch {
	case n.Tail != nil:
		w.data = append(w.data, n.Tail...)
	case n.Class == "K2Node_DynamicCast":
		w.padIf(w.Fortnite >= 85, 1)
	case n.Class == "K2Node_CustomEvent" || n.Class == "K2Node_FunctionEntry":
		defined := slices.DeleteFunc(slices.Clone(n.Pins), func(p *Pin) bool { return p.Type == exec || p.Type == Delegate })
		w.ints(len(defined))
		for _, p := range defined {
			w.pinName(p.Name)
			w.pinType(p.Type)
			w.byte(number(p.Output))
			w.string(p.Default)
		}
	case n.body != nil || strings.HasSuffix(n.Class, "Event") || n.Class == "K2Node_Tunnel" || n.Class == "K2Node_MacroInstance":
		w.ints(0)
	}
}

func (w *writer) pinIdentity(p *Pin) {
	node := 0 // for a node that has been taken out of its graph
	if e := w.nodes[p.node]; e != nil {
		node = e.index
	}
	w.ints(node, 0, 0, 0, slices.Index(p.node.Pins, p)+1)
}

func (w *writer) pinList(pins []*Pin) {
	w.ints(len(pins))
	for _, p := range pins {
		w.ints(0)
		w.pinIdentity(p)
	}
}

func (w *writer) pin(p *Pin) {
	w.ints(0)
	w.pinIdentity(p)
	w.pinIdentity(p)
	w.pinName(p.Name)
	if p.Label != nil {
		w.data = append(w.data, p.Label...)
	} else {
		w.label(p.Name)
	}
	w.padIf(w.UE5Main >= 50, 4)
	w.string("")
	w.byte(number(p.Output))
	w.pinType(p.Type)
	w.string(p.Default)
	w.string("")
	w.ints(w.object(p.Object), 0)
	w.byte(0xff) // an empty text
	w.padIf(w.Editor >= 32, 4)
	w.pinList(p.Links)
	w.pinList(p.Parts)
	w.ints(1, 1, 0, 0, 0, 0, number(p.Hidden))
}

// label writes a localised text.
func (w *writer) label(text string) {
	w.padIf(true, 5)
	w.string("Pins")
	w.string(text)
	w.string(text)
	w.padIf(w.Fortnite >= 260, 4)
}

func (w *writer) pinName(name string) {
	if w.Framework >= 31 {
		w.name(name)
	} else {
		w.string(name)
	}
}

func (w *writer) elementType(t Type) {
	w.pinName(t.Category)
	w.pinName(t.Subcategory)
	w.ints(w.object(t.Object))
}

func (w *writer) pinType(t Type) {
	w.elementType(t)
	if w.Framework >= 26 {
		w.byte(int(t.Container))
	} else if w.Blueprints >= 6 {
		w.ints(number(t.Container == Map))
	}
	if t.Container == Map {
		w.elementType(*t.Value)
		w.ints(0, 0)
		w.padIf(w.Release >= 32, 4)
	}
	if w.Framework < 26 {
		if w.Blueprints >= 6 {
			w.ints(number(t.Container == Set))
		}
		w.ints(number(t.Container == Array))
	}
	w.ints(number(t.Reference), 0, 0)
	w.name("None")
	w.ints(0, 0, 0, 0, number(t.Const))
	w.padIf(w.Release >= 32, 4)
	w.padIf(w.UE5Release >= 36, 4)
}
