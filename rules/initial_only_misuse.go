package rules

import (
	"fmt"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "initial-only-misuse", Category: lint.Setup, Severity: diag.Note,
		Summary: "A COND_InitialOnly property changes after it was sent, or belongs to a subobject created late",
		Details: `COND_InitialOnly is sent only with an actor's first update to each client. After a later write, the clients
that already have the actor keep the old value while late joiners get the new one.

In older engines the first update is the actor's alone, so a subobject that is created afterwards misses it. Recent ones
give each new subobject its own, through net.EnableNetInitialSubObjects. The release that added this is not known, so
late subobjects are reported only in a project that is known to be on an engine before Unreal 5.6.`,
		Silent: []string{
			"Writes in constructors, start-up code and functions that a spawner calls.",
			"Writes that clients make too, so that each machine keeps the value up to date.",
			"A subobject that is created with its actor.",
		},
		Bad: `
DOREPLIFETIME_CONDITION(ARunner, Team, COND_InitialOnly);

void ARunner::ServerSwitchTeam_Implementation(int32 NewTeam)
{
	Team = NewTeam;
}`,
		Good: `DOREPLIFETIME(ARunner, Team);`,
		Run:  initialOnlyMisuse,
	})
}

func initialOnlyMisuse(p *lint.Pass) {
	const help = "remove the condition; a property that does not change is sent only once anyway"
	for _, field := range p.Index.ReplicatedFields() {
		c := field.Class
		r := registration.Of(p.Program).Replication(c, field)
		if r.Condition != reference.CondInitialOnly {
			continue
		}
		if write, start := writeDuringPlay(p, field); write != nil {
			p.Report(lint.About{Field: field, Instr: write}, diag.Finding{
				Severity: diag.Note, Subject: field.Name, Help: help,
				Message: fmt.Sprintf("%s is COND_InitialOnly but changes during play: connected clients keep "+
					"the old value, and late joiners get the new one", field.Name),
				Related: []diag.Related{{Span: r.Step.Span(), Message: "registered here"},
					{Span: start.Span(), Message: "this runs during play"}},
			})
		} else if made := lateCreation(p, c); made != nil {
			p.Report(lint.About{Class: c, Field: field}, diag.Finding{
				Severity: diag.Note, Span: field.Span(), Symbol: field.Symbol(), Help: help,
				Message: fmt.Sprintf("%s is COND_InitialOnly on a subobject that can be created late: on engines without "+
					"net.EnableNetInitialSubObjects, connected clients never receive it", field.Name),
				Related: []diag.Related{{Span: r.Step.Span(), Message: "registered here"}, {Span: made.Span(), Message: "created here"}},
			})
		}
	}
}

// writeDuringPlay returns the first such write, unless clients keep the value up to date themselves.
func writeDuringPlay(p *lint.Pass, field *sym.Field) (write *ir.Instr, start *sym.Function) {
	for _, w := range access.Of(p.Program).WritesTo(field) {
		fn := w.Instr.Function()
		if owner, _ := w.Path.Property(); !owner.IsThis() || machines.Of(p.Program).Start(fn).Phase == reference.PhaseSetUp {
			continue
		}
		if machines.Of(p.Program).ReachAmong(w.Instr, reference.OtherClient).Proven != 0 {
			return nil, nil
		}
		if from := machines.Of(p.Program).PlayStart(fn); write == nil && from != nil && mayRun(p, w.Instr, reference.Servers) {
			write, start = w.Instr, from
		}
	}
	return write, start
}

// initialSubobjectsBy is a release that is taken to give new subobjects an initial update of their own.
var initialSubobjectsBy = reference.Version{Major: 5, Minor: 6}

func lateCreation(p *lint.Pass, c *sym.Class) *ir.Instr {
	if engine := p.Project.Engine; !engine.Known || engine.Version.AtLeast(initialSubobjectsBy) || !c.Is("UObject") || c.Is("AActor") {
		return nil
	}
	for _, made := range setting.Of(p.Program).Creations(c) {
		if machines.Of(p.Program).Start(made.Function()).Phase != reference.PhaseSetUp {
			return made
		}
	}
	return nil
}
