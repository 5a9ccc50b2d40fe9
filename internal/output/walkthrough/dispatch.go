package walkthrough

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// choice is a call whose body is not settled.
type choice struct {
	frame          *frame
	name, sentence string
}

// call follows the body that a call runs, given what is known of its object. It reports whether it may run any.
func (s *survey) call(f *frame, n *ir.Instr, on reference.Machines) bool {
	targets, class := program.Targets(n), f.receiverOf(n)
	if n.Call.Guessed && !f.isRemote() && (n.Call.Discarded || slices.ContainsFunc(targets, s.hasEffect)) {
		s.note(f, n, on, unsettled, n.Call.Name)
		s.undecided = append(s.undecided, choice{f, n.Call.Name, fmt.Sprintf(
			"Which overload of %s the call at %s runs: replint cannot tell from its arguments, and follows none.", n.Call.Name, n.Span().Brief())})
		s.glimpse(f, on, overloadsOf(n)...)
		return true
	}
	s.dispatch(f, n, on, slices.DeleteFunc(slices.Clone(targets), func(target *sym.Function) bool {
		replaced := slices.ContainsFunc(targets, func(other *sym.Function) bool { return class.Derives(other.Class) && isBelow(other, target) })
		isOverride := target != targets[0] || target.InBlueprint() && target.Class != n.Callee().Class // an event has no body to come first
		unrelated := n.Receiver().IsThis() && isOverride && !class.Related(target.Class)
		return replaced || unrelated
	}))
	return len(targets) > 0
}

// overloadsOf returns the bodies that a call may run, if its arguments do not tell them apart.
func overloadsOf(n *ir.Instr) []*sym.Function {
	bodies := program.Targets(n)
	for _, fn := range n.Callee().Class.Overloads(n.Call.Name) {
		bodies = append(append(bodies, fn), fn.Overrides()...)
	}
	return bodies
}

// doubtNamesake owns up to a call on an object whose class is not declared, if just one of the project's classes has such a method.
func (s *survey) doubtNamesake(f *frame, n *ir.Instr, on reference.Machines) {
	isLeft := func(d *deed) bool { return d.instr == n && d.kind == callsEngine }
	if n.Receiver() == nil || n.Receiver().IsThis() || n.Call.Class.AncestryKnown() || !slices.ContainsFunc(f.deeds, isLeft) {
		return
	}
	var bodies []*sym.Function
	for _, class := range s.p.Classes() {
		if fn := class.OwnMethod(n.Call.Name); fn.HasBody() && class.IsObject() && !fn.OverridesForeign() {
			bodies = append(bodies, fn)
		}
	}
	if len(bodies) == 1 {
		s.undecided = append(s.undecided, choice{f, n.Call.Name, fmt.Sprintf("Whether the call at %s runs %s: replint has not seen the "+
			"declaration of its object's class. If so, simulate that.", n.Span().Brief(), bodies[0].Symbol())})
		s.glimpse(f, on, bodies...)
	}
}

// doubtReflectedOverrides owns up to the overrides of a plain virtual method that are RPCs or Blueprint events, and reports whether
// there are any. The engine writes their bodies, so no call leads to them.
func (s *survey) doubtReflectedOverrides(f *frame, n *ir.Instr, on reference.Machines) bool {
	callee := n.Callee()
	if callee == nil || !n.Call.Discarded || n.Call.Qualified || callee.Reflection() != nil || !callee.IsVirtual() {
		return false
	}
	var overrides names
	for _, class := range callee.Class.Descendants() {
		switch fn := class.OwnMethod(n.Call.Name); {
		case fn == nil || callee.Class.IsObject() && !class.Related(f.receiverOf(n)):
		case fn.RPC() != nil:
			overrides.add("the " + rpcKinds[fn.RPC().Direction] + " " + fn.Symbol())
			s.mention(f, n, on, sends, fn.Name)
		case fn.Reflection().Has("BlueprintNativeEvent", "BlueprintImplementableEvent"):
			overrides.add("the Blueprint event " + fn.Symbol())
			s.glimpse(f, on, fn.Implementation(class))
		}
	}
	if len(overrides) > 0 {
		s.note(f, n, on, unsettled, n.Call.Name)
		s.undecided = append(s.undecided, choice{f, n.Call.Name, fmt.Sprintf("Which %s the call at %s runs, as that depends on the object's "+
			"class. It may be %s: simulate that.", n.Call.Name, n.Span().Brief(), overrides.either())})
	}
	return len(overrides) > 0
}

