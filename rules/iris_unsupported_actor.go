package rules

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func checkIrisActors(p *lint.Pass) {
	for _, hook := range reference.AboutIris().Bypassed {
		for _, fn := range decidingOverrides(p, hook.Name) {
			f := diag.Finding{
				Severity: filterSeverity(p, fn.Class), Span: fn.Span(), Symbol: fn.Symbol(), Help: hook.Iris,
				Message: "Iris never calls " + fn.Symbol() + ": " + hook.Effect,
			}
			if hook.Cosmetic {
				f.Severity = diag.Note
			}
			p.Report(lint.About{Function: fn}, f)
		}
	}
	checkIrisFlags(p)
	checkIrisCalls(p)
}

// filterSeverity lowers a finding about relevancy in a class that may have made up for it.
func filterSeverity(p *lint.Pass, c *sym.Class) diag.Severity {
	if setsUpFilter(p, c) {
		return diag.Note
	}
	return diag.Warning
}

func reportUnlessIrisAware(p *lint.Pass, n *ir.Instr, severity diag.Severity, subject, message, help string) {
	if !p.Program.FunctionMentions(n.Function(), "IsUsingIrisReplication", "ShouldUseIrisReplication") {
		p.Report(lint.About{Instr: n}, diag.Finding{Severity: severity, Subject: subject, Message: message, Help: help})
	}
}

func checkIrisFlags(p *lint.Pass) {
	for _, flag := range relevancyFlags {
		for _, change := range instanceChanges(p, flag) {
			severity := filterSeverity(p, change.Class)
			if mayPrecedeReplication(p, change) {
				severity = diag.Note
			}
			reportUnlessIrisAware(p, change.Instr, severity, flag.Field,
				"Iris chooses an actor's filter once, mostly from its class defaults: setting "+
					flag.Field+" here may not change who receives it",
				"set it in the constructor, or call SetFilter on the replication system")
		}
	}
	for _, change := range switchedOnInConstructors(p, setting.OwnerRelevancy) {
		if !setsUpFilter(p, change.Class) && !startsWithFlag(p, change.Class, setting.OwnerOnly) {
			reportUnlessIrisAware(p, change.Instr, diag.Note, setting.OwnerRelevancy.Field,
				"under Iris, bNetUseOwnerRelevancy only removes the distance filter: "+change.Class.Name+
					" may reach players that its owner does not",
				"give the class a filter, and link it to its owner with FReplicationSystemUtil::AddDependentActor")
		}
	}
	for _, change := range partialDormancy(p) {
		reportUnlessIrisAware(p, change.Instr, diag.Warning, "DORM_DormantPartial",
			"Iris takes DORM_DormantPartial for dormant on every connection: no player receives later changes",
			"keep the actor awake, or flush its dormancy when it changes")
	}
	for _, change := range instanceChanges(p, setting.Setting{Field: "NetUpdateFrequency"}) {
		if !mayPrecedeReplication(p, change) {
			reportUnlessIrisAware(p, change.Instr, diag.Warning, "NetUpdateFrequency",
				"Iris does not notice a write to NetUpdateFrequency: the actor keeps its old rate",
				"call SetNetUpdateFrequency, which 5.5 added")
		}
	}
	for _, change := range actorChanges(p, setting.Setting{Field: "NetPriority"}) {
		if priority, known := change.Value.Number(); !known || priority >= 1 || !change.Constructs(change.Class) {
			continue
		}
		if startsWithFlag(p, change.Class, setting.AlwaysRelevant) || startsWithFlag(p, change.Class, setting.OwnerOnly) {
			reportUnlessIrisAware(p, change.Instr, diag.Warning, "NetPriority",
				"Iris fails an ensure on a NetPriority below 1 for an always-relevant or owner-only actor", "raise it to 1")
		}
	}
}

func checkIrisCalls(p *lint.Pass) {
	for _, n := range engineCalls(p, reference.AboutIris().ChannelLookups...) {
		reportUnlessIrisAware(p, n, diag.Warning, n.Called(), "Iris has no actor channels: "+n.Called()+" finds nothing",
			"ask the replication system about the actor instead")
	}
	const utility = "FReplicationSystemUtil"
	for _, f := range p.Program.Mentioning(utility) {
		if fn := f.Function; !fn.Class.Is("AActor") || !fn.IsConstructor() && fn.Name != "PostInitializeComponents" {
			continue
		}
		for _, n := range f.Instrs {
			if n.Call != nil && n.Call.Discarded && namesScope(n.Call.Scope, utility) && !n.InClosure() {
				reportUnlessIrisAware(p, n, diag.Warning, n.Called(),
					"Iris starts to replicate an actor only as it begins play: "+n.Called()+
						" has no effect here", "move it to BeginPlay")
			}
		}
	}
	for _, f := range p.Program.Mentioning("OnSerializeNewActor", "OnActorChannelOpen") {
		if name := f.Function.Name; name != "OnSerializeNewActor" && name != "OnActorChannelOpen" {
			continue
		}
		if uses := slices.Concat(f.Naming("Channel"), f.Naming("PackageMap")); len(uses) > 0 {
			reportUnlessIrisAware(p, uses[0], diag.Note, "bunch",
				"under Iris the spawn data has no channel, and is written once for all players",
				"send plain values here, and objects in a COND_InitialOnly property")
		}
	}
}

func namesScope(qualifier, class string) bool {
	return qualifier == class || strings.HasSuffix(qualifier, "::"+class)
}
