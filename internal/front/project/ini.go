package project

import (
	"strings"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/base/source"
)

// iniEntry is a line `Key=Value`.
type iniEntry struct {
	section, key, value string
	operator            byte // one of "+-.!" in front of the key, or zero
	path                string
	line                int
	file                *source.File
}

func (e iniEntry) asSwitch() Switch { return Switch{On: IsTrue(e.value), Path: e.path, Line: e.line} }

// iniEntries are the lines of a stack of files, weakest first.
type iniEntries []iniEntry

// parseIni returns a file's entries as the engine reads them, and the first sign of damage.
func parseIni(file *source.File) (entries iniEntries, problem *diag.Incomplete) {
	if problem = damage(file); problem != nil {
		return nil, problem
	}
	complain := func(line int, reason string) {
		if problem == nil {
			problem = &diag.Incomplete{Line: line, Reason: reason}
		}
	}
	section := ""
	for number := 1; number <= file.LineCount(); number++ {
		written := withoutComment(file.Line(number).Text())
		line := strings.TrimSpace(written)
		key, value, assigns := strings.Cut(line, "=")
		switch {
		case strings.HasPrefix(written, "[") && strings.HasSuffix(line, "]"):
			section = strings.TrimSpace(line[1 : len(line)-1])
		case strings.HasPrefix(line, "["):
			complain(number, "the engine takes this for no section: the line must start with [ and end with ]")
		case !assigns || key == "" || strings.ContainsAny(key[:1], ";#"):
		case section == "":
			complain(number, "the engine ignores this setting, since no section comes before it")
		default:
			e := iniEntry{section: section, value: iniValue(value), path: file.Path, line: number, file: file}
			if strings.ContainsAny(key[:1], "+-.!") {
				e.operator, key = key[0], key[1:]
			}
			e.key = strings.TrimSpace(key)
			entries = append(entries, e)
		}
	}
	return entries, problem
}

// withoutComment cuts a line at a // outside quotes. A semicolon makes a comment only at the start of a line.
func withoutComment(line string) string {
	quoted := false
	for i := range len(line) {
		if quoted = quoted != (line[i] == '"'); !quoted && strings.HasPrefix(line[i:], "//") {
			return line[:i]
		}
	}
	return line
}

var quotedValue = lazy.Regexp(`^"((?:[^"\\]|\\.)*)"`)

func iniValue(text string) string {
	text = strings.TrimSpace(text)
	if match := quotedValue().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return text
}

// lookup returns the entry that is left in force for a key, among those that pass a test.
func (entries iniEntries) lookup(key string, counts func(iniEntry) bool) (last iniEntry, ok bool) {
	for _, e := range entries {
		switch {
		case !strings.EqualFold(e.key, key) || !counts(e):
		case e.operator == '!', e.operator == '-' && strings.EqualFold(e.value, last.value):
			last, ok = iniEntry{}, false
		case e.operator != '-':
			last, ok = e, true
		}
	}
	return last, ok
}

// variableSections are the sections that set console variables, strongest first.
var variableSections = []string{"ConsoleVariables", "SystemSettings", "/Script/Engine.NetworkSettings"}

// consoleVariable returns a console variable as the Engine ini files leave it.
func (entries iniEntries) consoleVariable(name string, byDefault bool) Switch {
	for _, section := range variableSections {
		e, ok := entries.lookup(name, func(e iniEntry) bool {
			return strings.EqualFold(e.section, section) && hasSuffixFold(e.path, "Engine.ini")
		})
		if ok {
			return e.asSwitch()
		}
	}
	return Switch{On: byDefault}
}

// ClassSwitch returns a flag in the ini section [/Script/Module.Class], for a class given with its C++ prefix.
// It does not look at the sections of the class's ancestors.
func (p *Project) ClassSwitch(class, key string) (Switch, bool) {
	if len(class) < 2 {
		return Switch{}, false
	}
	e, ok := p.ini.lookup(key, func(e iniEntry) bool {
		module, name, _ := strings.Cut(e.section, ".")
		return strings.EqualFold(name, class[1:]) && strings.HasPrefix(strings.ToLower(module), "/script/")
	})
	return e.asSwitch(), ok
}

var startsNonZero = lazy.Regexp(`^[-+]?0*[1-9]`)

// IsTrue reports whether an ini value switches something on. The engine matches a word whole and reads a number from
// the start, so "True ; why" is off while "1 ; why" is on.
func IsTrue(value string) bool {
	return oneOf(value, "True", "Yes", "On") || startsNonZero().MatchString(value)
}
