package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/reference"
)

// Parse is Load for a file that has been read already.
func Parse(file *source.File) (*Config, error) {
	root, err := readDocument(file)
	if err != nil {
		return nil, err
	}
	// The keys of a newer format would only be reported as misspelt.
	if checkVersion(root); len(root.doc.problems) > 0 {
		return nil, root.doc.problems[0]
	}
	c := &Config{path: file.Path, severities: map[string]diag.Severity{}, oldestEngines: map[string]reference.Version{}}
	root.fields(map[string]func(value){
		"version":          func(value) {},
		"engine":           func(v value) { c.engine = parsed(v, reference.ParseSupportedVersion) },
		"topology":         func(v value) { c.topology = parsed(v, parseTopology) },
		"select":           func(v value) { c.selected = c.readRules(v) },
		"ignore":           func(v value) { c.ignored = c.readRules(v) },
		"min-severity":     func(v value) { c.minSeverity = parsed(v, diag.ParseSeverity) },
		"fail-on":          func(v value) { c.failOn = parsed(v, ParseThreshold) },
		"strict":           func(v value) { c.strict = readBool(v) },
		"trust-clients":    func(v value) { c.trustClients = readBool(v) },
		"baseline":         func(v value) { c.baseline = parsed(v, c.parsePath) },
		"exclude":          func(v value) { c.exclude = parsedList(v, parseGlob) },
		"third-party":      func(v value) { c.thirdParty = parsedList(v, parseGlob) },
		"first-party":      func(v value) { c.firstParty = parsedList(v, parseGlob) },
		"authority-tests":  func(v value) { c.authorityTests = parsedList(v, parseName) },
		"settings":         c.readSettings,
		"severity":         c.readSeverities,
		"per-path-ignores": c.readPathIgnores,
		"plugins":          c.readPlugins,
		"dirty-functions":  c.readDirtyFunctions,
	})
	if err := errors.Join(root.doc.problems...); err != nil {
		return nil, err
	}
	return c, nil
}

func checkVersion(root value) {
	for _, v := range root.entries() {
		if v.key != "version" {
			continue
		}
		if number, _ := v.data.(int64); number > Version {
			v.fail("the file has format version %d and this replint reads version %d: update replint", number, Version)
		} else if number < 1 {
			v.fail(`"version" is the format of this file and must be %d; the key for Unreal's version is "engine"`, Version)
		}
	}
}

func readBool(v value) bool {
	on, ok := v.data.(bool)
	if !ok {
		v.fail("%q must be true or false, without quotes", v.key)
	}
	return on
}

func (c *Config) readSettings(table value) {
	into := func(target **Override) func(value) {
		return func(v value) { *target = &Override{On: readBool(v), Line: v.line} }
	}
	table.fields(map[string]func(value){
		"push-model":        into(&c.overrides.PushModel),
		"iris":              into(&c.overrides.Iris),
		"auto-registration": into(&c.overrides.AutoRegistration),
		"subobject-list":    into(&c.overrides.SubobjectList),
	})
}

func (c *Config) readRule(v value) string {
	name := parsed(v, func(text string) (string, error) { return strings.ToLower(strings.TrimSpace(text)), nil })
	c.mentions = append(c.mentions, ruleMention{name, v.line})
	return name
}

func (c *Config) readRules(list value) (names []string) {
	for _, item := range list.items() {
		names = append(names, c.readRule(item))
	}
	return names
}

func (c *Config) readSeverities(table value) {
	for _, entry := range table.entries() {
		c.severities[c.readRule(entry.name())] = parsed(entry, diag.ParseSeverity)
	}
}

func (c *Config) readPathIgnores(table value) {
	for _, entry := range table.entries() {
		ignore := pathIgnore{paths: globs{parsed(entry.name(), parseGlob)}}
		for _, item := range entry.items() {
			rule, _ := item.data.(string)
			if rule != everyRule && rule != diag.Unverified {
				rule = c.readRule(item)
			}
			ignore.rules = append(ignore.rules, rule)
		}
		c.pathIgnores = append(c.pathIgnores, ignore)
	}
}

func (c *Config) readPlugins(table value) {
	for _, plugin := range table.entries() {
		plugin.fields(map[string]func(value){
			"oldest-engine": func(v value) {
				c.oldestEngines[strings.ToLower(plugin.key)] = parsed(v, reference.ParseSupportedVersion)
			},
		})
	}
}

func (c *Config) readDirtyFunctions(table value) {
	for _, entry := range table.entries() {
		c.dirtyFunctions = append(c.dirtyFunctions,
			DirtyFunction{Name: parsed(entry.name(), parseName), Properties: parsedList(entry, parseName)})
	}
}

func (c *Config) parsePath(text string) (string, error) {
	if text == "" {
		return "", errors.New("the path is empty")
	}
	if err := checkPath(text); err != nil {
		return "", err
	}
	path := filepath.FromSlash(strings.ReplaceAll(text, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	return filepath.Join(filepath.Dir(c.path), path), nil
}

var qualifiedName = lazy.Regexp(`^[\pL_][\pL\pN_]*(::[\pL_][\pL\pN_]*)*$`)

func parseName(text string) (string, error) {
	if !qualifiedName().MatchString(text) {
		return "", fmt.Errorf("%q is not a C++ name: write Name or Class::Name", text)
	}
	return text, nil
}
