package access

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// mutation is something that a function does, itself or in a callee, to its own struct or through a parameter.
type mutation struct {
	path  *ir.Path
	kind  touchKind
	instr *ir.Instr // the store, or the escape
}

// CallWrites returns what a call changes in its receiver and arguments, in the caller's terms. A UObject answers for its own
// members, so they are not among them.
func (a *Analysis) CallWrites(call *ir.Instr) (writes []Write) {
	a.eachMutation(call, func(m mutation, path *ir.Path) {
		if m.kind == stores {
			writes = append(writes, Write{call, path, m.instr.How, m.instr})
		}
	})
	return writes
}

// WritesWithin returns the writes of a function to some storage that it is lent.
func (a *Analysis) WritesWithin(f *ir.Func, target *ir.Path) (writes []Write) {
	for _, n := range f.Instrs {
		lent := false
		a.eachTouch(n, func(t touch) {
			if t.kind == stores && t.path.StoredIn(target) {
				writes = append(writes, Write{Instr: n, Path: t.path, How: n.How})
			}
			lent = lent || t.kind == lends && (t.path.StoredIn(target) || target.StoredIn(t.path))
		})
		if !lent {
			continue
		}
		for _, w := range a.CallWrites(n) {
			if w.Path.StoredIn(target) {
				writes = append(writes, w)
			}
		}
	}
	return writes
}

func (a *Analysis) eachMutation(call *ir.Instr, visit func(m mutation, inCaller *ir.Path)) {
	for _, target := range program.Targets(call) {
		for _, m := range a.mutations.Get(target) {
			if !program.Fits(call, m.path) {
				continue
			}
			for _, path := range a.p.Resolve(program.ToCaller(call, m.path)) {
				visit(m, path)
			}
		}
	}
}

func (a *Analysis) findMutations(fn *sym.Function) (found []mutation) {
	type key struct {
		path *ir.Path
		kind touchKind
		how  ir.How
	}
	seen := map[key]bool{}
	add := func(m mutation) {
		if k := (key{m.path, m.kind, m.instr.How}); isLent(m.path) && !seen[k] {
			seen[k], found = true, append(found, m)
		}
	}
	f := a.p.Body(fn)
	for _, n := range f.Instrs {
		if n.Op == ir.OpUnknown {
			add(mutation{f.This(), passes, n})
			for _, param := range f.Params {
				add(mutation{f.Variable(param), passes, n})
				add(mutation{f.Variable(param).Deref(), passes, n})
			}
		}
		lent := false
		a.eachTouch(n, func(t touch) {
			if lent = lent || t.kind == lends && isLent(t.path); t.kind == stores || t.kind >= passes {
				add(mutation{t.path, t.kind, n})
			}
		})
		if lent {
			a.eachMutation(n, func(m mutation, path *ir.Path) { add(mutation{path, m.kind, m.instr}) })
		}
	}
	return found
}

// isLent reports whether a path is stored in its function's own struct, or in a value that a parameter refers to.
func isLent(p *ir.Path) bool {
	object := p.Object()
	switch param := p.RootVar(); {
	case object.IsThis():
		return !p.Func.Function.Class.IsObject()
	case param == nil || param.Param < 0 || !param.Type.Writable():
		return false
	case object.Depth == 0:
		return param.Type.Ref || param.Type.IsView()
	default:
		return object.Depth == 1 && !param.Type.Class.IsObject()
	}
}
