package migrate

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/reference"
)

// EarlyUse is a use of an API in code that an engine without it compiles.
type EarlyUse struct {
	Site
	Addition *reference.Addition
	Engine   reference.Version // the oldest such engine
}

// EarlyUses returns the uses in reported files of APIs that a supported engine lacks.
func EarlyUses(ix *cpp.Index, support Support, wanted func(*sym.File) bool) (uses []EarlyUse) {
	floor := support.Floor(nil)
	for _, file := range ix.Files {
		if v := support.Floor(file); v.Before(floor) {
			floor = v
		}
	}
	f := newFinder(ix, wanted)
	for _, addition := range reference.Additions() {
		if floor.AtLeast(addition.Since) {
			continue
		}
		var early []EarlyUse
		for _, site := range f.additionSites(addition) {
			// A macro may well expand to something else on the older engine.
			if oldest := support.Oldest(site); oldest.Before(addition.Since) && (site.Macro == nil || oldest == ix.Project.Engine.Version) {
				early = append(early, EarlyUse{site, addition, oldest})
			}
		}
		if len(early) > 0 && !f.definedAnywhere(addition.Name) {
			uses = append(uses, early...)
		}
	}
	return uses
}

func (f *finder) additionSites(addition *reference.Addition) []Site {
	a := api{form: addition.Form, owner: addition.Owner, name: addition.Name}
	switch a.form {
	case reference.FormType:
		return f.typeNames(a)
	case reference.FormCall:
		return append(f.inBodies(a), f.overrides(a)...)
	}
	return f.inBodies(a)
}

// definedAnywhere reports whether the project has a macro of that name, even in an arm that is not read.
func (f *finder) definedAnywhere(name string) bool {
	return slices.ContainsFunc(f.ix.Files, func(file *cpp.File) bool {
		return strings.Contains(file.Source.Text, name) &&
			slices.ContainsFunc(cppparse.ScanMacros(file.Path, file.Source.Text), func(m *cppparse.Macro) bool { return m.Name == name })
	})
}
