package assettest

import (
	"cmp"
	"slices"
	"strings"
)

// Graph is a page of nodes.
type Graph struct {
	Name  string
	Nodes []*Node
	// Entry and Exit are a function's entry and result, or the tunnels of a macro or collapsed graph. Parameters are
	// outputs of Entry, and results are inputs of Exit.
	Entry, Exit *Node

	owner  *Package
	list   string // the Blueprint's property that lists it
	nested []*Graph
}

// Node is a box in a graph.
type Node struct {
	Class  string // such as K2Node_CallFunction
	Values Values
	Pins   []*Pin
	Tail   []byte // in place of what the class would store after its pins

	graph *Graph
	body  *Graph // of a collapsed node
}

// Pin is an input or output.
type Pin struct {
	Name            string
	Output, Hidden  bool
	Type            Type
	Default, Object string
	Links, Parts    []*Pin
	Label           []byte // the stored form of its friendly name, in place of a plain text

	node *Node
}

func (p *Package) graph(list, name string) (g *Graph, isNew bool) {
	if i := slices.IndexFunc(p.Graphs, func(g *Graph) bool { return g.Name == name }); i >= 0 {
		return p.Graphs[i], false
	}
	g = &Graph{Name: name, owner: p, list: list}
	p.Graphs = append(p.Graphs, g)
	return g, true
}

// EventGraph returns the package's event graph.
func (p *Package) EventGraph() *Graph {
	g, _ := p.graph("UbergraphPages", "EventGraph")
	return g
}

// Function returns the graph of a function, adding it if it is new.
func (p *Package) Function(name string, flags ...Flags) *Graph {
	g, isNew := p.graph("FunctionGraphs", name)
	if isNew {
		g.Entry = g.Node("K2Node_FunctionEntry", Values{"FunctionReference": Values{"MemberName": Name(name)}, "ExtraFlags": union(flags)})
		g.Entry.Exec("then")
		g.Exit = g.Return()
	}
	return g
}

// Macro returns the graph of a macro, adding it if it is new. Its tunnels start with the pins execute and then.
func (p *Package) Macro(name string) *Graph {
	g, isNew := p.graph("MacroGraphs", name)
	if isNew {
		g.addTunnels()
	}
	return g
}

func (g *Graph) addTunnels() {
	g.Entry, g.Exit = g.Node("K2Node_Tunnel", Values{"bCanHaveOutputs": true}), g.Node("K2Node_Tunnel", Values{"bCanHaveInputs": true})
	g.Entry.Exec("execute")
	g.Exit.ExecIn("then")
}

// Node adds a node of any class, without pins.
func (g *Graph) Node(class string, values Values) *Node {
	if values == nil {
		values = Values{}
	}
	n := &Node{Class: class, Values: values, graph: g}
	g.Nodes = append(g.Nodes, n)
	return n
}

func (n *Node) pin(name string, output bool, t Type) *Pin {
	for _, p := range n.Pins {
		if p.Name == name && p.Output == output {
			return p
		}
	}
	p := &Pin{Name: name, Output: output, Type: t, node: n}
	n.Pins = append(n.Pins, p)
	return p
}

// In returns a data input.
func (n *Node) In(name string) *Pin { return n.pin(name, false, wildcard) }

// Out returns a data output.
func (n *Node) Out(name string) *Pin { return n.pin(name, true, wildcard) }

// Exec returns an exec output.
func (n *Node) Exec(name string) *Pin { return n.pin(name, true, exec) }

// ExecIn returns an exec input.
func (n *Node) ExecIn(name string) *Pin { return n.pin(name, false, exec) }

// Runs gives a node the pins execute and then.
func (n *Node) Runs() *Node {
	n.ExecIn("execute")
	n.Exec("then")
	return n
}

func (n *Node) first(output, isExec bool) *Pin {
	for _, p := range n.Pins {
		if p.Output == output && (p.Type == exec) == isExec {
			return p
		}
	}
	panic("assettest: " + n.Class + " has no such pin")
}

