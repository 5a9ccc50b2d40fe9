package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/assume"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/reference"
)

// isHarmless reports whether the rest of a run keeps an effect from piling up.
func (r *rerun) isHarmless(at program.Reached) bool {
	n := at.Instr
	switch {
	case n.Op == ir.OpStore:
		return isInNewObject(r.p, n, n.Path) || r.isUndone(at, r.undoers(r.p.Place(n.Path))) || r.isBalanced(at)
	case n.Effect() == reference.Binds:
		return isInNewObject(r.p, n, n.Receiver()) || r.isUndone(at, r.withCallers(r.unbinders(n)))
	case n.Effect() == reference.SpawnsActor || n.Effect() == reference.CreatesWidget:
		return r.isUndone(at, r.withCallers(r.destroyers))
	}
	return false
}

// isUndone reports whether one of some instructions comes first, always follows, or runs for the flag's other value.
func (r *rerun) isUndone(at program.Reached, undoers runSites) bool {
	for frame := &at; frame != nil && len(undoers) > 0; frame = frame.Via {
		n, in := frame.Instr, r.influencesAt(*frame)
		others := undoers[n.Func()]
		if len(others) == 0 {
			continue
		}
		if slices.ContainsFunc(others, func(other *ir.Instr) bool { return in.comesFirst(other, n) || r.alternates(in, n, other) }) {
			return true
		}
		if others[len(others)-1].ID > n.ID && n.AlwaysLeadsTo(func(later *ir.Instr) bool { return slices.Contains(others, later) }) {
			return true
		}
	}
	return false
}

// comesFirst reports whether an undoing instruction runs before n when there is something to undo. It need not dominate n, since
// it is commonly under a null test or in a loop, but it must not be in another arm, or be only for some values of the property.
func (in *influences) comesFirst(undo, n *ir.Instr) bool {
	if undo.ID >= n.ID {
		return false
	}
	for guard := range undo.Guards() {
		switch other := guard.Other().To(); {
		case guard.To().Dominates(n.Block):
			return true
		case guard.Other().LeavesLoop() != nil:
		case len(other.Preds) == 1 && other.Dominates(n.Block):
			return false
		case in.of(guard.If) == ofNewValue && !in.selectsValue(n):
			return false
		}
	}
	return true
}

func (in *influences) selectsValue(n *ir.Instr) bool {
	_, found := in.valueGuard(n)
	return found
}

// valueGuard returns the nearest test of the notify's property that stands before an instruction.
func (in *influences) valueGuard(n *ir.Instr) (ir.Edge, bool) {
	for guard := range n.Guards() {
		if in.of(guard.If)&ofNewValue != 0 {
			return guard, true
		}
	}
	return ir.Edge{}, false
}

// alternates reports whether two instructions take turns: they are for the two values of a flag whose notify runs for a change only.
func (r *rerun) alternates(in *influences, a, b *ir.Instr) bool {
	notified := r.method.Notified()
	if len(notified) != 1 {
		return false
	}
	flag := notified[0]
	if flag.Type().Name != "bool" && !isBitField(flag) || registration.Of(r.p).Replication(flag.Class, flag).NotifyAlways {
		return false
	}
	first, guarded := in.valueGuard(a)
	second, alsoGuarded := in.valueGuard(b)
	return guarded && alsoGuarded && first.Holds != second.Holds
}

// findOverwrites returns the stores that take away what has built up in a target.
func (r *rerun) findOverwrites(target *ir.Path) runSites {
	var found []*ir.Instr
	names := []string{mapValue}
	for outer := target; outer != nil && outer.Kind != ir.Deref; outer = outer.Parent {
		names = append(names, stateName(outer))
	}
	for _, name := range slices.Compact(names) {
		for _, store := range r.stores[name] {
			if outer := r.overwritten(store); outer != nil && target.Prefix(outer.Depth).Alike(outer) {
				found = append(found, store)
			}
		}
	}
	return r.withCallers(found)
}

// mapValue is the part of an element, as a loop over a map sees it, that a look-up by key gives.
const mapValue = "Value"

// overwritten returns the storage whose earlier content a store discards, or nil.
func (r *rerun) overwritten(store *ir.Instr) *ir.Path {
	keepsOld := loadOf(store.Path)
	if !slices.Contains([]ir.How{ir.Assign, ir.Reset, ir.Remove, ir.Resize}, store.How) || store.Stored().DependsOn(keepsOld) {
		return nil
	}
	path := r.p.Place(store.Path)
	if path.Name == mapValue && path.Parent.Is(ir.Element) && path.Parent.Parent.LastField().Type().IsMap() {
		return path.Parent
	}
	return path
}

