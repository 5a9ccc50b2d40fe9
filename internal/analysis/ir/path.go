package ir

import (
	"slices"

	"github.com/replint/replint/internal/analysis/sym"
)

// Path is an access path: a root, and the steps from it to some storage. Other->Slots[I].Count is the variable Other, a
// dereference, a field, an element and a field. Within one Func, paths are interned, so equal ones are the same pointer.
// A nil Path is nowhere, and every query accepts it.
type Path struct {
	Kind   PathKind
	Depth  int   // how many steps there are
	Parent *Path // nil for a root
	Root   *Path
	Func   *Func

	Name   string      // of a field, a variable or a global
	Field  *sym.Field  // nil if unknown
	Var    *Var        // of a Variable
	Global *sym.Global // nil if unknown
	// Value is the value of a Result. For an Element it is the index, or else the call that found or added the element.
	Value *Instr

	longer  *Path // the first of the paths that are one step longer
	sibling *Path // the next with the same parent
}

// PathKind says what a path's root is, or its last step.
type PathKind uint8

// The roots, and then the steps.
const (
	This     PathKind = iota // the object whose method this is
	Variable                 // a local or a parameter
	Global
	Result // a value as storage: a temporary, or what a call returns a reference to
	Field
	Element
	Deref
)

// Var is a local variable or a parameter.
type Var struct {
	Name  string
	Type  sym.Type
	Param int // the position among the function's parameters, or -1
	// Stores holds the stores to the variable and its parts. There are none if the variable is only a name for values.
	Stores []*Instr

	slot int
}

type pathKey struct {
	kind     PathKind
	parent   *Path
	name     string
	variable *Var
	value    *Instr
	global   *sym.Global
	field    *sym.Field
}

// mostSiblings is how many paths with one parent are kept in a list, which is quicker than the map that holds the rest.
const mostSiblings = 24

func (f *Func) intern(key pathKey) *Path {
	f.pathLock.Lock()
	defer f.pathLock.Unlock()
	link := f.listOf(&key)
	for range mostSiblings {
		if *link == nil {
			*link = f.newPath(key)
			return *link
		}
		if (*link).has(&key) {
			return *link
		}
		link = &(*link).sibling
	}
	if f.paths == nil {
		f.paths = map[pathKey]*Path{}
	}
	if f.paths[key] == nil {
		f.paths[key] = f.newPath(key)
	}
	return f.paths[key]
}

// listOf returns the head of the list in which a path belongs.
func (f *Func) listOf(key *pathKey) **Path {
	switch {
	case key.parent != nil:
		return &key.parent.longer
	case key.kind == This:
		return &f.this
	case key.kind == Result && key.value != nil && key.value.Block != nil && key.value.Block.Func == f:
		return &key.value.Block.results
	}
	return &f.roots
}

func (p *Path) has(key *pathKey) bool {
	sameSymbol := p.Var == key.variable && p.Field == key.field && p.Global == key.global
	return p.Kind == key.kind && p.Value == key.value && sameSymbol && p.Name == key.name
}

func (f *Func) newPath(key pathKey) *Path {
	p := &Path{
		Kind: key.kind, Parent: key.parent, Func: f, Name: key.name, Field: key.field,
		Var: key.variable, Global: key.global, Value: key.value,
	}
	if p.Root = p; p.Parent != nil {
		p.Root, p.Depth = p.Parent.Root, p.Parent.Depth+1
	}
	return p
}

// This returns the method's own object.
func (f *Func) This() *Path { return f.intern(pathKey{kind: This}) }

// Variable returns the storage of a local or a parameter. For a reference parameter that is what it refers to.
func (f *Func) Variable(v *Var) *Path {
	return f.intern(pathKey{kind: Variable, name: v.Name, variable: v})
}

// Global returns a variable outside any object. The symbol may be nil.
func (f *Func) Global(name string, g *sym.Global) *Path {
	return f.intern(pathKey{kind: Global, name: name, global: g})
}

// Result returns a value as storage.
func (f *Func) Result(v *Instr) *Path { return f.intern(pathKey{kind: Result, value: v}) }

// Select returns a field of the path. The symbol may be nil.
func (p *Path) Select(name string, field *sym.Field) *Path {
	if p == nil {
		return nil
	}
	return p.Func.intern(pathKey{kind: Field, parent: p, name: name, field: field})
}

// Index returns an element of the path.
func (p *Path) Index(index *Instr) *Path {
	if p == nil {
		return nil
	}
	return p.Func.intern(pathKey{kind: Element, parent: p, value: index})
}

// Deref returns what the pointer at the path points to.
func (p *Path) Deref() *Path {
	if p == nil {
		return nil
	}
	return p.Func.intern(pathKey{kind: Deref, parent: p})
}

// Is reports whether the path exists and ends in a root or a step of that kind.
func (p *Path) Is(kind PathKind) bool { return p != nil && p.Kind == kind }

// RootIs reports whether the path exists and starts from a root of that kind.
func (p *Path) RootIs(kind PathKind) bool { return p != nil && p.Root.Kind == kind }

// IsThis reports whether the path is the method's own object.
func (p *Path) IsThis() bool { return p.Is(This) }

// RootVar returns the variable that the path starts from, or nil.
func (p *Path) RootVar() *Var {
	if p == nil {
		return nil
	}
	return p.Root.Var
}

// RootValue returns the value that the path starts from, or nil.
func (p *Path) RootValue() *Instr {
	if p == nil {
		return nil
	}
	return p.Root.Value
}

// Local returns the variable that the path is as a whole, or nil.
func (p *Path) Local() *Var {
	if p == nil {
		return nil
	}
	return p.Var
}

