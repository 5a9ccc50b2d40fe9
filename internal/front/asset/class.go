package asset

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Ref names an object: a class, a struct, an enum or an asset. The zero Ref is null.
type Ref struct {
	Package string // /Script/Module for C++, otherwise a content path such as /Game/Doors/BP_Door
	Name    string // Door, BP_Door_C
}

const scriptRoot = "/Script/"

// IsZero reports whether r is null.
func (r Ref) IsZero() bool { return r == Ref{} }

// IsNative reports whether r is declared in C++.
func (r Ref) IsNative() bool { return hasPrefixFold(r.Package, scriptRoot) }

func (r Ref) String() string {
	if r.IsZero() {
		return ""
	}
	return r.Package + "." + r.Name
}

func (r Ref) key() Ref { return Ref{strings.ToLower(r.Package), strings.ToLower(r.Name)} }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// GUID identifies a node or member across saves and renames.
type GUID [4]uint32

func (g GUID) String() string { return fmt.Sprintf("%08X%08X%08X%08X", g[0], g[1], g[2], g[3]) }

// Property is a stored value. Of a struct, container or text, only the name is given.
type Property struct {
	Name   string
	Value  string // true or false, a number, a string, a name, or an enumerator without its enum: DORM_Initial
	Object Ref
}

// Properties are the values in which an object differs from the one that it is based on.
type Properties []Property

// Get returns a property, if it is stored.
func (p Properties) Get(name string) (Property, bool) {
	i := slices.IndexFunc(p, func(stored Property) bool { return strings.EqualFold(stored.Name, name) })
	if i < 0 {
		return Property{}, false
	}
	return p[i], true
}

// IsTrue reports whether a flag is stored as true.
func (p Properties) IsTrue(name string) bool {
	stored, _ := p.Get(name)
	return stored.Value == "true"
}

// ClassKind is the sort of a Blueprint.
type ClassKind uint8

// The kinds of class.
const (
	ObjectClass ClassKind = iota // a component, an ability or any other object: Class.Native decides
	ActorClass
	WidgetClass
	AnimClass
	LevelClass
	InterfaceClass
	MacroLibrary
	FunctionLibrary
)

func (k ClassKind) String() string {
	return [...]string{"object", "actor", "widget", "anim", "level", "interface", "macro library", "function library"}[k]
}

// Class is a Blueprint class. Its lists hold only what it declares or overrides itself.
type Class struct {
	Ref
	Asset      *Asset
	Kind       ClassKind
	Parent     Ref
	Super      *Class // nil when the parent is native, unread or outside the project
	Native     Ref    // the nearest C++ ancestor; zero when it is unknown
	Interfaces []Ref
	Defaults   Properties
	Variables  []Variable
	Functions  []*Function
	Handlers   []*Function // the input events and components' events that are wired
	Components []Component
	Timelines  []Timeline

	blueprint object
	decode    sync.Once
	graphs    []*Graph
	nodes     []*Node // by export
	failure   *Unread
	objects   []uint32 // see objectNames
}

// Lineage returns the class and its Blueprint ancestors, nearest first.
func (c *Class) Lineage() (lineage []*Class) {
	for ; c != nil; c = c.Super {
		lineage = append(lineage, c)
	}
	return lineage
}

// Default returns a default value that the class or a Blueprint ancestor stores.
func (c *Class) Default(name string) (Property, bool) {
	for ; c != nil; c = c.Super {
		if stored, ok := c.Defaults.Get(name); ok {
			return stored, true
		}
	}
	return Property{}, false
}

// ComponentDefault is Default for the template of a component.
func (c *Class) ComponentDefault(component, name string) (Property, bool) {
	for ; c != nil; c = c.Super {
		for _, part := range c.Components {
			if stored, ok := part.Properties.Get(name); ok && strings.EqualFold(part.Name, component) {
				return stored, true
			}
		}
	}
	return Property{}, false
}

// Function returns the class's own function or event with a name, or nil.
func (c *Class) Function(name string) *Function {
	for _, fn := range c.Functions {
		if strings.EqualFold(fn.Name, name) {
			return fn
		}
	}
	return nil
}

// Variable is a member, or a local variable of a function.
type Variable struct {
	Name       string
	GUID       GUID
	Type       Type   // zero in a file from before 4.13
	Flags      uint64 // the engine's EPropertyFlags
	Replicated bool
	Condition  string // of a replicated variable: COND_None, COND_OwnerOnly...
	Notify     string // a function's name, or empty
	Default    string // of a local variable; a member's is in Class.Defaults
}

// FunctionFlags are the engine's EFunctionFlags.
type FunctionFlags uint32

// An RPC has Net and one of the three directions. Net alone is left over from an event that once was one.
const (
	AuthorityOnly FunctionFlags = 0x4
	Cosmetic      FunctionFlags = 0x8
	Net           FunctionFlags = 0x40
	Reliable      FunctionFlags = 0x80
	Static        FunctionFlags = 0x2000
	Multicast     FunctionFlags = 0x4000
	Server        FunctionFlags = 0x200000
	Client        FunctionFlags = 0x1000000
	Pure          FunctionFlags = 0x10000000

	directions = Multicast | Server | Client
	netFlags   = Net | Reliable | directions
)

// Has reports whether any of the given flags is set.
func (f FunctionFlags) Has(flags FunctionFlags) bool { return f&flags != 0 }

// IsRPC reports whether a call may run on another machine.
func (f FunctionFlags) IsRPC() bool { return f.Has(Net) && f.Has(directions) }

// Function is a function or a named event. Input and bound events, which cannot be called, are listed apart.
type Function struct {
	Name      string
	GUID      GUID     // what a caller's Member.GUID holds
	Kind      NodeKind // of its entry: Event, CustomEvent or FunctionEntry
	Graph     string
	Flags     FunctionFlags
	Inherited bool // the network flags are those of a Blueprint ancestor's event
	Overrides Ref  // the class or interface that declares it, where the file says so
	Disabled  bool // it never runs, like the greyed events of a new Blueprint
	Params    []Param
	Results   []Param
	Locals    []Variable
	Source    string   // of a handler: see Node.Source
	Outputs   []string // of a handler: its exec pins that are wired

	entry    object
	followed sync.Once
	uses     uses
}

// Param is a parameter or a result.
type Param struct {
	Name string
	Type Type
}

// Origin says where a component comes from.
type Origin uint8

// The origins.
const (
	Added     Origin = iota // in this Blueprint's component tree
	Inherited               // added by a Blueprint ancestor, and edited here
	Subobject               // made in C++, or part of a placed actor. Match it by name: the stored class can be out of date
	ByNode                  // the template of an Add Component node, or the actor of a child actor component
)

// Component is the template of a component.
type Component struct {
	Name       string
	Class      Ref
	Origin     Origin
	Properties Properties
}

// Timeline is the template behind a timeline node.
type Timeline struct {
	Name                        string
	AutoPlay, Loops, Replicated bool
}
