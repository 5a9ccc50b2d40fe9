package driver

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/front/project"
)

// ErrInterrupted ends a run that was no longer wanted.
var ErrInterrupted = program.ErrInterrupted

// ErrNoPreview is returned with Options.Coverage: whether unread code is worth a note depends on all that the rules ask.
var ErrNoPreview = errors.New("a strict run has no preview")

// request narrows one run. The zero value asks for everything.
type request struct {
	focus     map[string]bool // the paths whose findings are wanted; nil for all
	interrupt *atomic.Bool
}

func (r request) wants(path string) bool { return r.focus == nil || r.focus[path] }

func (r request) interrupted() bool { return r.interrupt != nil && r.interrupt.Load() }

// isWhole reports whether the run has asked all that a check asks.
func (r request) isWhole() bool { return r.focus == nil && !r.interrupted() }

// Preview is a quicker Check for the findings in some files. Those of other files are the last AnalyseUntil's: they are there
// because findings that look alike are numbered across files in their fingerprints. The rest of the result is partial.
func (d *Driver) Preview(overlay source.Overlay, paths []string) (*diag.Result, error) {
	if err := d.discover(overlay); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(d.workspace.Projects, func(p *project.Project) bool { return d.adjusted[p.Config].Coverage }) {
		return nil, ErrNoPreview
	}
	d.request.focus = map[string]bool{}
	defer func() { d.request = request{} }()
	for _, path := range paths {
		d.request.focus[path] = true
	}
	return d.Check(overlay)
}

// AnalyseUntil is Analyse that soon gives up once interrupt is set. It then returns ErrInterrupted, and units that are good
// only for their projects and indexes.
func (d *Driver) AnalyseUntil(overlay source.Overlay, interrupt *atomic.Bool) (*diag.Result, []*Unit, error) {
	d.request.interrupt = interrupt
	defer func() { d.request = request{} }()
	result, units, err := d.Analyse(overlay)
	if err != nil {
		return nil, nil, err
	}
	if d.request.interrupted() {
		return nil, units, ErrInterrupted
	}
	d.lastFindings = slices.Clone(result.Findings)
	return result, units, nil
}

// narrow tells a unit's program what the run is for.
func (r request) narrow(u *Unit) {
	if u.Program.Interrupt = r.interrupt; r.focus == nil {
		return
	}
	var files []*sym.File
	for _, f := range u.Index.Files {
		if r.focus[f.Path] {
			files = append(files, f.File)
		}
	}
	u.Program.Focus = program.NewFocus(files, u.Index.FunctionsIn(func(f *cpp.File) bool { return slices.Contains(files, f.File) }))
}

// outOfFocus returns the findings that a preview takes from the last whole run.
func (d *Driver) outOfFocus() (findings []diag.Finding) {
	for _, f := range d.lastFindings {
		if !d.request.wants(f.Span.File.Path) {
			findings = append(findings, f)
		}
	}
	return findings
}
