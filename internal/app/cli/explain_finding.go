package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/report"
)

// explainFindings tells those that read the same, such as two uses of an old name on one line, only once.
func explainFindings(text *strings.Builder, u *driver.Unit, findings []lint.Finding, reanalyse replay.Reanalyse, width int) {
	var told []string
	for _, f := range findings {
		var account strings.Builder
		explainFinding(&account, u, f, reanalyse, width)
		told = appendNew(told, account.String())
	}
	text.WriteString(strings.Join(told, ""))
}

func appendNew(texts []string, text string) []string {
	if slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

func explainFinding(text *strings.Builder, u *driver.Unit, f lint.Finding, reanalyse replay.Reanalyse, width int) {
	fmt.Fprintf(text, "%s: %s: %s [%s]\n", location(f.Span), f.Severity, report.Sanitize(f.Message), f.Rule)
	quote(text, f.Span)
	for _, related := range f.Related {
		fmt.Fprintf(text, "  %s: %s\n", location(related.Span), report.Sanitize(related.Message))
		quote(text, related.Span)
	}
	if n := replay.ActiveOverride(u.Program, f.Class, f.Field); n != nil && n != f.Instr {
		fmt.Fprintf(text, "\n%s is sent %s. While it is off, no client gets it, whatever is changed here. What follows supposes that it is on.\n",
			f.Field.Name, report.Sanitize(replay.WhileActive(n)))
	}
	t, err := replay.Finding(u.Program, f, replay.PlainestRun)
	if err != nil {
		explainUntraced(text, f, err)
		return
	}
	writeTimeline(text, t, width)
	if f.Fix != nil {
		explainFix(text, u, f, t, reanalyse, width)
	}
	fmt.Fprintf(text, "%s\n\n", modelCaveat)
}

// quote shows the line on which some C++ starts.
func quote(text *strings.Builder, at source.Span) {
	if code := oneLine(at.File.Line(at.From().Line).Text()); code != "" && project.IsSource(at.File.Path) {
		fmt.Fprintf(text, "    | %s\n", code)
	}
}

func oneLine(code string) string {
	const longest = 200
	line := []rune(strings.Join(strings.Fields(code), " "))
	if len(line) > longest {
		line = append(line[:longest], []rune("...")...)
	}
	return report.Sanitize(string(line))
}

// explainUntraced gives the finding's own steps, and the rule's account of what goes wrong.
func explainUntraced(text *strings.Builder, f lint.Finding, why error) {
	for _, flow := range f.Flows {
		fmt.Fprintf(text, "  %s:\n", report.Sanitize(flow.Title))
		for _, step := range flow.Steps {
			fmt.Fprintf(text, "    %s: %s\n", location(step.Span), report.Sanitize(step.Message))
		}
	}
	if rule, err := lint.Find(f.Rule); err == nil && !rule.BreaksBuild {
		fmt.Fprintf(text, "\nAbout this rule: %s\n", openingProse(rule.Details))
	}
	fmt.Fprintf(text, "\nThere is no trace: %s.\n\n", report.Sanitize(strings.TrimSuffix(why.Error(), ".")))
}

// openingProse returns the start of a rule's details on one line, up to any table.
func openingProse(details string) string {
	const mostParagraphs = 2 // the first may tell of another case than this one
	prose, _, _ := strings.Cut(strings.TrimSpace(details), "\n\n|")
	paragraphs := strings.Split(prose, "\n\n")
	about := strings.Join(strings.Fields(strings.Join(paragraphs[:min(len(paragraphs), mostParagraphs)], " ")), " ")
	if strings.HasSuffix(about, ":") { // it leads into a list that is left out
		about = about[:strings.LastIndex(about, ". ")+1]
	}
	return about
}

// dependsOnMachines reports whether it matters to a finding which machines run its line.
func dependsOnMachines(f lint.Finding) bool {
	rule, err := lint.Find(f.Rule)
	if f.Rule == "rpc-unvalidated" { // it gives its own way to the line, and any other is beside the point
		return false
	}
	return f.Instr != nil && (err != nil || rule.ConcernsPlayers() || rule.Category == lint.Machines)
}

func explainFix(text *strings.Builder, u *driver.Unit, f lint.Finding, t *replay.Timeline, reanalyse replay.Reanalyse, width int) {
	title := fmt.Sprintf("the %s fix (%s)", f.Fix.Safety, report.Sanitize(f.Fix.Title))
	fixed, err := t.WithFixes([]*diag.Fix{f.Fix}, reanalyse)
	if others := t.OtherFixes(f, u.Findings); err == nil && !fixed.Agree() && len(others) > 0 {
		title += " and those of the other findings on this path"
		fixed, err = t.WithFixes(append(others, f.Fix), reanalyse)
	}
	if err != nil {
		fmt.Fprintf(text, "\nThere is no trace with %s: %s.\n", title, report.Sanitize(err.Error()))
		return
	}
	if f.Field != nil && f.Field.Type().Referent() != nil {
		title += ", if clients have or can load what " + f.Field.Name + " points to"
	}
	fmt.Fprintf(text, "\nThe same run with %s, at the lines of the fixed code:\n\n%s", title, fixed.TableWithin(width))
	if !fixed.Agree() {
		fmt.Fprintln(text, "So this fix is not enough: look for another defect on the same path.")
	}
}

func writeRepairs(text *strings.Builder, findings []lint.Finding, lists []*checklist.List) {
	if len(findings) == 0 {
		return
	}
	text.WriteString("What to change:\n")
	for _, list := range lists {
		for _, step := range list.Steps {
			if step.Moots {
				fmt.Fprintf(text, "  - First: %s. So %s.\n", report.Sanitize(step.Reason), report.Sanitize(step.Advice))
			}
		}
	}
	var advice []string
	repairs := map[string][]string{}
	for _, f := range findings {
		help := fmt.Sprintf("  - %s [%s]\n", report.Sanitize(f.Help), f.Rule)
		advice, repairs[help] = appendNew(advice, help), appendNew(repairs[help], describeFix(f.Fix))
	}
	for _, help := range advice {
		text.WriteString(help + strings.Join(repairs[help], ""))
	}
}

func describeFix(fix *diag.Fix) string {
	if fix == nil {
		return "    There is no automatic fix.\n"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "    The %s fix (%s):\n", fix.Safety, report.Sanitize(fix.Title))
	if writeEdits(&text, fix.Edits); fix.Safety == diag.Unsafe {
		text.WriteString("    Unsafe means that it may change how the game builds or behaves, so review it.\n")
	}
	return text.String()
}

// writeEdits shows the lines that a fix takes out and puts in. Edits that share a line are shown together.
func writeEdits(text *strings.Builder, edits []diag.Edit) {
	edits = slices.SortedStableFunc(slices.Values(edits), func(a, b diag.Edit) int {
		return cmp.Or(strings.Compare(a.Span.File.Path, b.Span.File.Path), a.Span.Start-b.Span.Start)
	})
	for len(edits) > 0 {
		first, file := edits[0].Span, edits[0].Span.File
		whole := file.Line(first.From().Line)
		after, done := "", whole.Start
		for ; len(edits) > 0 && edits[0].Span.File == file && edits[0].Span.Start <= whole.End; edits = edits[1:] {
			at := edits[0].Span
			after += source.Span{File: file, Start: done, End: at.Start}.Text() + edits[0].Text
			done, whole.End = at.End, max(at.End, file.Line(at.To().Line).End)
		}
		after += source.Span{File: file, Start: done, End: whole.End}.Text()
		fmt.Fprintf(text, "      %s\n", location(first))
		writeChangedLines(text, linesOf(whole.Text()), linesOf(after))
	}
}

func linesOf(code string) (lines []string) {
	for line := range strings.Lines(code) {
		if oneLine(line) != "" {
			lines = append(lines, oneLine(line))
		}
	}
	return lines
}

// writeChangedLines keeps the lines that stay, which show where the new ones go.
func writeChangedLines(text *strings.Builder, before, after []string) {
	for _, line := range before {
		if !slices.Contains(after, line) {
			fmt.Fprintf(text, "      - %s\n", line)
		}
	}
	for _, line := range after {
		sign := "+"
		if slices.Contains(before, line) {
			sign = " "
		}
		fmt.Fprintf(text, "      %s %s\n", sign, line)
	}
}
