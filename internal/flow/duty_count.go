package flow

import (
	"slices"

	"github.com/replint/replint/internal/index"
)

// saysNoneChanged recognises the arm on which the writes did nothing: a local tally or list that grows beside each of
// them is empty, or they only remove and there was nothing to remove.
func saysNoneChanged(arm *Node, field *index.Field, writes []*Node) bool {
	counted, ok := emptyOn(arm)
	if !ok || len(writes) == 0 {
		return false
	}
	if counted.LastField() == field {
		return !slices.ContainsFunc(writes, func(w *Node) bool { return w.ID < arm.ID || w.How != Remove && w.How != Reset })
	}
	g := arm.Graph
	return counted.Local() != nil && !slices.ContainsFunc(writes, func(w *Node) bool {
		return w.ID > arm.ID || !slices.ContainsFunc(g.Nodes[:arm.ID], func(tally *Node) bool {
			return tally.Kind == Write && (tally.How == Add || tally.How == AddUnique || tally.How == Accumulate) &&
				tally.Place.Equal(counted) && g.Info.Parent(tally.Stmt) == g.Info.Parent(w.Stmt)
		})
	})
}

// emptyOn returns the number that is zero on an arm, or the container that is empty there.
func emptyOn(arm *Node) (Place, bool) {
	test, v, empty := arm.Test, arm.Test.Subject, !arm.Holds
	if test.Kind == CompareTest && test.Op == "<" && test.Subject.Text == "0" {
		v = test.Other
	} else if test.Kind != TruthTest {
		return Place{}, false
	}
	switch call := v.Call(); {
	case call == nil:
		return v.Place, empty && v.Kind == Read
	case call.Call.Name == "IsEmpty":
		return call.Call.Receiver, !empty
	default:
		return call.Call.Receiver, empty && call.Call.Name == "Num"
	}
}
