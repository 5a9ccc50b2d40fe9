package assettest

import (
	"cmp"
	"path"
	"strconv"
	"strings"
)

// Flags are those of an event or function.
type Flags int

// The flags. Each direction includes the flag that makes an event networked.
const (
	Server        Flags = 0x200040
	Client        Flags = 0x1000040
	Multicast     Flags = 0x4040
	Reliable      Flags = 0x80
	AuthorityOnly Flags = 0x4
	Cosmetic      Flags = 0x8
	Pure          Flags = 0x10000000
)

func union(flags []Flags) (all int) {
	for _, f := range flags {
		all |= int(f)
	}
	return all
}

const engineMacros = "/Engine/EditorBlueprintResources/"

func (g *Graph) entry(class string, values Values) *Node {
	n := g.Node(class, values)
	n.Out("OutputDelegate").Of(Delegate)
	n.Exec("then")
	return n
}

// Event adds the override of a function, such as ReceiveTick.
func (g *Graph) Event(function string) *Node {
	owner, name := splitMember(function)
	reference := Values{"MemberName": Name(name), "MemberParent": Object(cmp.Or(owner, g.owner.Parent))}
	return g.entry("K2Node_Event", Values{"EventReference": reference, "bOverrideFunction": true})
}

// CustomEvent adds an event. Its Value is its delegate, and further outputs are its parameters.
func (g *Graph) CustomEvent(name string, flags ...Flags) *Node {
	return g.entry("K2Node_CustomEvent", Values{"CustomFunctionName": Name(name), "FunctionFlags": union(flags)})
}

// BoundEvent adds the handler of a component's delegate.
func (g *Graph) BoundEvent(component, delegate string) *Node {
	owner, name := splitMember(delegate)
	return g.entry("K2Node_ComponentBoundEvent", Values{
		"ComponentPropertyName": Name(component), "DelegatePropertyName": Name(name), "DelegateOwnerClass": Object(owner),
	})
}

func (n *Node) execs(names ...string) *Node {
	for _, name := range names {
		n.Exec(name)
	}
	return n
}

// InputAction adds the event of an Enhanced Input action, such as IA_Fire.
func (g *Graph) InputAction(name string) *Node {
	action := Object("/Game/Input/" + name + "." + name)
	n := g.Node("K2Node_EnhancedInputAction", Values{"InputAction": action})
	return n.execs("Triggered", "Started", "Ongoing", "Canceled", "Completed")
}

// InputKey adds the event of a key.
func (g *Graph) InputKey(key string) *Node {
	return g.Node("K2Node_InputKey", Values{"InputKey": Values{"KeyName": Name(key)}}).execs("Pressed", "Released")
}

// Call adds a call that has exec pins.
func (g *Graph) Call(function string) *Node {
	return g.memberNode("K2Node_CallFunction", "FunctionReference", function).Runs()
}

// BranchingCall adds a call whose boolean result picks the output True or False.
func (g *Graph) BranchingCall(function string) *Node {
	n := g.memberNode("K2Node_CallFunction", "FunctionReference", function)
	n.ExecIn("execute")
	n.Out("ReturnValue").Of(Bool).Hidden = true
	return n.execs("True", "False")
}

// CallParent adds a call of the parent's version of a function.
func (g *Graph) CallParent(function string) *Node {
	return g.memberNode("K2Node_CallParentFunction", "FunctionReference", g.owner.Parent+"."+function).Runs()
}

// PureCall adds a call without exec pins. Its Value is its ReturnValue.
func (g *Graph) PureCall(function string, result Type) *Node {
	n := g.memberNode("K2Node_CallFunction", "FunctionReference", function)
	n.Values["bIsPureFunc"] = true
	n.Out("ReturnValue").Of(result)
	return n
}

// Get adds the reading of a variable or component.
func (g *Graph) Get(variable string) *Node {
	n := g.memberNode("K2Node_VariableGet", "VariableReference", variable)
	_, name := splitMember(variable)
	n.Out(name).Of(g.typeOf(variable))
	return n
}

// Set adds an assignment of anything that Pin.Is takes.
func (g *Graph) Set(variable string, value any) *Node {
	n := g.memberNode("K2Node_VariableSet", "VariableReference", variable).Runs()
	_, name := splitMember(variable)
	n.Out("Output_Get").Of(n.In(name).Of(g.typeOf(variable)).Is(value).Type)
	return n
}

// Local declares a variable of the function, and turns Get and Set nodes into uses of it.
func (g *Graph) Local(v Variable, uses ...*Node) {
	declared, _ := g.Entry.Values["LocalVariables"].([]Values)
	g.Entry.Values["LocalVariables"] = append(declared, v.values())
	for _, n := range uses {
		n.Values["VariableReference"] = Values{"MemberName": Name(v.Name), "MemberScope": g.Name}
		n.Pins = n.Pins[1:] // self
	}
}

