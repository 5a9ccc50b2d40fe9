package replay

import (
	"fmt"

	uses "github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// ActiveOverride returns a macro by which instances of a class can switch a property off, or nil. The model runs no PreReplication,
// so whatever tells of a run must say this too.
func ActiveOverride(p *program.Program, class *sym.Class, f *sym.Field) *ir.Instr {
	if !f.InProject() || !f.Replicated() {
		return nil
	}
	for _, n := range uses.Of(p).Uses(f) {
		if n.Call == nil || n.Call.Macro == nil || n.Call.Macro.Kind != reference.MacroActiveOverride || n.Call.Property != f {
			continue
		}
		applies := !class.Derives(f.Class) || class.Related(n.Function().Class)
		if applies && n.Arg(n.Call.Macro.Arg(reference.ArgValue)).Constant() != "true" {
			return n
		}
	}
	return nil
}

// WhileActive words when an active override lets its property be sent.
func WhileActive(override *ir.Instr) string {
	const longest = 80
	i, by := override.Call.Macro.Arg(reference.ArgValue), override.Function().Name
	if value := override.ArgSpan(i); value.File != nil && !override.Arg(i).Is(ir.OpConst) {
		return fmt.Sprintf("only while %s has it switched on, which goes by `%s` at %s", by, excerpt(value.Text(), longest), override.Span().Brief())
	}
	return fmt.Sprintf("only while it is switched on, and %s switches it off at %s", by, override.Span().Brief())
}

// overrides owns up to the properties on the stage that the game can switch off.
func (s *stage) overrides() (premises notes) {
	for _, p := range s.players {
		for _, h := range p.holdings {
			if n := ActiveOverride(s.program, p.class, h.decl); n != nil {
				premises.add(fmt.Sprintf("%s is switched on (%s).", h.name, n.Span().Brief()))
			}
		}
	}
	return premises
}
