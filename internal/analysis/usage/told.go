package usage

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// ToldBy returns the RPC through which the clients that use a member already know what a store in its body assigns, or nil. They
// know the value, but need not keep it.
func (a *Analysis) ToldBy(store *ir.Instr) *sym.RPC {
	fn, value := store.Function(), store.Stored()
	rpc := fn.RPC()
	if rpc == nil || store.InClosure() || store.How != ir.Assign {
		return nil
	}
	switch rpc.Direction {
	case sym.Multicast:
		if (isArgument(value) || value.Is(ir.OpConst)) && a.acts.Get(fn) {
			return rpc
		}
	case sym.ToServer:
		if isArgument(value) && a.onlyOwnerUses(a.p.Place(store.Path)) {
			return rpc
		}
	default:
	}
	return nil
}

// isArgument reports whether a value is a parameter as the function was given it.
func isArgument(v *ir.Instr) bool {
	param := v.Source().Local()
	return param != nil && param.Param >= 0 && len(param.Stores) == 0
}

// onlyOwnerUses reports whether the owning client provably reads a member, and nothing shows that another client does.
func (a *Analysis) onlyOwnerUses(member *ir.Path) bool {
	field := member.LastField()
	if _, property := member.Property(); !field.InProject() || property != nil && property.NotifyName() != "" || a.HiddenReads(field) {
		return false
	}
	readOn := func(machine reference.Machines) bool {
		return slices.ContainsFunc(a.Reads(field), func(n *ir.Instr) bool { return a.machines.ReachAmong(n, machine).Proven != 0 })
	}
	return readOn(reference.OwningClient) && !readOn(reference.OtherClient)
}
