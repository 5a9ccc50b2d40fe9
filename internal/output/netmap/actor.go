package netmap

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

var (
	frequency    = setting.Setting{Field: "NetUpdateFrequency", Setter: "SetNetUpdateFrequency"}
	cullDistance = setting.Setting{Field: "NetCullDistanceSquared", Setter: "SetNetCullDistanceSquared"}
	autonomous   = setting.Setting{Setter: "SetAutonomousProxy"}
)

const (
	unknown      = "unknown"
	changedLater = ", changed at run time"
)

func dormancy(a *program.Program, c *sym.Class) string {
	d, value := setting.Of(a).Default(c, setting.NetDormancy), "DORM_Awake"
	if d.Instr != nil {
		value = d.Value.Constant()
	}
	if d.Uncertain || !strings.HasPrefix(value, "DORM_") {
		value = unknown
	}
	return value + laterChanges(a, c, setting.NetDormancy)
}

func updateFrequency(a *program.Program, c *sym.Class) string {
	d := setting.Of(a).Default(c, frequency)
	hertz, known := d.Value.Number()
	if d.Instr == nil && c.EngineBase() != nil {
		hertz, known = c.EngineBase().UpdateFrequency, true
	}
	value := unknown
	if known && !d.Uncertain {
		value = strconv.FormatFloat(hertz, 'f', -1, 64) + " Hz"
	}
	return value + laterChanges(a, c, frequency)
}

func relevancy(a *program.Program, c *sym.Class) string {
	always := switchedOn(a, c, setting.AlwaysRelevant, engineRelevancy(c) == reference.RelevancyAlways)
	owner, borrowed := switchedOn(a, c, setting.OwnerOnly, engineRelevancy(c) == reference.RelevancyOwner), switchedOn(a,
		c, setting.OwnerRelevancy, false)
	value := "by distance"
	switch {
	case always == Maybe || owner == Maybe || borrowed == Maybe:
		value = unknown
	case always == Yes && owner == Yes:
		value = "both always and owner only"
	case always == Yes:
		value = "always"
	case owner == Yes:
		value = "owner only"
	case borrowed == Yes:
		value = "as its owner"
	default:
		if squared, known := setting.Of(a).Default(c, cullDistance).Value.Number(); known && squared >= 0 {
			value = "within " + strconv.FormatFloat(math.Round(math.Sqrt(squared))/100, 'f', -1, 64) + " m"
		}
	}
	if c.Method("IsNetRelevantFor") != nil {
		value += ", overridden by IsNetRelevantFor"
	}
	return value + laterChanges(a, c, setting.AlwaysRelevant, setting.OwnerOnly, setting.OwnerRelevancy, cullDistance)
}

// isOwnerOnly reports whether other clients certainly never have the actor.
func isOwnerOnly(a *program.Program, c *sym.Class) bool {
	return switchedOn(a, c, setting.OwnerOnly, engineRelevancy(c) == reference.RelevancyOwner) == Yes &&
		switchedOn(a, c, setting.AlwaysRelevant, engineRelevancy(c) == reference.RelevancyAlways) == No &&
		laterChanges(a, c, setting.OwnerOnly, setting.AlwaysRelevant) == ""
}

func engineRelevancy(c *sym.Class) reference.Relevancy {
	if engine := c.EngineBase(); engine != nil {
		return engine.Relevancy
	}
	return reference.RelevancyDistance
}

// switchedOn returns what the constructors leave in a switch.
func switchedOn(a *program.Program, c *sym.Class, s setting.Setting, engineDefault bool) Answer {
	d := setting.Of(a).Default(c, s)
	on, known := d.Value.Truth()
	if d.Instr == nil {
		on, known = engineDefault, true
	}
	switch {
	case d.Uncertain || !known:
		return Maybe
	case on:
		return Yes
	}
	return No
}

// laterChanges returns a clause to add to a default that does not last, or "".
func laterChanges(a *program.Program, c *sym.Class, settings ...setting.Setting) string {
	for _, s := range settings {
		changes, _ := setting.Of(a).Changes(s)
		if slices.ContainsFunc(changes, func(change setting.Change) bool {
			return concerns(change, c) && !change.Instr.Function().IsConstructor() && change.Instr != setting.Of(a).Default(c, s).Instr
		}) {
			return changedLater
		}
	}
	return ""
}

// concerns reports whether a change is made to c or one of its project ancestors, rather than to any actor at all.
func concerns(change setting.Change, c *sym.Class) bool {
	return change.Class != nil && change.Class.Engine == nil && c.Derives(change.Class) && change.MayApplyTo(c)
}
