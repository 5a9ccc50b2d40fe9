package cpp

import (
	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// enumerator is one of the names of an enumerator: that of a plain enum has one inside the enum and one outside.
type enumerator struct {
	*sym.Enumerator
	scope string
}

func (ix *Index) findEnumerators() map[string][]enumerator {
	byName := map[string][]enumerator{}
	for _, f := range ix.Files {
		for _, e := range ix.enumeratorsIn(f) {
			byName[e.Name] = append(byName[e.Name], e)
		}
	}
	return byName
}

func (ix *Index) enumeratorsIn(f *File) []enumerator {
	if f.enumerators != nil {
		return f.enumerators
	}
	for _, enum := range f.Syntax.Enums {
		outer := scopeOf(enum.Placement)
		if enum.Outer != nil {
			outer = sym.Qualify(classScope(enum.Outer), enum.Outer.Name)
		}
		var base sym.VariableOrigin
		offset := 0
		for _, decl := range enum.Enumerators() {
			if decl.Initialiser != nil {
				decl.Placement = cppparse.Placement{Namespace: sym.Qualify(outer, enum.Name)}
				base, offset = &variable{ix: ix, decl: decl, file: f, isEnumerator: true}, 0
			}
			e := &sym.Enumerator{Name: decl.Name, Base: base, Offset: offset}
			f.enumerators = append(f.enumerators, enumerator{e, sym.Qualify(outer, enum.Name)})
			if offset++; !enum.Scoped && enum.Name != "" {
				f.enumerators = append(f.enumerators, enumerator{e, outer})
			}
		}
	}
	return f.enumerators
}

// Enumerator returns the project's enumerator that a name certainly means in a function, or nil.
func (ix *Index) Enumerator(name *cppparse.Name, in *sym.Function) *sym.Enumerator {
	found, certain := lookUp(ix, ix.enumerators()[name.Name], func(e enumerator) string { return e.scope }, name.Qualifier, siteOf(in))
	if !certain || len(found) != 1 {
		return nil
	}
	return found[0].Enumerator
}
