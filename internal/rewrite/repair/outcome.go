package repair

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/replint/replint/fixes"
	"github.com/replint/replint/internal/base/diag"
)

// Outcome is what a run did, or with Options.Diff what its patch would do.
type Outcome struct {
	// Result describes the files as they now are on disk. With Options.Diff, that is with nothing fixed.
	Result *diag.Result
	// Remaining describes the files with the fixes applied. It differs from Result only with Options.Diff.
	Remaining *diag.Result
	Applied   map[string]int // fixes by rule
	Changed   []string       // absolute paths, sorted
	Skipped   []fixes.Skipped
	Abandoned []Abandoned
	Patch     []byte // only with Options.Diff

	opts      Options
	patchRoot string
}

// Abandoned is a finding in Outcome.Remaining whose fix could not be applied.
type Abandoned struct {
	Finding diag.Finding
	Reason  string
}

func newOutcome(done *fixes.Outcome, final *checked, rules map[string]string, opts Options) *Outcome {
	o := &Outcome{Result: final.result, Remaining: final.result, Applied: map[string]int{}, Skipped: done.Skipped, opts: opts}
	for _, fix := range done.Applied {
		o.Applied[rules[fix.ID]]++
	}
	for _, change := range done.Changes {
		o.Changed = append(o.Changed, change.Path)
	}
	reasons := map[string]string{}
	for _, abandoned := range done.Abandoned {
		reasons[fmt.Sprint(abandoned.Fix)] = abandoned.Reason
	}
	for _, offer := range final.offers {
		if offer.err != nil {
			o.Abandoned = append(o.Abandoned, Abandoned{*offer.finding, offer.err.Error()})
		} else if reason, ok := reasons[fmt.Sprint(offer.fix)]; ok {
			o.Abandoned = append(o.Abandoned, Abandoned{*offer.finding, reason})
		}
	}
	return o
}

// PatchRoot returns the directory in which git apply takes the patch.
func (o *Outcome) PatchRoot() string { return o.patchRoot }

// WriteSummary prints what was fixed, and what was not and why.
func (o *Outcome) WriteSummary(w io.Writer) error {
	var out strings.Builder
	o.describeApplied(&out)
	if len(o.Skipped) > 0 {
		fmt.Fprintf(&out, "Skipped %s:\n", count(len(o.Skipped), "file", "files"))
	}
	for _, skipped := range o.Skipped {
		fmt.Fprintf(&out, "  %s: %s\n", o.name(skipped.Path), printable(skipped.Reason))
	}
	if len(o.Abandoned) > 0 {
		fmt.Fprintf(&out, "Could not apply %s:\n", count(len(o.Abandoned), "fix", "fixes"))
	}
	for _, a := range o.Abandoned {
		span := a.Finding.Span
		fmt.Fprintf(&out, "  %s: %s: %s\n", span.Cite(o.name(span.File.Path)), a.Finding.Rule, printable(a.Reason))
	}
	if n := o.unsafeOnOffer(); n > 0 {
		fmt.Fprintf(&out, "--unsafe would apply %s review.\n", count(n, "more fix, which needs", "more fixes, which need"))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (o *Outcome) describeApplied(out *strings.Builder) {
	if len(o.Changed) == 0 {
		out.WriteString("No fixes applied.\n")
		return
	}
	total, verb := 0, "Applied"
	for _, n := range o.Applied {
		total += n
	}
	if o.opts.Diff {
		verb = "Would apply"
	}
	fmt.Fprintf(out, "%s %s to %s:\n", verb, count(total, "fix", "fixes"), count(len(o.Changed), "file", "files"))
	for _, rule := range slices.Sorted(maps.Keys(o.Applied)) {
		fmt.Fprintf(out, "  %*d %s\n", len(strconv.Itoa(total)), o.Applied[rule], rule)
	}
	if o.opts.Diff && o.patchRoot != o.opts.WorkDir {
		fmt.Fprintf(out, "Run git apply in %s.\n", printable(o.patchRoot))
	}
}

func (o *Outcome) unsafeOnOffer() int {
	n := 0
	for _, finding := range o.Remaining.Findings {
		if !o.opts.Unsafe && finding.Fix != nil && finding.Fix.Safety == diag.Unsafe {
			n++
		}
	}
	return n
}

func (o *Outcome) name(path string) string {
	if relative, err := filepath.Rel(o.opts.WorkDir, path); err == nil {
		path = relative
	}
	return printable(filepath.ToSlash(path))
}

// printable keeps a file's name from acting on the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
