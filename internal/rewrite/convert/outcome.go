package convert

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/output/report"
	"github.com/replint/replint/internal/rewrite/repair"
)

// Outcome is what a run did, or with Options.Diff what its patch would do.
type Outcome struct {
	// Made are the changes that were made. Risky ones wait only for --unsafe.
	Made, Risky, Blocked []*Change
	Advice               []Advice
	Result               *diag.Result // of the converted text
	Written              *repair.Outcome

	conversion *Conversion
	opts       Options
}

func (r *run) outcome(all []*Change, after *version, written *repair.Outcome) *Outcome {
	o := &Outcome{Result: after.result, Written: written, conversion: r.Conversion, opts: r.opts}
	for _, c := range all {
		switch {
		case len(c.Blockers) > 0:
			o.Blocked = append(o.Blocked, c)
		case r.isHeldBack(c):
			o.Risky = append(o.Risky, c)
		default:
			o.Made = append(o.Made, c)
		}
	}
	for _, plan := range after.plans {
		o.Advice = append(o.Advice, plan.Advice...)
	}
	// Places are shown in the text that is on disk when the run ends.
	edits := r.editsOf(o.Made)
	if r.opts.Diff {
		for i := range o.Advice {
			o.Advice[i].Span = original(o.Advice[i].Span, edits)
		}
		return o
	}
	for _, c := range all {
		c.Span = converted(c.Span, edits, after.overlay)
		for _, notes := range [][]Note{c.Blockers, c.Risks} {
			for i := range notes {
				notes[i].Span = converted(notes[i].Span, edits, after.overlay)
			}
		}
	}
	return o
}

// WorkRemains reports whether something is not converted, or the user has more to do.
func (o *Outcome) WorkRemains() bool {
	return len(o.Risky)+len(o.Blocked) > 0 || slices.ContainsFunc(o.Advice, func(a Advice) bool { return a.Work })
}

// Write prints what was converted, what was not and why, and the advice.
func (o *Outcome) Write(w io.Writer) error {
	var out strings.Builder
	line := func(format string, args ...any) {
		out.WriteString(report.Sanitize(fmt.Sprintf(format, args...)) + "\n")
	}
	list := func(heading string, changes []*Change, notes func(*Change) []Note) {
		if len(changes) > 0 {
			line("%s", heading)
		}
		for _, c := range changes {
			line("  %s", c.Name)
			for _, note := range notes(c) {
				line("    %s", o.describe(note))
			}
		}
	}
	risks := func(c *Change) []Note { return c.Risks }
	if len(o.Made) == 0 {
		line("Nothing was converted.")
	}
	list(o.headline(), o.Made, risks)
	if root := o.Written.PatchRoot(); len(o.Written.Patch) > 0 && root != o.opts.WorkDir {
		line("Run git apply in %s.", root)
	}
	list("--unsafe would convert "+o.count(o.Risky)+", for you to review:", o.Risky, risks)
	list("Left "+o.count(o.Blocked)+" unconverted:", o.Blocked, func(c *Change) []Note { return c.Blockers })
	for _, section := range []struct {
		heading string
		work    bool
	}{{"Left to do:", true}, {"Notes:", false}} {
		advice := slices.DeleteFunc(slices.Clone(o.Advice), func(a Advice) bool { return a.Work != section.work })
		if len(advice) > 0 {
			line("%s", section.heading)
		}
		for _, a := range advice {
			line("  %s", o.describe(a.Note))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (o *Outcome) headline() string {
	verb, files := "Converted", "files"
	if o.opts.Diff {
		verb = "Would convert"
	}
	if len(o.Written.Changed) == 1 {
		files = "file"
	}
	return fmt.Sprintf("%s %s, editing %d %s:", verb, o.count(o.Made), len(o.Written.Changed), files)
}

func (o *Outcome) count(changes []*Change) string {
	if len(changes) == 1 {
		return "1 " + o.conversion.One
	}
	return fmt.Sprintf("%d %s", len(changes), o.conversion.Many)
}

func (o *Outcome) describe(n Note) string {
	if n.Span.File == nil {
		return n.Text
	}
	return n.Span.Cite(report.RelativePath(o.opts.WorkDir, n.Span.File.Path)) + ": " + n.Text
}
