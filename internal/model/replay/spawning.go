package replay

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

const notYetSent = "The object replicates and is relevant to every client. This code runs before it is first sent."

// placeInLifetime settles whether the object has been sent before the server runs the method.
func (x *experiment) placeInLifetime(o *Outcome, fn *sym.Function) {
	if !x.class.IsObject() || x.machines[0]&reference.Servers == 0 {
		return
	}
	switch early, always := x.duringSpawning(fn, nil); {
	case x.machinesOf.Start(fn).Phase == reference.PhaseSetUp:
		x.beforeReplication, x.premises = true, []string{notYetSent}
	case always:
		x.beforeReplication, x.premises = true, []string{notYetSent}
		o.Where += fmt.Sprintf(" Each caller in sight calls it before a deferred spawn is finished, as at %s.", early.Span().Brief())
	case early != nil:
		o.doubt(fmt.Sprintf("What happens when %s leads here before a deferred spawn is finished, when no client has the actor.",
			early.Span().Brief()))
	}
}

// duringSpawning returns a call that leads to a method before its actor's deferred spawn is finished, and whether all do.
func (x *experiment) duringSpawning(fn *sym.Function, callees []*sym.Function) (early *ir.Instr, always bool) {
	const deepest = 4
	if len(callees) == deepest || slices.Contains(callees, fn) {
		return nil, false
	}
	sites := x.program.Callers(fn).Sites
	always = len(sites) > 0 && x.machinesOf.Start(fn).Machines == 0 // the engine does not call it as well
	for _, site := range sites {
		found, all := site, true
		switch {
		case setting.InDeferredSpawn(site):
		case site.Receiver().IsThis() && !site.InClosure():
			found, all = x.duringSpawning(site.Function(), append(slices.Clip(callees), fn))
		default:
			found, all = nil, false
		}
		if always = always && all; early == nil {
			early = found
		}
	}
	return early, always
}
