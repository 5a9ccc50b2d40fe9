// Package sym holds a project's classes, fields, functions and globals, joined with the engine reference. It holds no
// syntax: a front end declares each symbol with an origin, through which it answers for the source.
// Members are loaded on demand. Once all classes are declared, a Table is safe for concurrent use.
package sym

import (
	"slices"
	"strings"
	"sync"

	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/reference"
)

// Table is the symbols of one project.
type Table struct {
	classes       []*Class
	blueprints    []*Class
	byName        map[string][]*Class
	engine        map[string]*Class
	engineClasses []*Class // sorted by name
	workers       *parallel.Pool
	engineType    func(spelling string) Type
	replicated    func() []*Field
	carried       func() []Carried
	notifies      func() []*Function
}

// NewTable returns a table of the engine's classes. engineType resolves a type as the reference spells it.
func NewTable(workers *parallel.Pool, engineType func(spelling string) Type) *Table {
	known := reference.Classes()
	t := &Table{byName: map[string][]*Class{}, engine: make(map[string]*Class, len(known)), workers: workers, engineType: engineType}
	t.forgetMemberLists()
	classes := make([]Class, len(known))
	for i, engine := range known {
		c := &classes[i]
		c.Name, c.Engine, c.table = engine.Name, engine, t
		t.engine[c.Name], t.engineClasses = c, append(t.engineClasses, c)
	}
	for _, c := range t.engineClasses {
		if parent := t.engine[c.Engine.Parent]; parent != nil {
			c.SetParent(parent)
		}
	}
	return t
}

// AddClass declares a project class, which must have a File and an Origin. Classes are added, and given their bases,
// before anything else is asked of the table.
func (t *Table) AddClass(c *Class) *Class {
	c.table = t
	t.classes, t.byName[c.Name] = append(t.classes, c), append(t.byName[c.Name], c)
	return c
}

// Extend declares what a licensee has added to an engine class. It goes between that class and its parent, so the
// class inherits the additions and its name still means the engine's class.
func (t *Table) Extend(engine, added *Class) {
	added.table, added.extends, t.classes = t, engine, append(t.classes, added)
	if parent := engine.Parent; parent != nil {
		parent.Children = slices.DeleteFunc(parent.Children, func(c *Class) bool { return c == engine })
		added.SetParent(parent)
	}
	engine.Bases = nil
	engine.SetParent(added)
}

// BodiesChanged forgets what was derived from function bodies. Nothing else may use the table meanwhile.
func (t *Table) BodiesChanged() {
	for _, c := range t.classes {
		c.fastArrayOnce = sync.Once{}
	}
}

// Redeclare forgets the members of some classes and of their descendants, which get new symbols when they are next needed.
// The Blueprints leave the table, since they refer to members. It returns all the classes whose members it forgot.
// Nothing else may use the table meanwhile.
func (t *Table) Redeclare(classes []*Class) map[*Class]bool {
	forgotten := map[*Class]bool{}
	for _, c := range classes {
		if forgotten[c] {
			continue
		}
		for _, heir := range append(c.Descendants(), c) {
			heir.memberTables, forgotten[heir] = memberTables{}, true
		}
	}
	for _, c := range t.blueprints {
		for _, base := range c.Bases {
			base.blueprintChildren = nil
		}
	}
	t.blueprints = nil
	t.forgetMemberLists()
	return forgotten
}

func (t *Table) forgetMemberLists() {
	t.replicated, t.carried, t.notifies = sync.OnceValue(t.findReplicated), sync.OnceValue(t.findCarried), sync.OnceValue(t.findNotifies)
}

// Classes returns the project's classes, in the order of their declaration.
func (t *Table) Classes() []*Class { return t.classes }

// ClassesNamed returns the project's classes of one name, in whatever scope.
func (t *Table) ClassesNamed(name string) []*Class { return t.byName[name] }

// EngineClass returns the engine's class of a name, or nil.
func (t *Table) EngineClass(name string) *Class { return t.engine[name] }

// Class returns the project or engine class that a name means in a file, or nil. The file may be nil.
func (t *Table) Class(name string, from *File) *Class {
	if candidates := t.byName[name]; len(candidates) > 0 && name != "" {
		return Nearest(candidates, from, func(c *Class) *File { return c.File })
	}
	return t.engine[name]
}

// ReplicatedFields returns every property that the project declares Replicated or ReplicatedUsing.
func (t *Table) ReplicatedFields() []*Field { return t.replicated() }

func (t *Table) findReplicated() []*Field {
	byClass := make([][]*Field, len(t.classes))
	parallel.Each(t.workers, t.classes, func(i int, c *Class) {
		if !c.Reflected() {
			return
		}
		for _, f := range c.Fields() {
			if f.Replicated() {
				byClass[i] = append(byClass[i], f)
			}
		}
	})
	return slices.Concat(byClass...)
}

// ReflectedMethods returns the methods that carry a UFUNCTION, those of interfaces included.
func (t *Table) ReflectedMethods() (methods []*Function) {
	for _, c := range t.classes {
		if !c.ReflectsMethods {
			continue
		}
		for _, fn := range c.Methods() {
			if fn.OwnReflection != nil {
				methods = append(methods, fn)
			}
		}
	}
	return methods
}

// Notifies returns the project's notifies that have a body, overrides included.
func (t *Table) Notifies() []*Function { return slices.Clone(t.notifies()) }

func (t *Table) findNotifies() (notifies []*Function) {
	for _, c := range t.classes {
		if !c.Reflected() {
			continue
		}
		for _, fn := range c.Methods() {
			plausible := !fn.InClassBody || fn.OwnReflection != nil || fn.Virtual || strings.HasPrefix(fn.Name, "OnRep")
			if fn.Defined && plausible && fn.IsNotify() {
				notifies = append(notifies, fn)
			}
		}
	}
	return notifies
}
