package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/rewrite/edit"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "replication-graph-misuse", Category: lint.Setup, Severity: diag.Warning,
		Summary: "The replication graph ignores, caches or leaks something",
		Details: `A replication graph sends an actor when one of its nodes lists it. It routes the actor once, and copies its
rate and cull distance from the class defaults, so much that works on the generic driver does nothing.

| Reported | With a graph |
|---|---|
| An override of IsNetRelevantFor | It is not asked |
| A relevancy flag, the rate or the cull distance is changed during play | The change has no effect |
| A multicast on an owner-only actor | It opens the actor for every player in range |
| bNetTemporary, or always relevant and owner-only together in the basic graph | An ensure fails |
| DORM_DormantPartial | The actor is dormant for everyone |
| An owner-only actor changes hands in the basic graph | It stays with its first owner |
| The graph skips its parent's InitConnectionGraphNodes or InitGlobalActorClassSettings | Tear-off or multicasts go wrong |
| The graph routes additions itself but not removals, or the reverse | Nodes keep destroyed actors |

A graph counts as installed when ReplicationDriverClassName names it. One that code binds to
CreateReplicationDriverDelegate may be switched off at run time, so its findings are notes. So are changes during play
under a graph that does its own routing.`,
		Silent: []string{
			"A subclass of `UReplicationGraph` that nothing installs, or a project that uses Iris.",
			"The graph's own code calls `IsNetRelevantFor`, or sets `RPC_Multicast_OpenChannelForClass`.",
			"The function that changes a rate or a distance also tells the graph.",
		},
		Bad: `
bool ADossier::IsNetRelevantFor(const AActor* Viewer, const AActor* Target, const FVector& From) const
{
	return Viewer == GetOwner();
}`,
		Good: `
ADossier::ADossier()
{
	bOnlyRelevantToOwner = true; // which the basic graph routes to the owner's connection
}`,
		Fix:     "Adds a missing call of `UReplicationGraph`'s own method as the first statement.",
		NoModel: "The model has no replication graph.",
		Run:     replicationGraphMisuse,
	})
}

// installedGraph is a replication graph that a net driver is given.
type installedGraph struct {
	at    source.Span
	class *sym.Class // nil if unknown
	// optional is set if code decides at run time whether to create it.
	optional bool
}

func installedGraphs(p *lint.Pass) (graphs []installedGraph) {
	for _, line := range p.Project.ReplicationDrivers() {
		name := strings.Trim(line.Value[strings.LastIndexByte(line.Value, '.')+1:], "'")
		graphs = append(graphs, installedGraph{at: line.Span, class: p.Program.Class("U"+name, nil)})
	}
	const delegate = "CreateReplicationDriverDelegate"
	for _, f := range p.Program.Mentioning(delegate) {
		for _, n := range f.Instrs {
			if strings.HasPrefix(n.Called(), "Bind") && n.Receiver().RootValue().Called() == delegate {
				g := installedGraph{at: n.Span(), optional: true}
				if own := p.Program.Class("UReplicationGraph", nil).Descendants(); len(own) == 1 {
					g.class = own[0]
				}
				graphs = append(graphs, g)
			}
		}
	}
	return graphs
}

func (g installedGraph) limit(severity diag.Severity) diag.Severity {
	if g.optional {
		return diag.Note
	}
	return severity
}

const (
	routeAdd    = "RouteAddNetworkActorToNodes"
	routeRemove = "RouteRemoveNetworkActorToNodes"
	// multicastChannels says for which classes a multicast may open the actor on a connection.
	multicastChannels = "RPC_Multicast_OpenChannelForClass"
)

// isBasic reports whether the engine's basic graph does the routing.
func (g installedGraph) isBasic() bool {
	return g.class.Is("UBasicReplicationGraph") && g.class.Method(routeAdd) == nil
}

func (g installedGraph) report(p *lint.Pass, about lint.About, f diag.Finding) {
	if f.Severity = g.limit(f.Severity); g.optional {
		f.Message += ", whenever the graph is switched on"
	}
	f.Related = append(f.Related, diag.Related{Span: g.at, Message: "the graph is installed here"})
	p.Report(about, f)
}

