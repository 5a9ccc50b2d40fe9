// Package setting says how a project sets up its objects: what constructors and other code put in the engine's switches,
// which classes replicate, where objects are created, and which are sent as subobjects.
package setting

import (
	"slices"
	"sync"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// Analysis answers for one program. Callers must not change the slices that it returns.
type Analysis struct {
	p           *program.Program
	changes     func(Setting) changeList
	constructed func(classSetting) Default
	replicates  func(*sym.Class) Enabling
	meant       func(*sym.Class) bool
	rpcs        func() []*sym.RPC
	creators    func() map[*sym.Function]bool
	subobjects  func() ([]Subobject, bool)
	legacySends func(*sym.Function) []*ir.Instr
	origins     *dataflow.Solver[*ir.Instr, origins]
}

// Of returns a program's analysis.
var Of = program.Analysis(func(p *program.Program) *Analysis {
	a := &Analysis{p: p}
	a.changes, a.constructed = dataflow.Memo(a.findChanges), dataflow.Memo(a.findConstructed)
	a.replicates, a.meant = dataflow.Memo(a.findEnabling), dataflow.Memo(a.isMeantToReplicate)
	a.rpcs, a.creators = sync.OnceValue(a.findRPCs), sync.OnceValue(a.findCreators)
	a.subobjects, a.legacySends = sync.OnceValues(a.findSubobjects), dataflow.Memo(a.findLegacySends)
	a.origins = dataflow.NewSolver(a.findOrigins)
	return a
})

// Setting is an engine member that code assigns, or changes through a setter's first argument.
type Setting struct {
	Field               string
	Setter, OtherSetter string // may be empty
}

// SubobjectListFlag is the member with which an actor or component opts in to the registered subobject list.
const SubobjectListFlag = "bReplicateUsingRegisteredSubObjectList"

// The settings that decide what replicates.
var (
	ActorReplicates     = Setting{"bReplicates", "SetReplicates", ""}
	ComponentReplicates = Setting{"bReplicates", "SetIsReplicated", "SetIsReplicatedByDefault"}
	NetDormancy         = Setting{Field: "NetDormancy", Setter: "SetNetDormancy"}
	SubobjectList       = Setting{Field: SubobjectListFlag}
	staticMeshMovement  = Setting{Field: "bStaticMeshReplicateMovement"}
)

// The flags that decide to whom an actor is relevant.
var (
	AlwaysRelevant = Setting{Field: "bAlwaysRelevant"}
	OwnerOnly      = Setting{Field: "bOnlyRelevantToOwner"}
	OwnerRelevancy = Setting{Field: "bNetUseOwnerRelevancy"}
)

// Change is code that gives a setting a value.
type Change struct {
	Instr  *ir.Instr
	Object *ir.Path
	Class  *sym.Class // the object's, as exactly as the function shows it; nil if unknown
	// Exact is set if the function creates the object, which is then of no subclass.
	Exact bool
	Value *ir.Instr // nil if unknown
}

// MayApplyTo reports whether the object changed can be an instance of c or of a subclass.
func (change Change) MayApplyTo(c *sym.Class) bool {
	return change.Class == nil || change.Class.Derives(c) || !change.Exact && c.Derives(change.Class)
}

// MayBeOn reports whether the value is anything but a constant false.
func (change Change) MayBeOn() bool { return !change.Value.IsZero() }

// Constructs reports whether the change is one that a constructor of c or of an ancestor makes to its own object.
func (change Change) Constructs(c *sym.Class) bool {
	fn := change.Instr.Function()
	return change.Object.IsThis() && fn.IsConstructor() && c.Derives(fn.Class)
}

// Change returns the change that an instruction makes to the setting, if it makes one.
func (s Setting) Change(n *ir.Instr) (Change, bool) {
	var change Change
	switch {
	case n.Op == ir.OpStore && n.Call == nil && n.Path.Is(ir.Field) && n.Path.Name == s.Field:
		change = Change{Instr: n, Object: n.Path.Parent, Class: n.Class}
		if n.How == ir.Assign {
			change.Value = n.Stored()
		}
	case s.isSetter(n.Called()) && len(n.Args) > 0:
		change = Change{Instr: n, Object: n.Call.Receiver, Class: n.Call.Class, Value: n.Arg(0)}
	default:
		return Change{}, false
	}
	if change.Class == nil && change.Object.IsThis() {
		change.Class = n.Function().Class
	}
	if class, exact := Created(Creation(change.Object.Pointer(), n)); class != nil {
		if exact || change.Class == nil || class.Derives(change.Class) {
			change.Class, change.Exact = class, exact
		}
	}
	return change, true
}

func (s Setting) isSetter(name string) bool {
	return name != "" && (name == s.Setter || name == s.OtherSetter)
}

type changeList struct {
	list     []Change
	complete bool
}

// Changes returns every change to a setting in the project. It is not complete if some code that names the setting was
// not understood.
func (a *Analysis) Changes(s Setting) (changes []Change, complete bool) {
	known := a.changes(s)
	return known.list, known.complete
}

func (a *Analysis) findChanges(s Setting) changeList {
	found := changeList{complete: true}
	names := slices.DeleteFunc([]string{s.Field, s.Setter, s.OtherSetter}, func(name string) bool { return name == "" })
	for _, f := range a.p.Mentioning(names...) {
		found.complete = found.complete && f.Understood()
		for _, n := range f.Instrs {
			if change, ok := s.Change(n); ok {
				found.list = append(found.list, change)
			}
		}
	}
	return found
}
