package rules

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/obligation"
	"github.com/replint/replint/internal/base/diag"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "fastarray-unmarked-item", Category: lint.Core, Severity: diag.Error, Lane: lint.MarksLane,
		Summary: "An item of a fast array is added or edited without MarkItemDirty",
		Details: `An edited item is sent only after MarkItemDirty on that same item: marking the array, another item or a
copy does not do it. Connected clients keep the old fields while late joiners get the new ones. An added item needs a
mark of either kind, and is withheld until the next one.

This is a warning when no replicated property is seen to hold the struct, or when only a return on a null pointer skips
the mark. So it is when the value comes by a Server RPC from the only client that is seen to read it; in a multicast that
clients act on it is a note, and in both the fix is unsafe. An edit is a note too if clients run the same assignment, or if it follows a loop
which fills the array, as in loading a save: the item may not have been sent yet. So is replacing an item that was marked just before
unless it was already as it should be, and a change to an object that is then removed from a replicated list.`,
		Silent: []string{
			"The mark is in a helper, in every caller, or in a later loop over the items.",
			"An added item is covered by `MarkArrayDirty`, which sends it.",
			"The function has just added the item, or has emptied and refilled the array, so the item has not been sent yet.",
			"The item is removed on the path that does not mark it, or by a sweep after a loop that marks the survivors.",
			"The function sets a flag or fills a list, on which another method marks items and clears it.",
			"The field is `NotReplicated` or not a `UPROPERTY`, or the write changes an object that the item points to.",
			"Only clients run the code, as in the item's callbacks or a prediction.",
			"The array is a local copy, or its struct lacks `WithNetDeltaSerializer` and is not meant for Iris.",
			"The change or the mark goes through `TIrisFastArrayEditor`.",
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
	unmarked := violated(fastArrayWrites(p, diag.ItemMark))
	for i, last := range lastOfRuns(unmarked, (*obligation.Obligation).Item) {
		o := unmarked[i]
		f := diag.Finding{Severity: diag.Error, Fix: addItemMark(p, last), Help: markItemHelp}
		switch items := o.Items().String(); {
		case o.Adds():
			f.Message = "an item is added to " + items + " without a mark: clients do not get it until the next mark"
		case o.Path == o.Item() && o.How == ir.Assign:
			f.Message = "an item of " + items + " is replaced without a mark: connected clients keep the old one until the next mark"
		default:
			f.Message = "an item of " + items + " is edited without MarkItemDirty on that item: connected clients keep the old " +
				editedPart(o)
			if obligation.Of(p.Program).FilledBefore(o) {
				f.Severity, f.Message = diag.Note, f.Message+", unless the loop above has only just added it"
			} else if clientsRepeat(p, o) {
				f.Severity, f.Message = diag.Note, f.Message+", "+unlessRepeated
			}
		}
		reportFastArray(p, o, f)
	}
}

const markItemHelp = "call MarkItemDirty with the stored item on every path through the change"

func editedPart(o *obligation.Obligation) string {
	if member := o.Path.Prefix(o.Item().Depth + 1); member != nil {
		return member.Name
	}
	return "item"
}

func addItemMark(p *lint.Pass, o *obligation.Obligation) *diag.Fix {
	if name, named := itemName(p, o); named {
		return addArrayMark(p, o, "MarkItemDirty("+name+")")
	}
	return nil
}
