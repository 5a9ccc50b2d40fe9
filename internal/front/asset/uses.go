package asset

import (
	"slices"
	"strings"
)

// Names are some identifiers with their former spellings, ready to be looked for.
type Names struct{ hashes []uint32 }

// Names prepares identifiers for Class.MayUse.
func (l *Library) Names(identifiers ...string) Names {
	return Names{l.ready().renames.hashes(identifiers)}
}

func (n Names) among(hashes []uint32) bool {
	return slices.ContainsFunc(n.hashes, func(hash uint32) bool { return slices.Contains(hashes, hash) })
}

// MayUse reports whether one of the class's functions may refer to any of some names: as a node's class or member, a part of a
// split pin, a case of a switch, a type or an object. It is true if the function is unknown, or uses a macro of the project.
func (c *Class) MayUse(fn *Function, names Names) bool {
	entry, _ := c.Entry(fn)
	if entry == nil {
		return true
	}
	fn.followed.Do(func() { fn.uses = usesFrom(entry) })
	return fn.uses.expands || names.among(fn.uses.names) || names.among(c.objects)
}

// uses is what some nodes refer to.
type uses struct {
	names []uint32 // hashes
	// expands is set if one is a macro that a project may define.
	expands bool
}

func (u *uses) add(n *Node) {
	add := func(name string) {
		if hash := uint32(hashName(name)); !slices.Contains(u.names, hash) {
			u.names = append(u.names, hash)
		}
	}
	add(n.Class)
	add(n.Member.Name)
	isSwitch := strings.HasPrefix(n.Class, nodePrefix+"Switch")
	for _, p := range n.Pins {
		if p.Whole != nil {
			add(strings.TrimPrefix(p.Name, p.Whole.Name+"_"))
		} else if isSwitch {
			add(p.Name)
		}
	}
	u.expands = u.expands || n.Kind == Macro && !hasPrefixFold(n.Member.Owner.Package, "/Engine/")
}

// usesFrom follows control forwards and data backwards.
func usesFrom(entry *Node) (found uses) {
	seen := make([]bool, len(entry.Graph.Class.nodes))
	for pending := []*Node{entry}; len(pending) > 0; {
		n := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[n.place] {
			continue
		}
		seen[n.place] = true
		if found.add(n); n.Kind == Collapsed {
			pending = append(pending, n.body.Nodes...)
		}
		for _, p := range n.Pins {
			for _, other := range p.Links {
				if p.Output == p.IsExec() {
					pending = append(pending, other.Node)
				}
			}
		}
	}
	return found
}

// objectNames returns the hashed names of a class and of the classes, enums and assets that it imports, which any pin may hold.
func (f *file) objectNames(c *Class) []uint32 {
	names := append(make([]uint32, 0, len(f.imports)+1), uint32(hashName(c.Name)))
	for _, entry := range f.imports {
		if class := f.names[entry.class.index]; !class.endsWith("Function") && !class.endsWith("Property") {
			names = append(names, uint32(f.names[entry.name.index].hash()))
		}
	}
	return names
}
