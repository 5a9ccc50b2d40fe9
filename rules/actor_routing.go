package rules

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// The members of an actor that Iris and replication graphs read only once, or not at all.
var relevancyFlags = []setting.Setting{setting.AlwaysRelevant, setting.OwnerOnly, setting.OwnerRelevancy}

// actorChanges returns the changes to a member of the engine's AActor.
func actorChanges(p *lint.Pass, s setting.Setting) []setting.Change {
	changes, _ := setting.Of(p.Program).Changes(s)
	return without(changes, func(change setting.Change) bool {
		own := change.Instr.Path.LastField().InProject() || change.Instr.Callee() != nil
		return own || !change.Class.Is("AActor") || setting.Of(p.Program).NeverReplicates(change.Class)
	})
}

// instanceChanges returns the actorChanges that the class default object does not have.
func instanceChanges(p *lint.Pass, s setting.Setting) []setting.Change {
	isOpen := func(fn *sym.Function) bool { return machines.Of(p.Program).Start(fn).Outside }
	constructs := p.Program.OnlyFrom((*sym.Function).IsConstructor, isOpen)
	return without(actorChanges(p, s), func(change setting.Change) bool { return constructs(change.Instr.Function()) })
}

// mayPrecedeReplication reports whether a change may be made while its actor is being set up.
func mayPrecedeReplication(p *lint.Pass, change setting.Change) bool {
	return change.Exact || machines.Of(p.Program).Start(change.Instr.Function()).Phase == reference.PhaseSetUp
}

// startsWithFlag reports whether a class's default object certainly has a relevancy flag.
func startsWithFlag(p *lint.Pass, c *sym.Class, flag setting.Setting) bool {
	d := setting.Of(p.Program).Default(c, flag)
	on, _ := d.Value.Truth()
	if base := c.EngineBase(); d.Instr == nil && base != nil {
		on = flag == setting.AlwaysRelevant && base.Relevancy == reference.RelevancyAlways ||
			flag == setting.OwnerOnly && base.Relevancy == reference.RelevancyOwner
	}
	return on && !d.Uncertain
}

// switchedOnInConstructors returns the changes by which a constructor leaves a flag on.
func switchedOnInConstructors(p *lint.Pass, flag setting.Setting) []setting.Change {
	return without(actorChanges(p, flag), func(change setting.Change) bool {
		return !change.Constructs(change.Class) || !startsWithFlag(p, change.Class, flag)
	})
}

// partialDormancy returns the changes that make an actor dormant for some connections only.
func partialDormancy(p *lint.Pass) []setting.Change {
	return without(actorChanges(p, setting.NetDormancy), func(change setting.Change) bool {
		return !strings.HasSuffix(change.Value.Constant(), "DORM_DormantPartial")
	})
}

// decidingOverrides returns the overrides of an actor's hook that do more than return the parent's answer.
func decidingOverrides(p *lint.Pass, hook string) (overrides []*sym.Function) {
	decides := func(n *ir.Instr) bool {
		return n.Op == ir.OpUnknown || n.Op == ir.OpReturn && (n.Arg(0).Called() != hook || !n.Arg(0).Receiver().IsThis())
	}
	for _, c := range p.Program.Class("AActor", nil).Descendants() {
		f := p.Program.Body(c.OwnMethod(hook))
		if f != nil && slices.ContainsFunc(f.Instrs, decides) && !setting.Of(p.Program).NeverReplicates(c) {
			overrides = append(overrides, f.Function)
		}
	}
	return overrides
}
