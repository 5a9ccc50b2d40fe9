package rules

import (
	"fmt"

	"github.com/replint/replint/internal/diag"
	"github.com/replint/replint/internal/flow"
	"github.com/replint/replint/internal/lint"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "fastarray-unmarked-item", Category: lint.Core, Severity: diag.Error,
		Summary: "An item of a fast array is added or edited without MarkItemDirty",
		Details: `An edited item is sent only after MarkItemDirty on that same item: marking the array, another item or a
copy does not do it. Connected clients keep the old fields while late joiners get the new ones. An added item needs a
mark of either kind, and is withheld until the next one.

This is a warning when no replicated property is seen to hold the struct. An add that only MarkArrayDirty covers does
replicate, and is a note.`,
		Silent: []string{
			"The mark is in a helper, in every caller, or in a later loop over the items.",
			"The field is `NotReplicated` or not a `UPROPERTY`, or the write changes an object that the item points to.",
			"Only clients run the code, as in the item's callbacks or a prediction.",
			"The array is a local copy, or its struct lacks `WithNetDeltaSerializer`.",
		},
		Bad: `
FBagEntry& Entry = Entries[Slot];
Entry.Count += Amount;
MarkArrayDirty();`,
		Good: `
FBagEntry& Entry = Entries[Slot];
Entry.Count += Amount;
MarkItemDirty(Entry);`,
		Fix: "Adds `MarkItemDirty` after the statement, where the item has a name there or is the last one added.",
		Run: fastArrayUnmarkedItem,
	})
}

func fastArrayUnmarkedItem(p *lint.Pass) {
	for _, w := range itemsWrites(p) {
		switch {
		case len(w.below) == 0:
			if w.How == flow.Add || w.How == flow.AddUnique || w.How == flow.Accumulate {
				checkAddedItem(p, w)
			}
		case w.below[0].Kind != flow.ElementStep:
		case len(w.below) == 1 && w.How == flow.Assign:
			// Assigning resets the item's identity, so any mark sends it as a new one.
			if breach := w.breach(p, flow.MarkArrayOrItem); breach != nil {
				reportItem(p, w, breach, diag.Error, "an item of "+w.items()+" is replaced without a mark: connected clients keep the old one until the next mark")
			}
		case len(w.below) > 1 && w.below[1].Field.SentInStruct() && !p.Flow.IsNewElement(w.FieldWrite, len(w.Place.Steps)-len(w.below)):
			if breach := w.breach(p, flow.MarkItem); breach != nil {
				reportItem(p, w, breach, diag.Error, fmt.Sprintf(
					"an item of %s is edited without MarkItemDirty on that item: connected clients keep the old %s", w.items(), w.below[1].Name))
			}
		}
	}
}

func checkAddedItem(p *lint.Pass, w itemsWrite) {
	if breach := w.breach(p, flow.MarkArrayOrItem); breach != nil {
		reportItem(p, w, breach, diag.Error, "an item is added to "+w.items()+" without a mark: clients do not get it until the next mark")
	} else if breach := w.breach(p, flow.MarkAnyItem); breach != nil {
		reportItem(p, w, breach, diag.Note, "an item is added to "+w.items()+" with only MarkArrayDirty: it replicates, but has no identity until it is first sent")
	}
}

func reportItem(p *lint.Pass, w itemsWrite, breach *flow.Breach, severity diag.Severity, message string) {
	f := diag.Finding{Severity: severity, Message: message, Help: "call MarkItemDirty with the stored item on every path through the change"}
	if item, named := w.itemName(); named {
		f.Fix = w.addMark("MarkItemDirty(" + item + ")")
	}
	w.report(p, breach, f)
}