func callsInterface(n *ir.Instr) bool {
	return n.Op == ir.OpCall && n.Callee() == nil && n.Call.Scope != "" && strings.HasPrefix(n.Call.Name, sym.InterfacePrefix)
}

// callInterface follows an interface's event into the class that implements it. A Blueprint may do so too.
func (s *survey) callInterface(f *frame, n *ir.Instr, on reference.Machines) {
	if n.Call.Discarded {
		s.note(f, n, on, callsBlueprint, strings.TrimPrefix(n.Call.Name, sym.InterfacePrefix))
	}
	s.dispatch(f, n, on, s.interfaceBodies(n))
}

func (s *survey) interfaceBodies(n *ir.Instr) (bodies []*sym.Function) {
	name := strings.TrimPrefix(n.Call.Name, sym.InterfacePrefix) + sym.ImplementationSuffix
	for _, class := range s.p.Classes() {
		if fn := class.OwnMethod(name); fn.HasBody() && fn.RPC() == nil && class != n.Call.Class {
			bodies = append(bodies, fn)
		}
	}
	if n.Call.Class != nil {
		if fn := n.Call.Class.OwnMethod(name); fn.HasBody() && (len(bodies) == 0 || s.hasEffect(fn)) {
			bodies = append(bodies, fn)
		}
	}
	return bodies
}

// dispatch follows the one body that all the others override, if there is one, and only names the rest: an object runs one of
// them, so together they would tell of something that never happens. If that body is empty and has one override, it follows
// the override (assume.OverriddenBody). Remote code is only skimmed for what it may lead to.
func (s *survey) dispatch(f *frame, n *ir.Instr, on reference.Machines, bodies []*sym.Function) {
	followed := bodies
	if !f.isRemote() && slices.ContainsFunc(bodies, func(fn *sym.Function) bool { return fn.Class != bodies[0].Class }) &&
		slices.ContainsFunc(bodies, s.hasEffect) {
		followed = slices.DeleteFunc(slices.Clone(bodies), func(fn *sym.Function) bool {
			return slices.ContainsFunc(bodies, func(other *sym.Function) bool { return !other.Class.Derives(fn.Class) })
		})
		if len(bodies) == 2 && len(followed) == 1 && s.p.Body(followed[0]) != nil && isEmpty(s.p.Body(followed[0]).Entry()) {
			followed = slices.DeleteFunc(slices.Clone(bodies), func(fn *sym.Function) bool { return fn == followed[0] })
			s.soleOverrides[n] = followed[0].Class
		} else {
			s.leaveUndecided(f, n, on, bodies, followed)
		}
	}
	for _, fn := range followed {
		if body := s.p.Body(fn); body != nil {
			s.enter(f, n, body.Entry(), on)
		}
	}
}

func (s *survey) leaveUndecided(f *frame, n *ir.Instr, on reference.Machines, bodies, followed []*sym.Function) {
	var others names
	for _, fn := range bodies {
		if !slices.Contains(followed, fn) {
			others.add(fn.Class.Name)
			s.glimpse(f, on, fn)
		}
	}
	name, told := bodies[0].Declared().Name, "none, and leave out those"
	if len(followed) > 0 {
		if told = followed[0].Class.Name + "'s, and leave out the overrides"; f.overriders == nil {
			f.overriders = map[*ir.Instr]names{}
		}
		f.overriders[n] = others
		s.mention(f, n, on, overridden, name)
	} else {
		s.note(f, n, on, unsettled, name)
	}
	s.undecided = append(s.undecided, choice{f, name, fmt.Sprintf("Which %s the call at %s runs, as that depends on the object's class. The steps "+
		"follow %s in %s: simulate those.", name, n.Span().Brief(), told, others)})
}

// overriders names the classes whose objects run another body than a step's.
func (s *survey) overriders(st *step) (classes names) {
	fn := st.root.entry.Func.Function
	if st.root.entry.Closure != nil || !st.class.IsObject() {
		return nil
	}
	for _, class := range s.p.Classes() {
		if class != st.class && class.Derives(st.class) && class != fn.Class && class.OwnMethod(fn.Name).HasBody() {
			classes.add(class.Name)
		}
	}
	return classes
}

func (s *survey) hasEffect(fn *sym.Function) bool { return effect.Of(s.p).Does(fn) != 0 }

// isBelow reports whether a method's class descends from another's.
func isBelow(fn, other *sym.Function) bool {
	return fn.Class != other.Class && fn.Class.Derives(other.Class)
}
