package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// The rules that report inside Blueprints. The others see what graphs do, and report only on C++.
func init() {
	const useSet = "change the variable with a Set node, or set it to itself afterwards"
	const callOnChange = "make the RPC unreliable where it is declared; or move its per-frame work to a tick or timer where it runs, " +
		"and then call it only when something changes"
	for rule, how := range map[string]lint.InBlueprints{
		"client-write":             {Severity: diag.Warning},
		"dormant-write":            {Severity: diag.Warning, Help: "call Flush Net Dormancy on the actor before the change"},
		"never-networked":          {Severity: diag.Warning},
		"not-replicated":           {Severity: diag.Warning},
		"onrep-skipped-on-host":    {Severity: diag.Warning, Help: "unless the host gets that another way, " + useSet + ", wherever it is changed in place"},
		"player-zero-on-server":    {Severity: diag.Warning},
		"push-unmarked":            {Severity: diag.Warning, Help: useSet, Lowered: true},
		"reliable-rpc-every-frame": {Severity: diag.Warning, Help: callOnChange},
		"rpc-unowned":              {Severity: diag.Warning},
		"rpc-wrong-side":           {Severity: diag.Warning},
	} {
		lint.ExtendToBlueprints(rule, how)
	}
}

// isUnsentVariable recognises a variable that is marked Replicated on a widget or the like. never-networked reports that once.
func isUnsentVariable(field *sym.Field) bool {
	return field.InBlueprint() && field.Class.LocalKind() != nil
}

// ownersInSight reports whether an actor that no code is seen to give an owner has none: every Blueprint was read, and
// nothing spawns an actor with an owner from a class that is chosen at run time and may be this one.
func ownersInSight(p *lint.Pass, c *sym.Class) bool {
	return p.Program.AssetsInSight() && !slices.ContainsFunc(engineCalls(p, reference.CallNames(reference.SpawnsActor)...),
		func(spawn *ir.Instr) bool {
			made, exact := setting.Created(spawn)
			return maySpawnOwned(spawn) && (made == nil || !exact && c.Derives(made))
		})
}

// needsToSend reports whether one of a class's RPCs has to cross the network. A Server RPC that no client is seen to call
// may be only an ordinary call.
func needsToSend(p *lint.Pass, c *sym.Class) bool {
	return slices.ContainsFunc(c.OwnRPCs(), func(rpc *sym.RPC) bool {
		proven, _ := senderRoute(p, rpc)
		return rpc.Direction != sym.ToServer || proven.machine != 0
	})
}
