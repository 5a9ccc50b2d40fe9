package setting

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

var autoReceiveInput = Setting{Field: "AutoReceiveInput"}

// MayLackInput reports whether an actor gets input only once that is enabled, and nothing is seen to enable it.
func (a *Analysis) MayLackInput(c *sym.Class) bool {
	if !c.Is("AActor") || c.Is(reference.AboutBlueprints().TakingInput...) {
		return false
	}
	enables := func(n *ir.Instr) bool { return n.Callee() == nil && (n.Call.Class == nil || c.Related(n.Call.Class)) }
	return a.Default(c, autoReceiveInput).Instr == nil && !slices.ContainsFunc(a.p.Calls("EnableInput"), enables)
}
