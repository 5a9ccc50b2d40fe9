package blueprint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/reference"
)

// The name tables of assets rule out most classes. The graphs of the others are decoded, and only the functions that are wired
// to a node with the name are lowered.

// Mentions returns the functions that may use any of the identifiers, which are spelt as in C++.
func (f *FrontEnd) Mentions(identifiers ...string) []*sym.Function {
	return f.mentionsIn(f.naming(identifiers), identifiers)
}

// MentionedMoreThan reports whether Mentions would return more than limit functions. To decode no graph for a high limit,
// it counts each Blueprint that may use a name as one.
func (f *FrontEnd) MentionedMoreThan(limit int, identifiers ...string) bool {
	if limit == 0 {
		return len(f.Mentions(identifiers...)) > 0
	}
	return len(f.naming(identifiers)) > limit
}

// FunctionMentions reports whether Mentions would return the function.
func (f *FrontEnd) FunctionMentions(fn *sym.Function, identifiers ...string) bool {
	m, ok := fn.Origin.(*method)
	return ok && m.mayName(f.leadsTo(identifiers, m.class)) && m.mentions(identifiers)
}

// MentionsMember is Mentions for a member of a class. Only what is reflected can be used from a graph.
func (f *FrontEnd) MentionsMember(owner *sym.Class, name string) []*sym.Function {
	if !owner.InProject() {
		return f.Mentions(name)
	}
	if field := owner.Field(name); field.InProject() && (field.InBlueprint() || field.Reflection() != nil) {
		return f.mentionsOf(name, field.Class)
	}
	if method := owner.Method(name); method.InBlueprint() || method.Reflection() != nil {
		return f.mentionsOf(name, method.Declared().Class)
	}
	return nil
}

// MayChange returns nothing, since a node says which class's variable it means. See GraphsChanging.
func (f *FrontEnd) MayChange(string) (anyObject []*sym.Function, ownObject map[*sym.Class][]*sym.Function) {
	return nil, nil
}

// GraphsChanging returns the functions that may change a field. Array nodes take any array.
func (f *FrontEnd) GraphsChanging(field *sym.Field) []*sym.Function {
	if len(f.classes) == 0 || !field.InProject() {
		return nil
	}
	if r := field.Reflection(); r.Has("BlueprintReadWrite") || r.Has("BlueprintReadOnly") && field.Type().IsContainer() {
		return f.mentionsOf(field.Name, field.Class)
	}
	return nil
}

// mentionsOf is Mentions among the Blueprints that can mean a member of some classes: a node names the class of its target.
func (f *FrontEnd) mentionsOf(name string, owners ...*sym.Class) []*sym.Function {
	return f.mentionsIn(f.namingMember(name, owners...), []string{name})
}

func (f *FrontEnd) namingMember(name string, owners ...*sym.Class) []*class {
	classes := slices.Clone(f.candidatesFor(name))
	if len(classes) == 0 {
		return nil
	}
	var families []*sym.Class
	for _, owner := range owners {
		families = append(append(families, owner), owner.AllDescendants()...)
	}
	unrelated := func(c *class) bool {
		return !slices.ContainsFunc(families, func(owner *sym.Class) bool {
			return owner == c.symbol || slices.Contains(f.candidatesFor(owner.Name), c)
		})
	}
	return slices.DeleteFunc(classes, unrelated)
}

func (f *FrontEnd) mentionsIn(classes []*class, identifiers []string) []*sym.Function {
	found := make([][]*sym.Function, len(classes))
	parallel.Each(f.workers, classes, func(i int, c *class) {
		leads := f.leadsTo(identifiers, c)
		for _, fn := range c.symbol.Methods() {
			if m := fn.Origin.(*method); m.mayName(leads) && m.mentions(identifiers) {
				found[i] = append(found[i], fn)
			}
		}
	})
	return slices.Concat(found...)
}

// lead is where assets may use an identifier.
type lead struct {
	identifier string
	classes    []*class
	names      asset.Names
}

// leadsTo returns the leads of those identifiers that a class may use.
func (f *FrontEnd) leadsTo(identifiers []string, c *class) (leads []*lead) {
	for _, identifier := range identifiers {
		if l := f.leadOf(identifier); slices.Contains(l.classes, c) {
			leads = append(leads, l)
		}
	}
	return leads
}

// mayName lowers nothing.
func (m *method) mayName(leads []*lead) bool {
	return slices.ContainsFunc(leads, func(l *lead) bool {
		switch {
		case m.role == constructor || m.role == binder:
			return true
		case !m.symbol.Defined || slices.Contains(defaultsOnly, l.identifier):
			return false
		}
		return l.identifier == flushCall || l.identifier == markMacro || m.class.stored.MayUse(m.stored, l.names)
	})
}

// defaultsOnly are settings that no Set node can write.
var defaultsOnly = []string{"bReplicates", "NetDormancy", "bReplicateMovement", "bReplicateUsingRegisteredSubObjectList"}

