package netmap

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/flow"
	"github.com/replint/replint/internal/index"
)

// DescribeRPC says how instances of c, which declares or inherits the RPC, route it.
func DescribeRPC(a *flow.Analysis, c *index.Class, rpc *index.RPC) RPC {
	return describeRPC(a, c, receiversOf(a, c), rpc)
}

var directions = map[index.Direction]Direction{
	index.ToServer: ToServer, index.ToClient: ToClient, index.Multicast: Multicast, index.Remote: Remote,
}

func describeRPC(a *flow.Analysis, c *index.Class, to receivers, rpc *index.RPC) RPC {
	fn, direction := rpc.Declaration, directions[rpc.Direction]
	var parameters []string
	for _, param := range fn.Decl.Params() {
		parameters = append(parameters, strings.TrimSpace(param.Type.String()+" "+param.Name))
	}
	callers := slices.DeleteFunc(slices.Clone(a.Senders(rpc)), func(n *flow.Node) bool {
		return n.Kind == flow.Invoke && n.Call.Class != nil && !related(c, n.Call.Class)
	})
	return RPC{
		Name: fn.Name, DeclaredIn: fn.Class.Name, Parameters: strings.Join(parameters, ", "),
		Location:  locate(a, fn.Class.File.Span(fn.Decl.NamePos)),
		Direction: direction, Reliable: rpc.Reliable, Validated: rpc.Validated, Route: to.route(direction),
		Blueprint: fn.Reflection().Has("BlueprintCallable"), Callers: sitesOf(a, callers),
	}
}

const staysLocal = "never crosses the network"

func (r receivers) route(direction Direction) string {
	switch {
	case r.absent:
		return staysLocal + ": the class does not replicate"
	case r.unowned && (direction != Multicast || r.ownerOnly):
		return staysLocal + ": no client owns this class"
	case direction == ToServer:
		return "owning client → server"
	case direction == ToClient:
		return "server → owning client"
	case direction == Remote:
		return "server ↔ owning client"
	case r.ownerOnly:
		return "server → itself and the owning client"
	}
	return "server → itself and relevant clients"
}
