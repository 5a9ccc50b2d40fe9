package blueprint

import (
	"strings"
	"sync"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/asset"
)

// origin is the nodes behind a function's instructions.
type origin struct {
	method *method
	sites  []site
	spans  sync.Map // *asset.Node to source.Span
}

type site struct {
	node     *asset.Node // nil in a method that has no graph
	value    *asset.Pin  // that has the instruction's type, or nil
	operands []*asset.Pin
	handler  *method // that a binder binds here
	// A branch between a node's outputs leads to exit. The last of them leads to otherwise if it fails.
	exit, otherwise *asset.Pin
}

func (o *origin) siteOf(n *ir.Instr) site {
	if n.Site == ir.NoSite {
		return site{}
	}
	return o.sites[n.Site]
}

func (o *origin) Span(n *ir.Instr) source.Span {
	node := o.siteOf(n).node
	if bound := o.siteOf(n).handler; bound != nil {
		return bound.span
	}
	if node == nil {
		return o.method.span
	}
	known, ok := o.spans.Load(node)
	if !ok {
		place := source.Node{Graph: node.Graph.Name, Event: o.method.event(), Title: titleOf(node), ID: node.GUID.String()}
		known, _ = o.spans.LoadOrStore(node, o.method.class.at(place))
	}
	return known.(source.Span)
}

func titleOf(n *asset.Node) string {
	switch n.Kind {
	case asset.Set:
		return "Set " + n.Title()
	case asset.Get:
		return "Get " + n.Title()
	case asset.Branch:
		return "Branch"
	default:
		return strings.TrimPrefix(n.Title(), "K2_")
	}
}

func (o *origin) ArgSpan(n *ir.Instr, _ int) source.Span { return o.Span(n) }

func (o *origin) Type(n *ir.Instr) sym.Type {
	switch {
	case n.Op == ir.OpParam:
		return n.Path.Var.Type
	case n.Op == ir.OpIf || n.Op == ir.OpUse:
		return n.Args[0].Type()
	case n.Op == ir.OpAddr && n.Path.IsThis():
		return sym.TypeOf(o.method.class.symbol).Pointer()
	case n.Op == ir.OpPhi:
		return sym.Type{}
	}
	return o.typeOf(o.siteOf(n).value)
}

func (o *origin) ArgType(n *ir.Instr, i int) sym.Type {
	if t := n.Arg(i).Type(); t.Name != "" {
		return t
	}
	if operands := o.siteOf(n).operands; i >= 0 && i < len(operands) {
		return o.typeOf(operands[i])
	}
	return sym.Type{}
}

func (o *origin) typeOf(pin *asset.Pin) sym.Type {
	if pin == nil {
		return sym.Type{}
	}
	return o.method.class.typeOf(*pin.Type)
}
