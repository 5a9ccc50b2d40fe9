package asset

import "strings"

// GraphKind is the role of a graph.
type GraphKind uint8

// The kinds of graph.
const (
	EventGraph    GraphKind = iota
	FunctionGraph           // also the construction script and an animation graph
	MacroGraph
	DelegateGraph // only the signature of an event dispatcher
	NestedGraph   // a collapsed graph, or a state machine, state or transition rule
)

// Graph is one page of nodes.
type Graph struct {
	Name  string
	GUID  GUID
	Kind  GraphKind
	Class *Class
	Outer *Graph // of a NestedGraph
	Nodes []*Node
}

// NodeKind is what a node does. Each comment says what Node.Member names, and lists the pins with fixed names.
// Most nodes that run have the pins execute and then; a member's object is the pin self.
type NodeKind uint8

// The kinds of node.
const (
	OtherNode      NodeKind = iota // go by Node.Class; any exec output may follow any exec input
	Call                           // the function. ReturnValue
	ParentCall                     // the function, as the parent implements it
	Get                            // the variable, which also names the output
	Set                            // the variable, which also names the input. Output_Get
	Event                          // the overridden function, such as ReceiveTick. OutputDelegate
	CustomEvent                    // the event itself. OutputDelegate
	BoundEvent                     // the delegate, which belongs to Node.Source
	Input                          // the action, axis or key; there is an exec output for each phase
	FunctionEntry                  // the function itself
	FunctionResult                 // nothing
	Branch                         // nothing. Condition, then, else
	Sequence                       // nothing. then_0, then_1...
	Knot                           // nothing. InputPin, OutputPin, for control or data
	Cast                           // in Owner, the target class. Object, CastFailed
	Self                           // nothing. self
	Tunnel                         // nothing; the inner end of a collapsed graph or macro
	Collapsed                      // the graph, which is Library.Body
	Macro                          // the macro and its library; see Library.Body
	TimelineNode                   // one of Class.Timelines. Play, Stop, Update, Finished...
	Async                          // the factory function; exec outputs other than then fire later
	CreateDelegate                 // the function that will be called. OutputDelegate
	BindDelegate                   // the delegate. Delegate
	UnbindDelegate                 // the delegate; without the pin Delegate, everything is unbound
	CallDelegate                   // the delegate
	Comment                        // nothing
)

// Member is a node's reference to a function, variable, delegate or the like.
type Member struct {
	Name  string
	Owner Ref    // the class in which to look it up; zero for a local variable, and it can be when Self is set
	Self  bool   // a member of the graph's own class or an ancestor, though the pin self may still give another object
	Scope string // the function, for a local variable or parameter
	GUID  GUID   // of a Blueprint's member; it still matches when the member has been renamed since this file was saved
}

// Node is a box in a graph.
type Node struct {
	Kind     NodeKind
	Class    string // such as K2Node_CallFunction
	GUID     GUID   // unique in its graph, but copies of a graph share them
	Graph    *Graph
	X, Y     int
	Member   Member
	Source   string // the component or placed actor of a BoundEvent
	Disabled bool   // an entry never runs; control passes through other nodes
	Pins     []*Pin

	body  *Graph
	place object
}

// In returns the input pin with a name, or nil.
func (n *Node) In(name string) *Pin { return n.pin(name, false) }

// Out returns the output pin with a name, or nil.
func (n *Node) Out(name string) *Pin { return n.pin(name, true) }

func (n *Node) pin(name string, output bool) *Pin {
	for _, p := range n.Pins {
		if p.Output == output && strings.EqualFold(p.Name, name) {
			return p
		}
	}
	return nil
}

// Title names the node for a message: its member, or else its class.
func (n *Node) Title() string {
	if n.Member.Name != "" {
		return n.Member.Name
	}
	return strings.TrimPrefix(n.Class, nodePrefix)
}

// Pin is an input or output of a node.
type Pin struct {
	Name          string
	Node          *Node
	Type          *Type  // shared between pins
	Default       string // as the editor stores it: true, 1.0, an enumerator. Empty for a text
	DefaultObject Ref
	Links         []*Pin // each links back
	// A split struct pin has no links of its own: they are on its Parts, which are also among the node's Pins.
	Parts    []*Pin
	Whole    *Pin
	Output   bool
	Hidden   bool
	Orphaned bool // left over from an earlier signature
}

// IsExec reports whether the pin carries control.
func (p *Pin) IsExec() bool { return p.Type.Category == "exec" }

// Container is the collection that a type makes of its element.
type Container uint8

// The containers.
const (
	Single Container = iota
	ArrayOf
	SetOf
	MapOf
)

// Type is the type of a pin or variable.
type Type struct {
	Category    string // in lower case: exec, bool, byte, int, real, float, name, string, object, class, struct, delegate...
	Subcategory string // double or float for a real; self for the graph's own class
	Object      Ref    // the class, struct or enum
	Container   Container
	Value       *Type // of a map, whose key the other fields describe
	Reference   bool
	Const       bool
}
