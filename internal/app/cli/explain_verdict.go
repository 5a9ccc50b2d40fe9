package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/output/report"
)

// writeVerdicts says what must hold on a line, and why it does or does not.
func writeVerdicts(text *strings.Builder, all []diag.Obligation, findings []lint.Finding, file *source.File, line int, quiet bool) {
	here := slices.DeleteFunc(slices.Clone(all), func(o diag.Obligation) bool {
		return o.Span.File != file || o.Span.From().Line > line || o.Span.To().Line < line
	})
	if len(here) == 0 && !quiet {
		return
	}
	text.WriteString("What must hold here?\n")
	if len(here) == 0 {
		text.WriteString("  replint sees nothing on this line that needs a dirty mark, a flush or a registration.\n")
	}
	slices.SortStableFunc(here, diag.CompareObligations)
	for _, o := range here {
		fmt.Fprintf(text, "  %s\n", report.Sanitize(fmt.Sprintf("%s: %s: %s", o.Verdict, o.Title(), o.Grounds())))
		isNote := func(f lint.Finding) bool { return f.Rule == "dormant-write" && f.Severity == diag.Note }
		if o.Kind == diag.Flush && o.Verdict == diag.Violated && slices.ContainsFunc(findings, isNote) {
			text.WriteString("    That does not prove that clients miss the change: the note above says what it depends on.\n")
		}
	}
	text.WriteByte('\n')
}
