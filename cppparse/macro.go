package cppparse

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// Macro is one #define.
type Macro struct {
	Name string
	Path string // the file that spells it

	text   string // the whole directive
	guard  *guard
	once   sync.Once
	parsed definition
}

type definition struct {
	functionLike, variadic bool
	params                 []string
	body                   []Token
}

// guard is a preprocessor condition around a macro, which must hold, or must not for an earlier arm.
type guard struct {
	directive string
	holds     bool
	outer     *guard
}

func newMacro(path, directive string, within *guard) *Macro {
	_, rest := splitDirective(directive)
	name := leadingIdentifier(rest)
	if name == "" {
		return nil
	}
	return &Macro{Name: name, Path: path, text: directive, guard: within}
}

func leadingIdentifier(text string) string {
	end := 0
	for end < len(text) && identifierByte[text[end]] {
		end++
	}
	return text[:end]
}

// splitDirective cuts "# if X" into "if" and "X".
func splitDirective(directive string) (keyword, rest string) {
	text := strings.TrimLeft(directive[1:], " \t")
	keyword = leadingIdentifier(text)
	return keyword, strings.Trim(text[len(keyword):], " \t\r\n\\")
}

func (m *Macro) definition() *definition {
	m.once.Do(func() {
		_, rest := splitDirective(m.text)
		tokens := lexDirective(rest[len(m.Name):])
		if strings.HasPrefix(rest[len(m.Name):], "(") {
			end := closing(tokens, 0)
			m.parsed.functionLike = true
			for _, param := range splitList(tokens[1:end], false) {
				name := at(param, 0).Text
				m.parsed.variadic = at(param, len(param)-1).Text == "..."
				m.parsed.params = append(m.parsed.params, strings.Replace(name, "...", "__VA_ARGS__", 1))
			}
			tokens = tokens[min(end+1, len(tokens)):]
		}
		m.parsed.body = tokens
	})
	return &m.parsed
}

// Equal reports whether two definitions are the same in every way that affects parsing.
func (m *Macro) Equal(other *Macro) bool {
	a, b := m.guard, other.guard
	for a != nil && b != nil && a.directive == b.directive && a.holds == b.holds {
		a, b = a.outer, b.outer
	}
	return a == nil && b == nil && m.Path == other.Path && m.text == other.text
}

// ScanMacros returns the macros that a header defines, under whatever conditions.
func ScanMacros(path, text string) []*Macro {
	last := strings.LastIndex(text, "define")
	if last < 0 {
		return nil
	}
	var macros []*Macro
	var current *guard
	var outer []*guard
	directives := (&lexer{text: text[:endOfDirective(text, last)], keep: keepDirectives}).appendTo(nil)
	for i := range directives {
		directive := &directives[i]
		if directive.Kind != Directive {
			continue
		}
		switch keyword, _ := splitDirective(directive.Text); keyword {
		case "if", "ifdef", "ifndef":
			outer = append(outer, current)
			if isIncludeGuard(directive, at(directives, i+1)) {
				current = &guard{"#if 1", true, current}
			} else {
				current = &guard{directive.Text, true, current}
			}
		case "elif", "else":
			if len(outer) > 0 {
				current = &guard{directive.Text, true, &guard{current.directive, false, current.outer}}
			}
		case "endif":
			if n := len(outer); n > 0 {
				current, outer = outer[n-1], outer[:n-1]
			}
		case "define":
			if m := newMacro(path, directive.Text, current); m != nil {
				macros = append(macros, m)
			}
		}
	}
	return macros
}

// isIncludeGuard recognises #ifndef X followed by a #define X that gives no value.
func isIncludeGuard(test, next *Token) bool {
	keyword, name := splitDirective(test.Text)
	if keyword != "ifndef" || next.Kind != Directive {
		return false
	}
	nextKeyword, defined := splitDirective(next.Text)
	return nextKeyword == "define" && defined == name
}

// Target describes the build that code is read for.
type Target struct {
	Major, Minor int // the engine version
	// Opaque names macros that are never expanded, because the caller knows what they mean.
	Opaque []string
}

// Macros holds the macros that a project's headers define.
type Macros struct {
	engine map[string]*Macro
	opaque map[string]bool
	byName map[string]*candidates

	usersOnce sync.Once
	users     map[string][]string // identifier to the macros that spell it
	pastes    []paste
}

type candidates struct {
	all     []*Macro
	once    sync.Once
	chosen  *Macro
	certain bool
}

// NewMacros combines what [ScanMacros] found. Of several live definitions the first is followed.
func NewMacros(target Target, defined []*Macro) *Macros {
	m := &Macros{engine: engineMacros(target), opaque: maps.Clone(builtInOpaque), byName: map[string]*candidates{}}
	for _, name := range target.Opaque {
		m.opaque[name] = true
	}
	for _, macro := range defined {
		c := m.byName[macro.Name]
		if c == nil {
			c = &candidates{}
			m.byName[macro.Name] = c
		}
		c.all = append(c.all, macro)
	}
	return m
}

