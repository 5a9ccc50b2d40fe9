package setting

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// Default is the value that a class's constructors leave in a setting.
type Default struct {
	Value *ir.Instr // nil if unknown
	Instr *ir.Instr // the deciding change; nil if the engine's default stands
	// Uncertain is set if the change is conditional, or a constructor that could decide is out of sight.
	Uncertain bool
}

// Default finds the last change to a setting in the constructors of a class and its ancestors, and in the methods that
// they call.
func (a *Analysis) Default(c *sym.Class, s Setting) Default {
	uncertain := false
	for at := range c.Lineage() {
		if at.Engine != nil {
			return Default{Uncertain: uncertain}
		}
		own := a.constructed(classSetting{at, s})
		if uncertain = uncertain || own.Uncertain; own.Instr != nil {
			return Default{own.Value, own.Instr, uncertain}
		}
	}
	return Default{Uncertain: true}
}

// NarrowsToOwner returns the change by which construction makes an actor relevant to its owner alone, or nil.
func (a *Analysis) NarrowsToOwner(c *sym.Class) *ir.Instr {
	narrowed := a.Default(c, OwnerOnly)
	on, _ := narrowed.Value.Truth()
	if always, _ := a.Default(c, AlwaysRelevant).Value.Truth(); !on || always {
		return nil
	}
	return narrowed.Instr
}

// Place words where the change is that decides a default.
func Place(change *ir.Instr) string {
	fn := change.Function()
	if fn.InBlueprint() {
		return "the defaults of " + fn.Class.Name
	}
	return "the constructor of " + fn.Class.Name
}

type classSetting struct {
	class   *sym.Class
	setting Setting
}

// findConstructed is Default for a class's own constructors.
func (a *Analysis) findConstructed(key classSetting) Default {
	c := key.class
	result := Default{Uncertain: !constructorsInSight(c)}
	for _, constructor := range c.Constructors() {
		left := a.leftBy(constructor, key.setting)
		if result.Uncertain = result.Uncertain || left.Uncertain; left.Instr != nil {
			result.Value, result.Instr = left.Value, left.Instr
		}
	}
	return result
}

func constructorsInSight(c *sym.Class) bool {
	if !c.InProject() || !c.Origin.MembersKnown() {
		return false
	}
	return len(c.OwnOverloads(c.Name)) == 0 || len(c.Constructors()) > 0 || c.HasSources()
}

func (a *Analysis) leftBy(constructor *sym.Function, s Setting) (left Default) {
	var last program.Reached
	a.p.Walk(constructor, func(r program.Reached) bool {
		if !constructor.Class.Derives(r.Instr.Function().Class) {
			return false // no override of a subclass runs during construction
		}
		left.Uncertain = left.Uncertain || r.Instr.Op == ir.OpUnknown
		if change, ok := s.Change(r.Instr); ok && change.Object.IsThis() {
			left.Value, left.Instr, last = change.Value, r.Instr, r
			return false
		}
		return r.Instr.Receiver().IsThis()
	})
	if left.Instr != nil {
		left.Uncertain = left.Uncertain || slices.ContainsFunc(append(last.Calls(), left.Instr), (*ir.Instr).IsConditional)
	}
	return left
}
