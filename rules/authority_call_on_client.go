package rules

import (
	"maps"
	"slices"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "authority-call-on-client", Category: lint.Machines, Severity: diag.Note,
		Summary: "Client code calls something that only works on the server",
		Details: `Possession, ownership, the replication switch and dormancy are the server's to decide. Called on a client, these
functions do nothing, or change only that client's copy. This is a note because the call is harmless where the server
makes it too.`,
		Silent: []string{
			"The server can run the line as well.",
			"A flush in a helper that a notify calls, which is written to serve both sides.",
			"Replication is switched off, as a client does for an actor of its own.",
			"The same function has just created the object, so the client has authority over it.",
		},
		Bad: `
void AHero::OnEnterPressed()
{
	GetController()->Possess(Vehicle);
}`,
		Good: `
void AHero::ServerEnter_Implementation()
{
	GetController()->Possess(Vehicle);
}`,
		Run: whenNetworked(authorityCallOnClient),
	})
}

func authorityCallOnClient(p *lint.Pass) {
	harms := reference.Authority().ServerOnly
	for _, n := range engineCallsInCpp(p, slices.Sorted(maps.Keys(harms))...) {
		if class := n.Call.Class; class != nil && !class.Is("AActor") || setting.Of(p.Program).InNewObject(n.Receiver(), n) {
			continue
		}
		if change, ok := setting.ActorReplicates.Change(n); ok && !change.MayBeOn() {
			continue
		}
		r, proven := clientRoute(p, n)
		if !proven || isSharedFlush(r) || !r.onPlayersSide(p) || r.predicts(p) {
			continue
		}
		where := "on a client: "
		if r.start.Class.Is("UUserWidget") { // a menu may only ever be shown offline
			where = "from a widget: if that is shown on a client, "
		}
		r.report(p, nil, diag.Finding{
			Severity: diag.Note, Subject: n.Call.Name, Help: "call it on the server, through a Server RPC if a player asks for it",
			Message: n.Call.Name + " needs authority but is called " + where + harms[n.Call.Name],
		})
	}
}

// isSharedFlush recognises a flush in a notify's helper, which is written to serve both sides.
func isSharedFlush(r route) bool {
	return r.instr.Effect() == reference.Flushes && len(r.calls) > 0 && r.start.IsNotify()
}
