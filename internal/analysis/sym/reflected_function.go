package sym

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/reference"
)

const (
	// ImplementationSuffix ends the name of the body of an RPC or a native event.
	ImplementationSuffix = "_Implementation"
	// InterfacePrefix starts the name of the function through which an interface's event is called. See assume.GeneratedNames.
	InterfacePrefix = "Execute_"
	validateSuffix  = "_Validate"
)

// Declared returns the function that carries the UFUNCTION for this one: X for X_Implementation and X_Validate,
// or a method that this one overrides. Without such a function it returns fn.
func (fn *Function) Declared() *Function {
	fn.declaredOnce.Do(func() {
		fn.declared = fn.findDeclared()
		if !fn.wraps(fn.declared) {
			fn.rpc = fn.declared.ownRPC()
		}
	})
	return fn.declared
}

// wraps reports whether a method overrides the generated function that sends an RPC, and not the RPC's body. It is then ordinary
// code, which runs where it is called.
func (fn *Function) wraps(declared *Function) bool {
	return fn != declared && fn.Name == declared.Name && fn.HasBody() && !fn.InBlueprint() && fn.Class != declared.Class
}

func (fn *Function) findDeclared() *Function {
	name := strings.TrimSuffix(strings.TrimSuffix(fn.Name, ImplementationSuffix), validateSuffix)
	for at := range fn.Class.Family() {
		if at.Engine != nil {
			continue
		}
		for _, other := range at.members().methodNamed[name] {
			if other.OwnReflection != nil && (name != fn.Name || other == fn || len(other.Params()) == len(fn.Params())) {
				return other
			}
		}
		if other := at.members().implemented[fn.Name]; other != nil {
			return other
		}
	}
	return fn
}

// Reflection returns the UFUNCTION of Declared, or nil.
func (fn *Function) Reflection() *Reflection {
	if fn == nil {
		return nil
	}
	return fn.Declared().OwnReflection
}

func (fn *Function) findImplementationName() string {
	if fn.OwnReflection == nil {
		return ""
	}
	for _, s := range fn.OwnReflection.Specifiers {
		if directionOf(s.Name) == NotRemote && !strings.EqualFold(s.Name, "BlueprintNativeEvent") {
			continue
		}
		if s.Value != "" {
			return s.Value
		}
		return fn.Name + ImplementationSuffix
	}
	return ""
}

// Implementation returns the body that runs when the function is called on an instance of class: X_Implementation
// for an RPC or a native event, otherwise fn. It is nil if that body is missing.
func (fn *Function) Implementation(class *Class) *Function {
	if fn.implementationName == "" {
		return fn
	}
	if !class.Derives(fn.Class) {
		class = fn.Class
	}
	return class.Method(fn.implementationName)
}

// IsPlainObject reports whether a class of the project gets nothing from the engine but what every UObject has.
func (c *Class) IsPlainObject() bool {
	return c.InProject() && c.EngineBase() != nil && c.EngineBase().Name == "UObject" && !c.Is("UInterface")
}

// RunsRPCsInPlace reports whether the RPCs of a class are ordinary calls, in all of its subclasses too.
func (c *Class) RunsRPCsInPlace() bool {
	isLocalObject := c.InProject() && c.IsLocalToEachMachine() && !c.Is("AActor") // an actor can be made to replicate
	return (c.IsPlainObject() || isLocalObject) && c.AncestryKnown() && !c.FamilyDefines(reference.Authority().Routing.Callspace)
}

// IsLocalToEachMachine recognises widgets, game instances and the like, of which each machine makes its own.
func (c *Class) IsLocalToEachMachine() bool {
	engine := c.EngineBase()
	return engine != nil && (engine.Presence == reference.PresenceLocal || engine.Presence == reference.PresenceEach)
}

// LocalKind returns the family of classes that never cross the network to which a class belongs, or nil.
func (c *Class) LocalKind() *reference.LocalClass {
	kinds := reference.LocalClasses()
	if i := slices.IndexFunc(kinds, func(kind reference.LocalClass) bool { return c.Is(kind.Base) }); i >= 0 {
		return &kinds[i]
	}
	return nil
}

// FamilyDefines reports whether a class or one of its descendants has any of some methods, its own or inherited.
func (c *Class) FamilyDefines(methods ...string) bool {
	defines := func(relative *Class) bool {
		return slices.ContainsFunc(methods, func(name string) bool { return relative.Method(name) != nil })
	}
	return defines(c) || slices.ContainsFunc(c.Descendants(), defines)
}

// Direction says where an RPC runs.
type Direction uint8

// The directions.
const (
	NotRemote Direction = iota
	ToServer
	ToClient
	Multicast
	Remote
)

var directionNames = []string{"", "Server", "Client", "NetMulticast", "Remote"}

func (d Direction) String() string { return directionNames[d] }

func directionOf(specifier string) Direction {
	return Direction(max(0, slices.IndexFunc(directionNames, func(name string) bool { return strings.EqualFold(name, specifier) })))
}

// RPC describes a remote procedure.
type RPC struct {
	Declaration         *Function
	Direction           Direction
	Reliable, Validated bool
}

// RPC returns the remote procedure that the function declares, implements or validates, or nil.
func (fn *Function) RPC() *RPC {
	if fn == nil {
		return nil
	}
	fn.Declared()
	return fn.rpc
}

func (fn *Function) ownRPC() *RPC {
	reflection := fn.OwnReflection
	if reflection == nil {
		return nil
	}
	for _, s := range reflection.Specifiers {
		if direction := directionOf(s.Name); direction != NotRemote {
			return &RPC{fn, direction, reflection.Has("Reliable"), reflection.Has("WithValidation")}
		}
	}
	return nil
}

// Notified returns the project's properties that name the function, or one it overrides, in ReplicatedUsing.
func (fn *Function) Notified() (fields []*Field) {
	for at := range fn.Class.Lineage() {
		if notifying := at.members().notifying; notifying != nil {
			fields = append(fields, notifying[strings.ToLower(fn.Name)]...)
		}
	}
	return fields
}

// EngineNotify returns the engine's notify that the function overrides, or nil.
func (fn *Function) EngineNotify() *reference.Notify {
	for at := range fn.Class.Lineage() {
		if at.Engine == nil {
			continue
		}
		if i := slices.IndexFunc(at.Engine.Notifies, func(n reference.Notify) bool { return n.Name == fn.Name }); i >= 0 {
			return &at.Engine.Notifies[i]
		}
	}
	return nil
}

// IsNotify reports whether the engine calls the function when a property arrives.
func (fn *Function) IsNotify() bool {
	return len(fn.Notified()) > 0 || fn.EngineNotify() != nil || strings.HasPrefix(fn.Name, "OnRep_") && fn.OverridesForeign()
}

// IsEnginesNotify reports whether a notify is only of the engine's properties. The engine's own setters call some of those on the server.
func (fn *Function) IsEnginesNotify() bool {
	return fn.IsNotify() && !slices.ContainsFunc(fn.Notified(), (*Field).InProject)
}

// BodyName returns the name of the method that the linker needs for a reflected one, or "" if it needs none.
func (fn *Function) BodyName() string {
	if fn.OwnReflection.Has("BlueprintImplementableEvent", "CustomThunk", "ServiceRequest", "ServiceResponse") {
		return ""
	}
	return cmp.Or(fn.implementationName, fn.Name)
}

// ValidatorName returns the name of the validator that a reflected method asks for, or "".
func (fn *Function) ValidatorName() string {
	if with := fn.OwnReflection.find("WithValidation"); with != nil {
		return cmp.Or(with.Value, fn.Name+validateSuffix)
	}
	return ""
}
