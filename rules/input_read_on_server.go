package rules

import (
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "input-read-on-server", Category: lint.Machines, Severity: diag.Warning,
		Summary: "Keys, the mouse or the viewport are read where only the server runs",
		Details: `A player's keys, cursor, viewport and movement input exist only on that player's machine. Asked on the server, a remote
player's controller has no key down and no cursor, so the code works for the host of a listen server and for nobody else.`,
		Silent: []string{
			"A test of local control comes first, so the player is the host.",
			"Clients can run the same line.",
			"The pawn is an AI's, whose movement input the server gives.",
		},
		Bad: `
void ARower::ServerStroke_Implementation()
{
	Stroke(Player->IsInputKeyDown(EKeys::LeftShift));
}`,
		Good: `
void ARower::ServerStroke_Implementation(bool bHard) // which the client reads
{
	Stroke(bHard);
}`,
		NoModel: "The model has no input devices or viewports.",
		Run:     whenNetworked(inputReadOnServer),
	})
}

func inputReadOnServer(p *lint.Pass) {
	seen := oncePerFunction{}
	for _, n := range p.Program.WantedAt(engineCallsInCpp(p, reference.GameEffectNames(reference.EffectInput)...)) {
		r, serverAlone := onlyOnServer(p, n)
		if !serverAlone || r.fromPlayer() || !admitsAll(p, n, r.calls, reference.DedicatedServer) {
			continue
		}
		if class := n.Function().Class; class.Is("AAIController") || isSteeredByAI(p, class) || !seen.first(n, n.Called()) {
			continue
		}
		r.report(p, nil, diag.Finding{
			Severity: diag.Warning, Subject: n.Called(), Help: "read it on the player's machine, and send the result in a Server RPC",
			Message: n.Called() + " is called only on the server, which has no input or viewport for a remote player: " +
				"it works for the host alone",
		})
	}
}
