package cppparse

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// Target describes the build that code is read for.
type Target struct {
	Major, Minor int // the engine version
	// Opaque names macros that are never expanded, because the caller knows what they mean.
	Opaque []string
	// Builds lists up to eight builds, each as the values of its switches, such as WITH_EDITOR. Code that any of them
	// compiles is read, and so is every arm inside a function. With none, code is read as the editor compiles it.
	Builds []map[string]int
	// External, if set, says what is defined outside the project's headers, so that "#ifndef X" around a default for X
	// can be evaluated. It returns a macro's value, or "" if it is not defined there, and whether that is certain.
	External func(name string) (value string, certain bool)
}

// Macros holds the macros that a project's headers define.
type Macros struct {
	engine map[string]*Macro
	opaque map[string]bool
	byName map[string]*candidates
	filter [filterBits / 64]uint64 // a bit for each name's hash, which spares most identifiers the map
	guards sync.Map                // the value of each condition around a definition

	external  func(name string) (value string, certain bool)
	builds    []*Macros // a view for each build
	anyBuild  *Macros   // the view in which the switches are unknown
	allBuilds uint8
	only      uint8 // the builds that a view stands for

	outcomes   sync.Map // directive to outcome, for conditions that name no macro of the project
	retargeted sync.Map // major and minor version to *Macros

	usersOnce  sync.Once
	users      map[string][]string // identifier to the macros that spell it
	pastes     map[paste][]string  // to the macros
	pasteSizes [256]uint64         // by first byte: a bit for the length of each
	producers  sync.Map            // the answers of Producing that are not empty
}

// retarget returns the same definitions for evaluating conditions on another engine.
func (m *Macros) retarget(target Target) *Macros {
	version := [2]int{target.Major, target.Minor}
	other, ok := m.retargeted.Load(version)
	if !ok {
		engine := maps.Clone(m.anyBuild.engine)
		addMacros(engine, versionDefinitions(target))
		other, _ = m.retargeted.LoadOrStore(version, m.view(engine, m.allBuilds))
	}
	return other.(*Macros)
}

func (m *Macros) readsEveryArm() bool { return len(m.builds) > 0 }

const filterBits = 1 << 16

func (m *Macros) mayDefine(t *Token) bool {
	bit := t.hash % filterBits
	return m.filter[bit/64]&(1<<(bit%64)) != 0
}

type candidates struct {
	all     []*Macro
	once    sync.Once
	chosen  *Macro
	certain bool

	buildsOnce sync.Once
	byBuild    []*Macro // nil if every build has the same definition
}

// NewMacros combines what [ScanMacros] found. Of several live definitions the first is followed.
func NewMacros(target Target, defined []*Macro) *Macros {
	m := &Macros{engine: engineMacros(target), opaque: maps.Clone(builtInOpaque.members), byName: map[string]*candidates{}}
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
		bit := Hash(macro.Name) % filterBits
		m.filter[bit/64] |= 1 << (bit % 64)
	}
	m.external = target.External
	m.addBuilds(target)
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
	const deepestGuard, mostCandidates = 4, 8
	if depth > deepestGuard || depth > 0 && len(c.all) > mostCandidates {
		return c.all[0], false
	}
	for _, macro := range c.all {
		switch holds := m.holds(macro, depth+1); {
		case holds == no:
		case chosen == nil:
			chosen, certain = macro, holds == yes
		case macro.text != chosen.text:
			certain = false
		}
	}
	return chosen, certain
}

