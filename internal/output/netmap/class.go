package netmap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/front/blueprint"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/output/report"
	"github.com/replint/replint/reference"
)

// Build maps the classes that the units' reported files declare.
func Build(units []*driver.Unit, workDir string) *Map {
	m := &Map{Version: Version, Projects: []Project{}}
	for _, u := range units {
		summary := u.Project.Summary()
		p := Project{
			Name: u.Project.Name, Root: report.RelativePath(workDir, u.Project.Root), Engine: summary.Engine,
			EngineSource: summary.EngineSource, Settings: settingsOf(summary), Classes: []Class{}, Blueprints: sightOf(u.Program),
		}
		b := builder{a: u.Program, holdings: findHoldings(u.Program)}
		for _, c := range u.Program.AllClasses() {
			if c.Reflected() && c.IsObject() && c.File.Reported && b.networked(c) {
				p.Classes = append(p.Classes, b.class(c))
			}
		}
		slices.SortStableFunc(p.Classes, func(x, y Class) int { return cmp.Compare(x.Name, y.Name) })
		m.Projects = append(m.Projects, p)
	}
	return m
}

const setByBlueprint = "set by the Blueprint "

type builder struct {
	a        *program.Program
	holdings []holding
}

func (b builder) networked(c *sym.Class) bool {
	if c.InBlueprint() && !addsToNetwork(b.a, c) {
		return false
	}
	if len(rpcsOf(c)) > 0 || slices.ContainsFunc(propertiesOf(c), (*sym.Field).Replicated) {
		return true
	}
	if kindOf(c) == Object {
		return slices.ContainsFunc(b.holdings, func(h holding) bool { return h.class == c })
	}
	enabling := setting.Of(b.a).ReplicatesWithBlueprints(c)
	return enabling.On() && enabling.By != setting.BySubclass
}

func (b builder) class(c *sym.Class) Class {
	class := Class{
		Name: c.Name, Kind: kindOf(c), Location: locate(b.a, c.Span()),
		Properties: []Property{}, RPCs: []RPC{}, Subobjects: b.subobjects(c),
	}
	if c.InBlueprint() {
		class.Asset, class.Parent = class.File, blueprint.ParentName(c)
	} else if len(cpp.ClassDecl(c).Bases) > 0 {
		class.Parent = cpp.ClassDecl(c).Bases[0].Name
	}
	class.Replicates, class.Why = replicates(b.a, c)
	if class.Kind == Object && class.Replicates == Maybe {
		if holder := senderOf(b.a, c, b.holdings); holder != nil {
			class.Replicates, class.Why = Yes, "sent with "+holder.Name
		}
	}
	if class.Kind == Actor {
		class.Dormancy, class.Relevancy, class.UpdateFrequency = dormancy(b.a, c), relevancy(b.a, c), updateFrequency(b.a, c)
	}
	to := receiversOf(b.a, c)
	for _, f := range propertiesOf(c) {
		class.Properties = append(class.Properties, describeProperty(b.a, c, to, f))
	}
	for _, rpc := range rpcsOf(c) {
		class.RPCs = append(class.RPCs, describeRPC(b.a, c, to, rpc))
	}
	return class
}

func kindOf(c *sym.Class) Kind {
	switch guess := !c.AncestryKnown(); {
	case c.Is("AActor"), guess && strings.HasPrefix(c.Name, "A"):
		return Actor
	case c.Is("UActorComponent"), guess && strings.HasSuffix(c.Name, "Component"):
		return Component
	}
	return Object
}