// graphCodeMentions reports whether one of the project's graphs or nodes may spell an identifier.
func graphCodeMentions(p *lint.Pass, identifier string) bool {
	return slices.ContainsFunc(p.Program.Mentions(identifier), func(fn *sym.Function) bool {
		return fn.Class.Is("UReplicationGraph", "UReplicationGraphNode")
	})
}

func replicationGraphMisuse(p *lint.Pass) {
	graphs := installedGraphs(p)
	if len(graphs) == 0 || p.Project.Settings.Iris.On {
		return
	}
	g := graphs[0]
	for _, hook := range reference.AboutIris().Bypassed {
		if hook.Graph == "" || graphCodeMentions(p, hook.Name) {
			continue
		}
		for _, fn := range decidingOverrides(p, hook.Name) {
			f := diag.Finding{
				Severity: diag.Warning, Span: fn.Span(), Symbol: fn.Symbol(), Help: hook.Graph,
				Message: "the replication graph never calls " + fn.Symbol() + ": " + hook.Effect,
			}
			if graphCodeMentions(p, fn.Class.Name) {
				f.Severity = diag.Note
			}
			g.report(p, lint.About{Function: fn}, f)
		}
	}
	g.checkFlags(p)
	g.checkLateChanges(p)
	g.checkOwnerOnly(p)
	var checked []*sym.Class
	for _, g := range graphs {
		for c := g.class; c.InProject() && !slices.Contains(checked, c); c = c.Parent {
			checked = append(checked, c)
			g.checkOverrides(p, c)
		}
	}
}

func (g installedGraph) reportChange(p *lint.Pass, n *ir.Instr, severity diag.Severity, subject, message, help string) {
	g.report(p, lint.About{Instr: n}, diag.Finding{Severity: severity, Subject: subject, Message: message, Help: help})
}

func (g installedGraph) checkFlags(p *lint.Pass) {
	for _, change := range switchedOnInConstructors(p, setting.Setting{Field: "bNetTemporary"}) {
		g.reportChange(p, change.Instr, diag.Warning, "bNetTemporary",
			"the replication graph does not support bNetTemporary, and fails an ensure",
			"remove it, and tear the actor off or make it dormant")
	}
	for _, change := range partialDormancy(p) {
		g.reportChange(p, change.Instr, diag.Warning, "DORM_DormantPartial",
			"the replication graph takes DORM_DormantPartial for dormant on every connection: no player receives later changes",
			"keep the actor awake, or flush its dormancy when it changes")
	}
	for _, change := range switchedOnInConstructors(p, setting.OwnerOnly) {
		if g.isBasic() && startsWithFlag(p, change.Class, setting.AlwaysRelevant) {
			g.reportChange(p, change.Instr, diag.Warning, setting.OwnerOnly.Field,
				change.Class.Name+" is both always relevant and owner-only, on which the basic replication graph fails an ensure",
				"clear one of the two flags")
		}
	}
}

func (g installedGraph) checkLateChanges(p *lint.Pass) {
	severity := diag.Note
	if g.isBasic() {
		severity = diag.Warning
	}
	late := func(s setting.Setting, message, help string) {
		for _, change := range instanceChanges(p, s) {
			tells := p.Program.FunctionMentions(change.Instr.Function(), "GetReplicationDriver", "GlobalActorReplicationInfoMap",
				"SetAllCullDistanceSettingsForActor")
			early := slices.Contains(relevancyFlags, s) && mayPrecedeReplication(p, change)
			if !tells && !early && !change.Instr.Function().Class.Is("UReplicationDriver", "UReplicationGraphNode") {
				g.reportChange(p, change.Instr, severity, s.Field, message, help)
			}
		}
	}
	for _, flag := range relevancyFlags {
		late(flag, "the replication graph routes an actor once: setting "+flag.Field+" here does not change who receives it",
			"set it in the constructor, or move the actor between the graph's nodes")
	}
	late(setting.Setting{Field: "NetUpdateFrequency", Setter: "SetNetUpdateFrequency"},
		"the replication graph takes the update rate from the class defaults: the actor keeps its old rate",
		"call ForceNetUpdate for a prompt update, or change the actor's ReplicationPeriodFrame in the graph")
	late(setting.Setting{Field: "NetCullDistanceSquared", Setter: "SetNetCullDistanceSquared"},
		"the replication graph takes the cull distance from the class defaults: the actor keeps its old range",
		"call the graph's SetAllCullDistanceSettingsForActor")
}