// Self adds a reference to the running object.
func (g *Graph) Self() *Node {
	n := g.Node("K2Node_Self", nil)
	n.Out("self").Of(Type{Category: "object", Subcategory: "self"})
	return n
}

// Branch adds a test, with the outputs then and else.
func (g *Graph) Branch(condition any) *Node {
	n := g.Node("K2Node_IfThenElse", nil).Runs().execs("else")
	n.In("Condition").Of(Bool).Is(condition)
	return n
}

// Sequence adds a node with the outputs then_0, then_1 and so on.
func (g *Graph) Sequence(outputs int) *Node {
	n := g.Node("K2Node_ExecutionSequence", nil)
	n.ExecIn("execute")
	for i := range outputs {
		n.Exec("then_" + strconv.Itoa(i))
	}
	return n
}

// Knot adds a reroute node after an output, and returns the knot's output.
func (g *Graph) Knot(from *Pin) *Pin {
	n := g.Node("K2Node_Knot", nil)
	return n.Out("OutputPin").Of(n.In("InputPin").Is(from).Type)
}

// Cast adds a cast, with the outputs then and CastFailed. Its Value is the result.
func (g *Graph) Cast(class string, object any) *Node {
	n := g.Node("K2Node_DynamicCast", Values{"TargetType": Object(class)}).Runs().execs("CastFailed").With("Object", object)
	n.Out("As" + strings.TrimPrefix(path.Ext(class), ".")).Of(ObjectOf(class))
	return n
}

// Return adds a further result node to a function.
func (g *Graph) Return() *Node {
	n := g.Node("K2Node_FunctionResult", Values{"FunctionReference": Values{"MemberName": Name(g.Name)}})
	n.ExecIn("execute")
	return n
}

// Collapse adds a collapsed graph and the node that stands for it. Both start with the pins execute and then.
func (g *Graph) Collapse(name string) (*Node, *Graph) {
	body := &Graph{Name: name, owner: g.owner}
	body.addTunnels()
	n := g.Node("K2Node_Composite", nil).Runs()
	n.body, g.nested = body, append(g.nested, body)
	return n, body
}

// Macro adds a use of the package's own macro, or of one in a library: /Game/Macros.Macros.Heal. It has the pins
// execute and then.
func (g *Graph) Macro(macro string) *Node { return g.macro(macro).Runs() }

func (g *Graph) macro(macro string) *Node {
	reference := Values{"MacroGraph": Object(macro)}
	if library, _ := splitMember(macro); library == "" {
		reference["MacroGraph"] = g.owner.Macro(macro)
	}
	return g.Node("K2Node_MacroInstance", Values{"MacroGraphReference": reference})
}

// StandardMacro adds one of the engine's macros, such as IsValid or IncrementInt, with the named exec pins.
func (g *Graph) StandardMacro(name, input string, outputs ...string) *Node {
	n := g.macro(engineMacros + "StandardMacros.StandardMacros." + name)
	n.ExecIn(input)
	return n.execs(outputs...)
}

// SwitchHasAuthority adds the engine's macro, with the outputs Authority and Remote.
func (g *Graph) SwitchHasAuthority() *Node {
	n := g.macro(engineMacros + "ActorMacros.ActorMacros.Switch Has Authority")
	n.ExecIn("execute")
	return n.execs("Authority", "Remote")
}

// Timeline adds a timeline and its template. Its first input is Play, and its outputs are Update and Finished.
func (g *Graph) Timeline(name string, template Values) *Node {
	if g.owner.Timelines == nil {
		g.owner.Timelines = map[string]Values{}
	}
	g.owner.Timelines[name] = template
	n := g.Node("K2Node_Timeline", Values{"TimelineName": Name(name)})
	n.ExecIn("Play")
	return n.execs("Update", "Finished")
}

// Async adds a node that calls a factory function, with outputs that fire later.
func (g *Graph) Async(factory string, later ...string) *Node {
	owner, name := splitMember(factory)
	n := g.Node("K2Node_AsyncAction", Values{"ProxyFactoryClass": Object(owner), "ProxyFactoryFunctionName": Name(name)})
	return n.Runs().execs(later...)
}

// CreateDelegate adds a node whose Value is a delegate for a function.
func (g *Graph) CreateDelegate(function string) *Node {
	n := g.Node("K2Node_CreateDelegate", Values{"SelectedFunctionName": Name(function)})
	n.Out("OutputDelegate").Of(Delegate)
	return n
}

// Bind adds the binding of an event, or of a CreateDelegate node, to a delegate.
func (g *Graph) Bind(delegate string, handler *Node) *Node {
	return g.memberNode("K2Node_AddDelegate", "DelegateReference", delegate).Runs().With("Delegate", handler.Out("OutputDelegate"))
}

// Broadcast adds the call of a delegate.
func (g *Graph) Broadcast(delegate string) *Node {
	return g.memberNode("K2Node_CallDelegate", "DelegateReference", delegate).Runs()
}