// mentions takes a body that was not understood to use whatever its asset names.
func (m *method) mentions(identifiers []string) bool {
	if m.lowered().body == nil {
		return false
	}
	return !m.body.Understood() || slices.ContainsFunc(identifiers, func(identifier string) bool {
		_, found := slices.BinarySearch(m.names, identifier)
		return found
	})
}

func namesIn(body *ir.Func) (names []string) {
	fields := func(path *ir.Path) {
		for ; path != nil; path = path.Parent {
			if path.Kind == ir.Field {
				names = append(names, path.Name)
			}
		}
	}
	for _, n := range body.Instrs {
		fields(n.Path)
		if n.Call != nil {
			names = append(names, n.Call.Name, n.Call.Scope)
			fields(n.Call.Receiver)
		}
		if n.Op == ir.OpClosure {
			names = append(names, n.Closure.Bound.Name)
		}
		for _, arg := range n.Args {
			names = append(names, arg.Constant())
		}
	}
	slices.Sort(names)
	return slices.Clone(slices.Compact(names))
}

// naming returns, in the order of their paths, the classes whose assets may use any of the identifiers.
func (f *FrontEnd) naming(identifiers []string) (classes []*class) {
	for _, identifier := range identifiers {
		classes = append(classes, f.candidatesFor(identifier)...)
	}
	slices.SortFunc(classes, func(a, b *class) int { return a.rank - b.rank })
	return slices.Compact(classes)
}

func (f *FrontEnd) candidatesFor(identifier string) []*class {
	if len(f.classes) == 0 {
		return nil
	}
	return f.leadOf(identifier).classes
}

func (f *FrontEnd) leadOf(identifier string) *lead {
	known, ok := f.leads.Load(identifier)
	if !ok {
		spellings := f.spellings(identifier)
		l := &lead{identifier: identifier, classes: f.findCandidates(identifier, spellings)}
		if len(l.classes) > 0 {
			l.names = f.library.Names(spellings...)
		}
		known, _ = f.leads.LoadOrStore(identifier, l)
	}
	return known.(*lead)
}

// findCandidates adds to the assets that name something those that use their macros, and those that may spell it in a string.
func (f *FrontEnd) findCandidates(identifier string, spellings []string) (classes []*class) {
	if identifier == flushCall || identifier == markMacro {
		classes = f.findSetters()
	}
	classes = append(classes, f.handling[identifier]...)
	found := f.library.Naming(spellings...)
	for i := 0; i < len(found); i++ {
		if c := f.byAsset[found[i]]; c != nil {
			classes = append(classes, c)
			continue
		}
		for _, user := range f.library.Naming(found[i].Package) {
			if !slices.Contains(found, user) {
				found = append(found, user)
			}
		}
	}
	return classes
}

// nodesBehind holds, for the names that lowering makes up, what an asset has in their place.
var nodesBehind = map[string][]string{
	hasAuthority: {switchHasAuthority}, getOwner: {switchHasAuthority}, isDedicatedServer: {cosmeticTest}, spawnCall: {spawnNode},
	bindCall: {"K2Node_AddDelegate", "K2Node_AssignDelegate", "K2Node_ComponentBoundEvent"}, invokeCall: {"K2Node_CallDelegate"},
}

// spellings returns the names that an asset may have for something in C++.
func (f *FrontEnd) spellings(identifier string) []string {
	names := append([]string{strings.TrimSuffix(identifier, sym.ImplementationSuffix), "K2_" + identifier}, nodesBehind[identifier]...)
	names = append(names, f.notifying[identifier]...)
	if len(identifier) > 1 && strings.ContainsAny(identifier[:1], "AUFI") && unicode.IsUpper(rune(identifier[1])) {
		names = append(names, identifier[1:])
	}
	for stored, native := range reference.AboutBlueprints().Functions {
		if native == identifier {
			names = append(names, stored)
		}
	}
	switch {
	case slices.Contains(reference.AboutMachines().Roles, identifier):
		names = append(names, "ENetRole")
	case f.timed()[strings.ToLower(identifier)]:
		names = append(names, timersByName...)
	}
	return names
}

// findSetters returns the classes that may have a Set node for a replicated variable.
func (f *FrontEnd) findSetters() (classes []*class) {
	for _, field := range f.table.AllReplicatedFields() {
		if field.Reflection().Has("BlueprintReadWrite") && field.Name != flushCall && field.Name != markMacro {
			classes = append(classes, f.namingMember(field.Name, field.Class)...)
		}
	}
	return classes
}

// timersByName are the functions that take their target's name as a string, which no name table holds.
var timersByName = []string{"K2_SetTimer", "K2_SetTimerForNextTick"}

// timedNames returns, in lower case, the strings that timers are given.
func (f *FrontEnd) timedNames() map[string]bool {
	names := map[string]bool{}
	for _, stored := range f.library.Naming(timersByName...) {
		graphs, _ := stored.Graphs() // a failure is reported for the functions that need the graphs
		for _, g := range graphs {
			for _, n := range g.Nodes {
				if target := n.In(timerTargetPin); target != nil && n.Kind == asset.Call {
					names[strings.ToLower(target.Default)] = true
				}
			}
		}
	}
	return names
}
