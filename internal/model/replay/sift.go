package replay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
)

// Fault is one way in which a run ends wrong.
type Fault struct{ fault }

// Kind returns what sort of fault it is.
func (f Fault) Kind() FaultKind { return f.kind }

// Name returns the member that goes wrong, or "".
func (f Fault) Name() string { return f.about.name }

// Call returns the RPC that goes astray, or "".
func (f Fault) Call() string { return f.call }

// Field returns the property that goes wrong, or the items of its fast array, or nil.
func (f Fault) Field() *sym.Field {
	if f.field == nil || f.kind == Unflushed {
		return f.field
	}
	return watchable(f.field)
}

// Concerns reports whether a finding is about the same member or RPC.
func (f Fault) Concerns(found lint.Finding) bool {
	if rpc := found.Instr.RPC(); rpc != nil && f.about.object == nil {
		return f.call == rpc.Declaration.Name
	}
	if f.kind == Repeated { // what is repeated need not be a member
		return found.Rule == "onrep-not-idempotent"
	}
	return found.Field != nil && (f.about.name == found.Field.Name || f.Field() == found.Field)
}

// Repair says what would mend it, or is "".
func (f Fault) Repair() string { return f.repair }

// Advice says what goes wrong, and what would mend it.
func (f Fault) Advice() string {
	return "On the model, " + strings.TrimSuffix(f.String()+": "+f.repair, ": ") + "."
}

// Faults returns one fault of a run for each member and cause.
func (t *Timeline) Faults() (faults []Fault) {
	for _, f := range t.faults {
		if !slices.ContainsFunc(faults, func(told Fault) bool { return told.cause == f.cause && told.about == f.about }) {
			faults = append(faults, Fault{f})
		}
	}
	return faults
}

// Sift returns the plainest of some runs for each fault that counts, without the faults that do not, and how many runs have one.
func Sift(runs []*Timeline, counts func(Fault) bool) (shortest []*Timeline, wrong int) {
	shown := map[string]bool{}
	for _, t := range slices.SortedStableFunc(slices.Values(runs), byLikelihood) {
		kept, before := t.abridged(), len(shown)
		kept.faults = slices.DeleteFunc(slices.Clone(t.faults), func(f fault) bool { return !counts(Fault{f}) })
		kept.Disagreements = nil
		for _, f := range kept.faults {
			shown[f.repair+f.about.name] = true
			(*notes)(&kept.Disagreements).add(f.String())
		}
		if !kept.Agree() {
			wrong++
		}
		if len(shown) > before {
			shortest = append(shortest, kept)
		}
	}
	return shortest, wrong
}

// byLikelihood puts first the runs that suppose the fewest pointers to be null, and of those the shortest.
func byLikelihood(a, b *Timeline) int {
	return cmp.Or(a.path.nulls()-b.path.nulls(), len(a.Rows)-len(b.Rows))
}

func (p *path) nulls() (count int) {
	for _, e := range p.branches {
		if e.Other().FindsPointer() {
			count++
		}
	}
	return count
}
