package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/base/source"
)

// descriptor is what matters of a .uproject or a .uplugin.
type descriptor struct {
	path string
	file *source.File // nil if it could not be read

	EngineAssociation           string
	EngineVersion               string
	Installed                   bool
	MarketplaceURL, FabURL      string
	AdditionalPluginDirectories []string
	TargetPlatforms             []string
	EnabledByDefault            *bool
	Plugins                     []pluginReference
	Modules                     []moduleReference
}

type moduleReference struct {
	Name, Type string
	targetList
}

// keepsInEditor reports whether the descriptor, which may be nil, leaves a module out of every packaged game.
func (d *descriptor) keepsInEditor(module string) bool {
	return d != nil && slices.ContainsFunc(d.Modules, func(m moduleReference) bool {
		editorType := oneOf(m.Type, "Editor", "EditorNoCommandlet", "EditorAndProgram", "UncookedOnly")
		return strings.EqualFold(m.Name, module) && (editorType || !m.isPackaged())
	})
}

// keepsPluginInEditor is keepsInEditor for all of a plugin, which may be nil.
func (d *descriptor) keepsPluginInEditor(plugin *Plugin) bool {
	return d != nil && plugin != nil && slices.ContainsFunc(d.Plugins, func(r pluginReference) bool {
		return strings.EqualFold(r.Name, plugin.Name) && !r.isPackaged()
	})
}

// readDescriptor never fails: a broken descriptor still marks a project, and says nothing about it.
func readDescriptor(d *disk, path string) *descriptor {
	desc := &descriptor{path: path}
	if file := d.read(path); file != nil {
		desc.file = file
		if line, err := decodeLenient(file, desc); err != nil {
			d.report(path, line, "cannot read all of the descriptor: "+err.Error())
		}
	}
	return desc
}

// enabled returns the plugins that the descriptor switches on.
func (d *descriptor) enabled() []string {
	var names []string
	for _, plugin := range d.Plugins {
		if plugin.Enabled {
			names = append(names, plugin.Name)
		}
	}
	return names
}

func (d *descriptor) mentions(name string) bool {
	return slices.ContainsFunc(d.Plugins, func(r pluginReference) bool { return strings.EqualFold(r.Name, name) })
}

// enabledByDefault reports whether a project's plugin runs when the project does not mention it.
func (d *descriptor) enabledByDefault() bool { return d.EnabledByDefault == nil || *d.EnabledByDefault }

// bought reports whether a plugin came from a store. Installed alone is often left on by a plugin's own authors.
func (d *descriptor) bought() bool {
	return d.Installed && (d.MarketplaceURL != "" || d.FabURL != "" || d.EngineVersion != "")
}

// decodeLenient reads a JSON object as people edit them: with comments, and commas missing, doubled or trailing.
// Keys ignore case, and a value of the wrong type is an error that spares the others. On failure it also returns the line.
func decodeLenient[T any](file *source.File, into *T) (int, error) {
	if problem := damage(file); problem != nil {
		return problem.Line, errors.New(problem.Reason)
	}
	tokens, _ := tokenize(file.Text)
	if len(tokens) == 0 || !tokens[0].is("{") {
		return 1, errors.New("not a JSON object")
	}
	var strict []byte
	ends := make([]int, len(tokens)) // of each token, in strict
	afterValue := false
	for i, t := range tokens {
		if !t.is(",") {
			if afterValue && !t.is("}") && !t.is("]") && !t.is(":") {
				strict = append(strict, ',')
			}
			strict = appendJSON(strict, t)
			afterValue = t.kind != punctuation || t.is("}") || t.is("]")
		}
		ends[i] = len(strict)
	}
	lineOf := func(offset int64) int {
		at, _ := slices.BinarySearch(ends, int(offset))
		return file.Position(tokens[min(at, len(tokens)-1)].start).Line
	}
	err := json.Unmarshal(strict, into)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return lineOf(broken.Offset), broken
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return lineOf(mistyped.Offset), fmt.Errorf("%s is left out, since it cannot be a JSON %s", mistyped.Field, mistyped.Value)
	}
	return 1, err
}

func appendJSON(strict []byte, t token) []byte {
	if t.kind == word {
		// No number is ever read, and this way none can be malformed.
		if isDigit(t.text[0]) || t.text[0] == '-' {
			return append(strict, '0')
		}
		return append(strict, strings.ToLower(t.text)...)
	}
	if t.kind == punctuation {
		return append(strict, t.text...)
	}
	if quoted := []byte(`"` + t.text + `"`); json.Valid(quoted) {
		return append(strict, quoted...)
	}
	quoted, _ := json.Marshal(t.text)
	return append(strict, quoted...)
}
