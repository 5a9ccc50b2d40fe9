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
	declaring                map[string][]*sym.Class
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
	types := []sym.Type{ix.Resolve(cppparse.Type{Name: identifier}, nil, nil)}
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
	for _, class := range ix.names.declaring[identifier] {
		types = append(types, class.Field(identifier).Type())
		for _, fn := range class.Overloads(identifier) {
			types = append(types, fn.Result())
		}
	}
	return types
}

func (ix *Index) indexMemberNames() {
	declaring := map[string][]*sym.Class{}
	for _, c := range ix.Classes() {
		if ClassDecl(c) == nil {
			continue
		}
		for _, v := range ClassDecl(c).Fields {
			declaring[v.Name] = append(declaring[v.Name], c)
		}
		for _, fn := range ClassDecl(c).Methods {
			declaring[fn.Name] = append(declaring[fn.Name], c)
		}
	}
	ix.names.declaring = declaring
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
