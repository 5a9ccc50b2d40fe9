package setting

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/asset"
)

// Enabler is what switches replication on for an actor or component.
type Enabler uint8

// The enablers. From ByEngine on, at least some instances replicate.
const (
	ByNothing Enabler = iota
	// ByUnknown means that code out of sight, a computed value or a call on an object of unknown class may.
	ByUnknown
	ByEngine
	ByConstructor
	ByAncestor
	ByItself // at run time
	BySubclass
	ByOwner     // in the constructor of another class
	BySpawner   // or other code that holds a pointer
	ByBlueprint // which mentions the setting, to switch it on or off
)

func (e Enabler) String() string {
	return [...]string{
		"nothing", "unknown", "the engine's default", "its constructor", "an ancestor's constructor", "a call at run time",
		"a subclass", "its owner", "its spawner", "a Blueprint",
	}[e]
}

// Enabling says whether an actor or component replicates, and why.
type Enabling struct {
	By Enabler
	// Instr is the code that switches it on, or may. For ByNothing it is the code that switches it off. It may be nil.
	Instr     *ir.Instr
	Blueprint string // the asset's path, for ByBlueprint
}

// On reports whether at least some instances replicate.
func (e Enabling) On() bool { return e.By >= ByEngine }

// Replicates says what in the project's C++ switches replication on for a class. Other objects than actors and
// components have no switch, and give ByUnknown.
func (a *Analysis) Replicates(c *sym.Class) Enabling { return a.replicates(c) }

func (a *Analysis) findEnabling(c *sym.Class) Enabling {
	s := ActorReplicates
	switch {
	case c.Is("UActorComponent"):
		s = ComponentReplicates
	case c == nil, c.AncestryKnown() && !c.Is("AActor"):
		return Enabling{By: ByUnknown}
	case strings.HasPrefix(c.Name, "U"): // assume.EngineNaming
		s = ComponentReplicates
	}
	result := a.enabledByDefault(c, s)
	if result.On() {
		return result
	}
	changes, complete := a.Changes(s)
	for _, change := range changes {
		if change.Instr.Function().InBlueprint() && !c.InBlueprint() {
			continue // see ReplicatesWithBlueprints
		}
		if by := enabler(c, change); by >= ByEngine {
			return Enabling{By: by, Instr: change.Instr}
		} else if by > result.By {
			result = Enabling{By: by, Instr: change.Instr}
		}
	}
	if !complete && result.By == ByNothing {
		return Enabling{By: ByUnknown}
	}
	return result
}

func (a *Analysis) enabledByDefault(c *sym.Class, s Setting) Enabling {
	d := a.Default(c, s)
	if d.Instr == nil && c.Is("AStaticMeshActor") {
		d = a.Default(c, staticMeshMovement)
	}
	switch on, known := d.Value.Truth(); {
	case d.Instr == nil && c.EngineBase() != nil && c.EngineBase().Replicates:
		return Enabling{By: ByEngine}
	case on && d.Instr.Function().Class == c:
		return Enabling{By: ByConstructor, Instr: d.Instr}
	case on:
		return Enabling{By: ByAncestor, Instr: d.Instr}
	case d.Uncertain || d.Instr != nil && !known:
		return Enabling{By: ByUnknown, Instr: d.Instr}
	}
	return Enabling{Instr: d.Instr}
}

// enabler classifies a change, other than those that decide the default.
func enabler(c *sym.Class, change Change) Enabler {
	switch fn, own := change.Instr.Function(), change.Object.IsThis(); {
	case !change.MayBeOn(), !change.MayApplyTo(c), change.Constructs(c):
		return ByNothing
	case change.Class == nil || change.Class.Engine != nil && change.Class != c:
		return ByUnknown
	case own && c.Derives(fn.Class):
		return ByItself
	case own:
		return BySubclass
	case fn.IsConstructor():
		return ByOwner
	}
	return BySpawner
}

// ReplicatesWithBlueprints is Replicates, but asks the project's Blueprints when the C++ does not switch it on.
// Blueprints(c).Complete then says whether ByNothing is final.
func (a *Analysis) ReplicatesWithBlueprints(c *sym.Class) Enabling {
	return a.replicatesWith(c, a.Blueprints)
}

// ReplicatesUnlessPlaced is ReplicatesWithBlueprints, but spares reading the files of external actors, which may yet switch
// it on.
func (a *Analysis) ReplicatesUnlessPlaced(c *sym.Class) Enabling {
	return a.replicatesWith(c, a.withoutExternalActors)
}

