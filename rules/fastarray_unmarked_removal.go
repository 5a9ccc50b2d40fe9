package rules

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/obligation"
	"github.com/replint/replint/internal/base/diag"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "fastarray-unmarked-removal", Category: lint.Core, Severity: diag.Error, Lane: lint.MarksLane,
		Summary: "Items are removed from a fast array without MarkArrayDirty",
		Details: `The server looks at a fast array only after a mark. Removing, emptying, resizing or replacing its items
with no mark leaves the old items on connected clients until the next mark of any kind.

This is a warning when no replicated property is seen to hold the struct. So it is when the only marks are in a loop
that may have nothing to do, as when the array is emptied and refilled from an empty list, and when an engine function
fills the whole struct, as from JSON. It is a note when the object is then removed from a replicated list.`,
		Silent: []string{
			"The mark is in a helper or in every caller, or depends on whether anything was removed.",
			"`MarkItemDirty` runs on some item, which marks the array too.",
			"Only clients run the code, as in the array's callbacks or a prediction.",
			"The array is a local copy or a member that does not replicate.",
			"The struct lacks `WithNetDeltaSerializer` and is not meant for Iris, so it replicates as an ordinary struct.",
			"The change or the mark goes through `TIrisFastArrayEditor`.",
		},
		Bad: `
void FBag::Drop(int32 Slot)
{
	Entries.RemoveAt(Slot);
}`,
		Good: `
void FBag::Drop(int32 Slot)
{
	Entries.RemoveAt(Slot);
	MarkArrayDirty();
}`,
		Fix: "Adds `MarkArrayDirty()` after the statement.",
		Run: fastArrayUnmarkedRemoval,
	})
}

var removalVerbs = map[ir.How]string{
	ir.Remove: "loses items", ir.Reset: "is emptied", ir.Resize: "is resized", ir.Assign: "is replaced", ir.Modify: "is rewritten",
}

func fastArrayUnmarkedRemoval(p *lint.Pass) {
	report := func(o *obligation.Obligation, severity diag.Severity, consequence string) {
		reportFastArray(p, o, diag.Finding{
			Severity: severity, Fix: addArrayMark(p, o, "MarkArrayDirty()"), Help: "call MarkArrayDirty() on every path through the change",
			Message: o.Items().String() + " " + removalVerbs[o.How] + " without MarkArrayDirty: " + consequence,
		})
	}
	writes := without(fastArrayWrites(p, diag.ArrayMark), func(o *obligation.Obligation) bool { return removalVerbs[o.How] == "" })
	for _, o := range violated(writes) {
		if o.Hedge != obligation.LoopSkipped {
			report(o, diag.Error, "connected clients keep the old items until the next mark")
		} else if o.How != ir.Resize {
			report(o, diag.Warning, "if the loop that marks it has nothing to do, connected clients keep the old items")
		}
	}
}
