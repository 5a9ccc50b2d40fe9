package project

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/reference"
)

// The console variables that Iris depends on.
const (
	IrisVariable          = "net.Iris.UseIrisReplication"
	SubobjectListVariable = "net.SubObjects.DefaultUseSubObjectReplicationList"
)

const irisPlugin = "Iris"

// IrisSince returns the first release that has Iris.
func IrisSince() reference.Version { return irisSince }

// WithIris returns a view of the project in which Iris is switched on.
func (p *Project) WithIris() *Project {
	view := *p
	view.Settings.Iris.On = true
	return &view
}

// IrisBuilt reports whether the targets compile Iris in, and where they say so.
func (p *Project) IrisBuilt() Switch {
	if p.Engine.Version.AtLeast(irisAlwaysBuiltSince) {
		return Switch{On: true}
	}
	built := p.targetSwitch("bUseIris")
	if built.Path == "" {
		built.On = !p.IsGame() || p.Engine.Version.AtLeast(irisBuiltByDefaultSince)
	}
	return built
}

// LacksIrisPlugin reports whether the project is a game that does not enable the Iris plugin.
func (p *Project) LacksIrisPlugin() bool { return p.IsGame() && !p.irisPlugin }

// ReplicationDrivers returns the ini lines that give a net driver a replication graph.
func (p *Project) ReplicationDrivers() (installed []IniLine) {
	const key = "ReplicationDriverClassName"
	for _, e := range p.ini {
		if !strings.EqualFold(e.key, key) || e.value == "" || oneOf(e.value, "None") {
			continue
		}
		if last, _ := p.ini.lookup(key, func(other iniEntry) bool { return strings.EqualFold(other.section, e.section) }); last == e {
			installed = append(installed, e.asLine())
		}
	}
	return installed
}

func (p *Project) sameDrivers(other *Project) bool {
	return (len(p.ReplicationDrivers()) > 0) == (len(other.ReplicationDrivers()) > 0)
}

// IrisRefusal returns the ini line that keeps the game's net driver from using Iris.
func (p *Project) IrisRefusal() (IniLine, bool) {
	for _, line := range slices.Backward(p.IniList("IrisNetDriverConfigs")) {
		if oneOf("GameNetDriver", line.Member("NetDriverName"), line.Member("NetDriverDefinition")) {
			return line, !IsTrue(line.Member("bCanUseIris"))
		}
	}
	return IniLine{}, false
}

// IniLine is a value in an ini file.
type IniLine struct {
	Value string
	Span  source.Span
}

func (e iniEntry) asLine() IniLine { return IniLine{e.value, e.file.Line(e.line)} }

var structMember = lazy.Regexp(`(\w+)\s*=\s*"?([^",()]*)`)

// Member returns one member of a value such as (Name=A, Size=2), or "".
func (l IniLine) Member(name string) string {
	for _, match := range structMember().FindAllStringSubmatch(l.Value, -1) {
		if strings.EqualFold(match[1], name) {
			return strings.TrimSpace(match[2])
		}
	}
	return ""
}

// IniList returns the elements that the project's ini files leave in an array.
func (p *Project) IniList(key string) (lines []IniLine) {
	for _, e := range p.ini {
		switch {
		case !strings.EqualFold(e.key, key):
		case e.operator == '!':
			lines = nil
		case e.operator == '-':
			lines = slices.DeleteFunc(lines, func(l IniLine) bool { return strings.EqualFold(l.Value, e.value) })
		default:
			lines = append(lines, e.asLine())
		}
	}
	return lines
}

// Variable returns the line that gives a console variable its value.
func (p *Project) Variable(name string) (IniLine, bool) {
	set := p.ini.consoleVariable(name, false)
	for _, e := range p.ini {
		if e.path == set.Path && e.line == set.Line {
			return e.asLine(), true
		}
	}
	return IniLine{}, false
}

// SetsUpIris reports whether Build.cs calls SetupIrisSupport, under any condition.
func (m *Module) SetsUpIris() bool {
	return m.script != nil && slices.ContainsFunc(m.script.tokens, func(t token) bool { return t.is("SetupIrisSupport") })
}