func (a *Analysis) replicatesWith(c *sym.Class, evidence func(*sym.Class) asset.Evidence) Enabling {
	result := a.Replicates(c)
	if !result.On() && c != nil && c.InProject() {
		if blueprint, found := evidence(c).Mentioning(asset.Replicates); found {
			return Enabling{By: ByBlueprint, Blueprint: blueprint.Path}
		}
		if path := a.switchedByName(c); path != "" {
			return Enabling{By: ByBlueprint, Blueprint: path}
		}
	}
	return result
}

// Blueprints returns the Blueprints that derive from a class or hold it as a component. It reads the project's assets
// on first use, so ask only when a finding depends on it.
func (a *Analysis) Blueprints(c *sym.Class) asset.Evidence {
	if engine := c.EngineBase(); engine != nil && engine.NeverPlaced {
		return a.withoutExternalActors(c)
	}
	return a.p.Project.Blueprints().Of(familyNames(c)...)
}

func (a *Analysis) withoutExternalActors(c *sym.Class) asset.Evidence {
	return a.p.Project.Blueprints().OfWithoutExternal(familyNames(c)...)
}

// familyNames returns the names of a class and its descendants.
func familyNames(c *sym.Class) []string {
	names := []string{c.Name}
	for _, descendant := range c.Descendants() {
		names = append(names, descendant.Name)
	}
	return names
}

// ReplicatesByDefault reports whether the engine or a constructor switches replication on for an actor or component.
func (a *Analysis) ReplicatesByDefault(c *sym.Class) bool {
	if c.Is("UActorComponent") {
		return a.enabledByDefault(c, ComponentReplicates).On()
	}
	return c.Is("AActor") && a.enabledByDefault(c, ActorReplicates).On()
}

// MeantToReplicate reports whether a class replicates by default, or has members that make no sense otherwise.
func (a *Analysis) MeantToReplicate(c *sym.Class) bool { return a.meant(c) }

func (a *Analysis) isMeantToReplicate(c *sym.Class) bool {
	for at := range c.Lineage() {
		if slices.ContainsFunc(at.Fields(), (*sym.Field).Replicated) || slices.ContainsFunc(at.Methods(), declaresRPC) {
			return true
		}
	}
	return a.ReplicatesByDefault(c)
}

// NeverReplicates reports whether an actor's constructor switches replication off, and nothing switches it on.
func (a *Analysis) NeverReplicates(c *sym.Class) bool {
	if !c.Is("AActor") || a.MeantToReplicate(c) {
		return false
	}
	enabling := a.Replicates(c)
	return enabling.By == ByNothing && enabling.Instr != nil
}

// OptsOut reports whether a constructor switches replication off for an actor or component, and nothing is seen to switch it on.
func (a *Analysis) OptsOut(c *sym.Class) bool {
	s := ActorReplicates
	if c.Is("UActorComponent") {
		s = ComponentReplicates
	} else if !c.Is("AActor") {
		return false
	}
	initial := a.enabledByDefault(c, s)
	return initial.By == ByNothing && initial.Instr != nil && !a.ReplicatesWithBlueprints(c).On()
}

// RPCs returns the remote procedures that the project declares.
func (a *Analysis) RPCs() []*sym.RPC { return a.rpcs() }

// AllRPCs is RPCs with the events of Blueprints.
func (a *Analysis) AllRPCs() []*sym.RPC {
	rpcs := slices.Clone(a.RPCs())
	for _, c := range a.p.Blueprints() {
		rpcs = append(rpcs, c.OwnRPCs()...)
	}
	return rpcs
}

func (a *Analysis) findRPCs() (rpcs []*sym.RPC) {
	for _, fn := range a.p.ReflectedMethods() {
		if fn.Class.Reflected() && declaresRPC(fn) {
			rpcs = append(rpcs, fn.RPC())
		}
	}
	return rpcs
}

func declaresRPC(fn *sym.Function) bool {
	return fn.OwnReflection.Has("Server", "Client", "NetMulticast", "Remote") && fn.RPC() != nil
}

// Networked reports whether the project's own code, as opposed to a plugin that it bundles, replicates anything.
func (a *Analysis) Networked() bool {
	own := func(c *sym.Class) bool { return !c.File.ThirdParty || c.File.Reported }
	return slices.ContainsFunc(a.p.AllReplicatedFields(), func(f *sym.Field) bool { return own(f.Class) }) ||
		slices.ContainsFunc(a.AllRPCs(), func(rpc *sym.RPC) bool { return own(rpc.Declaration.Class) })
}
