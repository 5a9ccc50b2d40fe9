package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lifecycle"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "skipped-transition", Category: lint.Notifies, Severity: diag.Note,
		Summary: "A notifying property has a value that is never sent",
		Details: `Replication sends the value that a property has when the server next looks, not the values that it went
through. When one function sets a property to two constants in turn, directly or through helpers, clients never see
the first. If the second is what they hold already, the notify does not run at all, even with REPNOTIFY_Always. Nor is a value
sent if its actor is destroyed in the same frame, so clients miss the sound or the event that the notify would give them.`,
		Silent: []string{
			"The first value survives on some path, as a default that is only sometimes replaced.",
			"The second write is in a timer or another callback.",
			"A value is computed, or the property has no notify.",
			"The actor is only given a life span, or its notify does nothing that would outlast it.",
			"Only clients or a constructor run the code.",
		},
		Bad: `
void ACannon::Fire()
{
	State = ECannonState::Firing;
	Launch();
	State = ECannonState::Idle;
}`,
		Good: `
void ACannon::Fire()
{
	++ShotCount; // replicated, and its notify plays the shot
	Launch();
}`,
		Run: skippedTransition,
	})
}

// constantSet is a statement that gives a property of some object a constant.
type constantSet struct {
	instr *ir.Instr
	owner *ir.Path
	value string
}

func skippedTransition(p *lint.Pass) {
	joins := dataflow.Memo((*ir.Func).Joins)
	for _, field := range p.Program.ReplicatedFields() {
		reportLastWrites(p, field)
		t := field.Type()
		if isScalar := !t.IsPointer() && t.Class == nil && !t.IsContainer(); !isScalar || field.NotifyName() == "" || field.IsAttribute() {
			continue
		}
		sets, inBlock := constantSets(p.Program, field), map[*ir.Block][]constantSet{}
		for _, set := range sets {
			inBlock[set.instr.Block] = append(inBlock[set.instr.Block], set)
		}
		for _, first := range sets {
			n := first.instr
			second, found := first.replacement(inBlock, joins(n.Func()))
			if !found || n.Function().IsConstructor() || machines.Of(p.Program).MayRun(n, reference.Servers) == 0 {
				continue
			}
			p.Report(lint.About{Field: field, Instr: n}, diag.Finding{
				Severity: diag.Note, Subject: field.Name,
				Message: fmt.Sprintf("%s is set to %s and then to %s in the same frame, so clients never run %s for %[2]s",
					field.Name, first.value, second.value, field.NotifyName()),
				Help:    "if clients must see the event, replicate a counter or send an RPC",
				Related: []diag.Related{{Span: second.instr.Span(), Message: "replaced here"}},
			})
		}
	}
}

// replacement returns the first set of another value that post-dominates this one.
func (first constantSet) replacement(inBlock map[*ir.Block][]constantSet, joins []int) (constantSet, bool) {
	blocks := first.instr.Func().Blocks
	for i := first.instr.Block.Index; i >= 0 && i < len(blocks); i = joins[i] {
		for _, second := range inBlock[blocks[i]] {
			if second.instr.ID > first.instr.ID && second.owner == first.owner && second.value != first.value {
				return second, true
			}
		}
	}
	return constantSet{}, false
}

func constantSets(p *program.Program, field *sym.Field) (sets []constantSet) {
	listed := map[*ir.Instr]bool{}
	for _, w := range access.Of(p).WritesTo(field) {
		if w.How != ir.Assign || w.Inner != nil || w.Path.LastField() != field {
			continue
		}
		owner, v := w.Path.Parent, w.Instr.Stored()
		switch param := v.Source().Local(); {
		case v.Constant() != "":
			sets = append(sets, constantSet{w.Instr, owner, v.Text})
		case param != nil && param.Param >= 0 && owner.IsThis() && !w.Instr.InClosure():
			for _, site := range p.Callers(w.Instr.Function()).Sites {
				if value := site.Arg(param.Param).Constant(); site.Op == ir.OpCall && value != "" && !listed[site] {
					listed[site], sets = true, append(sets, constantSet{site, p.Place(site.Receiver()), value})
				}
			}
		}
	}
	return withHelperCalls(p, field, sets)
}