func propertiesOf(c *sym.Class) (fields []*sym.Field) {
	for at := range c.Lineage() {
		for _, f := range at.Fields() {
			// Both arms of an #if may declare it.
			sameName := func(other *sym.Field) bool { return other.Name == f.Name }
			if (f.Replicated() || f.Property != nil) && !slices.ContainsFunc(fields, sameName) {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

func rpcsOf(c *sym.Class) (rpcs []*sym.RPC) {
	for at := range c.Lineage() {
		for _, fn := range at.Methods() {
			rpc := fn.RPC()
			sameName := func(other *sym.RPC) bool { return other.Declaration.Name == fn.Name }
			if rpc != nil && rpc.Declaration == fn && !slices.ContainsFunc(rpcs, sameName) {
				rpcs = append(rpcs, rpc)
			}
		}
	}
	return rpcs
}

// replicates says whether instances are sent, and why. For a plain object that is up to its holder.
func replicates(a *program.Program, c *sym.Class) (Answer, string) {
	confined := confinement(c)
	if kindOf(c) == Object {
		switch {
		case confined != "":
			return No, confined
		case c.Is("UGameplayAbility"):
			return Maybe, "sent by its ability system component if its replication policy asks for it"
		case c.Is("UAttributeSet"):
			return Maybe, "sent once it is added to an ability system component"
		}
		return Maybe, "sent only as a subobject, and no C++ was found that sends it"
	}
	switch e := setting.Of(a).ReplicatesWithBlueprints(c); {
	case e.By == setting.ByEngine:
		return Yes, "the engine's default for " + c.EngineBase().Name
	case e.By == setting.ByConstructor && !c.InBlueprint():
		return Yes, "switched on in its constructor"
	case e.By == setting.ByConstructor || e.By == setting.ByAncestor:
		return Yes, "switched on in " + setting.Place(e.Instr)
	case e.By == setting.BySubclass:
		return Maybe, "switched on only by its subclass " + e.Instr.Function().Class.Name
	case e.By == setting.ByBlueprint:
		return Maybe, setByBlueprint + report.RelativePath(a.Project.Root, e.Blueprint)
	case e.On():
		return Yes, "switched on in " + e.Instr.Function().Symbol()
	case confined != "":
		return No, confined
	case e.By == setting.ByUnknown:
		return Maybe, "it depends on code that replint cannot follow"
	case e.Instr != nil && !setting.Of(a).Blueprints(c).Complete:
		return Maybe, "switched off in " + setting.Place(e.Instr) + ", though an asset out of sight may switch it back on"
	case e.Instr != nil:
		return No, "switched off in " + setting.Place(e.Instr)
	case !setting.Of(a).Blueprints(c).Complete && c.InBlueprint():
		return Maybe, "nothing in sight switches it on, but an asset that could not be read may"
	case !setting.Of(a).Blueprints(c).Complete:
		return Maybe, "no C++ switches it on, but a Blueprint may"
	}
	return No, "no C++ or Blueprint switches it on"
}

// confinement explains why the engine keeps a class off the network, or is "".
func confinement(c *sym.Class) string {
	engine := c.EngineBase()
	if engine == nil || engine.Name == "AController" {
		return ""
	}
	switch engine.Presence {
	case reference.PresenceServer:
		return fmt.Sprintf("%s exists only on the server", engine.Name)
	case reference.PresenceLocal, reference.PresenceEach:
		return fmt.Sprintf("each machine makes its own %s", engine.Name)
	}
	return ""
}

func receiversOf(a *program.Program, c *sym.Class) receivers {
	answer, _ := replicates(a, c)
	r := receivers{kind: kindOf(c), absent: answer == No, ownerOnly: c.Is("UControllerComponent"), role: roleOf(a, c)}
	if engine := c.EngineBase(); engine != nil {
		r.unowned = engine.Ownership == reference.OwnershipNone
		r.ownerOnly = r.ownerOnly || engine.Presence == reference.PresenceServerAndOwner
	}
	r.ownerOnly = r.ownerOnly || r.kind == Actor && isOwnerOnly(a, c) || r.kind == Object && listedForOwner(a, c)
	return r
}

func roleOf(a *program.Program, c *sym.Class) proxy {
	switch {
	case c.Is("APawn", "APlayerController", "UPawnComponent", "UPawnMovementComponent", "UControllerComponent"):
		return autonomousProxy
	case !c.Is("AActor", "UPlayerStateComponent"):
		return eitherProxy
	}
	concernsClass := func(change setting.Change) bool { return concerns(change, c) }
	if changes, _ := setting.Of(a).Changes(autonomous); slices.ContainsFunc(changes, concernsClass) {
		return eitherProxy
	}
	return simulatedProxy
}
