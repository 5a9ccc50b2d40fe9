package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "host-excluded", Category: lint.Machines, Severity: diag.Warning, Lane: lint.CallsLane,
		Summary: "A test of the machine forgets that a server can have a player",
		Details: `Whether a machine has authority says nothing about whether a player sits at it. The host of a listen server and a player
alone have authority, so what is done only without it is missing for them.

It is a warning when a player's action sends a Server RPC without authority and does nothing with it, and when a host is
proven to get to an assertion that it has no authority. Both are notes in a project with a server target, unless its
topology is "listen". These are always notes, because they can be meant:

- Input or UI is set up only without authority.
- A Server RPC leads to UI, which appears on the host's screen or nowhere, not for the client that asked.
- An ordering of net modes puts a standalone game with the dedicated server.`,
		Silent: []string{
			"The test is for local control.",
			"A Server RPC gives its helper a constant that keeps it from the UI.",
			"The same function, or the caller, does the work for the host on another path.",
			"For tests that leave out the host, `topology = \"dedicated\"` is configured.",
		},
		Bad: `
void AHero::BeginPlay()
{
	if (!HasAuthority())
	{
		CreateWidget(GetWorld(), HudClass)->AddToViewport();
	}
}`,
		Good: `
void AHeroController::BeginPlay()
{
	if (IsLocalController())
	{
		CreateWidget(this, HudClass)->AddToViewport();
	}
}`,
		NoModel: "The model has no input or screens.",
		Run:     hostExcluded,
	})
}

func hostExcluded(p *lint.Pass) {
	// A project that tests roles or net modes is networked, whatever else is in sight.
	hostFailsAssertion(p)
	standaloneLeftOut(p)
	if setting.Of(p.Program).Networked() {
		hostLacksUI(p)
		serverRPCOpensUI(p)
		hostCannotAct(p)
	}
}

func hostFailsAssertion(p *lint.Pass) {
	seen := oncePerFunction{}
	for _, n := range machineAssertions(p) {
		if machines.Of(p.Program).Stopped(n)&reference.Servers != reference.Servers {
			continue
		}
		if r := routeTo(p, n, reference.ListenHost); r.machine != 0 && seen.first(n, "") {
			r.report(p, nil, diag.Finding{
				Severity: severityForHost(p), Subject: "authority", Help: "remove the assertion, or allow for NM_ListenServer",
				Message: "this asserts that it runs on a client, but the host of a listen server gets here too, and crashes",
			})
		}
	}
}

// standaloneLeftOut reports a comparison that divides the net modes between the dedicated and the listen server.
func standaloneLeftOut(p *lint.Pass) {
	for _, f := range p.Program.Mentioning("NM_DedicatedServer", "NM_ListenServer") {
		for _, n := range f.Instrs {
			if n.Operator == ir.Less && (n.Args[0].Constant() == "NM_DedicatedServer" || n.Args[1].Constant() == "NM_ListenServer") {
				p.Report(lint.About{Instr: n}, diag.Finding{
					Severity: diag.Note, Subject: "net mode", Help: "compare with NM_DedicatedServer by == or !=",
					Message: "NM_Standalone is the lowest net mode: this test treats a player alone like a dedicated server",
				})
			}
		}
	}
}

func hostLacksUI(p *lint.Pass) {
	who, calls := machines.Of(p.Program), inputAndUICalls(p)
	seen, hostRuns := oncePerFunction{}, oncePerFunction{}
	for _, n := range calls {
		if who.Passes(n)&reference.ListenHost != 0 {
			hostRuns.first(n, n.Call.Name)
		}
	}
	for _, n := range calls {
		if keepsHostOut(p, n) && hostRuns.first(n, n.Call.Name) && seen.first(n, "") {
			routeTo(p, n, reference.Clients).report(p, nil, diag.Finding{
				Severity: diag.Note, Subject: n.Call.Name, Help: "test IsLocallyControlled or IsLocalController instead",
				Message: n.Call.Name + " runs only without authority: " +
					"clients get this input or UI, and the host of a listen server does not",
			})
		}
	}
}