// SetUpIris returns the insertion of SetupIrisSupport into Build.cs, or false if that offers no safe place.
func (m *Module) SetUpIris() (diag.Edit, bool) {
	s := m.script
	if s == nil || s.body < 0 {
		return diag.Edit{}, false
	}
	const statement = "SetupIrisSupport(Target);" // ModuleRules has a Target of its own, whatever the parameter is called
	for _, a := range slices.Backward(m.additions) {
		if a.always {
			return s.insertLine(a.end+1, s.file.Indent(s.at(a.start).start), statement), true
		}
	}
	return s.insertLine(s.body, s.bodyIndent(), statement), true
}

// EnableIrisPlugin returns the edit that lists the plugin in the game's descriptor. It returns false if the descriptor is
// damaged, or has an entry for the plugin already.
func (p *Project) EnableIrisPlugin() (diag.Edit, bool) {
	if p.descriptorFile == nil || damage(p.descriptorFile) != nil {
		return diag.Edit{}, false
	}
	s := parseScript(p.descriptorFile)
	named := func(name string) func(token) bool {
		return func(t token) bool { return t.kind == literal && strings.EqualFold(t.text, name) }
	}
	if !s.sound || !s.match(0, "{") || s.pair[0] < 2 || slices.ContainsFunc(s.tokens, named(irisPlugin)) {
		return diag.Edit{}, false
	}
	unit, newline := s.file.Indent(s.at(1).start), ""
	if s.startsLine(1) {
		newline = s.file.Newline(s.at(0).end)
	}
	line := func(depth int, text string) string { return newline + strings.Repeat(unit, depth) + text }
	entry := line(2, "{") + line(3, `"Name": "`+irisPlugin+`",`) + line(3, `"Enabled": true`) + line(2, "}")
	for i, t := range s.tokens {
		if s.around[i] == 0 && named("Plugins")(t) && s.match(i+1, ":") {
			return s.appendValue(i+2, entry), s.match(i+2, "[")
		}
	}
	return s.appendValue(0, line(1, `"Plugins": [`)+entry+line(1, "]")), true
}

// appendValue adds to the JSON list or object that opens at a token.
func (s *script) appendValue(open int, text string) diag.Edit {
	last := s.at(s.pair[open] - 1)
	if !last.is(",") && !last.is("[") {
		text = "," + text
	}
	return s.insert(last.end, text)
}

// IniAddition is a line for a section of DefaultEngine.ini.
type IniAddition struct{ Section, Line string }

// HasEngineIni reports whether the project has a DefaultEngine.ini that AddToEngineIni can edit.
func (p *Project) HasEngineIni() bool { return p.engineIni != nil && damage(p.engineIni) == nil }

// AddToEngineIni returns the insertions of some lines, each at the end of its section. Those at one offset must keep their order.
func (p *Project) AddToEngineIni(additions []IniAddition) []diag.Edit {
	f := p.engineIni
	entries, _ := parseIni(f)
	var inPlace, atEnd []diag.Edit
	var done []string
	for _, first := range additions {
		if slices.Contains(done, first.Section) {
			continue
		}
		done = append(done, first.Section)
		end := len(strings.TrimRight(f.Text, "\r\n"))
		newline, text := f.Newline(0), ""
		for _, a := range additions {
			if a.Section == first.Section {
				text += newline + a.Line
			}
		}
		own := slices.DeleteFunc(slices.Clone(entries), func(e iniEntry) bool { return !strings.EqualFold(e.section, first.Section) })
		if len(own) > 0 && !strings.HasSuffix(own[len(own)-1].value, `\`) {
			end = f.Line(own[len(own)-1].line).End
			inPlace = append(inPlace, diag.Edit{Span: f.Span(end, end), Text: text})
		} else {
			atEnd = append(atEnd, diag.Edit{Span: f.Span(end, end), Text: newline + newline + "[" + first.Section + "]" + text})
		}
	}
	return append(inPlace, atEnd...)
}