func (m *Macros) holds(macro *Macro, depth int) truth {
	type question struct {
		directive string
		depth     int
	}
	result := yes
	for g := macro.guard; g != nil && result != no; g = g.outer {
		known, ok := m.guards.Load(question{g.directive, depth})
		if !ok {
			known = evaluate(g.directive, &scope{project: m, depth: depth})
			m.guards.Store(question{g.directive, depth}, known)
		}
		value := known.(truth)
		if value == unknown && strings.Contains(g.directive, macro.Name) {
			if name, negated := definedTest(g.directive); name == macro.Name && m.takesDefault(macro) {
				value = boolean(negated).truth()
			}
		}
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
	headers  bool // and one that a header defines
}

// own finds a macro of the engine or of this file. It is nil after an #undef.
func (s *scope) own(name string) (macro *Macro, certain, found bool) {
	if macro := s.project.engine[name]; macro != nil {
		s.versions = s.versions || strings.Contains(name, "VERSION")
		return macro, true, true
	}
	if s.file == nil {
		return nil, false, false
	}
	for _, local := range slices.Backward(s.file.local[name]) {
		if builds := s.builds(); local.from <= s.offset && (local.builds&builds != 0 || local.builds == 0 || builds == 0) {
			return local.macro, local.certain && builds&^local.builds == 0, true
		}
	}
	return nil, false, false
}

// builds returns those that a name is looked up for: a view's own, or else the first that compiles the place.
func (s *scope) builds() uint8 {
	if s.project.only != 0 || !s.project.readsEveryArm() || s.file.buildDefines == 0 {
		return s.project.only
	}
	here := s.file.BuildsAt(int(s.offset))
	return here & -here
}

func (s *scope) lookup(name string) (macro *Macro, certain bool) {
	if macro, certain, found := s.own(name); found {
		return macro, certain
	}
	s.headers = s.headers || s.project.byName[name] != nil
	macro, certain = s.project.lookup(name, s.depth)
	if byBuild := s.project.definitionsByBuild(name); byBuild != nil && s.file != nil {
		macro, certain = firstDefined(byBuild, s.file.BuildsAt(int(s.offset))), false
	}
	if macro == nil || s.file != nil && !s.file.sees(macro) {
		return nil, false
	}
	return macro, certain
}

// expandable returns the project macro to expand for an identifier in code.
func (s *scope) expandable(t *Token) *Macro {
	if t.Kind != Identifier || !s.project.mayDefine(t) && s.file.localHashes&(1<<(t.hash%64)) == 0 {
		return nil
	}
	return s.definitionOf(t)
}

func (s *scope) definitionOf(t *Token) *Macro {
	if s.project.byName[t.Text] == nil && s.file.local[t.Text] == nil || s.project.opaque[t.Text] {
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
	capitals := looksLikeMacro(m.Name)
	if capitals && len(m.Name) > 3 {
		return true
	}
	if (capitals || strings.Contains(m.Name, "_")) && m.definition().functionLike {
		return true
	}
	header := path.Base(strings.ReplaceAll(m.Path, `\`, "/"))
	return slices.ContainsFunc(f.Includes, func(include Include) bool { return path.Base(include.Name) == header })
}

// paste is the fixed text that a macro glues before or after an argument.
type paste struct {
	prefix, suffix string
}

// Producing returns the header macros whose expansion can contain an identifier, directly or by pasting.
func (m *Macros) Producing(identifier string) []string {
	m.usersOnce.Do(m.indexBodies)
	found := slices.Clip(m.users[identifier])
	for size := 2; size <= len(identifier) && len(m.pastes) > 0; size++ {
		bit := uint64(1) << (size % 64)
		if m.pasteSizes[identifier[0]]&bit != 0 {
			found = append(found, m.pastes[paste{prefix: identifier[:size]}]...)
		}
		if suffix := identifier[len(identifier)-size:]; m.pasteSizes[suffix[0]]&bit != 0 {
			found = append(found, m.pastes[paste{suffix: suffix}]...)
		}
	}
	if len(found) == 0 {
		return nil
	}
	known, ok := m.producers.Load(identifier)
	if !ok {
		known, _ = m.producers.LoadOrStore(strings.Clone(identifier), m.withUsers(found))
	}
	return slices.Clone(known.([]string))
}

// withUsers adds to some macros those that spell them, at any depth.
func (m *Macros) withUsers(found []string) []string {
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
	m.users, m.pastes = map[string][]string{}, map[paste][]string{}
	addPaste := func(p paste, macro string) {
		m.pastes[p] = append(m.pastes[p], macro)
		text := p.prefix + p.suffix
		m.pasteSizes[text[0]] |= 1 << (len(text) % 64)
	}
	var buffer []Token // most macros are never expanded, so their tokens are not kept
	for name, c := range m.byName {
		for _, macro := range c.all {
			def := macro.parse(&buffer)
			for i, t := range def.body {
				if t.Kind != Identifier || slices.Contains(def.params, t.Text) {
					continue
				}
				switch before, after := at(def.body, i-1).Text == "##", at(def.body, i+1).Text == "##"; {
				case after && !before && len(t.Text) > 1:
					addPaste(paste{prefix: t.Text}, name)
				case before && !after && len(t.Text) > 1:
					addPaste(paste{suffix: t.Text}, name)
				default:
					m.users[t.Text] = append(m.users[t.Text], name)
				}
			}
		}
	}
}