// LastField returns the field that the path is as a whole, or nil.
func (p *Path) LastField() *sym.Field {
	if p == nil {
		return nil
	}
	return p.Field
}

// Part returns the innermost field that holds the path, past any elements, or nil.
func (p *Path) Part() *sym.Field {
	for p.Is(Element) {
		p = p.Parent
	}
	return p.LastField()
}

// Member returns the field of the method's own object that the path starts with, or nil.
func (p *Path) Member() *sym.Field {
	if !p.RootIs(This) {
		return nil
	}
	return p.Prefix(1).LastField()
}

// Pointer returns the pointer whose target the path is as a whole, or nil.
func (p *Path) Pointer() *Path {
	if !p.Is(Deref) {
		return nil
	}
	return p.Parent
}

// Object returns the longest prefix that is a root or the target of a pointer: the allocation that holds the path.
func (p *Path) Object() *Path {
	for p.Is(Field) || p.Is(Element) {
		p = p.Parent
	}
	return p
}

// Prefix returns the path of the first steps, or nil if there are fewer.
func (p *Path) Prefix(depth int) *Path {
	for p != nil && p.Depth > depth {
		p = p.Parent
	}
	if p == nil || p.Depth != depth {
		return nil
	}
	return p
}

// Within reports whether the path is outer or lies inside it, or behind a pointer in it.
func (p *Path) Within(outer *Path) bool { return outer != nil && p.Prefix(outer.Depth) == outer }

// StoredIn is Within without what lies behind pointers.
func (p *Path) StoredIn(outer *Path) bool { return p.Within(outer) && p.Object().Depth <= outer.Depth }

// Below returns the steps that lead from a prefix to the path, each as the path so far.
func (p *Path) Below(prefix *Path) (steps []*Path) {
	for ; p != nil && p != prefix; p = p.Parent {
		steps = append(steps, p)
	}
	slices.Reverse(steps)
	return steps
}

// Find returns the shortest prefix that is a field which match accepts, among those that the path is stored in, or nil.
// What a pointer points to is not stored in the pointer.
func (p *Path) Find(match func(*sym.Field) bool) (found *Path) {
	for ; p.Is(Field) || p.Is(Element); p = p.Parent {
		if p.Field != nil && match(p.Field) {
			found = p
		}
	}
	return found
}

// In is Find for one field.
func (p *Path) In(field *sym.Field) *Path {
	return p.Find(func(f *sym.Field) bool { return f == field })
}

// Property returns the project's replicated property that the path is stored in, and the object that has it.
func (p *Path) Property() (owner *Path, property *sym.Field) {
	if found := p.Find((*sym.Field).Replicated); found != nil {
		return found.Parent, found.Field
	}
	return nil, nil
}

// IsPrivateCopy reports whether the path is stored where nothing replicates it: in a local, in a parameter passed by value,
// or in a member of an object that is not replicated.
func (p *Path) IsPrivateCopy() bool {
	if member := p.Find(func(f *sym.Field) bool { return f.Class.IsObject() }); member != nil {
		return member.Field.InProject() && !member.Field.Replicated()
	}
	variable := p.Object().Local()
	return variable != nil && !variable.Type.Ref && !variable.Type.IsView()
}

// Rebase returns the path with one of its prefixes replaced, possibly by a path of another function. In that case index
// must give the elements an identity there; otherwise it may be nil.
func (p *Path) Rebase(prefix, onto *Path, index func(*Instr) *Instr) *Path {
	if p == prefix || p == nil {
		return onto
	}
	switch parent := p.Parent.Rebase(prefix, onto, index); {
	case p.Kind == Field:
		return parent.Select(p.Name, p.Field)
	case p.Kind == Deref:
		return parent.Deref()
	case index != nil:
		return parent.Index(index(p.Value))
	default:
		return parent.Index(p.Value)
	}
}

// Alike reports whether two paths, possibly of different functions, name the same fields from the same kind of root.
// Any two elements of a container are alike.
func (p *Path) Alike(other *Path) bool {
	if p == nil || other == nil {
		return p == other
	}
	sameCall := p.Kind != Result || p.Value == other.Value || p.Value.Called() != "" && p.Value.Called() == other.Value.Called()
	return p.Kind == other.Kind && p.Name == other.Name && sameCall && p.Parent.Alike(other.Parent)
}

// appendValues appends the values on which the path depends: its indices, and its root if that is a value.
func (p *Path) appendValues(values []*Instr) []*Instr {
	for ; p != nil; p = p.Parent {
		if p.Value != nil {
			values = append(values, p.Value)
		}
	}
	return values
}

// Values returns the values on which the path depends: its indices, and its root if that is a value.
func (p *Path) Values() []*Instr { return p.appendValues(nil) }

// String spells the path for people. Findings' fingerprints hold it.
func (p *Path) String() string {
	switch {
	case p == nil:
		return ""
	case p.Kind == This:
		return "this"
	case p.Kind == Result && p.Value.Call != nil:
		return p.Value.Call.Name + "()"
	case p.Kind == Result && p.Value.Op == OpPhi && p.Value.Text != "":
		return p.Value.Text
	case p.Kind == Result:
		return "(...)"
	case p.Kind == Element:
		return p.Parent.String() + "[]"
	case p.Kind == Deref:
		return p.Parent.String()
	case p.Parent == nil || p.Parent.Kind == This:
		return p.Name
	case p.Parent.Kind == Deref:
		return p.Parent.String() + "->" + p.Name
	}
	return p.Parent.String() + "." + p.Name
}
