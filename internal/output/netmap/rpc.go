package netmap

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/taint"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/reference"
)

// DescribeRPC says how instances of c, which declares or inherits the RPC, route it.
func DescribeRPC(a *program.Program, c *sym.Class, rpc *sym.RPC) RPC {
	return describeRPC(a, c, receiversOf(a, c), rpc)
}

var directions = map[sym.Direction]Direction{
	sym.ToServer: ToServer, sym.ToClient: ToClient, sym.Multicast: Multicast, sym.Remote: Remote,
}

func describeRPC(a *program.Program, c *sym.Class, to receivers, rpc *sym.RPC) RPC {
	fn, direction := rpc.Declaration, directions[rpc.Direction]
	var parameters []string
	if fn.InBlueprint() {
		parameters = blueprintParameters(fn)
	} else {
		for _, param := range cpp.DeclOf(fn).Params() {
			parameters = append(parameters, strings.TrimSpace(param.Type.String()+" "+param.Name))
		}
	}
	callers := slices.DeleteFunc(slices.Clone(a.Senders(rpc)), func(n *ir.Instr) bool {
		return n.Call != nil && n.Call.Class != nil && !c.Related(n.Call.Class)
	})
	route, reaches := to.route(direction)
	return RPC{
		Name: fn.Name, DeclaredIn: fn.Class.Name, Parameters: strings.Join(parameters, ", "),
		Location:  locate(a, fn.DeclSpan()),
		Direction: direction, Reliable: rpc.Reliable, Validated: rpc.Validated, Route: route + routingCaveat(c), Reaches: Machines(reaches),
		Blueprint: fn.Reflection().Has("BlueprintCallable"), Callers: sitesOf(a, callers),
		Validation: validations[taint.Of(a).Validation(rpc, c)], Arguments: describeArguments(a, c, rpc),
	}
}

func (r receivers) route(direction Direction) (route string, reaches reference.Machines) {
	const staysLocal = "never crosses the network: "
	switch {
	case r.absent && r.kind != Component: // a component with a stable name is routed through its actor anyway
		return staysLocal + "the class does not replicate", 0
	case r.unowned && (direction != Multicast || r.ownerOnly):
		return staysLocal + "no client owns this class", 0
	case direction == ToServer:
		return "owning client → server", reference.Servers
	case direction == ToClient:
		return "server → owning client", reference.OwningClient
	case direction == Remote:
		return "server ↔ owning client", reference.Servers | reference.OwningClient
	case r.ownerOnly:
		return "server → itself and the owning client", reference.OwningClient
	case r.unowned:
		return "server → itself and relevant clients", reference.OtherClient
	}
	return "server → itself and relevant clients", reference.Clients
}

func routingCaveat(c *sym.Class) string {
	if routing := reference.Authority().Routing; c.IsPlainObject() && (c.Method(routing.Callspace) == nil || c.Method(routing.Sender) == nil) {
		return ", once the class overrides " + routing.String()
	}
	return ""
}
