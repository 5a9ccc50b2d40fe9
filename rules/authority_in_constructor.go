package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "authority-in-constructor", Category: lint.Machines, Severity: diag.Warning,
		Summary: "An actor's constructor tests for authority",
		Details: `An actor gets its network role after it is constructed. Until then it has authority on every machine, so the test is
always true: what it guards runs on clients too, and its other branch runs nowhere.

It is a warning when the test guards a binding or a timer, or when code that was meant for clients never runs. Where it
guards only starting values, which clients then have too, it is a note.`,
		Silent: []string{
			"The test guards the creation of a default subobject, which every machine needs, and binds nothing.",
			"The test is in a lambda that runs later.",
			"The test is of the process, such as `IsRunningDedicatedServer`.",
		},
		Bad: `
AMine::AMine()
{
	if (HasAuthority())
	{
		OnActorBeginOverlap.AddDynamic(this, &AMine::Explode);
	}
}`,
		Good: `
void AMine::BeginPlay()
{
	Super::BeginPlay();
	if (HasAuthority())
	{
		OnActorBeginOverlap.AddDynamic(this, &AMine::Explode);
	}
}`,
		NoModel: "The model does not run constructors: its objects start as copies of their archetype.",
		Run:     whenNetworked(authorityInConstructor),
	})
}

func authorityInConstructor(p *lint.Pass) {
	who := machines.Of(p.Program)
	constructors := slices.DeleteFunc(p.Program.MentionsInCpp("HasAuthority", "ROLE_Authority"), func(fn *sym.Function) bool {
		return !fn.IsConstructor() || !p.Program.Wants(fn) || !fn.Class.Is("AActor") || who.Presence(fn)&reference.Clients == 0
	})
	for _, f := range p.Program.Bodies(constructors) {
		deciding := conditionsOf(f)
		for _, n := range f.Instrs {
			if branch := deciding[n]; branch != nil && !n.InClosure() && who.TestsOwnAuthority(n) {
				if finding := judgeConstructorTest(who, n, branch); finding.Severity != 0 {
					route{instr: n, machine: reference.OwningClient, start: f.Function}.report(p, nil, finding)
				}
			}
		}
	}
}

// judgeConstructorTest goes by what a branch was meant to keep to one side. A finding with no severity is not to be reported.
func judgeConstructorTest(who *machines.Analysis, test, branch *ir.Instr) diag.Finding {
	var binding *ir.Instr
	var skips, builds bool
	for _, n := range branch.Func().Instrs[branch.ID+1:] {
		decided := func(arm *ir.Block) bool { return len(arm.Preds) == 1 && arm.Dominates(n.Block) }
		arm := slices.IndexFunc(branch.Block.Succs, decided)
		if arm < 0 {
			continue
		}
		switch edge, _ := branch.Block.EdgeTo(arm); {
		case who.Passes(n)&reference.Servers == 0:
			skips = skips || doesWork(n)
		case who.Admits(edge.Other())&reference.Servers == 0, needsTest(edge, test):
			creator, _ := reference.LookupCreator(n.Called())
			builds = builds || creator.Part
			if binding == nil && n.Op == ir.OpClosure {
				binding = n
			}
		}
	}
	f := diag.Finding{
		Severity: diag.Warning, Subject: "authority",
		Message: "every actor has authority while it is constructed: clients take the server's side of this test too",
	}
	switch {
	case binding != nil:
		if handler := binding.Closure.Bound; handler != nil {
			f.Message += ", and so run " + handler.Name
		}
		f.Help = "make the binding in BeginPlay, and test for authority there; if clients have come to rely on it, remove the test instead"
	case skips:
		f.Help = "move what is meant for clients to BeginPlay, and test for authority there"
	case builds:
		return diag.Finding{}
	default:
		f.Severity, f.Help = diag.Note, "remove the test, or move what only the server may do to BeginPlay"
	}
	return f
}

// needsTest reports whether an outcome is that of a conjunction, kept in a local, which ends in the test.
func needsTest(edge ir.Edge, test *ir.Instr) bool {
	joined := machines.Origin(edge.Cond())
	isOther := func(v *ir.Instr) bool { return machines.Origin(v) != test && !v.IsZero() }
	return edge.Holds && joined.Op == ir.OpPhi && test.Op == ir.OpCall && !slices.ContainsFunc(joined.Args, isOther)
}

// conditionsOf returns the values that a function branches on, also by way of a negation or a local, each with its first branch.
func conditionsOf(f *ir.Func) map[*ir.Instr]*ir.Instr {
	conditions := map[*ir.Instr]*ir.Instr{}
	var add func(v, branch *ir.Instr)
	add = func(v, branch *ir.Instr) {
		if v = machines.Origin(v); conditions[v] != nil {
			return
		}
		if conditions[v] = branch; v.Op == ir.OpPhi || v.Operator == ir.Not {
			for _, arg := range v.Args {
				add(arg, branch)
			}
		}
	}
	for _, b := range f.Blocks {
		if edge, branches := b.EdgeTo(0); branches {
			add(edge.Cond(), edge.If)
		}
	}
	return conditions
}
