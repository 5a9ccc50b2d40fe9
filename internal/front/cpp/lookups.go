package cpp

import (
	"slices"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// lookups is what resolving and lowering a body may have asked of the index, apart from the meaning of types. It is read off
// the resolved syntax, so a run that amends nothing pays nothing for it.
type lookups struct {
	classes []*sym.Class // in which members may have been sought
	names   []string     // that may have been sought outside classes, whether or not they were found
}

// lookedAt reports whether a body may have sought a member of one of some classes, or one of some names outside classes.
func (info *Info) lookedAt(classes map[*sym.Class]bool, names map[string]bool) bool {
	if len(classes)+len(names) == 0 {
		return false
	}
	// These bodies are resolved again after each key, so it pays to find them out without listing all that they look at.
	if info.lookups == nil && slices.ContainsFunc(info.exprs, func(e exprInfo) bool { return classes[e.receiver] }) {
		return true
	}
	if info.lookups == nil {
		info.lookups = info.findLookups()
	}
	return slices.ContainsFunc(info.lookups.classes, func(c *sym.Class) bool { return classes[c] }) ||
		slices.ContainsFunc(info.lookups.names, func(name string) bool { return names[name] })
}

// findLookups takes every class that a type in the body names, since any of them may be asked for a constructor or an operator.
func (info *Info) findLookups() *lookups {
	l, fn := &lookups{}, info.Function
	l.addClass(fn.Class)
	l.addSignature(fn)
	for i := range info.exprs {
		e := &info.exprs[i]
		l.addClass(e.receiver)
		l.addType(e.typ)
		l.addSignature(e.function)
	}
	for _, local := range info.declared {
		l.addType(local.Type)
	}
	for _, params := range info.lambdaParams {
		for _, param := range params {
			l.addType(param.Type)
		}
	}
	cppparse.Walk(info.Root, func(n cppparse.Node) bool {
		if name, ok := n.(*cppparse.Name); ok && info.Local(name) == nil && info.Field(name) == nil {
			l.names = append(l.names, name.Name)
			// An engine macro takes a class as an argument.
			l.addType(functionOrigin(fn).resolve(cppparse.Type{Name: name.Name, Qualifier: name.Qualifier}))
		}
		return true
	})
	slices.Sort(l.names)
	l.names = slices.Clone(slices.Compact(l.names))
	return l
}

func (l *lookups) addSignature(fn *sym.Function) {
	if fn == nil {
		return
	}
	l.addType(fn.Result())
	for _, param := range fn.Params() {
		l.addType(param.Type)
	}
}

func (l *lookups) addType(t sym.Type) {
	l.addClass(t.Class)
	for _, arg := range t.Args {
		l.addType(arg)
	}
}

func (l *lookups) addClass(c *sym.Class) {
	if c != nil && c.Engine == nil && !slices.Contains(l.classes, c) {
		l.classes = append(l.classes, c)
	}
}
