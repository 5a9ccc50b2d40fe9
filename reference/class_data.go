package reference

import (
	"slices"
	"strings"
)

type classFile struct{ Classes []classRow }

// classRow declares sibling classes. A default that it leaves out is inherited.
type classRow struct {
	Names                             []string
	Parent                            string
	Replicates, Movement, Networkable *bool
	NeverPlaced                       *bool `toml:"never_placed"`
	Relevancy                         *Relevancy
	Frequency                         *float64
	Presence                          *Presence
	Ownership                         *Ownership
	Confidence                        Confidence
}

// replicatedFile holds what each class replicates, by class name.
type replicatedFile map[string]struct {
	Properties           []Property
	Notifies             []Notify
	Traits, Sent, Unsent []string
	Sources              []string
}

// buildClasses joins and validates the class data. Parents come before their children, which rules out cycles.
func buildClasses(file classFile, replicated replicatedFile, members map[string][]Member) (map[string]*Class, error) {
	var found problems
	byName := map[string]*Class{}
	for _, row := range file.Classes {
		found.addIf(len(row.Names) == 0, "child of "+row.Parent, "has no name")
		parent := byName[row.Parent]
		for _, name := range row.Names {
			found.addIf(byName[name] != nil, name, "is declared twice")
			found.addIf(row.Parent != "" && parent == nil, name, "parent "+row.Parent+" is not declared before it")
			byName[name] = row.class(name, parent)
		}
	}
	for name, own := range members {
		found.addIf(byName[name] == nil, name, "has members but is not a known class")
		if class := byName[name]; class != nil {
			class.Members = slices.Clone(own)
		}
	}
	for name, own := range replicated {
		found.addIf(byName[name] == nil, name, "has replicated members but is not a known class")
		if class := byName[name]; class != nil {
			class.Properties, class.Notifies = own.Properties, own.Notifies
			class.Traits, class.Sources = own.Traits, own.Sources
			class.setSending(&found, own.Sent, Sent)
			class.setSending(&found, own.Unsent, Unsent)
		}
	}
	return byName, found.err()
}

// checkClasses validates what buildClasses made. Only the tests do, since every run would wait for it.
func checkClasses(byName map[string]*Class) error {
	var found problems
	for _, class := range byName {
		class.validate(&found)
		for _, m := range class.Members {
			found.addIf(m.Returns != "" && !leadsToField(byName, class, m.Returns), class.Name+"::"+m.Name, "returns no known field")
		}
	}
	return found.err()
}

func (row classRow) class(name string, parent *Class) *Class {
	var class Class
	if parent != nil {
		class = *parent
	}
	class.Name, class.Parent, class.Confidence = name, row.Parent, row.Confidence
	override(&class.Replicates, row.Replicates)
	override(&class.ReplicatesMovement, row.Movement)
	override(&class.Networkable, row.Networkable)
	override(&class.NeverPlaced, row.NeverPlaced)
	override(&class.Relevancy, row.Relevancy)
	override(&class.UpdateFrequency, row.Frequency)
	override(&class.Presence, row.Presence)
	override(&class.Ownership, row.Ownership)
	return &class
}

func override[T any](inherited, own *T) {
	if own != nil {
		*inherited = *own
	}
}

func (c *Class) validate(found *problems) {
	found.addIf(c.Replicates && !c.Networkable, c.Name, "replicates but does not support networking")
	checkNames(found, c.Name, c.Members, func(m Member) string { return m.Name })
	checkNames(found, c.Name, c.Properties, func(p Property) string { return p.Name })
	checkNames(found, c.Name, c.Notifies, func(n Notify) string { return n.Name })
	for _, property := range c.Properties {
		found.addIf(c.field(property.Name) == nil, c.Name+"::"+property.Name, "is replicated but is not a field")
	}
	for _, notify := range c.Notifies {
		found.addIf(notify.DoesWork == (notify.Work == ""), c.Name+"::"+notify.Name, "needs doeswork and work together")
	}
}

func (c *Class) setSending(found *problems, names []string, sending Sending) {
	for _, name := range names {
		field := c.field(name)
		found.addIf(field == nil || field.Sending != SendingUnknown, c.Name+"::"+name, "is not a field, or is listed twice")
		if field != nil {
			field.Sending = sending
		}
	}
}

// leadsToField reports whether each step of a Member.Returns path is a field of the class that the last one led to.
func leadsToField(byName map[string]*Class, class *Class, path string) bool {
	for step := range strings.SplitSeq(path, ".") {
		name, element := strings.CutSuffix(step, "[]")
		if class == nil {
			return false
		}
		field := class.field(name)
		if field == nil || element && !strings.HasPrefix(field.Type, "TArray<") {
			return false
		}
		words := strings.FieldsFunc(field.Type, isNotIdentifier)
		class = byName[words[len(words)-1]]
	}
	return true
}

func (c *Class) field(name string) *Member {
	if i := slices.IndexFunc(c.Members, func(m Member) bool { return m.Name == name && !m.Method }); i >= 0 {
		return &c.Members[i]
	}
	return nil
}

// checkNames requires that every item has a name of its own.
func checkNames[T any](found *problems, scope string, items []T, nameOf func(T) string) {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		name := nameOf(item)
		found.addIf(name == "", scope, "has an entry with no name")
		found.addIf(seen[name], scope, name+" is declared twice")
		seen[name] = true
	}
}
