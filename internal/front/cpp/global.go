package cpp

import (
	"slices"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// global is a variable outside any class, with what decides who can name it.
type global struct {
	*sym.Global
	declaredIn *sym.File
	// external is set when an extern declaration exists, and undefined until a definition is joined to it.
	external, undefined bool
}

func globalScope(g *global) string { return g.Scope }

func onlyDeclares(v *cppparse.Variable) bool { return v.Extern && v.Initialiser == nil }

// addGlobals declares the variables outside classes, and joins each extern declaration to its definition.
func (ix *Index) addGlobals(files []*File, wanted func(name string) bool) {
	var definitions []*variable
	for _, f := range files {
		for _, decl := range f.Syntax.Variables {
			if !wanted(decl.Name) {
				continue
			}
			v := &variable{ix: ix, decl: decl, file: f}
			if !onlyDeclares(decl) {
				definitions = append(definitions, v)
			} else if !slices.ContainsFunc(ix.globals[decl.Name], func(g *global) bool { return g.Scope == scopeOf(decl.Placement) }) {
				g := ix.addGlobal(v)
				g.external, g.undefined = true, true
			}
		}
	}
	// A constant in a file that never sees the declaration is another variable, so the files that include it go first.
	definitions = slices.DeleteFunc(definitions, func(v *variable) bool {
		g := ix.declarationOf(v)
		return g != nil && v.file.includes(g.declaredIn) && g.define(v)
	})
	for _, v := range definitions {
		if g := ix.declarationOf(v); g == nil || !g.define(v) {
			ix.addGlobal(v)
		}
	}
}

func (ix *Index) addGlobal(v *variable) *global {
	g := &global{declaredIn: v.file.File, Global: &sym.Global{
		Name: v.decl.Name, Scope: scopeOf(v.decl.Placement), File: v.file.File, Origin: v,
		FileLocal: v.file.keepsLocal(v.decl.Placement, v.decl.Static),
	}}
	ix.globals[g.Name] = append(ix.globals[g.Name], g)
	return g
}

// declarationOf returns the extern declaration that a definition may belong to, or nil.
func (ix *Index) declarationOf(v *variable) *global {
	declared := keep(ix.globals[v.decl.Name], func(g *global) bool { return g.external })
	if v.decl.Qualifier == "" {
		declared = keep(declared, func(g *global) bool { return g.Scope == v.decl.Namespace })
	} else {
		declared, _ = lookUp(ix, declared, globalScope, v.decl.Qualifier, site{scope: v.decl.Namespace, file: v.file.File})
	}
	if len(declared) != 1 || v.decl.Static || v.decl.Unnamed {
		return nil
	}
	return declared[0]
}

// define joins a definition to the declaration, unless that has one.
func (g *global) define(v *variable) bool {
	if !g.undefined {
		return false
	}
	g.undefined, g.File, g.Origin = false, v.file.File, v
	return true
}

// globalAt returns the variable that a name means, or nil if there is none or it could be one of several.
func (ix *Index) globalAt(qualifier, name string, at site) *sym.Global {
	nameable := keep(ix.globals[name], func(g *global) bool { return g.external || g.File == at.file || g.File.IsHeader() })
	found, _ := lookUp(ix, nameable, globalScope, qualifier, at)
	if found == nil || slices.ContainsFunc(found, func(g *global) bool { return g.Scope != found[0].Scope }) {
		return nil
	}
	if own := slices.IndexFunc(found, func(g *global) bool { return g.File == at.file }); own >= 0 {
		return found[own].Global
	}
	return sym.Nearest(found, at.file, func(g *global) *sym.File { return g.declaredIn }).Global
}

// Global returns the variable that a name, which may be qualified, means at the top level of a file, or nil.
func (ix *Index) Global(name string, from *sym.File) *sym.Global {
	written := cppparse.ParseType(name)
	return ix.globalAt(written.Qualifier, written.Name, site{file: from})
}

// DefinitionOf returns the definition that a static field has outside its class, or nil.
func DefinitionOf(f *sym.Field) *sym.Global {
	if FieldDecl(f) == nil || !f.Static {
		return nil
	}
	ix := classOrigin(f.Class).ix
	for _, g := range ix.globals[f.Name] {
		if v := g.Origin.(*variable); v.decl.Owner == f.Class.Name && ix.ownerOf(v.decl.Placement, v.file) == f.Class {
			return g.Global
		}
	}
	return nil
}
