package rules

import (
	"slices"

	"github.com/replint/replint/internal/flow"
	"github.com/replint/replint/internal/index"
	"github.com/replint/replint/internal/lint"
	"github.com/replint/replint/reference"
)

// propertyUse is what the rest of the project does with a property that a client writes.
type propertyUse struct {
	sentToServer, playersOwn bool
}

type propertyUses map[*index.Field]propertyUse

func (uses propertyUses) of(p *lint.Pass, field *index.Field) propertyUse {
	if _, known := uses[field]; !known {
		uses[field] = propertyUse{isSentToServer(p, field), isPlayersOwn(p, field)}
	}
	return uses[field]
}

// isSentToServer recognises a property that the client keeps up to date and whose tick passes it to a Server RPC.
func isSentToServer(p *lint.Pass, field *index.Field) bool {
	sends := func(n *flow.Node) bool {
		return n.Kind == flow.Invoke && n.Call.RPC() != nil && n.Call.RPC().Direction == index.ToServer &&
			slices.ContainsFunc(n.Call.Args, func(arg flow.Value) bool { return arg.Place.LastField() == field })
	}
	return slices.ContainsFunc(p.Flow.Using(field), func(g *flow.Graph) bool {
		return p.Flow.Start(g.Function).Phase == reference.PhaseFrame && slices.ContainsFunc(g.Nodes, sends)
	})
}

// isPlayersOwn recognises a property that need not replicate at all: the player's code passes it on, and no other
// machine is seen to use it.
func isPlayersOwn(p *lint.Pass, field *index.Field) bool {
	users := p.Flow.Using(field)
	passesOn := func(n *flow.Node) bool {
		return n.Kind == flow.Invoke && slices.ContainsFunc(n.Call.Args, func(arg flow.Value) bool { return arg.Place.LastField() == field })
	}
	return field.NotifyName() == "" &&
		slices.ContainsFunc(users, func(g *flow.Graph) bool { return slices.ContainsFunc(g.Nodes, passesOn) }) &&
		!slices.ContainsFunc(users, func(g *flow.Graph) bool { return p.Flow.Enters(g.Function).Proven&^reference.Players != 0 })
}
