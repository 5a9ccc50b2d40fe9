package sym

import (
	"slices"
	"strings"
)

// Blueprints take part in look-ups, overrides and calls like any other symbols, but have no syntax. So the lists that
// rules about C++ walk leave them out, and each has a twin here that does not.

// AddBlueprint is AddClass for a class that an asset declares. No name in C++ means it.
func (t *Table) AddBlueprint(c *Class) *Class {
	c.table, c.blueprint, t.blueprints = t, true, append(t.blueprints, c)
	return c
}

// InBlueprint reports whether an asset declares the class.
func (c *Class) InBlueprint() bool { return c != nil && c.blueprint }

// InBlueprint reports whether an asset declares the field.
func (f *Field) InBlueprint() bool { return f != nil && f.Class.InBlueprint() }

// InBlueprint reports whether an asset declares the function.
func (fn *Function) InBlueprint() bool { return fn != nil && fn.Class.InBlueprint() }

// Blueprints returns the classes that assets declare.
func (t *Table) Blueprints() []*Class { return t.blueprints }

// AllClasses is Classes with the Blueprints.
func (t *Table) AllClasses() []*Class { return slices.Concat(t.classes, t.blueprints) }

// AllReplicatedFields is ReplicatedFields with the variables of Blueprints.
func (t *Table) AllReplicatedFields() []*Field {
	fields := slices.Clone(t.ReplicatedFields())
	for _, c := range t.blueprints {
		fields = append(fields, c.OwnReplicatedFields()...)
	}
	return fields
}

// AllDescendants is Descendants with the Blueprints.
func (c *Class) AllDescendants() []*Class {
	if c == nil {
		return nil
	}
	found := c.Descendants()
	for i, next := 0, c; next != nil; i++ {
		for _, child := range next.blueprintChildren {
			if !slices.Contains(found, child) {
				found = append(found, child)
			}
		}
		if next = nil; i < len(found) {
			next = found[i]
		}
	}
	return found
}

// ShownName returns the name by which users know the function. In a Blueprint, an RPC and its body are one event.
func (fn *Function) ShownName() string {
	if fn.InBlueprint() {
		return strings.TrimSuffix(fn.Name, ImplementationSuffix)
	}
	return fn.Name
}
