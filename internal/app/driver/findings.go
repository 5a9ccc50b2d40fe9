package driver

import (
	"slices"
	"sync"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/gate/suppress"
)

func (d *Driver) runRules(u *Unit) {
	if d.opts.ParseAll {
		parallel.Each(d.workers, u.Index.FunctionsIn(func(*cpp.File) bool { return true }), func(_ int, fn *sym.Function) {
			u.guard(fn.File.Path, func() { u.Program.Body(fn) })
		})
	}
	found, ran := d.runLanes(u)
	u.guard("filtering findings", func() { d.filter(u, found, ran) })
	if d.opts.Annotate != nil {
		u.guard("running the model", func() { d.opts.Annotate(u) })
	}
}

func (d *Driver) readSuppressions(u *Unit, files []*cpp.File) {
	sets := make([]*suppress.Set, len(files))
	parallel.Each(d.workers, files, func(i int, f *cpp.File) {
		if f.Reported && d.request.wants(f.Path) {
			u.guard(f.Path, func() { sets[i] = suppress.Read(f.Source, f.Syntax.Skipped) })
		}
	})
	u.suppressions = map[*source.File]*suppress.Set{}
	for i, set := range sets {
		if set != nil {
			u.suppressions[files[i].Source] = set
		}
	}
}

// filter keeps the findings that the user asked for and has not suppressed.
func (d *Driver) filter(u *Unit, found []lint.Finding, ran []string) {
	files := map[*source.File]*cpp.File{}
	for _, f := range u.Index.Files {
		files[f.Source] = f
	}
	keep := func(f lint.Finding) {
		file := files[f.Span.File] // nil for a Build.cs or Target.cs
		switch {
		case !d.request.wants(f.Span.File.Path):
		case file != nil && !file.Reported, f.Span.Node() != nil && !u.adaptToBlueprint(&f.Finding):
		case u.suppressions[f.Span.File].Silences(f.Finding):
			u.suppressed, u.Silenced = u.suppressed+1, append(u.Silenced, f)
		case u.Project.Config.Ignores(f.Span.File.Path, f.Rule):
			u.Silenced = append(u.Silenced, f)
		case u.unnoticed(f): // after the suppressions, which so stay in use
		default:
			capFromBlueprint(&f.Finding)
			capInEditorModule(file, &f.Finding)
			if severity, overridden := u.Project.Config.Severity(f.Rule); overridden {
				f.Severity = severity
			}
			f.Message += onlyIn(file, f.Span.Start)
			f.Fix = allowedFix(f.Fix, files)
			u.Findings = append(u.Findings, f)
		}
	}
	// Code that a macro or a lambda repeats is found more than once.
	slices.SortStableFunc(found, func(a, b lint.Finding) int { return diag.Compare(a.Finding, b.Finding) })
	for _, f := range slices.CompactFunc(found, func(a, b lint.Finding) bool { return diag.Compare(a.Finding, b.Finding) == 0 }) {
		keep(f)
	}
	if slices.Contains(ran, suppress.UnusedRule) {
		for _, f := range u.Index.Files {
			for _, finding := range unusedSuppressions(u, f, u.suppressions[f.Source].All(), ran) {
				keep(finding)
			}
		}
	}
}

// unnoticed reports whether a finding is about code that can affect no networked game.
func (u *Unit) unnoticed(f lint.Finding) bool {
	if f.Instr == nil {
		return false
	}
	uses := usage.Of(u.Program)
	rule, err := lint.Find(f.Rule)
	if uses.Unnoticed(f.Instr) {
		return err != nil || !rule.BreaksBuild
	}
	aboutMachines := err == nil && rule.Category == lint.Machines && !f.Field.Replicated()
	return aboutMachines && uses.SinglePlayer(f.Instr) && uses.SinglePlayer(f.Calls...)
}

// capInEditorModule lowers a warning about what players would see, in a module that no packaged game has.
func capInEditorModule(file *cpp.File, f *diag.Finding) {
	if file == nil || file.Module == nil || !file.Module.EditorOnly || f.Severity != diag.Warning {
		return
	}
	if rule, err := lint.Find(f.Rule); err == nil && rule.ConcernsPlayers() {
		f.Severity, f.Message = diag.Note, f.Message+"; only the editor has this module"
	}
}

func unusedSuppressions(u *Unit, f *cpp.File, all []*suppress.Suppression, ran []string) (findings []lint.Finding) {
	if len(all) == 0 {
		return nil
	}
	known := append(lint.Names(), diag.Unverified)
	functionAt := sync.OnceValue(func() func(int) *sym.Function { return u.Index.FunctionFinder(f) })
	for _, s := range all {
		finding := diag.Finding{
			Rule: suppress.UnusedRule, Severity: diag.Warning, Span: s.Span, Subject: s.Span.Text(),
			Message: s.Problem(known, ran), Help: "correct the comment, or delete it",
		}
		if finding.Message == "" {
			continue
		}
		unread := len(f.Syntax.Problems) > 0 || f.Syntax.Skipped(s.Span.Start)
		if fn := functionAt()(s.Span.Start); fn != nil {
			finding.Symbol, unread = fn.Symbol(), cpp.InfoOf(fn).Problem != nil || unread
		}
		// In code that was not read, the finding that it silences would not have been seen.
		if unread {
			finding.Message = s.Problem(known, nil)
		}
		if finding.Message != "" {
			findings = append(findings, lint.Finding{Finding: finding})
		}
	}
	return findings
}

// allowedFix applies what holds for every rule: other people's code is not edited, and no edit is safe where replint
// cannot tell what is compiled.
func allowedFix(fix *diag.Fix, files map[*source.File]*cpp.File) *diag.Fix {
	if fix == nil || len(fix.Edits) == 0 {
		return nil
	}
	allowed := *fix
	for _, edit := range fix.Edits {
		switch file := files[edit.Span.File]; {
		case edit.Span.Node() != nil:
			return nil
		case file == nil:
		case file.ThirdParty && !file.Reported:
			return nil
		case allowed.Safety == diag.Unsafe:
		case file.Syntax.Uncertain(edit.Span.Start):
			allowed.Safety, allowed.Title = diag.Unsafe, fix.Title+
				"; it is under an #if whose value is unknown, so check which engines compile it"
		case len(file.Syntax.Problems) > 0:
			allowed.Safety, allowed.Title = diag.Unsafe, fix.Title+"; part of the file was not understood"
		}
	}
	return &allowed
}
