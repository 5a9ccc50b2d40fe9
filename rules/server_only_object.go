package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/arrival"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "server-only-object", Category: lint.Machines, Severity: diag.Warning,
		Summary: "A client dereferences the game mode, or a controller that it does not have",
		Details: `The game mode and AI controllers exist only on the server. On a client the pointer is null, so the code works for the
host and in a standalone game, and crashes for everyone who joins.

The same goes for a pawn's controller on the machines of other players. An assertion is no guard: where a client is
proven to get to a ` + "`check`" + ` of such a pointer, or of authority, it stops there.

It is a note in a widget's function whose callers are unknown, since only the host may get there.`,
		Silent: []string{
			"The pointer is tested first, or an authority test keeps clients out.",
			"The object is the class default, which every machine has.",
			"For a pawn's controller or an assertion of authority, some test of the game's state is on the way.",
			"Outside widgets, it is not known that a client runs the line.",
		},
		Bad: `
void AFlag::BeginPlay()
{
	Super::BeginPlay();
	GetWorld()->GetAuthGameMode<AArena>()->AddFlag(this);
}`,
		Good: `
void AFlag::BeginPlay()
{
	Super::BeginPlay();
	if (AArena* Arena = GetWorld()->GetAuthGameMode<AArena>())
	{
		Arena->AddFlag(this);
	}
}`,
		NoModel: "The model has no game mode or AI controllers, and does not dereference pointers.",
		Run:     whenNetworked(serverOnlyObject),
	})
}

func serverOnlyObject(p *lint.Pass) {
	who, seen := machines.Of(p.Program), oncePerFunction{}
	functions := slices.DeleteFunc(p.Program.Wanted(serverObjectUsers(p)), func(fn *sym.Function) bool {
		return who.Presence(fn)&reference.Clients == 0
	})
	for _, f := range p.Program.Bodies(functions) {
		for _, n := range f.Instrs {
			if n.Op != ir.OpUse && !abortsOnNull(n) {
				continue
			}
			exists := machines.ExistsOn(n.Args[0])
			if exists&reference.OtherClient != 0 {
				continue
			}
			switch pointer := arrival.Pointer(p.Program, n.Args[0]); {
			case pointer == nil || pointer.RootVar() != nil: // what a caller passes in is the caller's to check
			case exists&reference.Clients == 0:
				checkServerObjectUse(p, n, pointer.String(), seen)
			case isOwnController(n.Args[0]):
				checkControllerUse(p, n, pointer.String(), seen)
			}
		}
	}
	for _, n := range machineAssertions(p) {
		if who.Stopped(n)&reference.Clients != reference.Clients {
			continue
		}
		if r, certain := certainRoute(p, n, reference.Clients); certain && seen.first(n, "authority") {
			r.report(p, nil, diag.Finding{
				Severity: diag.Warning, Subject: "authority", Help: "test for authority here or in the caller, instead of asserting it",
				Message: "this asserts that it runs on the server, but clients get here too: the host is fine, and clients crash",
			})
		}
	}
}

// machineAssertions returns the assertions that are tests of the machine, and that stop the program when they fail.
func machineAssertions(p *lint.Pass) (assertions []*ir.Instr) {
	who, asserts := machines.Of(p.Program), reference.CallNames(reference.Asserts)
	asserted := p.Index.Passing(asserts, who.TestNames(), machines.IsAuthorityName)
	functions := slices.DeleteFunc(p.Program.MentionsInCpp(asserts...), func(fn *sym.Function) bool {
		return !p.Program.Wants(fn) || !who.MentionsMachineTest(fn) || !asserted.MayBeIn(fn)
	})
	for _, f := range p.Program.Bodies(functions) {
		for _, n := range f.Instrs {
			if n.Fatal && who.IsDirectTest(n.Args[0]) && who.Stopped(n) != 0 {
				assertions = append(assertions, n)
			}
		}
	}
	return assertions
}

func isOwnController(pointer *ir.Instr) bool {
	v, names := machines.Origin(pointer), reference.Authority().Controllers
	getter := v.Receiver().IsThis() && slices.Contains(names, v.Called())
	member := v.Source().Is(ir.Field) && v.Source().Parent.IsThis() && slices.Contains(names, v.Source().Name)
	class := pointer.Function().Class
	return (getter || member) && class.Is("APawn") && !class.Is(reference.Authority().LocalPawns...)
}

func checkControllerUse(p *lint.Pass, n *ir.Instr, pointer string, seen oncePerFunction) {
	if r, certain := certainRoute(p, n, reference.OtherClient); certain && seen.first(n, pointer) {
		r.report(p, nil, diag.Finding{
			Severity: diag.Warning, Subject: pointer, Help: "test the pointer, or run this only on the server or for the local player",
			Message: "a pawn's controller exists only on the server and for its own player, " +
				"but this needs it everywhere: other clients crash",
		})
	}
}

func checkServerObjectUse(p *lint.Pass, n *ir.Instr, pointer string, seen oncePerFunction) {
	r, proven := clientRoute(p, n)
	f := diag.Finding{
		Severity: diag.Warning, Subject: pointer, Help: "test the pointer, or run this on the server only",
		Message: serverObjectTitle(n, pointer) + " exists only on the server but ",
	}
	switch {
	case proven && n.Op == ir.OpUse:
		f.Message += "is dereferenced here unchecked: the host is fine, and clients crash"
	case proven:
		f.Message += "is asserted here: the host is fine, and clients crash"
	case n.Op == ir.OpUse && mayBeClientsWidget(p, n):
		f.Severity, f.Help = diag.Note, "test the pointer, or ask the server through an RPC"
		f.Message += "a widget dereferences it unchecked: any player but the host who gets here crashes"
	default:
		return
	}
	if seen.first(n, pointer) {
		r.report(p, nil, f)
	}
}

// abortsOnNull recognises check(Pointer). An ensure carries on.
func abortsOnNull(n *ir.Instr) bool {
	if !n.Fatal || !n.Type().IsPointer() {
		return false
	}
	null := ir.Edge{If: n}.To()
	return len(null.Succs) == 0 && len(null.Instrs) == 0
}

// serverObjectUsers returns the functions that spell a name by which code can come by a game mode or a controller.
func serverObjectUsers(p *lint.Pass) []*sym.Function {
	names := slices.Clone(reference.Authority().ServerObjects)
	names = append(names, "AAIController")
	for _, c := range p.Program.Classes() {
		if c.Is("AAIController") {
			names = append(names, c.Name)
		} else if c.Reflected() && !c.Is("AGameModeBase") {
			for _, f := range c.Fields() {
				if f.Type().Object().Is("AGameModeBase", "AAIController") {
					names = append(names, f.Name)
				}
			}
		}
	}
	users := p.Program.MentionsInCpp(names...)
	for _, fn := range p.Program.MentionsInCpp(reference.Authority().Controllers...) {
		if fn.Class.Is("APawn") && !p.Program.FunctionMentions(fn, names...) {
			users = append(users, fn)
		}
	}
	return users
}

func serverObjectTitle(use *ir.Instr, pointer string) string {
	switch class := use.Type().Object(); {
	case class.Is("AGameModeBase"):
		return "the game mode"
	case class.Is("AAIController"):
		return "an AI controller"
	}
	return pointer
}
