package migrate

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/internal/output/report"
	"github.com/replint/replint/reference"
)

// Move is a migration of some projects, which still have their present engine versions.
type Move struct {
	Projects           []*project.Project
	Code               []Code // of the same projects
	To, KeepCompatible reference.Version
	WorkDir            string // paths are shown relative to it
}

type checklist struct {
	Move
	text strings.Builder
}

// WriteChecklist prints what is left to do once the fixes are applied.
func (m Move) WriteChecklist(w io.Writer, remaining *diag.Result) error {
	c := &checklist{Move: m}
	c.findings("To change by hand:", remaining, func(f diag.Finding) bool { return f.Fix == nil && f.Severity > diag.Note })
	c.findings("Rewrites not applied:", remaining, func(f diag.Finding) bool { return f.Fix != nil })
	c.findings("Optional:", remaining, func(f diag.Finding) bool { return f.Fix == nil && f.Severity == diag.Note })
	if len(remaining.Incomplete) > 0 {
		c.heading("Not understood, so not migrated:")
	}
	for _, gap := range remaining.Incomplete {
		c.line(1, "%s:%d: %s", c.name(gap.Path), gap.Line, gap.Reason)
	}
	c.behaviour()
	c.lastSteps()
	_, err := io.WriteString(w, strings.TrimPrefix(c.text.String(), "\n"))
	return err
}

func (c *checklist) line(depth int, format string, args ...any) {
	c.text.WriteString(strings.Repeat("  ", depth) + report.Sanitize(fmt.Sprintf(format, args...)) + "\n")
}

func (c *checklist) heading(format string, args ...any) {
	c.text.WriteString("\n")
	c.line(0, format, args...)
}

func (c *checklist) name(path string) string {
	if relative, err := filepath.Rel(c.WorkDir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// findings lists places under what is wrong with them and what to do, each said once.
func (c *checklist) findings(heading string, result *diag.Result, wanted func(diag.Finding) bool) {
	list := slices.DeleteFunc(slices.Clone(result.Findings), func(f diag.Finding) bool { return !wanted(f) })
	action := func(f diag.Finding) string {
		if f.Fix != nil {
			return f.Fix.Safety.String() + " fix: " + f.Fix.Title
		}
		return f.Help
	}
	byAPI := func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Message, b.Message), cmp.Compare(action(a), action(b)))
	}
	slices.SortStableFunc(list, byAPI)
	for i, f := range list {
		if i == 0 {
			c.heading("%s", heading)
		}
		if i == 0 || byAPI(list[i-1], f) != 0 {
			c.line(1, "%s", f.Message)
			c.line(2, "%s", action(f))
		}
		c.line(3, "%s", f.Span.Cite(c.name(f.Span.File.Path)))
	}
}

// behaviour lists the changes that affect the code, those that need a decision first.
func (c *checklist) behaviour() {
	from, unknown := c.To, ""
	for _, p := range c.Projects {
		if !p.Engine.Known {
			unknown = " (the present version is unknown; state it with --engine)"
		}
		if presentVersion(p).Before(from) {
			from = presentVersion(p)
		}
	}
	effects := c.Effects()
	for _, section := range []struct {
		heading  string
		decision bool
	}{{"Behaviour that changes between %s and %s, for you to decide%s:", true}, {"Also different between %s and %s%s:", false}} {
		listed := slices.DeleteFunc(slices.Clone(effects), func(e Effect) bool { return e.NeedsDecision != section.decision })
		if len(listed) > 0 {
			c.heading(section.heading, from, c.To, unknown)
		}
		for _, e := range listed {
			c.line(1, "%s: %s", e.Since, e.Summary)
			c.line(2, "%s", e.Advice)
			for _, at := range e.Places {
				c.line(3, "%s: %s", at.Span.Cite(c.name(at.Span.File.Path)), at.What)
			}
		}
	}
}

func (c *checklist) lastSteps() {
	c.heading("Not covered: online sessions, net-driver settings, and all but networking.")
	for _, p := range c.Projects {
		switch {
		case p.Engine.Known && p.Engine.Version == c.To:
			c.line(0, "%s is already on %s: build it, and run replint check.", p.Name, c.To)
		case p.Engine.Known && c.To.Before(p.Engine.Version):
			c.line(0, "%s is on %s, which is newer than the target. replint does not rewrite code for an older engine.",
				p.Name, p.Engine.Version)
		case p.IsGame():
			c.line(0, "Last, switch EngineAssociation in %s to %s, build, and run replint check.", c.name(p.Descriptor), c.To)
		default:
			c.line(0, "Last, switch EngineAssociation to %s in the game that uses %s, build, and run replint check.", c.To, p.Name)
		}
	}
}