// lookup returns the definition to follow, and whether it is certainly the one in force.
func (m *Macros) lookup(name string, depth int) (macro *Macro, certain bool) {
	c := m.byName[name]
	switch {
	case c == nil:
		return nil, false
	case depth > 0: // inside another macro's guard, where waiting on a cycle would never end
		return m.choose(c, depth)
	}
	c.once.Do(func() { c.chosen, c.certain = m.choose(c, 0) })
	return c.chosen, c.certain
}

func (m *Macros) choose(c *candidates, depth int) (chosen *Macro, certain bool) {
	const deepestGuard, mostCandidates = 2, 8
	if depth > deepestGuard || depth > 0 && len(c.all) > mostCandidates {
		return c.all[0], false
	}
	for _, macro := range c.all {
		switch holds := m.holds(macro.guard, depth+1); {
		case holds == no:
		case chosen == nil:
			chosen, certain = macro, holds == yes
		case macro.text != chosen.text:
			certain = false
		}
	}
	return chosen, certain
}

func (m *Macros) holds(g *guard, depth int) truth {
	result := yes
	for ; g != nil && result != no; g = g.outer {
		value := evaluate(g.directive, &scope{project: m, depth: depth})
		if !g.holds {
			value = yes - value
		}
		result = min(result, value)
	}
	return result
}

// scope is the macros visible in one file.
type scope struct {
	project  *Macros
	file     *File // nil while choosing among a project's definitions
	offset   int32
	depth    int
	versions bool // an engine version macro was looked up
}

func (s *scope) lookup(name string) (macro *Macro, certain bool) {
	if macro := s.project.engine[name]; macro != nil {
		s.versions = s.versions || strings.Contains(name, "VERSION")
		return macro, true
	}
	if s.file != nil {
		if own, defined := s.file.local[name]; defined {
			for _, local := range slices.Backward(own) {
				if local.from <= s.offset {
					return local.macro, local.certain
				}
			}
		}
	}
	macro, certain = s.project.lookup(name, s.depth)
	if macro == nil || s.file != nil && !s.file.sees(macro) {
		return nil, false
	}
	return macro, certain
}

// expandable returns the project macro to expand for an identifier in code.
func (s *scope) expandable(t *Token) *Macro {
	if t.Kind != Identifier || s.project.byName[t.Text] == nil && s.file.local[t.Text] == nil || s.project.opaque[t.Text] {
		return nil
	}
	if t.Macro == nil {
		s.offset = t.Start
	}
	macro, _ := s.lookup(t.Text)
	return macro
}

// sees guesses whether a macro from a header reaches this file, since includes are not followed. Libraries define
// ordinary words such as Status or min, so a name that could be one must come from a header included directly.
func (f *File) sees(m *Macro) bool {
	if m.Path == f.path {
		return false
	}
	if capitals := looksLikeMacro(m.Name); capitals && len(m.Name) > 3 || (capitals || strings.Contains(m.Name, "_")) && m.definition().functionLike {
		return true
	}
	header := path.Base(strings.ReplaceAll(m.Path, `\`, "/"))
	return slices.ContainsFunc(f.Includes, func(include Include) bool { return path.Base(include.Name) == header })
}

// paste is the fixed text that a macro glues before or after an argument.
type paste struct {
	macro, prefix, suffix string
}

// Producing returns the header macros whose expansion can contain an identifier, directly or by pasting.
func (m *Macros) Producing(identifier string) []string {
	m.usersOnce.Do(m.indexBodies)
	found := slices.Clone(m.users[identifier])
	for _, p := range m.pastes {
		if strings.HasPrefix(identifier, p.prefix) && strings.HasSuffix(identifier, p.suffix) {
			found = append(found, p.macro)
		}
	}
	seen := map[string]bool{}
	for i := 0; i < len(found); i++ {
		if name := found[i]; !seen[name] {
			seen[name] = true
			found = append(found, m.users[name]...)
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func (m *Macros) indexBodies() {
	m.users = map[string][]string{}
	for name, c := range m.byName {
		for _, macro := range c.all {
			def := macro.definition()
			for i, t := range def.body {
				if t.Kind != Identifier || slices.Contains(def.params, t.Text) {
					continue
				}
				switch before, after := at(def.body, i-1).Text == "##", at(def.body, i+1).Text == "##"; {
				case after && !before && len(t.Text) > 1:
					m.pastes = append(m.pastes, paste{macro: name, prefix: t.Text})
				case before && !after && len(t.Text) > 1:
					m.pastes = append(m.pastes, paste{macro: name, suffix: t.Text})
				default:
					m.users[t.Text] = append(m.users[t.Text], name)
				}
			}
		}
	}
}