func (g installedGraph) checkOwnerOnly(p *lint.Pass) {
	isOwnerOnly := func(c *sym.Class) bool {
		return c.Is("AActor") && !c.Is("AController") && startsWithFlag(p, c, setting.OwnerOnly) && !startsWithFlag(p, c, setting.AlwaysRelevant)
	}
	for _, rpc := range setting.Of(p.Program).RPCs() {
		fn := rpc.Declaration
		if rpc.Direction == sym.Multicast && isOwnerOnly(fn.Class) && !graphCodeMentions(p, multicastChannels) {
			g.report(p, lint.About{Function: fn}, diag.Finding{
				Severity: diag.Warning, Span: fn.Span(), Symbol: fn.Symbol(),
				Message: fmt.Sprintf("a multicast ignores the replication graph's routing: %s "+
					"sends the owner-only %s to every player in range",
					fn.Name, fn.Class.Name),
				Help: "make it a Client RPC, or set RPC_Multicast_OpenChannelForClass to false for the class",
			})
		}
	}
	if !g.isBasic() {
		return
	}
	for _, change := range instanceChanges(p, setting.Setting{Setter: "SetOwner"}) {
		if isOwnerOnly(change.Class) && !mayPrecedeReplication(p, change) {
			g.reportChange(p, change.Instr, diag.Note, "SetOwner",
				"the basic replication graph keeps an owner-only actor with its first owner: a second one never receives this "+
					change.Class.Name,
				"spawn a new actor for the new owner")
		}
	}
}

func (g installedGraph) checkOverrides(p *lint.Pass, c *sym.Class) {
	g.checkParentCall(p, c.OwnMethod("InitConnectionGraphNodes"),
		"connections lack the tear-off node, so tearing an actor off crashes the server")
	if !graphCodeMentions(p, multicastChannels) {
		g.checkParentCall(p, c.OwnMethod("InitGlobalActorClassSettings"), "the graph lacks the engine's defaults for multicasts")
	}
	for _, pair := range [][2]string{{routeAdd, routeRemove}, {routeRemove, routeAdd}} {
		fn := c.OwnMethod(pair[0])
		if fn.HasBody() && g.class.Method(pair[1]) == nil && c.DeclarationsKnown() && !callsParentsVersion(p, fn) {
			g.report(p, lint.About{Function: fn}, diag.Finding{
				Severity: diag.Warning, Span: fn.Span(), Symbol: fn.Symbol(), Help: "override " + pair[1] + " to match",
				Message: fmt.Sprintf("%s overrides %s but not %s: actors are not removed from the nodes that they were added to",
					c.Name, pair[0], pair[1]),
			})
		}
	}
}

func callsParentsVersion(p *lint.Pass, fn *sym.Function) bool {
	return p.Program.May(func(n *ir.Instr) bool {
		return n.Op == ir.OpUnknown || n.Called() == fn.Name && n.Call.Qualified
	}, program.Targets)(fn)
}

func (g installedGraph) checkParentCall(p *lint.Pass, fn *sym.Function, effect string) {
	if !fn.HasBody() || callsParentsVersion(p, fn) {
		return
	}
	f := diag.Finding{
		Severity: diag.Warning, Span: fn.Span(), Symbol: fn.Symbol(), Help: "call Super::" + fn.Name + " first",
		Message: fn.Name + " never calls its parent's: " + effect,
	}
	var arguments []string
	for _, param := range fn.Params() {
		arguments = append(arguments, param.Name)
	}
	// Any other parent adds nodes and settings of its own, which the override may mean to replace.
	if fn.Class.Parent.Name != "UReplicationGraph" {
		f.Help = "call the parent's, or UReplicationGraph::" + fn.Name + ", first"
	} else if call, ok := edit.Prepend(fn, fmt.Sprintf("Super::%s(%s);", fn.Name, strings.Join(arguments, ", "))); ok {
		if fn.Class.Reflected() && !slices.Contains(arguments, "") {
			f.Fix = &diag.Fix{Title: "call the parent's " + fn.Name, Edits: []diag.Edit{call}}
		}
	}
	g.report(p, lint.About{Function: fn}, f)
}
