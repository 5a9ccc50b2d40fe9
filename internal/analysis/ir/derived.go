package ir

import "github.com/replint/replint/internal/analysis/sym"

// DerivedCallees returns what a template calls when it casts its own object to its parameter, as in
// static_cast<TDerived*>(this)->GetItems(): the methods of that name in the classes that derive from it.
func (n *Instr) DerivedCallees() (callees []*sym.Function) {
	if !n.Is(OpCall) || n.Call.Callee != nil || n.Call.Class != nil || n.Call.Qualified || !n.Receiver().IsThis() {
		return nil
	}
	for _, derived := range n.Receiver().Func.Function.Class.Descendants() {
		for _, fn := range derived.OwnOverloads(n.Call.Name) {
			if fn.HasBody() {
				callees = append(callees, fn)
			}
		}
	}
	return callees
}
