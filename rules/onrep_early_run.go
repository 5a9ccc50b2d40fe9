package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/constant"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lifecycle"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// earlyRun finds what happens when a client runs a notify before BeginPlay.
type earlyRun struct {
	p        *program.Program
	machines *machines.Analysis
	// unguarded gives the blocks that are reached without a test that could wait for BeginPlay.
	unguarded func(*ir.Func) []bool
	// fromBeginPlay gives a test for the functions that only the BeginPlay of a class runs.
	fromBeginPlay func(*sym.Class) func(*sym.Function) bool
	setsPointer   func(*sym.Class) bool
}

func newEarlyRun(p *program.Program) *earlyRun {
	e := &earlyRun{p: p, machines: machines.Of(p)}
	e.setsPointer = dataflow.Memo(e.setsOwnPointer)
	e.unguarded = dataflow.Memo(func(f *ir.Func) []bool {
		return f.Reachable(f.Entry(), func(b *ir.Block) bool {
			last := b.Last()
			return last.Is(ir.OpIf) && !last.Assertion && last.DependsOn(readsSetUpState)
		}, nil)
	})
	e.fromBeginPlay = dataflow.Memo(func(class *sym.Class) func(*sym.Function) bool {
		isBeginPlay := func(fn *sym.Function) bool { return fn.Name == "BeginPlay" && class.Derives(fn.Class) }
		return p.OnlyFrom(isBeginPlay, func(fn *sym.Function) bool { return e.machines.Start(fn).Outside })
	})
	return e
}

// readsSetUpState reports whether a value may tell how far its object has been set up on this machine.
func readsSetUpState(v *ir.Instr) bool {
	names := reference.AroundNotifies()
	if v.Callee() != nil || slices.Contains(names.PlayQueries, v.Called()) || slices.Contains(names.SetUpQueries, v.Called()) {
		return true
	}
	member := readBy(v).Member()
	return member.InProject() && !member.Replicated()
}

// earlyUse is the dereference of a member that is null until BeginPlay.
type earlyUse struct {
	program.Reached
	field *sym.Field
	set   *ir.Instr // the assignment that BeginPlay makes
}

// nullUses returns, for each member that only BeginPlay sets, the first place where a notify dereferences it.
func (e *earlyRun) nullUses(notify *sym.Function) (uses []earlyUse) {
	if !e.setsPointer(notify.Class) {
		return nil
	}
	seen := map[*sym.Field]bool{}
	e.p.Walk(notify, func(at program.Reached) bool {
		n := at.Instr
		isHelper := n.Receiver().IsThis() && n.Callee() != nil
		if n.Op != ir.OpUse && !isHelper {
			return false
		}
		if !e.unguarded(n.Func())[n.Block.Index] || e.machines.Passes(n)&reference.Clients == 0 {
			return false
		}
		if isHelper {
			return true
		}
		if field := e.unsetMember(n.Arg(0)); field.Type().IsPointer() && !seen[field] {
			seen[field] = true
			if set := e.soleSetter(field, notify.Class); set != nil {
				uses = append(uses, earlyUse{at, field, set})
			}
		}
		return false
	})
	return uses
}

// setsOwnPointer reports whether code may set a pointer that does not replicate in an object of a class.
func (e *earlyRun) setsOwnPointer(class *sym.Class) bool {
	for _, c := range append(slices.Collect(class.Lineage()), class.Descendants()...) {
		for _, field := range c.Fields() {
			if field.InProject() && field.Type().IsPointer() && !field.Replicated() && access.Of(e.p).MayBeSet(field) {
				return true
			}
		}
	}
	return false
}

// unsetMember returns the pointer or the flag that a value is, if only the project's code can give it its first value.
func (e *earlyRun) unsetMember(v *ir.Instr) *sym.Field {
	source := e.p.Source(v)
	field := source.LastField()
	if !field.InProject() || !source.Parent.IsThis() || field.Replicated() {
		return nil
	}
	setInData := field.Reflection().Has("EditAnywhere", "EditDefaultsOnly", "EditInstanceOnly", "BlueprintReadWrite", "Instanced", "Config")
	isPointerOrFlag := field.Type().IsPointer() || field.Type().Name == "bool"
	if setInData || !isPointerOrFlag || !constant.Of(e.p).Initial(field).IsZero() {
		return nil
	}
	return field
}

// soleSetter returns an assignment of a member in the BeginPlay of a class, if nothing else sets it.
func (e *earlyRun) soleSetter(field *sym.Field, class *sym.Class) (set *ir.Instr) {
	changes := access.Of(e.p).Changes(field)
	if len(changes.Unread) > 0 || len(changes.Escapes) > 0 {
		return nil
	}
	for _, w := range changes.Writes {
		if w.Inner == nil && (w.Instr.Stored().IsZero() || w.How == ir.Reset) {
			continue
		}
		if !w.Path.RootIs(ir.This) || !e.fromBeginPlay(class)(w.Instr.Function()) {
			return nil
		}
		set = w.Instr
	}
	return set
}

// wait returns the test that stands before all of a notify's effects and asks whether play has begun, or for a member that
// only BeginPlay sets. It is nil if there is none.
func (e *earlyRun) wait(notify *sym.Function, effects []program.Reached) *ir.Instr {
	if len(effects) == 0 {
		return nil
	}
	for _, guard := range slices.Backward(slices.Collect(effects[0].Start().Guards())) {
		escapes := func(effect program.Reached) bool {
			return !guard.To().Dominates(effect.Start().Block) || effect.Start().Block.Closure != guard.To().Closure
		}
		if !guard.Holds || guard.If.Assertion {
			continue
		}
		if test := e.playTest(guard, notify.Class); test != nil && !slices.ContainsFunc(effects, escapes) {
			return test
		}
	}
	return nil
}

func (e *earlyRun) playTest(guard ir.Edge, class *sym.Class) *ir.Instr {
	cond := guard.Cond()
	if object := cond.Receiver(); slices.Contains(reference.AroundNotifies().PlayQueries, cond.Called()) {
		if object.IsThis() || object.Pointer().RootValue().Called() == "GetOwner" && object.Depth == 1 {
			return cond
		}
	}
	if member := e.unsetMember(cond); member != nil {
		// What is set up for the local player alone is there before that player's values change.
		if set := e.soleSetter(member, class); set != nil && e.machines.MayRun(set, reference.OtherClient) != 0 {
			return guard.If
		}
	}
	return nil
}

// catchesUp reports whether start-up or per-frame code of a notify's class may do what the notify left undone.
func (e *earlyRun) catchesUp(notify *sym.Function, effects []program.Reached) bool {
	work := lifecycle.Of(e.p)
	standsIn, fields := work.StandsIn(notify, effects), notify.Notified()
	mayCatchUp := work.MayDo(func(n *ir.Instr) bool { return standsIn(n) || slices.ContainsFunc(fields, n.NamesField) })
	for _, c := range append(slices.Collect(notify.Class.Lineage()), notify.Class.Descendants()...) {
		for _, name := range reference.AroundNotifies().LaterHooks {
			if fn := c.OwnMethod(name); fn != nil && (!fn.HasBody() || mayCatchUp(fn)) {
				return true
			}
		}
	}
	return false
}
