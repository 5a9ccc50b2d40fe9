// Package lifecycle finds what a notify does that outlasts it, and which other code does the same.
package lifecycle

import (
	"strings"
	"unicode"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Analysis answers for one program.
type Analysis struct {
	p    *program.Program
	work func(*sym.Function) Work
}

// Of returns a program's analysis.
var Of = program.Analysis(func(p *program.Program) *Analysis {
	a := &Analysis{p: p}
	a.work = dataflow.Memo(a.findWork)
	return a
})

// Work is what a method does that outlasts it, itself or in its own object's helpers.
type Work struct {
	// Effects holds the instructions with an EffectName. A helper stands for its contents, so one that only logs has none.
	Effects []program.Reached
	// Partial is set if some of the code was not understood.
	Partial bool
}

// Work returns a method's work. The caller must not change it.
func (a *Analysis) Work(fn *sym.Function) Work { return a.work(fn) }

func (a *Analysis) findWork(fn *sym.Function) (work Work) {
	a.p.Walk(fn, func(r program.Reached) bool {
		work.Partial = work.Partial || !r.Instr.Func().Understood()
		if IsHelperCall(r.Instr) {
			return !r.Instr.IsQuery()
		}
		if a.EffectName(r.Instr) != "" {
			work.Effects = append(work.Effects, r)
		}
		return false
	})
	return work
}

// IsHelperCall reports whether an instruction calls a method of its own object whose code is in sight.
func IsHelperCall(n *ir.Instr) bool {
	return n.Receiver().IsThis() && len(program.Targets(n)) > 0 && !n.Callee().Reflection().Has("BlueprintNativeEvent")
}

// EffectName names what an instruction does that outlasts its function, alike wherever the same thing is done: a store to a
// member, or a call made for its effect. It is empty for anything else, logging included.
func (a *Analysis) EffectName(n *ir.Instr) string {
	switch {
	case n.Op == ir.OpStore:
		if member := a.p.Place(n.Path).Member(); member != nil {
			return member.Name
		}
		return ""
	case n.Op != ir.OpCall || !n.Call.Discarded || isDiagnostic(n.Call.Name):
		return ""
	case n.Effect() == reference.Invokes:
		for holder := a.p.Place(n.Receiver()); holder != nil; holder = holder.Parent {
			if holder.Kind == ir.Field {
				return holder.Name + "." + n.Call.Name
			}
		}
	}
	return n.Call.Name
}

// isDiagnostic is the guess assume.DiagnosticName.
func isDiagnostic(name string) bool {
	if name == strings.ToUpper(name) || reference.LookupCall(name).Effect == reference.Asserts {
		return true
	}
	return name == "Log" || strings.HasPrefix(name, "Print") || strings.Contains(name, "Debug")
}

// IsSetterCall is the guess assume.SetterSetsState. A call that schedules code, as SetTimer does, is no setter.
func IsSetterCall(n *ir.Instr) bool {
	what, named := strings.CutPrefix(n.Called(), "Set")
	wholeWord := named && (what == "" || !unicode.IsLower(rune(what[0]))) // not Setup or Settle
	return wholeWord && n.Effect() != reference.Defers
}

// MayDo returns a summary: whether match accepts an instruction of a function or of what it leads to, the bodies of RPCs, of
// methods that it binds and of its delegates' listeners included. Code that was not understood may hold anything.
func (a *Analysis) MayDo(match func(*ir.Instr) bool) func(*sym.Function) bool {
	return a.p.May(func(n *ir.Instr) bool { return n.Op == ir.OpUnknown || match(n) }, func(n *ir.Instr) []*sym.Function {
		return append(a.p.Listeners(n), program.LeadsTo(n)...)
	})
}

// StandsIn returns a test for the instructions that call or bind a notify, or have one of some of its effects. It is the guess
// assume.SameNameSameWork.
func (a *Analysis) StandsIn(notify *sym.Function, effects []program.Reached) func(*ir.Instr) bool {
	names := map[string]bool{notify.Name: true, notify.Declared().Name: true}
	for _, effect := range effects {
		names[a.EffectName(effect.Instr)] = true
	}
	for _, field := range notify.Notified() {
		delete(names, field.Name)
	}
	return func(n *ir.Instr) bool {
		return names[a.EffectName(n)] || n.Op == ir.OpClosure && n.Closure.Bound == notify
	}
}
