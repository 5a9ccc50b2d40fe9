package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "never-networked", Category: lint.Setup, Severity: diag.Warning,
		Summary: "Replicated members or RPCs are declared on a class that never crosses the network",
		Details: `Game modes and AI controllers exist only on the server. HUDs, widgets, anim instances, game instances and
subsystems are separate on each machine. The build accepts Replicated and RPC specifiers on them, but the properties
are never sent and the RPCs run as ordinary local calls.

It is a warning when another machine is seen to miss something: an RPC with work for it, or a property that the server
changes and a client reads. It is a note when that depends on code out of sight, such as a Blueprint.`,
		Silent: []string{
			"A property that never changes, that no client reads, or that clients set for themselves.",
			"An RPC that does nothing which its destination needs, such as a game mode's multicast that only starts a travel.",
			"An actor whose replication the project switches on.",
			"A class that overrides `IsSupportedForNetworking`, `GetFunctionCallspace` or `CallRemoteFunction`.",
			"A class with a kind of RPC that only a modified engine has.",
		},
		Bad: `
class ARaceMode : public AGameModeBase
{
	UPROPERTY(Replicated)
	int32 Lap; // which a widget shows
};`,
		Good: `
class ARaceState : public AGameStateBase
{
	UPROPERTY(Replicated)
	int32 Lap;
};`,
		Run: neverNetworked,
	})
}

func neverNetworked(p *lint.Pass) {
	for _, c := range p.Program.AllClasses() {
		if !c.Reflected() || c.LocalKind() == nil {
			continue
		}
		fields, rpcs := c.OwnReplicatedFields(), c.OwnRPCs()
		if len(fields)+len(rpcs) == 0 {
			continue
		}
		kind := unnetworkedKind(p, c)
		if kind == nil || c.Is("AActor") && setting.Of(p.Program).ReplicatesWithBlueprints(c).On() {
			continue
		}
		var severity diag.Severity
		isSpared := func(loss diag.Severity) bool { severity = max(severity, loss); return loss == 0 }
		fields = slices.DeleteFunc(fields, func(field *sym.Field) bool { return isSpared(unsentFieldLoss(p, kind, field)) })
		rpcs = slices.DeleteFunc(rpcs, func(rpc *sym.RPC) bool { return isSpared(unsentRPCLoss(p, kind, rpc)) })
		if severity == 0 {
			continue
		}
		if c.InBlueprint() && !slices.ContainsFunc(rpcs, func(rpc *sym.RPC) bool { return widgetAsksServer(p, rpc) }) {
			severity = diag.Note
		}
		// Forks of the engine that spread a game over several servers do send a game mode between them.
		fate, receiver := "never replicates", "other machine"
		if kind.ServerOnly {
			fate, receiver = "never replicates to a client", "client"
		}
		var consequences []string
		if len(fields) > 0 {
			consequences = append(consequences, "no "+receiver+" receives "+listOf(fieldNames(fields)))
		}
		if len(rpcs) > 0 {
			consequences = append(consequences, "calls of "+listOf(rpcNames(rpcs))+" stay on the caller's machine")
		}
		isMulticast := func(rpc *sym.RPC) bool { return rpc.Direction == sym.Multicast }
		needsOwner := func(rpc *sym.RPC) bool { return !isMulticast(rpc) }
		f := diag.Finding{
			Severity: severity, Span: c.Span(), Symbol: c.Name,
			Message: fmt.Sprintf("%s %s, since %s: %s", c.Name, fate, whereabouts(kind), strings.Join(consequences, ", and ")),
			Help:    kind.Advice(len(fields) > 0 || slices.ContainsFunc(rpcs, isMulticast), slices.ContainsFunc(rpcs, needsOwner)),
		}
		p.Report(lint.About{Class: c}, f)
	}
}

// unsentFieldLoss says how sure it is that clients miss a property of a class that never replicates, or 0 if they do not.
func unsentFieldLoss(p *lint.Pass, kind *reference.LocalClass, field *sym.Field) diag.Severity {
	if stakeIn(p, field).spared != "" {
		return 0
	}
	uses := usage.Of(p.Program)
	read, _ := uses.ClientRead(field)
	switch {
	case read != nil && serverMayWrite(p, field):
		return diag.Warning
	case field.InBlueprint() && (len(uses.Reads(field)) == 0 && field.NotifyName() == "" || len(uses.Writes(field)) == 0):
		return 0 // the box was ticked on a variable that no graph in sight uses
	case read == nil && kind.ServerOnly && !uses.HiddenReads(field):
		return 0 // no client has the object, so none waits for its notify
	}
	return diag.Note
}

// unsentRPCLoss is unsentFieldLoss for an RPC.
func unsentRPCLoss(p *lint.Pass, kind *reference.LocalClass, rpc *sym.RPC) diag.Severity {
	body, needed := rpc.Declaration.Implementation(nil), effect.Local
	switch {
	case rpc.Direction == sym.ToServer && kind.ServerOnly:
		return 0
	case !body.HasBody():
		return diag.Warning
	case rpc.Direction == sym.ToServer:
		needed |= effect.Shared | effect.ToClients
	case kind.ServerOnly:
		needed &^= effect.LocalState
	}
	switch work := effect.Of(p.Program).Does(body) & needed; {
	case work == 0:
		return 0
	case work.Only(effect.Unknown):
		return diag.Note
	}
	return diag.Warning
}
