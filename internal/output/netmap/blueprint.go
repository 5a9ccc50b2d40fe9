package netmap

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
)

// Sight says how much of a project's Blueprints a map shows.
type Sight string

// The degrees of sight. Maps of releases that read no graphs have the first.
const (
	NoBlueprints   Sight = ""
	SomeBlueprints Sight = "some"
	AllBlueprints  Sight = "all"
)

func sightOf(a *program.Program) Sight {
	switch {
	case len(a.Blueprints()) == 0:
		return NoBlueprints
	case a.AssetsInSight():
		return AllBlueprints
	}
	return SomeBlueprints
}

// addsToNetwork reports whether a Blueprint declares replicated members or has a setting of its own. Most only choose meshes
// and sounds for a networked parent, and would bury the others.
func addsToNetwork(a *program.Program, c *sym.Class) bool {
	if len(c.OwnReplicatedFields()) > 0 || slices.ContainsFunc(c.Methods(), func(fn *sym.Function) bool { return fn.RPC() != nil }) {
		return true
	}
	return a.FunctionMentions(c.OwnMethod(c.Name), "bReplicates", setting.NetDormancy.Field, setting.AlwaysRelevant.Field, setting.OwnerOnly.Field,
		setting.OwnerRelevancy.Field, frequency.Field, cullDistance.Field)
}

func blueprintParameters(fn *sym.Function) (parameters []string) {
	for _, param := range fn.Params() {
		t := param.Type
		t.Const, t.Ref = false, false
		parameters = append(parameters, t.String()+" "+param.Name)
	}
	return parameters
}

// comparableParts returns two versions of a project without what only one of them can show: Blueprints that came into sight or
// left it, and what they say about C++.
func comparableParts(was, now Project) (before, after *Project) {
	if was.Blueprints == now.Blueprints {
		return &was, &now
	}
	was.Classes, now.Classes = sharedClasses(was, now), sharedClasses(now, was)
	return &was, &now
}

func sharedClasses(p, other Project) (classes []Class) {
	for _, c := range p.Classes {
		twin := slices.IndexFunc(other.Classes, func(o Class) bool { return o.Name == c.Name })
		if twin < 0 && (c.Asset != "" && other.Blueprints != AllBlueprints || c.onlyByBlueprint()) {
			continue
		}
		for _, text := range []*string{&c.Dormancy, &c.Relevancy, &c.UpdateFrequency} {
			*text = strings.TrimSuffix(*text, changedLater)
		}
		c.Properties, c.RPCs = slices.Clone(c.Properties), slices.Clone(c.RPCs)
		for i := range c.Properties {
			c.Properties[i].Writers = nil
		}
		for i := range c.RPCs {
			c.RPCs[i].Callers = nil
		}
		if twin >= 0 && c.Replicates != other.Classes[twin].Replicates && c.hangsOnBlueprints() && other.Classes[twin].hangsOnBlueprints() {
			c.forgetReceivers()
		}
		classes = append(classes, c)
	}
	return classes
}

// onlyByBlueprint recognises a C++ class that is on the map for no other reason than that a Blueprint switches it on.
func (c *Class) onlyByBlueprint() bool {
	declared := func(p Property) bool { return !p.Engine }
	return strings.HasPrefix(c.Why, setByBlueprint) && len(c.RPCs) == 0 && !slices.ContainsFunc(c.Properties, declared)
}

// hangsOnBlueprints reports whether the C++ leaves it to Blueprints to switch the class's replication on.
func (c *Class) hangsOnBlueprints() bool { return strings.Contains(c.Why, "Blueprint") }

// forgetReceivers clears whether the class replicates, and all that follows from that.
func (c *Class) forgetReceivers() {
	c.Replicates = Maybe
	for i := range c.Properties {
		c.Properties[i].Audience = Audience{Unknown, Unknown, Unknown, Unknown}
	}
	for i := range c.RPCs {
		c.RPCs[i].Route = ""
	}
}
