package rules_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/cpp"
)

// checkFocus holds a rule to the same findings in each file with a focus on it as without one. Most fixtures have one source
// file, so each function is also tried as if it had a file to itself.
func checkFocus(t *testing.T, rule *lint.Rule, u *driver.Unit) {
	if rule.Run == nil {
		return
	}
	run := func(focus *program.Focus) []lint.Finding {
		pass := &lint.Pass{Project: u.Project, Index: u.Index, Program: u.Program.Fork()}
		pass.Program.Focus = focus
		rule.Run(pass)
		return pass.Findings
	}
	all := run(nil)
	compare := func(place string, focus *program.Focus, holds func(lint.Finding) bool) {
		if diff := cmp.Diff(describeAll(all, holds), describeAll(run(focus), holds)); diff != "" {
			t.Errorf("with a focus on %s:\n%s", place, diff)
		}
	}
	for _, file := range u.Index.Files {
		functions := u.Index.FunctionsIn(func(f *cpp.File) bool { return f == file })
		compare(file.Path, program.NewFocus([]*sym.File{file.File}, functions), func(f lint.Finding) bool { return f.Span.File == file.Source })
		for _, fn := range functions {
			compare(fn.ID(), program.NewFocus(nil, []*sym.Function{fn}), func(f lint.Finding) bool {
				return f.Instr != nil && f.Span.File == file.Source && cpp.DefOf(fn).Contains(f.Span.Start)
			})
		}
	}
}

func describeAll(findings []lint.Finding, holds func(lint.Finding) bool) (lines []string) {
	at := func(s source.Span) string { return fmt.Sprint(s.Start, s.End) }
	for _, f := range findings {
		if !holds(f) {
			continue
		}
		line, related := fmt.Sprint(at(f.Span), f.Severity, f.Message, f.Help, f.Fix != nil), slices.Clone(f.Related)
		for _, flow := range f.Flows {
			related = append(related, flow.Steps...)
		}
		for _, r := range related {
			line += "\n" + at(r.Span) + r.Message
		}
		lines = append(lines, line)
	}
	return slices.Sorted(slices.Values(lines))
}
