package asset

import (
	"cmp"
	"strings"
)

const nodePrefix = "K2Node_"

// kindsByClass are the nodes that only their class identifies.
var kindsByClass = map[string]NodeKind{
	"K2Node_FunctionEntry":            FunctionEntry,
	"K2Node_FunctionResult":           FunctionResult,
	"K2Node_CallParentFunction":       ParentCall,
	"K2Node_VariableGet":              Get,
	"K2Node_VariableSet":              Set,
	"K2Node_CustomEvent":              CustomEvent,
	"K2Node_ComponentBoundEvent":      BoundEvent,
	"K2Node_ActorBoundEvent":          BoundEvent,
	"K2Node_EnhancedInputAction":      Input,
	"K2Node_EnhancedInputActionEvent": Input,
	"K2Node_InputAction":              Input,
	"K2Node_InputKey":                 Input,
	"K2Node_InputDebugKey":            Input,
	"K2Node_InputTouch":               Input,
	"K2Node_InputAxisEvent":           Input,
	"K2Node_InputAxisKeyEvent":        Input,
	"K2Node_InputVectorAxisEvent":     Input,
	"K2Node_IfThenElse":               Branch,
	"K2Node_ExecutionSequence":        Sequence,
	"K2Node_Knot":                     Knot,
	"K2Node_DynamicCast":              Cast,
	"K2Node_ClassDynamicCast":         Cast,
	"K2Node_Self":                     Self,
	"K2Node_Tunnel":                   Tunnel,
	"K2Node_Composite":                Collapsed,
	"K2Node_MathExpression":           Collapsed,
	"K2Node_MacroInstance":            Macro,
	"K2Node_Timeline":                 TimelineNode,
	"K2Node_CreateDelegate":           CreateDelegate,
	"K2Node_AddDelegate":              BindDelegate,
	"K2Node_AssignDelegate":           BindDelegate,
	"K2Node_RemoveDelegate":           UnbindDelegate,
	"K2Node_ClearDelegate":            UnbindDelegate,
	"K2Node_CallDelegate":             CallDelegate,
	"EdGraphNode_Comment":             Comment,
}

// nodeKind knows calls, events and async nodes by what they store, because plugins derive their own.
func nodeKind(class string, t tags) NodeKind {
	if kind, ok := kindsByClass[class]; ok {
		return kind
	}
	switch {
	case t.has("FunctionReference"):
		return Call
	case t.has("ProxyFactoryFunctionName"):
		return Async
	case t.has("EventReference") || class == "K2Node_Event":
		return Event
	}
	return OtherNode
}

// storedNode is a node whose references have not been resolved.
type storedNode struct {
	*Node
	tags tags
	pins []storedPin
	body object // the graph of a collapsed node or local macro
}

// passingNode is the memory of a node that nothing keeps.
type passingNode struct {
	node Node
	pins []Pin
}

func (f *file) readNode(o object, graph string) storedNode {
	return f.readNodeInto(new(Node), new([]Pin), o, graph)
}

// readPassingNode returns a node that is valid until the next one is read.
func (f *file) readPassingNode(o object, graph string) storedNode {
	f.pinList, f.keyList = f.pinList[:0], f.keyList[:0]
	return f.readNodeInto(&f.passing.node, &f.passing.pins, o, graph)
}

func (f *file) readNodeInto(node *Node, pins *[]Pin, o object, graph string) storedNode {
	t, c := f.body(o)
	*node = Node{
		Class: f.classNameOf(o), GUID: t.guid("NodeGuid"), X: int(t.number("NodePosX")), Y: int(t.number("NodePosY")),
		Disabled: t.text("EnabledState") == "Disabled" || t.text("bIsNodeEnabled") == "false", Pins: node.Pins[:0],
	}
	n := storedNode{tags: t, Node: node}
	n.Kind = nodeKind(n.Class, t)
	if f.has(pinsInNodes) {
		n.pins = c.pins(node, pins)
		c.skipTail()
		if len(c.data) > 0 {
			c.end("a node of class " + n.Class)
		}
	}
	f.readMember(&n, graph)
	return n
}

func (f *file) readMember(n *storedNode, graph string) {
	t := n.tags
	switch n.Kind {
	case Call, ParentCall:
		n.Member = f.member(t.fields("FunctionReference"), n.Node, FunctionRedirect)
	case Event:
		n.Member = f.member(t.fields("EventReference"), n.Node, FunctionRedirect)
		n.Member.Name = cmp.Or(n.Member.Name, t.text("EventSignatureName"), t.text("CustomFunctionName"))
	case CustomEvent:
		n.Member = Member{Name: t.text("CustomFunctionName"), Self: true, GUID: n.GUID}
	case FunctionEntry:
		n.Member = Member{Name: graph, Self: true}
	case BindDelegate, UnbindDelegate, CallDelegate:
		n.Member = f.member(t.fields("DelegateReference"), n.Node, PropertyRedirect)
	case BoundEvent:
		n.Member = f.renames.member(PropertyRedirect, Member{Name: t.text("DelegatePropertyName"), Owner: t.ref("DelegateOwnerClass")})
		n.Source = cmp.Or(t.text("ComponentPropertyName"), t.ref("EventOwner").Name)
	case Input:
		n.Member.Name = cmp.Or(t.ref("InputAction").Name, t.text("InputActionName"), t.text("InputAxisName"),
			t.fields("InputKey").text("KeyName"), t.fields("AxisKey").text("KeyName"))
	case Cast:
		n.Member.Owner = t.ref("TargetType")
	case Collapsed:
		n.body = t.object("BoundGraph")
		n.Member.Name = f.nameOf(n.body)
	case Macro:
		f.readMacro(n, t.fields("MacroGraphReference"))
	case TimelineNode:
		n.Member = Member{Name: t.text("TimelineName"), Self: true}
	case Async:
		n.Member = f.renames.member(FunctionRedirect, Member{Name: t.text("ProxyFactoryFunctionName"), Owner: t.ref("ProxyFactoryClass")})
	case CreateDelegate:
		n.Member = Member{Name: t.text("SelectedFunctionName"), GUID: t.guid("SelectedFunctionGuid")}
	default: // Get, Set, and the nodes that read or write some members of a struct variable
		n.Member = f.member(t.fields("VariableReference"), n.Node, PropertyRedirect)
	}
}

func (f *file) member(t tags, n *Node, kind RedirectKind) Member {
	m := Member{
		Name: t.text("MemberName"), Owner: t.ref("MemberParent"), Self: t.isTrue("bSelfContext"),
		Scope: t.text("MemberScope"), GUID: t.guid("MemberGuid"),
	}
	if m.Name == "" || m.Scope != "" {
		return m
	}
	if self := n.In("self"); m.Owner.IsZero() && self != nil {
		m.Owner = self.Type.Object
	}
	// The editor's nodes can refer to the skeleton class, which stands in for the class while it compiles.
	if !m.Owner.IsNative() {
		m.Owner.Name = strings.TrimPrefix(m.Owner.Name, "SKEL_")
	}
	return f.renames.member(kind, m)
}

func (f *file) readMacro(n *storedNode, reference tags) {
	graph := reference.object("MacroGraph")
	name, library := f.place(graph)
	n.Member = Member{Name: name, Owner: f.ref(cmp.Or(library, reference.object("GraphBlueprint"))), GUID: reference.guid("GraphGuid")}
	if graph > 0 {
		n.body, n.Member.Self = graph, true
	}
}
