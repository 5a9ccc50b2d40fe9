package rules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "condition-misuse", Category: lint.Setup, Severity: diag.Note,
		Summary: "A replication condition does not do what it appears to",
		Details: `Some conditions need more than the registration to work as intended. This rule reports:

- COND_Custom that no active override ever switches, so that everyone receives the property;
- an active override that depends on one player or connection, although it applies to all of them;
- COND_SkipOwner on a property that only the server writes and that the owning client reads, which never changes there;
- owner-only data on a class that no client owns, such as a game state or an actor that no C++ gives an owner;
- a player controller that joins NetGroupOwner or NetGroupReplay, whose members the engine decides.`,
		Silent: []string{
			"An active override on a property with another condition, which is valid.",
			"`COND_SkipOwner` where the owner predicts the value, or where only other players use it.",
			"Owner-only data on an actor that may be given an owner.",
		},
		Bad: `
// In a game state
DOREPLIFETIME_CONDITION(ARaceState, Hint, COND_OwnerOnly);`,
		Good: `
// In a player state
DOREPLIFETIME_CONDITION(ARacer, Hint, COND_OwnerOnly);`,
		Run: conditionMisuse,
	})
}

func conditionMisuse(p *lint.Pass) {
	overrides := macroNames(reference.MacroActiveOverride)
	givers := sync.OnceValue(func() ownerGivers { return findOwnerGivers(p) })
	for _, field := range p.Program.ReplicatedFields() {
		r := registration.Of(p.Program).Replication(field.Class, field)
		if r.ConditionUncertain || r.Step == nil {
			continue
		}
		if message, help := conditionFault(p, field, r.Condition, overrides, givers); message != "" {
			p.Report(lint.About{Class: field.Class, Field: field}, diag.Finding{
				Severity: diag.Note, Span: r.Step.Span(), Symbol: r.Step.Function.Symbol(), Subject: field.Name,
				Message: fmt.Sprintf("%s is %s, but %s", field.Name, r.Condition, message), Help: help,
			})
		}
	}
	names := reference.Registration()
	for _, n := range p.Program.Calls(overrides...) {
		if state := nameAmong(n.Arg(len(n.Args)-1), names.PerConnection); state != "" {
			p.Report(lint.About{Field: n.Call.Property, Instr: n}, diag.Finding{
				Severity: diag.Note, Help: "use a condition such as COND_OwnerOnly, or a subobject in a net group",
				Message: fmt.Sprintf("an active override is one switch for all connections: whatever %s "+
					"gives on the server, every client gets the same", state),
			})
		}
	}
	for _, n := range p.Program.Calls("IncludeInNetConditionGroup") {
		if group := nameAmong(n.Arg(0), names.EngineGroups); group != "" {
			p.Report(lint.About{Instr: n}, diag.Finding{
				Severity: diag.Note, Help: "register the subobject in a group of your own, and add the player to that",
				Message: fmt.Sprintf("the engine decides who is in %s, and player controllers must not be added to it", group),
			})
		}
	}
}

// nameAmong returns one of some functions or variables from which a value is computed, or "".
func nameAmong(v *ir.Instr, names []string) (found string) {
	v.DependsOn(func(n *ir.Instr) bool {
		spelt := []string{n.Called(), n.Constant()}
		if source := n.Source(); source != nil {
			spelt = append(spelt, source.Name)
		}
		if n.Op == ir.OpPhi { // the tests of && and || are branches
			for _, pred := range n.Block.Preds {
				for guard := range pred.Guards() {
					spelt = append(spelt, guard.Cond().Called())
					if guard.If.Block == n.Block.Idom {
						break
					}
				}
			}
		}
		if i := slices.IndexFunc(spelt, func(name string) bool { return slices.Contains(names, name) }); i >= 0 {
			found = spelt[i]
		}
		return found != ""
	})
	return found
}

func conditionFault(
	p *lint.Pass, field *sym.Field, condition reference.Condition, overrides []string, givers func() ownerGivers,
) (message, help string) {
	switch engine := field.Class.EngineBase(); condition {
	case reference.CondCustom:
		if field.Class.HasSources() && !mayBeSwitched(p, field, overrides) {
			return "nothing ever switches it off: every client receives it",
				"call DOREPLIFETIME_ACTIVE_OVERRIDE in PreReplication, or remove the condition"
		}
	case reference.CondSkipOwner:
		if reader := staleOwnerRead(p, field); reader != nil {
			return "only the server writes it: " + reader.Name + " never sees it change on the owning client",
				"write it on the owning client too, or remove the condition"
		}
	case reference.CondOwnerOnly, reference.CondAutonomousOnly:
		if engine != nil && engine.Ownership == reference.OwnershipNone && field.Class.LocalKind() == nil {
			return "no client owns an instance of " + engine.Name + ": no player receives it",
				"move it to the player state or controller, or remove the condition"
		}
		needsOwner := engine != nil && engine.Ownership == reference.OwnershipDepends && field.Class.Is("AActor")
		if needsOwner && p.Project.IsGame() && !givers().mayOwn(field.Class, false) {
			return "no code gives " + field.Class.Name + " an owner: unless a Blueprint does, no player receives it",
				"call SetOwner on the server, or remove the condition"
		}
	default:
	}
	return "", ""
}

func mayBeSwitched(p *lint.Pass, field *sym.Field, overrides []string) bool {
	switchers := p.Program.Mentions(slices.Concat(overrides, reference.Registration().ActiveSwitches)...)
	return slices.ContainsFunc(switchers, func(fn *sym.Function) bool { return p.Program.FunctionMentions(fn, field.Name) })
}

// staleOwnerRead returns a function that reads the field on the owning client, if nothing can write it there.
func staleOwnerRead(p *lint.Pass, field *sym.Field) *sym.Function {
	engine := field.Class.EngineBase()
	if engine == nil || engine.Ownership == reference.OwnershipNone || field.Reflection().Has("BlueprintReadWrite") {
		return nil
	}
	accesses, where := access.Of(p.Program), machines.Of(p.Program)
	writes := slices.DeleteFunc(slices.Clone(accesses.WritesTo(field)), func(w access.Write) bool {
		return w.Instr.Function().IsConstructor()
	})
	onOwner := func(w access.Write) bool { return where.MayRun(w.Instr, reference.OwningClient) != 0 }
	if len(writes) == 0 || slices.ContainsFunc(writes, onOwner) {
		return nil
	}
	for _, read := range accesses.Reads(field) {
		if where.ReachAmong(read, reference.Clients).Proven == reference.OwningClient {
			return read.Function()
		}
	}
	return nil
}
