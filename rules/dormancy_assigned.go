package rules

import (
	"slices"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/dormancy"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/cpp/lower"
	"github.com/replint/replint/internal/rewrite/edit"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "dormancy-assigned", Category: lint.Notifies, Severity: diag.Warning,
		Summary: "NetDormancy is assigned outside a constructor",
		Details: `The net driver keeps its own record of which actors are dormant, and only SetNetDormancy updates it. An
actor that is woken by assignment stays asleep, and since it now claims to be awake, FlushNetDormancy does nothing for
it either. Clients keep its old state.

Assigning a dormant value is a note: the driver is not told, but no update is known to be lost.`,
		Silent: []string{
			"Constructors, the helpers that only they call, and load, construction and editor hooks.",
			"An actor that the function has just spawned, or a class default object.",
			"A member of the same name in another class or struct.",
			"Only clients run the assignment.",
			"The function is part of a net driver or a channel, or calls a net driver itself.",
		},
		Bad: `
void AChest::Open()
{
	NetDormancy = DORM_Awake;
	bOpen = true;
}`,
		Good: `
void AChest::Open()
{
	SetNetDormancy(DORM_Awake);
	bOpen = true;
}`,
		Fix: "Calls `SetNetDormancy` instead. There is none inside a macro or a larger expression.",
		Run: dormancyAssigned,
	})
}

func dormancyAssigned(p *lint.Pass) {
	where := machines.Of(p.Program)
	beforeDriverKnows := p.Program.OnlyFrom(func(fn *sym.Function) bool {
		start := where.Start(fn)
		return start.Phase == reference.PhaseSetUp && start.Machines == 0
	}, func(fn *sym.Function) bool { return where.Start(fn).Outside })
	tellsDriver := dataflow.Memo(worksWithDriver)
	changes, _ := dormancy.Of(p.Program).Changes()
	for _, change := range changes {
		n := change.Instr
		switch {
		case n.Op != ir.OpStore || tellsDriver(n.Func()) || isNewOrDefaultActor(p, change):
			continue
		case !n.InClosure() && (beforeDriverKnows(n.Function()) || setsUpDeferredSpawn(p, change)):
			continue
		case where.MayRun(n, reference.Servers) == 0:
			continue
		}
		f := diag.Finding{
			Severity: diag.Warning, Subject: setting.NetDormancy.Field, Help: "call SetNetDormancy instead", Fix: callSetNetDormancy(n),
			Message: "assigning NetDormancy does not tell the net driver: an actor that is " +
				"asleep stays asleep, and clients keep its old state",
		}
		if dormancy.IsDormant(change.Value) {
			f.Severity, f.Message = diag.Note, "assigning NetDormancy does not tell the net driver that the actor is now dormant"
		}
		p.Report(lint.About{Instr: n}, f)
	}
}

// worksWithDriver recognises the functions that assume.DriverIsTold is about.
func worksWithDriver(f *ir.Func) bool {
	return f.Function.Class.Is("UNetDriver", "UActorChannel") ||
		slices.ContainsFunc(f.Instrs, func(n *ir.Instr) bool { return n.Call != nil && n.Call.Class.Is("UNetDriver") })
}

// isNewOrDefaultActor reports whether the change is to an actor that no connection has a record of.
func isNewOrDefaultActor(p *lint.Pass, change setting.Change) bool {
	return setting.Of(p.Program).InNewObject(change.Object, change.Instr) || reference.GetsDefaultObject(change.Object.RootValue().Called())
}

// setsUpDeferredSpawn recognises a method that is called only on actors whose spawning is not finished.
func setsUpDeferredSpawn(p *lint.Pass, change setting.Change) bool {
	sites := p.Program.Callers(change.Instr.Function()).Sites
	return change.Object.IsThis() && len(sites) > 0 && !slices.ContainsFunc(sites, func(site *ir.Instr) bool {
		return !setting.InDeferredSpawn(site)
	})
}

func callSetNetDormancy(n *ir.Instr) *diag.Fix {
	code, _ := lower.CodeOf(n)
	statement, isStatement := code.Stmt.(*cppparse.ExprStmt)
	assign, isAssign := code.Syntax.(*cppparse.Assign)
	if !isStatement || !isAssign || statement.X != cppparse.Expr(assign) {
		return nil
	}
	if n.How != ir.Assign || code.Info.InMacro(assign) || code.Info.InMacro(assign.Value) {
		return nil
	}
	var name cppparse.Pos
	switch target := assign.Target.(type) {
	case *cppparse.Name:
		name = target.NamePos
	case *cppparse.Member:
		name = target.NamePos
	}
	file := code.File
	if code.Info.Field(assign.Target) == nil || name.End == 0 {
		return nil // a reference to the member
	}
	value := file.Span(assign.Value)
	return &diag.Fix{Title: "call SetNetDormancy", Edits: []diag.Edit{
		{Span: file.Source.Span(int(name.Start), value.Start), Text: "SetNetDormancy("},
		edit.Insert(file.Source, value.End, ")"),
	}}
}
