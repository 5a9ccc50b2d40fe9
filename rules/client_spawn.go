package rules

import (
	"slices"

	"github.com/replint/replint/internal/diag"
	"github.com/replint/replint/internal/flow"
	"github.com/replint/replint/internal/lint"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "client-spawn", Category: lint.Machines, Severity: diag.Warning,
		Summary: "A client spawns an actor that replicates",
		Details: `Only the server's actors replicate. One that a client spawns exists on that client alone, has authority there and is
never removed by the server. Where the server runs the same line, as in a multicast, each client ends up with two: its own
and the server's.`,
		Silent: []string{
			"The class does not replicate by default, or is not known.",
			"The same function switches replication off on the new actor.",
			"The spawn shares a path with a Server RPC, or is part of an ability: that is prediction.",
		},
		Bad: `
void ATurret::MulticastFire_Implementation()
{
	GetWorld()->SpawnActor<AShell>(ShellClass, GetActorTransform());
}`,
		Good: `
void ATurret::ServerFire_Implementation()
{
	GetWorld()->SpawnActor<AShell>(ShellClass, GetActorTransform());
}`,
		Run: whenNetworked(clientSpawn),
	})
}

func clientSpawn(p *lint.Pass) {
	for _, n := range engineCalls(p, "SpawnActor", "SpawnActorDeferred", "SpawnActorAbsolute", "BeginDeferredActorSpawnFromClass") {
		class, _ := flow.Created(n)
		if !p.Flow.ReplicatesByDefault(class) || switchesReplicationOff(n) {
			continue
		}
		r, proven := clientRoute(p, n)
		if !proven || r.predicts(p) {
			continue
		}
		message := class.Name + " replicates but is spawned on a client: that player alone sees it, and it has no effect on the server"
		if p.Flow.ReachAmong(n, reference.Servers).Proven != 0 && !r.onPlayersSide(p) {
			message = class.Name + " replicates but is spawned on clients as well as the server: each client sees two, and the server never removes the local one"
		}
		r.report(p, nil, diag.Finding{Severity: diag.Warning, Subject: class.Name, Message: message, Help: "spawn it on the server only, or use a class that does not replicate"})
	}
}

func switchesReplicationOff(spawn *flow.Node) bool {
	return slices.ContainsFunc(spawn.Graph.Nodes[spawn.ID:], func(n *flow.Node) bool {
		change, ok := flow.ActorReplicates.Change(n)
		on, _ := change.Value.Truth()
		return ok && !on && !change.Object.IsThis()
	})
}
