package asset

import (
	"iter"
	"slices"
	"strings"
)

// Graphs returns all the class's graphs, nested ones included. They are decoded and checked on first use.
func (c *Class) Graphs() ([]*Graph, error) {
	c.decode.Do(func() {
		c.failure = c.Asset.reopen(func(f *file) {
			c.graphs, c.nodes = f.readGraphs(c)
			c.objects = f.objectNames(c)
		})
		if c.failure != nil {
			c.graphs, c.nodes = nil, nil
		}
	})
	return c.graphs, c.failure.asError()
}

// Entry returns the node at which one of the class's own functions starts.
func (c *Class) Entry(fn *Function) (*Node, error) {
	if _, err := c.Graphs(); err != nil || int(fn.entry) >= len(c.nodes) {
		return nil, err
	}
	return c.nodes[fn.entry], nil
}

// Body returns the graph that a Collapsed or Macro node stands for. It is nil for a macro from outside the project, such
// as the engine's, and for one that no longer exists.
func (l *Library) Body(n *Node) (*Graph, error) {
	if n.body != nil || n.Kind != Macro {
		return n.body, nil
	}
	owner := l.Class(Ref{n.Member.Owner.Package, n.Member.Owner.Name + classSuffix})
	if owner == nil {
		return nil, l.unread[strings.ToLower(n.Member.Owner.Package)].asError()
	}
	graphs, err := owner.Graphs()
	var renamed *Graph
	for _, g := range graphs {
		switch {
		case g.Kind != MacroGraph:
		case strings.EqualFold(g.Name, n.Member.Name):
			return g, nil
		case g.GUID == n.Member.GUID && g.GUID != GUID{}:
			renamed = g
		}
	}
	return renamed, err
}

// storedGraph is a graph whose nodes have not been read. Only the nodes that it lists count: files keep deleted ones.
type storedGraph struct {
	*Graph
	object object
	nodes  []object
}

// listGraphs returns a Blueprint's graphs, each before those inside it.
func (f *file) listGraphs(blueprint tags) (graphs []storedGraph) {
	seen := map[object]bool{}
	var add func(objects []object, kind GraphKind, outer *Graph)
	add = func(objects []object, kind GraphKind, outer *Graph) {
		for _, o := range objects {
			if seen[o] || !f.check(o > 0, "a graph is in another file") {
				continue
			}
			seen[o] = true
			t := f.tagsOf(o)
			g := &Graph{Name: f.nameOf(o), GUID: t.guid("GraphGuid"), Kind: kind, Outer: outer}
			graphs = append(graphs, storedGraph{g, o, t.objects("Nodes")})
			add(t.objects("SubGraphs"), NestedGraph, g)
		}
	}
	add(blueprint.objects("UbergraphPages"), EventGraph, nil)
	add(blueprint.objects("FunctionGraphs"), FunctionGraph, nil)
	for _, implemented := range blueprint.structs("ImplementedInterfaces") {
		add(implemented.objects("Graphs"), FunctionGraph, nil)
	}
	add(blueprint.objects("MacroGraphs"), MacroGraph, nil)
	add(blueprint.objects("DelegateSignatureGraphs"), DelegateGraph, nil)
	return graphs
}

// eachNode yields the nodes of some graphs in the order of the file, each with the first graph that lists it. Tags that were
// read earlier do not last.
func (f *file) eachNode(graphs []storedGraph) iter.Seq2[object, *storedGraph] {
	homes := make([]int32, len(f.exports)+1)
	for i, g := range slices.Backward(graphs) {
		for _, o := range g.nodes {
			if f.check(o > 0, "a node is in another file") {
				homes[o] = int32(i + 1)
			}
		}
	}
	return func(yield func(object, *storedGraph) bool) {
		for o, home := range homes {
			if f.tagList = f.tagList[:0]; home > 0 && (f.failure != nil || !yield(object(o), &graphs[home-1])) {
				return
			}
		}
	}
}

func (f *file) readGraphs(class *Class) (graphs []*Graph, nodes []*Node) {
	stored := f.listGraphs(f.tagsOf(class.blueprint))
	byObject := map[object]*Graph{}
	for _, g := range stored {
		g.Class, byObject[g.object], graphs = class, g.Graph, append(graphs, g.Graph)
		if g.Nodes = make([]*Node, 0, len(g.nodes)); len(g.nodes) > 0 && !f.has(pinsInNodes) {
			f.fail(Older, "")
		}
	}
	nodes, f.pinList, f.keyList = make([]*Node, len(f.exports)+1), f.pinList[:0], f.keyList[:0]
	for o, g := range f.eachNode(stored) {
		f.stream(o)
		n := f.readNode(o, g.Name)
		n.Graph, n.Node.body, n.place = g.Graph, byObject[n.body], o
		if body := n.Node.body; n.Kind == Collapsed {
			f.check(body != nil && body.Outer == g.Graph, "a collapsed graph is not inside the graph of its node")
		}
		nodes[o], g.Nodes = n.Node, append(g.Nodes, n.Node)
	}
	f.connect(f.pinList)
	return graphs, nodes
}