// Then links the node's first exec output to the next node, and returns that.
func (n *Node) Then(next *Node) *Node { return n.first(true, true).Then(next) }

// Value returns the node's first data output.
func (n *Node) Value() *Pin { return n.first(true, false) }

// With gives an input a value, as Pin.Is does, and returns the node.
func (n *Node) With(input string, value any) *Node {
	n.In(input).Is(value)
	return n
}

// On makes a call or variable act on another object.
func (n *Node) On(target any) *Node { return n.With("self", target) }

// Disabled switches the node off.
func (n *Node) Disabled() *Node {
	n.Values["EnabledState"] = Name("ENodeEnabledState::Disabled")
	return n
}

// Then links an exec output to a node's first exec input, and returns that node.
func (p *Pin) Then(next *Node) *Node {
	p.To(next.first(false, true))
	return next
}

// To links an output to an input. A pin without a type takes that of the other.
func (p *Pin) To(input *Pin) {
	p.Links, input.Links = append(p.Links, input), append(input.Links, p)
	if input.Type == wildcard {
		input.Type = p.Type
	} else if p.Type == wildcard {
		p.Type = input.Type
	}
}

// Of sets the pin's type.
func (p *Pin) Of(t Type) *Pin {
	p.Type = t
	return p
}

// Is gives an input its value: an output *Pin, the Value of a *Node, an Object, or a bool, int or string as its default.
func (p *Pin) Is(value any) *Pin {
	typed := String
	switch v := value.(type) {
	case *Pin:
		v.To(p)
		return p
	case *Node:
		return p.Is(v.Value())
	case Object:
		p.Object, typed = string(v), Type{Category: "object"}
	case bool:
		p.Default, typed = sprint(v), Bool
	case int:
		p.Default, typed = sprint(v), Int
	default:
		p.Default = sprint(v)
	}
	if p.Type == wildcard {
		p.Type = typed
	}
	return p
}

// Split returns the pin for one member of a struct pin.
func (p *Pin) Split(member string) *Pin {
	part := p.node.pin(p.Name+"_"+member, p.Output, wildcard)
	if !slices.Contains(p.Parts, part) {
		p.Parts = append(p.Parts, part)
	}
	return part
}

// splitMember separates a member from the class in front of it, if there is one.
func splitMember(path string) (class, name string) {
	if !strings.HasPrefix(path, "/") {
		return "", path
	}
	i := strings.LastIndex(path, ".")
	return path[:i], path[i+1:]
}

func (g *Graph) memberNode(class, property, path string) *Node {
	owner, name := splitMember(path)
	reference := Values{"MemberName": Name(name), "bSelfContext": true}
	if owner != "" {
		reference = Values{"MemberName": Name(name), "MemberParent": Object(owner)}
	}
	n := g.Node(class, Values{property: reference})
	n.In("self").Of(ObjectOf(cmp.Or(owner, g.ownerOf(name))))
	return n
}

// ownClass stands for the path of the package's own class.
const ownClass = "."

// ownerOf returns the class of an unqualified member, as far as the package shows it.
func (g *Graph) ownerOf(name string) string {
	p := g.owner
	isEvent := func(n *Node) bool { return n.Values["CustomFunctionName"] == Name(name) }
	declared := g.typeOf(name) != wildcard || slices.ContainsFunc(p.Graphs, func(other *Graph) bool {
		return other.Name == name || slices.ContainsFunc(other.Nodes, isEvent)
	})
	if declared {
		return ownClass
	}
	return p.Parent
}

func (g *Graph) typeOf(name string) Type {
	for _, v := range g.owner.Variables {
		if v.Name == name {
			return cmp.Or(v.Type, Int)
		}
	}
	for _, c := range g.owner.Components {
		if c.Name == name {
			return ObjectOf(c.Class)
		}
	}
	return wildcard
}
