package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lifecycle"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "onrep-does-nothing", Category: lint.Notifies, Severity: diag.Warning,
		Summary: "A notify is stopped by its setter's test for a change",
		Details: `A property already holds the new value when its notify runs. If the notify hands that value to a setter which
returns when nothing has changed, the setter compares the property with itself. Its work is done on the server and never on a client.`,
		Silent: []string{
			"The notify puts the old value back before it calls the setter.",
			"The setter compares with another member, or a flag forces it past the test.",
			"The notify does other work as well, or the skipped work is the server's alone.",
		},
		Bad: `
void ALantern::OnRep_Lit()
{
	SetLit(bLit);
}

void ALantern::SetLit(bool bOn)
{
	if (bLit == bOn) { return; }
	bLit = bOn;
	Flame->SetVisibility(bLit);
}`,
		Good: `
void ALantern::OnRep_Lit()
{
	Flame->SetVisibility(bLit);
}

void ALantern::SetLit(bool bOn)
{
	if (bLit == bOn) { return; }
	bLit = bOn;
	OnRep_Lit();
}`,
		Run: onRepDoesNothing,
	})
}

func onRepDoesNothing(p *lint.Pass) {
	for _, f := range p.Program.Bodies(p.Program.Notifies()) {
		for _, field := range f.Function.Notified() {
			changed, at, found := selfComparison(p.Program, f.Function, field)
			if !found {
				continue
			}
			if lost := onlyWorkBehind(p, f.Function, field, changed); lost != nil {
				setter := at.Instr.Function().Name
				p.Report(lint.About{Field: field, Instr: at.Start()}, diag.Finding{
					Severity: diag.Warning, Subject: field.Name,
					Message: fmt.Sprintf("%s already has its new value when %s runs, so %s finds no change and clients miss its effect",
						field.Name, f.Function.Name, setter),
					Help: fmt.Sprintf("move the work of %s into a helper without the test, and call that from both", setter),
					Related: []diag.Related{
						{Span: at.Instr.Span(), Message: "compares " + field.Name + " with itself"},
						{Span: lost.Span(), Message: "clients never do this"},
					},
				})
			}
		}
	}
}

// selfComparison finds a helper's test of a property against an argument that is the same property, and returns the outcome
// for which they would differ.
func selfComparison(p *program.Program, notify *sym.Function, field *sym.Field) (differs ir.Edge, at program.Reached, found bool) {
	done := false
	p.Walk(notify, func(r program.Reached) bool {
		n := r.Instr
		if done = done || n.Op == ir.OpStore && n.Path.Member() == field; done {
			return false
		}
		if n.Op == ir.OpIf && r.Via != nil {
			left, right := compared(n.Arg(0))
			if holdsProperty(p, left, r.Via, field) && holdsProperty(p, right, r.Via, field) {
				differs, at, found, done = ir.Edge{If: n}, r, true, true
			}
		}
		return lifecycle.IsHelperCall(n) && len(program.Targets(n)) == 1 && !n.IsQuery()
	})
	return differs, at, found
}

// compared returns the two sides of a test for equality.
func compared(test *ir.Instr) (left, right *ir.Instr) {
	if test.Operator == ir.Equal || test.Callee() == nil && slices.Contains(reference.AroundNotifies().Equalities, test.Called()) {
		return test.Arg(0), test.Arg(1)
	}
	return nil, nil
}

// holdsProperty reports whether a value is a property of its own object, or a parameter that the calls on the way give that.
func holdsProperty(p *program.Program, v *ir.Instr, via *program.Reached, field *sym.Field) bool {
	if v == nil {
		return false
	}
	source := p.Source(v)
	if param := source.Local(); param != nil && param.Param >= 0 && len(param.Stores) == 0 && via != nil {
		return holdsProperty(p, via.Instr.Arg(param.Param), via.Via, field)
	}
	return source.LastField() == field && source.Parent.IsThis()
}

// onlyWorkBehind returns the first of a notify's effects on a client, if all of them lie behind an outcome.
func onlyWorkBehind(p *lint.Pass, notify *sym.Function, field *sym.Field, outcome ir.Edge) (first *ir.Instr) {
	work := lifecycle.Of(p.Program).Work(notify)
	isBehind := func(n *ir.Instr) bool { return slices.Contains(slices.Collect(n.Guards()), outcome) }
	isServers := func(n *ir.Instr) bool { return !guardsAdmit(p, n, reference.Clients) }
	for _, reached := range work.Effects {
		chain := append(reached.Calls(), reached.Instr)
		switch needed := effect.Of(p.Program).At(reached.Instr).Has(effect.Local); {
		case !needed || reached.Instr.Path.Member() == field || slices.ContainsFunc(chain, isServers):
		case work.Partial || !slices.ContainsFunc(chain, isBehind):
			return nil
		case first == nil:
			first = reached.Instr
		}
	}
	return first
}
