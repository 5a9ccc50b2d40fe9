package effect

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/reference"
)

// IsCarriedByComponent reports whether an effect changes something that its component sends, and that component may replicate.
func (a *Analysis) IsCarriedByComponent(n *ir.Instr) bool {
	if Engine(n).Carrier != reference.ReplicatedComponent {
		return false
	}
	settings, member := setting.Of(a.p), a.Subject(n)
	changes, complete := settings.Changes(setting.ComponentReplicates)
	if !complete || !member.InProject() || settings.ReplicatesByDefault(member.Type().Object()) {
		return true
	}
	return slices.ContainsFunc(changes, func(change setting.Change) bool {
		held := change.Object.Pointer().LastField()
		inSameClass := change.Instr.Function().Class == member.Class && !change.Object.IsThis()
		return change.MayBeOn() && (held == member || held == nil && inSameClass)
	})
}
