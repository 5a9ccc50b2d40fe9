package usage

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// Means is a way in which clients come by a value without its being replicated.
type Means uint8

// The means, from the one that reaches the fewest clients.
const (
	NoMeans     Means = iota
	ByClientRPC       // which reaches the owner alone
	BySameCode        // that the server runs, such as BeginPlay or a tick
	ByNotify
	ByMulticast
)

// Route is a write with which a client gives a field its value.
type Route struct {
	Means Means
	Write *ir.Instr
	// Start is the function in which the client begins.
	Start *sym.Function
}

// RouteOf says how clients provably come to run an instruction at the server's prompting, or in step with it. What a player
// starts on their own machine is no such route.
func (a *Analysis) RouteOf(n *ir.Instr) Route {
	clients, machine := a.machines.ReachAmong(n, reference.Clients).Proven, reference.OtherClient
	if clients == 0 {
		return Route{}
	}
	if clients&machine == 0 {
		machine = reference.OwningClient
	}
	calls, start := a.machines.PathTo(n, machine)
	switch rpc := start.RPC(); {
	case slices.ContainsFunc(calls, a.entersNewObject):
	case rpc != nil && rpc.Direction == sym.Multicast:
		return Route{ByMulticast, n, start}
	case rpc != nil && rpc.Direction == sym.ToClient:
		return Route{ByClientRPC, n, start}
	case start.IsNotify():
		return Route{ByNotify, n, start}
	case machine == reference.OtherClient && a.machines.ReachAmong(n, reference.Servers).Proven != 0:
		return Route{BySameCode, n, start}
	}
	return Route{}
}

// entersNewObject reports whether a call is on an object that the machine has just made. What follows is no evidence about its
// copies of the server's objects.
func (a *Analysis) entersNewObject(call *ir.Instr) bool {
	return call.Receiver() != nil && setting.Of(a.p).InNewObject(call.Receiver(), call)
}

// OtherRoute returns the widest route by which clients write a field. Its Means is NoMeans if there is none. The same code
// counts only if the server has no write of its own, and a notify only if it is another property's.
func (a *Analysis) OtherRoute(field *sym.Field) (widest Route) {
	shared := true
	for _, w := range a.Writes(field) {
		route := a.RouteOf(w.Instr)
		if route.Means == ByNotify && route.Start == field.Notify() {
			continue
		}
		if shared = shared && route.Means != NoMeans; route.Means > widest.Means {
			widest = route
		}
	}
	if widest.Means == BySameCode && !shared {
		return Route{}
	}
	return widest
}

// RoutesOnlyConstants reports whether clients store nothing but constants in a field, while the server also gives it other values.
func (a *Analysis) RoutesOnlyConstants(field *sym.Field) bool {
	var routed, unrouted []string
	for _, w := range a.Writes(field) {
		constant := ""
		if w.Inner == nil && w.How == ir.Assign {
			constant = w.Instr.Stored().Constant()
		}
		if a.RouteOf(w.Instr).Means != NoMeans {
			routed = append(routed, constant)
		} else if a.machines.MayRun(w.Instr, reference.Servers) != 0 {
			unrouted = append(unrouted, constant)
		}
	}
	isMissed := func(constant string) bool { return !slices.Contains(routed, constant) }
	return len(routed) > 0 && isMissed("") && slices.ContainsFunc(unrouted, isMissed)
}
