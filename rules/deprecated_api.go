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
		Name: "deprecated-api", Category: lint.Core, Severity: diag.Error, Convention: true, Lane: lint.VersionsLane,
		Summary: "A networking API is deprecated, private or gone at the project's engine version",
		Details: `Engine releases turn fields into accessors, rename hooks and replace macros. Most old names first draw a
compiler warning and later stop building. A few go on building but no longer work.

This is an error when the code no longer builds or works, and otherwise a warning. It is also a warning when the engine
version is only assumed, when the change is unverified, or under an ` + "`#if`" + ` whose value is unknown. With an assumed
version, the message says what the sources show about the engine. The migration guide lists every change,
and ` + "`replint migrate`" + ` applies them for a newer engine than the project's own.`,
		Silent: []string{
			"The name belongs to a local, a parameter, another class, or an object whose type is not known.",
			"The code is meant only for older engines. If its guard misfires, `bad-version-guard` reports that.",
			"The code follows `PRAGMA_DISABLE_DEPRECATION_WARNINGS`.",
			"A macro such as `DOREPLIFETIME` is given the name, not the value.",
			"A compatibility macro named like the accessor spells the old name.",
		},
		Bad: `
ATurret::ATurret()
{
	NetUpdateFrequency = 10.f;
}`,
		Good: `
ATurret::ATurret()
{
	SetNetUpdateFrequency(10.f);
}`,
		Fix: `Rewrites reads, writes, calls, overrides, macros and includes. Safety depends on the API and the use, as the migration
guide sets out. No fix is safe where the version is assumed and the sources point to an engine before 4.27.
A plugin with an oldest engine gets a version guard where it needs one.`,
		NoModel: "Whether a name exists is decided by the compiler, and the model has no engine API.",
		Run:     deprecatedAPI,
	})
}

func supportOf(p *lint.Pass) migrate.Support {
	support := migrate.Support{Project: p.Project}
	if p.Migration != nil {
		support.KeepCompatible = p.Migration.KeepCompatible
	}
	return support
}

func reportSite(p *lint.Pass, site migrate.Site, f diag.Finding) {
	f.Span, f.Symbol = site.Span, site.Symbol()
	p.Report(lint.About{Class: site.Class}, f)
}

// asHelp turns sentences of the reference into the style of a finding's help.
func asHelp(advice string) string {
	return strings.ToLower(advice[:1]) + strings.TrimSuffix(advice[1:], ".")
}

func deprecatedAPI(p *lint.Pass) {
	engine := p.Project.Engine
	opts := migrate.Options{Support: supportOf(p), Migrating: p.Migration != nil}
	if engine.Known { // otherwise, a use in any file may say which engine it is
		opts.Wanted = p.Program.WantsFile
	}
	uses := migrate.Uses(p.Index, opts)
	telltale := earliestGone(p, uses)
	for _, u := range uses {
		change, status := u.Change, u.Change.StatusAt(engine.Version)
		// The change is certain if it had happened by the oldest release that the project can be on.
		certain := engine.Known || change.StatusAt(p.Project.Clue.AtLeast) == status
		f := diag.Finding{
			Severity: diag.Warning, Subject: change.API(), Message: describeChange(change, status, certain),
			Help: asHelp(u.Replacement.Advice), Fix: u.Fix,
		}
		switch {
		case status == reference.StatusDeprecated && change.Scope == reference.ScopeMigration:
			f.Severity = diag.Note
		case status > reference.StatusDeprecated && engine.Known && change.Confidence != reference.Unverified && !u.Uncertain():
			f.Severity = diag.Error
		case !certain && (status != reference.StatusDeprecated || change.StatusAt(reference.Oldest()) == reference.StatusCurrent):
			f.Message += "; " + doubtAboutEngine(p, change, telltale)
			f.Help = "set engine in replint.toml to the project's version. On " + engine.Version.String() + ", " + f.Help
		case !engine.Known:
			f.Help = "on " + engine.Version.String() + ", which is only assumed, " + f.Help
		}
		if u.Obstacle != "" {
			f.Help += ". There is no automatic fix here: " + u.Obstacle
		}
		f.Cause = f.Message + f.Help
		if u.Fix != nil {
			f.Cause += u.Fix.Safety.String()
		}
		reportSite(p, u.Site, f)
	}
}

// doubtAboutEngine says that the version is assumed, and what in the sources points to an older one.
func doubtAboutEngine(p *lint.Pass, reported, telltale *reference.Change) string {
	doubt := p.Project.Engine.Version.String() + " is only assumed"
	if clue := p.Project.Clue.String(); clue != "" {
		return doubt + ", and " + clue
	}
	if telltale == nil || reported.Gone == telltale.Gone {
		return doubt
	}
	return fmt.Sprintf("%s, and the use of %s points to an engine before %s, or a modified one", doubt, telltale.API(), telltale.Gone)
}

// earliestGone returns the API in use that the engine dropped first, among those that the project's engine may have, or nil.
func earliestGone(p *lint.Pass, uses []migrate.Use) (oldest *reference.Change) {
	for _, u := range uses {
		c := u.Change
		if !p.Project.Clue.AtLeast.Before(c.Gone) || c.Confidence == reference.Unverified || u.Uncertain() {
			continue
		}
		if oldest == nil || c.Gone.Before(oldest.Gone) {
			oldest = c
		}
	}
	return oldest
}

func describeChange(c *reference.Change, status reference.Status, certain bool) string {
	subject, gone := c.API(), "is gone"
	switch {
	case c.Form == reference.FormOverride:
		subject, gone = "this override of "+subject, "no longer builds"
	case c.Form == reference.FormMemberName:
		gone = "names a field that is private"
	case c.Form == reference.FormMovedType:
		gone = "has left " + c.Header
	case c.Form == reference.FormInclude:
		subject = "the include path " + subject
	case len(c.Overload.Counts)+len(c.Overload.Types) > 0:
		subject = "this form of " + subject
	case c.Private:
		gone = "is private"
	}
	switch {
	case status == reference.StatusGone && c.Form == reference.FormOverride:
		return fmt.Sprintf("%s %s by Unreal %s", subject, gone, c.Gone)
	case status == reference.StatusGone && !certain:
		return fmt.Sprintf("%s %s by Unreal %s, so this builds only on an older or a modified engine", subject, gone, c.Gone)
	case status == reference.StatusGone:
		return fmt.Sprintf("%s %s by Unreal %s, so this does not build", subject, gone, c.Gone)
	case status == reference.StatusSilent:
		return fmt.Sprintf("%s still builds but no longer works by Unreal %s: %s", subject, c.Silent, asHelp(c.Note))
	case c.Note != "" && c.Silent.IsZero():
		return fmt.Sprintf("%s is deprecated since Unreal %s: %s", subject, c.Deprecated, asHelp(c.Note))
	}
	return fmt.Sprintf("%s is deprecated since Unreal %s", subject, c.Deprecated)
}
