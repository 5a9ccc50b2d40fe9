package obligation

import (
	"maps"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/dormancy"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// Sleep is why a change needs a flush, and how it lacks one.
type Sleep struct {
	dormancy.Dormancy
	Class *sym.Class // of the object that is changed
	// Unflushed is set if a path has no flush before the change. The verdict is Unknown if the actor may be awake all the same.
	Unflushed bool
	// Late is set if each such path has one afterwards.
	Late bool
}

func (a *Analysis) findFlushes() (all []*Obligation) {
	dormant := dormancy.Of(a.p).Classes()
	if len(dormant) == 0 {
		return nil
	}
	all = append(a.dormantWrites(dormant), a.dormantSetterCalls(dormant)...)
	for _, o := range all {
		// A placed actor that starts dormant has no first update to carry what it does as play begins.
		start := a.machines.Start(o.Instr.Function())
		atStart := start.Phase == reference.PhaseSetUp && start.Machines != 0 && o.Owner.IsThis()
		o.Kind, o.goal = diag.Flush, goal{need: FlushFirst, field: o.Field, owner: o.Owner, fromStart: o.Sleep.Initial && atStart}
	}
	a.decide(all)
	unflushed := slices.DeleteFunc(slices.Clone(all), func(o *Obligation) bool { return o.Verdict != diag.Violated })
	flushingTicks := dataflow.Memo(a.underFlushingTick)
	for i, eventually := range a.Reconsider(unflushed, Flush) {
		o := unflushed[i]
		destroys := func(n *ir.Instr) bool { return n.Effect() == reference.Destroys && a.p.Place(n.Receiver()) == o.Owner }
		switch {
		case slices.ContainsFunc(a.candidates(o.Instr.Func()), destroys) && o.Instr.AlwaysLeadsTo(destroys):
			o.Decision = proven("the actor is destroyed next")
		case a.machines.ReachAmong(o.Instr, reference.OtherClient).Proven != 0:
			o.Decision = assumed(assume.ClientsAgree)
		case eventually.Verdict == diag.Violated && !o.Field.Type().Class.IsFastArray() && flushingTicks(o.Sleep.Actor)(o.Instr.Function()):
			o.Decision = assumed(assume.TickFlushes)
		default:
			if o.Sleep.Unflushed, o.Sleep.Late = true, eventually.Verdict != diag.Violated; !o.Sleep.Certain {
				o.Verdict, o.Reason = diag.Unknown, "it is not flushed first, and "+o.Sleep.Actor.Name+" may be dormant"
			}
		}
	}
	return all
}

// underFlushingTick returns a summary: whether a function is reached from a tick of the actor that can also flush it, as in a
// state machine that prepares changes over several frames.
func (a *Analysis) underFlushingTick(actor *sym.Class) func(*sym.Function) bool {
	flushes := a.p.May(func(n *ir.Instr) bool { return n.Effect() == reference.Flushes }, program.LeadsTo)
	var under *dataflow.Solver[*sym.Function, bool]
	under = dataflow.NewSolver(func(fn *sym.Function) bool {
		if a.machines.Start(fn).Phase == reference.PhaseFrame && actor.Derives(fn.Class) && flushes(fn) {
			return true
		}
		return slices.ContainsFunc(a.p.Callers(fn).Sites, func(site *ir.Instr) bool {
			return site.Op != ir.OpClosure && under.Get(site.Function())
		})
	})
	return under.Get
}

// sleepOf returns why instances of a class may be asleep, or nil. It is not certain if only a subclass is.
func sleepOf(c *sym.Class, dormant map[*sym.Class]*dormancy.Dormancy) *Sleep {
	if d := dormant[c]; d != nil {
		return &Sleep{Dormancy: *d, Class: c}
	}
	for _, descendant := range c.AllDescendants() {
		if d := dormant[descendant]; d != nil {
			return &Sleep{Dormancy: dormancy.Dormancy{Actor: d.Actor, Setting: d.Setting}, Class: c}
		}
	}
	return nil
}

func (a *Analysis) dormantWrites(dormant map[*sym.Class]*dormancy.Dormancy) (all []*Obligation) {
	for _, field := range a.p.AllReplicatedFields() {
		if !a.access.Wants(field) {
			continue
		}
		condition := registration.Of(a.p).Replication(field.Class, field).Condition
		if sleepOf(field.Class, dormant) == nil || condition == reference.CondNever || condition == reference.CondInitialOnly {
			continue
		}
		for _, w := range a.access.WritesTo(field) {
			property, class := w.Path.In(field), field.Class
			if property.Parent.IsThis() {
				class = w.Instr.Function().Class
			}
			if sleep := sleepOf(class, dormant); sleep != nil && a.access.IsSent(w.Path.Below(property)) {
				all = append(all, &Obligation{Field: field, Owner: property.Parent, Write: w, Sleep: sleep})
			}
		}
	}
	return all
}

// dormantSetterCalls finds the engine's setters that only the server calls, and that do not flush.
func (a *Analysis) dormantSetterCalls(dormant map[*sym.Class]*dormancy.Dormancy) (all []*Obligation) {
	setters := reference.UnflushingSetters()
	for _, setter := range slices.Sorted(maps.Keys(setters)) {
		calls := slices.DeleteFunc(a.p.Calls(setter), func(n *ir.Instr) bool {
			return !n.Receiver().IsThis() || dormant[n.Function().Class] == nil
		})
		for _, n := range calls {
			class := n.Function().Class
			clientsToo := slices.ContainsFunc(calls, func(other *ir.Instr) bool {
				fn := other.Function()
				return class.Derives(fn.Class) && !fn.IsConstructor() && a.machines.MayRun(other, reference.Clients) != 0
			})
			if field := class.Field(setters[setter]); field != nil && !clientsToo {
				write := access.Write{Instr: n, Path: n.Receiver().Select(field.Name, field)}
				all = append(all, &Obligation{Field: field, Owner: n.Receiver(), Write: write, Sleep: sleepOf(class, dormant)})
			}
		}
	}
	return all
}