// serverRPCOpensUI reports each Server RPC that sets up input or UI with no test for a local player, itself or in its helpers.
func serverRPCOpensUI(p *lint.Pass) {
	search := newUISearch(p)
	for _, f := range p.Program.Bodies(p.Program.Wanted(serverRPCsNearUI(p))) {
		if path := search.from(f.Function, nil, map[uiCall]bool{}); path != nil {
			name := path[0].Call.Name
			routeTo(p, path[len(path)-1], reference.Servers).report(p, nil, diag.Finding{
				Severity: diag.Note, Subject: name, Help: "do it on the client, in a Client RPC or a notify, or test for a local player",
				Message: name + " runs on the server: the client that sent " + f.Function.Declared().Name +
					" does not get this input or UI from here, and a host may",
			})
		}
	}
}

// uiSearch finds where a dedicated server sets up input or UI, in a method or in its object's helpers.
type uiSearch struct {
	p       *lint.Pass
	mayLead func(*sym.Function) bool // whatever the arguments
}

// uiCall is a call of a helper, with the constants that it passes on one route.
type uiCall struct {
	site      *ir.Instr
	constants string
}

func newUISearch(p *lint.Pass) *uiSearch {
	s := &uiSearch{p: p}
	s.mayLead = p.Program.May(s.setsUp, s.helpers)
	return s
}

func (s *uiSearch) setsUp(n *ir.Instr) bool {
	return setsUpPlayer(n) && guardsAdmit(s.p, n, reference.DedicatedServer)
}

func (s *uiSearch) helpers(n *ir.Instr) []*sym.Function {
	if n.Callee() == nil || !n.Receiver().IsThis() || !guardsAdmit(s.p, n, reference.DedicatedServer) {
		return nil
	}
	return program.Targets(n)
}

// from returns the first such call that the arguments on the way do not rule out, and then the calls that lead to it.
func (s *uiSearch) from(fn *sym.Function, calls []*ir.Instr, entered map[uiCall]bool) []*ir.Instr {
	if !s.mayLead(fn) {
		return nil
	}
	instrs, given := s.p.Program.Body(fn).Instrs, ir.Along(calls)
	if i := slices.IndexFunc(instrs, func(n *ir.Instr) bool { return s.setsUp(n) && !given.Excludes(n) }); i >= 0 {
		return append([]*ir.Instr{instrs[i]}, calls...)
	}
	for _, n := range instrs {
		helpers := s.helpers(n)
		if len(helpers) == 0 || given.Excludes(n) {
			continue
		}
		call := uiCall{site: n}
		for _, arg := range n.Args {
			call.constants += given.Value(arg).Constant() + ","
		}
		if entered[call] {
			continue
		}
		entered[call] = true
		for _, helper := range helpers {
			if path := s.from(helper, append([]*ir.Instr{n}, calls...), entered); path != nil {
				return path
			}
		}
	}
	return nil
}

// serverRPCsNearUI returns the bodies of Server RPCs in the classes that name input or UI at all.
func serverRPCsNearUI(p *lint.Pass) (bodies []*sym.Function) {
	near := dataflow.Memo(func(c *sym.Class) bool {
		return len(p.Program.FamilyMentions(c, reference.AboutMachines().PlayerSetUp...)) > 0
	})
	for _, rpc := range setting.Of(p.Program).RPCs() {
		if body := rpc.Declaration.Implementation(nil); rpc.Direction == sym.ToServer && body.HasBody() && near(body.Class) {
			bodies = append(append(bodies, body), body.Overrides()...)
		}
	}
	return bodies
}

func setsUpPlayer(n *ir.Instr) bool {
	return n.Callee() == nil && slices.Contains(reference.AboutMachines().PlayerSetUp, n.Called())
}

// keepsHostOut reports whether a host may run an instruction's function, whose tests let only clients get to it.
func keepsHostOut(p *lint.Pass, n *ir.Instr) bool {
	who := machines.Of(p.Program)
	if passes := who.Passes(n); passes == 0 || passes&reference.Servers != 0 {
		return false
	}
	return who.MayEnter(n.Function(), reference.ListenHost) != 0
}

// inputAndUICalls looks only in functions that test the machine.
func inputAndUICalls(p *lint.Pass) (calls []*ir.Instr) {
	names := reference.AboutMachines().PlayerSetUp
	functions := slices.DeleteFunc(p.Program.MentionsInCpp(names...), func(fn *sym.Function) bool {
		return !p.Program.Wants(fn) || !machines.Of(p.Program).MentionsMachineTest(fn)
	})
	for _, f := range p.Program.Bodies(functions) {
		for _, n := range f.Instrs {
			if setsUpPlayer(n) {
				calls = append(calls, n)
			}
		}
	}
	return calls
}
