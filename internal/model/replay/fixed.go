package replay

import (
	"cmp"
	"errors"
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
)

// Reanalyse returns the program of the same project with an overlay standing in for the files that it holds.
type Reanalyse func(source.Overlay) (*program.Program, error)

// OtherFixes returns the fixes of the findings besides f whose code the run also passed.
func (t *Timeline) OtherFixes(f lint.Finding, findings []lint.Finding) (fixes []*diag.Fix) {
	for _, other := range findings {
		passed := slices.ContainsFunc(t.path.effects, func(e effect) bool { return e.instr == other.Instr })
		elsewhere := other.Instr != nil && other.Instr != f.Instr
		if passed && elsewhere && other.Fix != nil && other.Field == f.Field {
			fixes = append(fixes, other.Fix)
		}
	}
	return fixes
}

// WithFixes applies fixes in memory, reads the code again, and repeats the run: the same path under the same settings.
func (t *Timeline) WithFixes(fixes []*diag.Fix, reanalyse Reanalyse) (*Timeline, error) {
	var edits []diag.Edit
	for _, fix := range fixes {
		for _, edit := range fix.Edits {
			if !slices.Contains(edits, edit) { // fixes may share an include
				edits = append(edits, edit)
			}
		}
	}
	overlay, err := apply(edits)
	if err != nil {
		return nil, err
	}
	p, err := reanalyse(overlay)
	if err != nil {
		return nil, err
	}
	m := &move{from: t.experiment.program, to: p}
	x := m.experiment(t.experiment)
	if m.lost {
		return nil, errors.New("the fix replaces the code that was run")
	}
	w := x.walk(t.path.machine, t.path.choices)
	if w.lost {
		return nil, errors.New("with the fix, the same path cannot be taken")
	}
	fixed, err := x.perform(&w.path, t.exposure)
	if err != nil {
		return nil, err
	}
	return fixed.abridged(), nil
}

func apply(edits []diag.Edit) (source.Overlay, error) {
	overlay := source.Overlay{}
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	for _, edit := range slices.Backward(edits) {
		file := edit.Span.File
		text, err := file.Encode(edit.Text)
		if err != nil {
			return nil, err
		}
		raw, edited := overlay[file.Path]
		if !edited {
			raw = file.Raw
		}
		overlay[file.Path] = slices.Concat(raw[:file.RawOffset(edit.Span.Start)], text, raw[file.RawOffset(edit.Span.End):])
	}
	return overlay, nil
}

// move finds things again after edits.
type move struct {
	from, to *program.Program
	lost     bool
}

func (m *move) experiment(old *experiment) *experiment {
	x := *old
	x.repaired = true
	x.code, x.terms, x.class, x.entry = codeOf(m.to), newTerms(), m.class(old.class), m.entry(old.entry)
	x.watched, x.watchedIn, x.waypoints, x.fields = m.field(old.watched), m.class(old.watchedIn), nil, nil
	for _, n := range old.waypoints {
		x.waypoints = append(x.waypoints, m.instr(n))
	}
	for _, f := range old.fields {
		x.fields = append(x.fields, m.field(f))
	}
	return &x
}

func (m *move) class(old *sym.Class) *sym.Class {
	if old == nil {
		return nil
	}
	namesake := counterpart(old, m.from.ClassesNamed(old.Name), m.to.ClassesNamed(old.Name), func(*sym.Class) bool { return true })
	c := cmp.Or(namesake, m.to.EngineClass(old.Name))
	m.lost = m.lost || c == nil
	return c
}

func (m *move) field(old *sym.Field) *sym.Field {
	if old == nil {
		return nil
	}
	f := m.class(old.Class).Field(old.Name)
	m.lost = m.lost || f == nil
	return f
}

func (m *move) body(old *ir.Func) *ir.Func {
	fn := old.Function
	namesakes := func(p *program.Program) []*sym.Function {
		if c := fn.Class; c != nil {
			if p == m.to {
				c = m.class(c)
			}
			return c.Methods()
		}
		return p.Mentions(namesIn(old)...)
	}
	body := m.to.Body(counterpart(fn, namesakes(m.from), namesakes(m.to), func(other *sym.Function) bool {
		return other.HasBody() && other.Symbol() == fn.Symbol() && other.File.Path == fn.File.Path
	}))
	m.lost = m.lost || body == nil
	return body
}

// namesIn returns the fields and functions that a body names, by which it can be found again.
func namesIn(f *ir.Func) (names []string) {
	for _, n := range f.Instrs {
		if n.EachField(func(field *sym.Field) { names = append(names, field.Name) }); n.Call != nil {
			names = append(names, n.Call.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (m *move) entry(old *ir.Block) *ir.Block {
	switch {
	case old == nil:
	case old.Closure != nil:
		if closure := m.instr(old.Closure); closure != nil {
			return closure.Closure.Entry
		}
	default:
		if body := m.body(old.Func); body != nil {
			return body.Entry()
		}
	}
	return nil
}

// instr goes by position among the instructions that look alike, to which a fix adds none that a run could be aimed at.
func (m *move) instr(old *ir.Instr) (found *ir.Instr) {
	if body := m.body(old.Func()); body != nil {
		found = counterpart(old, old.Func().Instrs, body.Instrs, func(n *ir.Instr) bool {
			return n.Op == old.Op && n.How == old.How && n.Path.String() == old.Path.String() && n.Called() == old.Called()
		})
	}
	m.lost = m.lost || found == nil
	return found
}

func counterpart[T any](old *T, before, after []*T, alike func(*T) bool) *T {
	unlike := func(item *T) bool { return !alike(item) }
	before, after = slices.DeleteFunc(slices.Clone(before), unlike), slices.DeleteFunc(slices.Clone(after), unlike)
	if i := slices.Index(before, old); i >= 0 && len(before) == len(after) {
		return after[i]
	}
	return nil
}
