package project

import (
	"slices"
)

// Module is a folder with a Build.cs.
type Module struct {
	Name, Root, BuildFile string
	Plugin                *Plugin  // may be nil
	Public, Private       []string // dependencies, including those added under a condition
	Opaque                bool     // Build.cs may add dependencies in a way that cannot be read
	EditorOnly            bool     // its descriptor leaves it out of packaged games

	delegates bool // Build.cs runs code that is not in it
	script    *script
	additions []addition
}

const (
	publicList  = "PublicDependencyModuleNames"
	privateList = "PrivateDependencyModuleNames"
)

// addition is a call of Add or AddRange on one of a module's lists.
type addition struct {
	list       string
	start, end int   // the indexes of the list's name and of the closing parenthesis
	items      []int // the indexes of the strings added
	plain      bool  // nothing but those strings is added
	always     bool
	isRange    bool
}

func (m *Module) read(d *disk) { m.parse(readScript(d, m.BuildFile)) }

func (m *Module) parse(s *script) {
	m.script = s
	if s == nil {
		m.Opaque = true
		return
	}
	inherits := false
	for i := 0; i < len(s.tokens); i++ {
		switch t := s.tokens[i]; {
		case t.is(publicList) || t.is(privateList):
			i = m.readDependencies(i)
		case s.match(i, "SetupIrisSupport", "("):
			m.depend(s.match(s.pair[i+1]-1, "true"), "IrisCore")
		case s.match(i, ":", "ModuleRules") || s.match(i, ":", "UnrealBuildTool", ".", "ModuleRules"):
			inherits = true
		case t.is("this") && (s.match(i+1, ",") || s.match(i+1, ")")):
			m.delegates = true // handed to a function that may be in another file
		}
	}
	m.delegates = m.delegates || !s.sound || !inherits
	m.Opaque = m.Opaque || m.delegates
}

// readDependencies reads a use of a dependency list, and returns the index of its last token.
func (m *Module) readDependencies(i int) int {
	a, ok := m.script.addition(i)
	m.Opaque = m.Opaque || !a.plain && !m.script.match(i+1, ".", "Contains")
	if !ok {
		return i
	}
	m.additions = append(m.additions, a)
	for _, item := range a.items {
		m.depend(a.list == publicList, m.script.at(item).text)
	}
	return a.end
}

func (m *Module) depend(public bool, name string) {
	list := &m.Private
	if public {
		list = &m.Public
	}
	if !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
}

func (s *script) addition(i int) (addition, bool) {
	isRange := s.match(i+1, ".", "AddRange", "(")
	if !isRange && !s.match(i+1, ".", "Add", "(") {
		return addition{}, false
	}
	a := addition{list: s.at(i).text, start: i, end: s.pair[i+3], plain: true, isRange: isRange}
	a.always = s.always(i) && s.match(a.end+1, ";") && !s.at(a.end+1).guarded
	for j := i + 4; j < a.end; j++ {
		if t := s.at(j); t.kind == literal {
			a.items = append(a.items, j)
		} else if t.kind == template || !oneOf(t.text, "new", "string", "List", "<", ">", "(", ")", "[", "]", "{", "}", ",") {
			a.plain = false
		}
	}
	return a, true
}
