package report

import (
	"fmt"
	"strings"

	"github.com/replint/replint/internal/base/diag"
)

const (
	assumedEngine = "assumed"
	maxGapsShown  = 20
)

// tally counts the findings of a result.
type tally struct {
	errors, warnings, notes int
	safeFixes, unsafeFixes  int
}

func tallyOf(findings []diag.Finding) tally {
	var t tally
	for _, f := range findings {
		switch f.Severity {
		case diag.Error:
			t.errors++
		case diag.Warning:
			t.warnings++
		default:
			t.notes++
		}
		switch {
		case f.Fix == nil:
		case f.Fix.Safety == diag.Safe:
			t.safeFixes++
		default:
			t.unsafeFixes++
		}
	}
	return t
}

func (w *writer) summary() {
	w.gaps()
	w.leftOut()
	for _, project := range w.result.Projects {
		w.project(project)
	}
	for _, failure := range w.result.InternalErrors {
		lines := strings.Split(strings.TrimSpace(failure), "\n") // a stack trace may follow
		w.printf("%s %s\n", w.paint(red, "internal error:"), Sanitize(lines[0]))
		for _, line := range lines[1:] {
			w.printf("  | %s\n", Sanitize(strings.ReplaceAll(line, "\t", "    ")))
		}
	}
	if len(w.result.Incomplete)+len(w.result.Projects)+len(w.result.InternalErrors) > 0 {
		w.WriteByte('\n')
	}
	emphasis := bold
	if len(w.result.Findings)+len(w.result.InternalErrors) == 0 && blindSpots(w.result) == "" {
		emphasis = green
	}
	w.printf("%s\n", w.paint(emphasis, totals(w.result)))
	if w.result.Coverage != nil {
		w.printf("%s\n", coverageLine(w.result.Coverage))
	}
	for _, line := range remarks(w.result) {
		w.printf("%s\n", line)
	}
}

func (w *writer) gaps() {
	gaps := w.result.Incomplete
	if len(gaps) == 0 {
		return
	}
	w.printf("%s\n", w.paint(yellow, "Not fully checked, so findings may be missing:"))
	for _, gap := range gaps[:min(len(gaps), maxGapsShown)] {
		w.printf("  %s:%d: %s\n", Sanitize(w.workPath(gap.Path)), gap.Line, Sanitize(gap.Reason))
	}
	if len(gaps) > maxGapsShown {
		w.printf("  and %d more; --format json lists them all\n", len(gaps)-maxGapsShown)
	}
}

func (w *writer) leftOut() {
	if len(w.result.LeftOut) > 0 {
		w.printf("%s\n", w.paint(bold, "Left out:"))
	}
	for _, part := range w.result.LeftOut {
		w.printf("  %s: %s\n", Sanitize(w.workPath(part.Path)), Sanitize(part.Reason))
	}
}

func (w *writer) project(p diag.Project) {
	origin := "from " + p.EngineSource
	if p.EngineSource == assumedEngine {
		origin = "assumed; set it with --engine"
		if p.EngineClue != "" {
			origin = "assumed, but " + p.EngineClue + "; set it with --engine"
		}
	}
	w.printf("%s %s\n", w.paint(bold, "Project "+Sanitize(w.workPath(p.Root))+":"),
		Sanitize(fmt.Sprintf("Unreal Engine %s (%s)", p.Engine, origin)))
	for _, setting := range p.Settings {
		state, origin := "off", "engine default"
		if setting.On {
			state = "on"
		}
		if setting.Source != "" {
			origin = setting.Source
		}
		line := fmt.Sprintf("%s: %s (%s)", setting.Name, state, origin)
		if setting.Except != "" {
			line += ", except on " + setting.Except
		}
		w.printf("  %s\n", Sanitize(line))
	}
	w.assets(p.Assets)
}

// totals returns one line that counts the findings. It holds no text of the user's.
func totals(result *diag.Result) string {
	t := tallyOf(result.Findings)
	files := whatWasChecked(result)
	line := "No findings in " + files + blindSpots(result) + "."
	if len(result.Findings) > 0 {
		var counts []string
		counts = appendIf(counts, t.errors, plural(t.errors, "error"))
		counts = appendIf(counts, t.warnings, plural(t.warnings, "warning"))
		counts = appendIf(counts, t.notes, plural(t.notes, "note"))
		line = fmt.Sprintf("Found %s in %s.", enumerate(counts), files)
	}
	if n := len(result.InternalErrors); n > 0 {
		line += fmt.Sprintf(" The run is incomplete: %s.", plural(n, "internal error"))
	}
	return line
}

// remarks returns a line each for what can be fixed, what is hidden and what was left out.
func remarks(result *diag.Result) []string {
	t := tallyOf(result.Findings)
	var fixable, omitted, lines []string
	fixable = appendIf(fixable, t.safeFixes, fmt.Sprintf("%d with `replint fix`", t.safeFixes))
	fixable = appendIf(fixable, t.unsafeFixes, fmt.Sprintf("%d with `replint fix --unsafe` (review the result)", t.unsafeFixes))
	lines = appendIf(lines, len(fixable), "Fixable: "+enumerate(fixable)+".")

	hidden := plural(result.Hidden, "note")
	if result.MinSeverity == diag.Error {
		hidden = plural(result.Hidden, "finding") + " below error"
	}
	lines = appendIf(lines, result.Hidden, "Hidden: "+hidden+" (show with --min-severity note).")

	omitted = appendIf(omitted, result.Suppressed, fmt.Sprintf("%d suppressed", result.Suppressed))
	omitted = appendIf(omitted, result.Baselined, fmt.Sprintf("%d in the baseline", result.Baselined))
	omitted = appendIf(omitted, result.Unchanged, fmt.Sprintf("%d outside the changed files", result.Unchanged))
	return appendIf(lines, len(omitted), "Not reported: "+enumerate(omitted)+".")
}

func appendIf(list []string, count int, text string) []string {
	if count == 0 {
		return list
	}
	return append(list, text)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func enumerate(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
