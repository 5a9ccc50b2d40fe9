package cpp

import (
	"slices"
	"strings"
	"sync"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// nameTables answer questions about an identifier wherever it is declared. Each is built on first use.
type nameTables struct {
	membersOnce, definesOnce sync.Once
	declaring                *mentionTable
	sourceDefines            map[string][]string // from an identifier to the macros outside headers that spell it
}

var engineMemberTypes = sync.OnceValue(func() map[string][]string {
	types := map[string][]string{}
	for _, member := range reference.Functions() {
		name := member.Name[strings.LastIndexByte(member.Name, ':')+1:]
		types[name] = append(types[name], member.Type)
	}
	for _, class := range reference.Classes() {
		for _, member := range class.Members {
			types[member.Name] = append(types[member.Name], member.Type)
		}
	}
	return types
})

// TypesNamedBy returns, without parsing a body, the type that an identifier names and the types of all fields,
// globals and function results of that name.
func (ix *Index) TypesNamedBy(identifier string) []sym.Type {
	var types []sym.Type
	if named := ix.Resolve(cppparse.Type{Name: identifier}, nil, nil); named.Class != nil || named.Name != identifier {
		types = append(types, named)
	}
	for _, class := range ix.ClassesNamed(identifier) {
		types = append(types, sym.TypeOf(class))
	}
	for _, written := range engineMemberTypes()[identifier] {
		types = append(types, ix.Resolve(cppparse.ParseType(written), nil, nil))
	}
	for _, g := range ix.globals[identifier] {
		types = append(types, g.Type())
	}
	for _, alias := range ix.aliases[identifier] {
		types = append(types, alias.Type())
	}
	for _, b := range ix.free[identifier] {
		types = append(types, ix.functionOf(b).Result())
	}
	ix.names.membersOnce.Do(ix.indexMemberNames)
	hash := cppparse.Hash(identifier)
	for _, entry := range ix.names.declaring.candidates(hash) {
		if entry.hash == hash {
			types = ix.appendMemberTypes(types, ix.Classes()[entry.item], identifier)
		}
	}
	return types
}

// appendMemberTypes goes by the declaration, which costs far less than making the class's symbols.
func (ix *Index) appendMemberTypes(types []sym.Type, class *sym.Class, name string) []sym.Type {
	add := func(written cppparse.Type) {
		if written.Name != "void" {
			types = append(types, ix.Resolve(written, class, class.File))
		}
	}
	for _, v := range ClassDecl(class).Fields {
		if v.Name == name {
			add(v.Type())
		}
	}
	for _, fn := range ClassDecl(class).Methods {
		if fn.Name == name {
			add(fn.Result())
		}
	}
	return types
}

func (ix *Index) indexMemberNames() {
	names := make([][]uint32, len(ix.Classes()))
	for i, c := range ix.Classes() {
		decl := ClassDecl(c)
		if decl == nil {
			continue
		}
		names[i] = make([]uint32, 0, len(decl.Fields)+len(decl.Methods))
		for _, v := range decl.Fields {
			names[i] = append(names[i], cppparse.Hash(v.Name))
		}
		for _, fn := range decl.Methods {
			names[i] = append(names[i], cppparse.Hash(fn.Name))
		}
	}
	ix.names.declaring = newMentionTable(names)
}

// MacrosSpelling returns the project's macros whose expansion may hold an identifier, those of source files included.
func (ix *Index) MacrosSpelling(identifier string) []string {
	ix.names.definesOnce.Do(func() {
		ix.names.sourceDefines = map[string][]string{}
		for _, f := range ix.Files {
			for i := 0; i < len(f.Syntax.Defines) && !f.IsHeader(); i++ {
				define := f.Syntax.Defines[i]
				_, body, _ := strings.Cut(f.Span(define.Pos).Text(), define.Name)
				for _, t := range cppparse.Lex(body) {
					if t.Kind == cppparse.Identifier {
						ix.names.sourceDefines[t.Text] = append(ix.names.sourceDefines[t.Text], define.Name)
					}
				}
			}
		}
	})
	return slices.Concat(ix.macros.Producing(identifier), ix.names.sourceDefines[identifier])
}