// withHelperCalls adds the calls of each helper whose only write to a property always gives it one constant.
func withHelperCalls(p *program.Program, field *sym.Field, sets []constantSet) []constantSet {
	writes := map[*ir.Func]int{}
	for _, w := range access.Of(p).WritesTo(field) {
		writes[w.Instr.Func()]++
	}
	for _, set := range sets {
		n := set.instr
		isOnlyStore := n.Op == ir.OpStore && set.owner.IsThis() && writes[n.Func()] == 1
		if !isOnlyStore || n.Function().IsConstructor() || !serverAlwaysRuns(p, n) {
			continue
		}
		for _, site := range p.Callers(n.Function()).Sites {
			if site.Op == ir.OpCall && len(program.Targets(site)) == 1 {
				sets = append(sets, constantSet{site, p.Place(site.Receiver()), set.value})
			}
		}
	}
	slices.SortStableFunc(sets, func(a, b constantSet) int { return a.instr.ID - b.instr.ID })
	return sets
}

// serverAlwaysRuns reports whether nothing but a test of the machine can keep an instruction's function from running it.
func serverAlwaysRuns(p *program.Program, n *ir.Instr) bool {
	who := machines.Of(p)
	if n.InClosure() || who.Passes(n)&reference.Servers != reference.Servers {
		return false
	}
	runs := n.Func().Reachable(n.Func().Entry(), func(b *ir.Block) bool { return b == n.Block }, func(e ir.Edge) bool {
		return who.IsDirectTest(e.Cond()) && e.Other().To().Dominates(n.Block)
	})
	return !slices.ContainsFunc(n.Func().Blocks, func(b *ir.Block) bool {
		return b != n.Block && runs[b.Index] && b.Last().Is(ir.OpReturn)
	})
}

// reportLastWrites reports the writes after which the server always destroys the actor, if the notify has something to show.
func reportLastWrites(p *lint.Pass, field *sym.Field) {
	if !field.Notify().HasBody() || !field.Class.Is("AActor") {
		return
	}
	seen := oncePerFunction{}
	for _, w := range access.Of(p.Program).WritesTo(field) {
		owner, _ := w.Path.Property()
		destroys := func(n *ir.Instr) bool {
			return n.Effect() == reference.Destroys && p.Program.Place(n.Receiver()) == owner
		}
		later := w.Instr.Func().Instrs[w.Instr.ID:]
		end := slices.IndexFunc(later, destroys)
		if end < 0 || !w.Instr.AlwaysLeadsTo(destroys) || !mayRun(p, w.Instr, reference.Servers) {
			continue
		}
		if lost := outlastingEffect(p.Program, field.Notify()); lost != nil && seen.first(w.Instr, field.Name) {
			p.Report(lint.About{Field: field, Instr: w.Instr}, diag.Finding{
				Severity: diag.Note, Subject: field.Name,
				Message: fmt.Sprintf("the actor is destroyed in the frame in which %s is set, so clients never run %s for it",
					field.Name, field.NotifyName()),
				Help: "hide the actor and give it a short life span, or play the effect when it is destroyed on each machine",
				Related: []diag.Related{
					{Span: later[end].Span(), Message: "destroyed here"}, {Span: lost.Span(), Message: "clients miss this"},
				},
			})
		}
	}
}

// outlastingEffect returns a sound, a particle effect or an event of a notify, which would not vanish with its actor, or nil.
func outlastingEffect(p *program.Program, notify *sym.Function) *ir.Instr {
	for _, reached := range lifecycle.Of(p).Work(notify).Effects {
		if n := reached.Instr; effect.Engine(n).Adds || n.Effect() == reference.Invokes {
			return n
		}
	}
	return nil
}
