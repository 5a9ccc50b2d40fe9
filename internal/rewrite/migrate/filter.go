package migrate

import (
	"slices"
	"strings"
	"sync"

	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/reference"
)

// filter decides from tokens alone which functions are worth parsing. Names such as State and Time are everywhere, but
// a function can reach the engine's only if it is a method of the owner, or spells something that leads to one. It is safe for
// concurrent use.
type filter struct {
	ix             *cpp.Index
	searched       func(*sym.File) bool
	initialisers   func() initialisers
	overrides      func() map[string][]*sym.Class
	namedLock      sync.Mutex
	classesNamedBy func(string) []*sym.Class
}

func newFilter(ix *cpp.Index, wanted func(*sym.File) bool) *filter {
	searched := func(f *sym.File) bool { return f.Reported && (wanted == nil || wanted(f)) }
	f := &filter{
		ix: ix, searched: searched, initialisers: sync.OnceValue(func() initialisers { return newInitialisers(ix, searched) }),
		classesNamedBy: dataflow.Memo(func(identifier string) []*sym.Class { return appendClasses(nil, ix.TypesNamedBy(identifier)) }),
	}
	f.overrides = sync.OnceValue(f.findOverrides)
	return f
}

func (f *filter) candidates(a api) []*sym.Function {
	macros := f.ix.MacrosSpelling(a.name)
	words := append(slices.Clip(macros), a.name)
	return slices.DeleteFunc(append(f.ix.Mentions(words...), f.initialisers().mentioning(words)...), func(fn *sym.Function) bool {
		return !f.searched(fn.File) || !f.mayUse(fn, a, macros)
	})
}

func (f *filter) mayUse(fn *sym.Function, a api, macros []string) bool {
	code := cpp.DefOf(fn).Pos
	text := cpp.FileOf(fn.File).Span(code).Text()
	switch {
	case a.form == reference.FormMemberName:
		return strings.Contains(text, a.member)
	case a.owner == "" || a.form == reference.FormEnumerator:
		return true
	case fn.Class.Is(a.owner) && (a.form != reference.FormField || isEngineField(fn.Class, fn.Class.Field(a.name), a.owner)):
		return true
	}
	if viaMacro := slices.ContainsFunc(macros, func(macro string) bool { return strings.Contains(text, macro) }); !viaMacro {
		access := lastAccess(text, a.name)
		if access < 0 {
			return false
		}
		code.End = code.Start + int32(access) // an object is spelt, and a local declared, before its member
	}
	if fn.Class.Is(a.owner) {
		return true
	}
	for identifier := range cpp.FileOf(fn.File).Syntax.Identifiers(code) {
		if f.leadsTo(identifier, a.owner) {
			return true
		}
	}
	return false
}

// lastAccess returns the last place in text where name may stand after ".", "->" or "::", or -1.
func lastAccess(text, name string) int {
	last := -1
	for from := 0; ; from += len(name) {
		found := strings.Index(text[from:], name)
		if found < 0 {
			return last
		}
		from += found
		before := strings.TrimRight(text[:from], " \t\r\n")
		if strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->") || strings.HasSuffix(before, "::") {
			last = from
		}
	}
}

// leadsTo reports whether an identifier can name the owner, a subclass, or anything whose type mentions one.
func (f *filter) leadsTo(identifier, owner string) bool {
	f.namedLock.Lock()
	defer f.namedLock.Unlock()
	return slices.ContainsFunc(f.classesNamedBy(identifier), func(c *sym.Class) bool { return c.Is(owner) })
}

// appendClasses adds the classes that some types mention, or lead to through an operator->.
func appendClasses(classes []*sym.Class, types []sym.Type) []*sym.Class {
	for _, t := range types {
		if classes = appendClasses(classes, t.Args); t.Class == nil || slices.Contains(classes, t.Class) {
			continue
		}
		classes = append(classes, t.Class)
		if arrow := t.Class.Method("operator->"); arrow != nil {
			classes = append(classes, arrow.Result().Class)
		}
	}
	return classes
}

// overriders returns the classes that declare a method of that name with "override".
func (f *filter) overriders(name string) []*sym.Class { return f.overrides()[name] }

func (f *filter) findOverrides() map[string][]*sym.Class {
	overrides := map[string][]*sym.Class{}
	for _, class := range f.ix.Classes() {
		for i := 0; class.InProject() && f.searched(class.File) && i < len(cpp.ClassDecl(class).Methods); i++ {
			if method := cpp.ClassDecl(class).Methods[i]; method.Override && !slices.Contains(overrides[method.Name], class) &&
				len(reference.LookupChanges(method.Name))+len(reference.LookupAdditions(method.Name)) > 0 {
				overrides[method.Name] = append(overrides[method.Name], class)
			}
		}
	}
	return overrides
}
