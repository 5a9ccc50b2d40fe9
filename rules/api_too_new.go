package rules

import (
	"fmt"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/rewrite/migrate"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "api-too-new", Category: lint.Abilities, Severity: diag.Error, BreaksBuild: true, Lane: lint.VersionsLane,
		Summary: "An API is newer than an engine that the code must build on",
		Details: `Code copied from a newer project or guide can name a function, field or type that the project's engine lacks.
A plugin can also build on its author's engine and fail on the oldest one it supports, which ` + "`oldest-engine`" + ` in the
configuration states.

This is an error, or a warning where the release that added the API is unverified. Under an ` + "`#if`" + ` whose value is unknown
it is a note, since that may be the version guard.`,
		Silent: []string{
			"A version guard keeps the code from the older engines.",
			"The project supplies the name itself, as a member or as a compatibility macro.",
			"The object's type is not known.",
		},
		Bad: `
// In a plugin that supports Unreal 5.3
SetNetUpdateFrequency(10.f);`,
		Good: `
#if UE_VERSION_OLDER_THAN(5, 5, 0)
NetUpdateFrequency = 10.f;
#else
SetNetUpdateFrequency(10.f);
#endif`,
		NoModel: "The code does not build, so there is nothing to run.",
		Run:     apiTooNew,
	})
}

func apiTooNew(p *lint.Pass) {
	for _, u := range migrate.EarlyUses(p.Index, supportOf(p), p.Program.WantsFile) {
		added := u.Addition
		f := diag.Finding{
			Severity: diag.Error, Subject: strings.TrimPrefix(added.Owner+"::"+added.Name, "::"),
			Help: asHelp(added.Advice) + ", behind a version guard if newer engines must build this too",
		}
		f.Message = fmt.Sprintf("%s needs Unreal %s, so this does not build on %s", f.Subject, added.Since, u.Engine)
		switch {
		case u.Uncertain():
			f.Severity = diag.Note
			f.Message += " unless the #if around it leaves it out"
		case added.Confidence == reference.Unverified:
			f.Severity = diag.Warning
		}
		reportSite(p, u.Site, f)
	}
}