// unbinders returns the instructions that may remove a binding: from a delegate of the same name or of none, or by its handle.
func (r *rerun) unbinders(bind *ir.Instr) []*ir.Instr {
	name := stateName(r.p.Place(bind.Receiver()))
	found := slices.DeleteFunc(slices.Concat(r.commanded[name], r.commanded[""], r.stores[name]), func(n *ir.Instr) bool {
		return n.Effect() != reference.Unbinds && n.How != ir.Remove && n.How != ir.Reset && n.Guess != assume.MutatorName
	})
	// A getter may be followed to one member for one pointer, and to several for another.
	names := r.possibleNames(bind.Receiver())
	isBound := func(name string) bool { return slices.Contains(names, name) }
	for _, n := range r.instrs {
		if n.Effect() == reference.Unbinds && slices.ContainsFunc(r.possibleNames(n.Receiver()), isBound) {
			found = append(found, n)
		}
	}
	if next := bind.Func().Instrs[bind.ID+1:]; !bind.Call.Discarded {
		if i := slices.IndexFunc(next, func(n *ir.Instr) bool { return n.Stored() == bind }); i >= 0 {
			found = append(found, r.handedOver[stateName(next[i].Path)]...)
		}
	}
	return found
}

func (r *rerun) possibleNames(path *ir.Path) (names []string) {
	for _, possible := range r.p.Resolve(path) {
		names = append(names, stateName(possible))
	}
	return names
}

// increment is how a store builds on its target's old value.
type increment struct {
	store    *ir.Instr
	operator ir.Operator
	amount   *ir.Instr // nil for a negation
	number   float64   // the amount, if it is constant
	constant bool
}

func incrementOf(store *ir.Instr) (step increment) {
	if store.How != ir.Accumulate && store.How != ir.Toggle {
		return step
	}
	store.Stored().DependsOn(func(v *ir.Instr) bool {
		i := slices.IndexFunc(v.Args, func(arg *ir.Instr) bool { return arg.Is(ir.OpLoad) && arg.Path == store.Path })
		if i >= 0 && v.Operator != 0 {
			step = increment{store: store, operator: v.Operator, amount: v.Arg(1 - i)}
			step.number, step.constant = step.amount.Number()
		}
		return step.operator != 0
	})
	return step
}

func (step increment) adds() bool   { return step.operator == ir.Plus || step.operator == ir.Minus }
func (step increment) scales() bool { return step.operator == ir.Times || step.operator == ir.Divide }
func (step increment) isInverse() bool {
	return step.operator == ir.Minus || step.operator == ir.Divide
}

// mayCancel reports whether two increments together can leave the value as it was.
func (step increment) mayCancel(other increment) bool {
	if !step.adds() && !step.scales() {
		return step.operator != 0 && step.operator == other.operator // each is its own inverse
	}
	if step.adds() != other.adds() || step.scales() != other.scales() {
		return false
	}
	a, b := step.number, other.number
	switch opposite := step.isInverse() != other.isInverse(); {
	case !step.constant || !other.constant:
		return opposite || step.scales()
	case opposite:
		return a == b
	case step.adds():
		return a+b == 0
	}
	return a*b == 1
}

// isBalanced reports whether a store adds a difference from the old value, or another store takes its amount away again.
func (r *rerun) isBalanced(at program.Reached) bool {
	n, in := at.Instr, r.influencesAt(at)
	step, target := incrementOf(n), r.p.Place(n.Path)
	if step.operator == 0 {
		return false
	}
	takesOld := func(s increment) bool { return s.isInverse() && in.of(s.amount)&ofEarlierRun != 0 }
	if in.of(step.amount)&ofDifference != 0 || takesOld(step) {
		return true
	}
	var opposites []*ir.Instr
	for _, other := range r.increments[stateName(target)] {
		if other.store == n || !step.mayCancel(other) || !r.p.Place(other.store.Path).Alike(target) {
			continue
		}
		if other.store.Func() == n.Func() && takesOld(other) {
			return true
		}
		opposites = append(opposites, other.store)
	}
	sites := r.withCallers(opposites)
	for frame := &at; frame != nil && len(sites) > 0; frame = frame.Via {
		here, in := frame.Instr, r.influencesAt(*frame)
		cancels := func(other *ir.Instr) bool { return runTogether(here, other) || r.alternates(in, here, other) }
		if slices.ContainsFunc(sites[here.Func()], cancels) {
			return true
		}
	}
	return false
}

// runTogether reports whether every run of either instruction goes with one of the other.
func runTogether(a, b *ir.Instr) bool {
	if b.ID < a.ID {
		a, b = b, a
	}
	return b.Follows(a) && a.AlwaysLeadsTo(func(n *ir.Instr) bool { return n == b })
}
