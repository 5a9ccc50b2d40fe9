package driver_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/google/go-cmp/cmp"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/testing/linttest"
	"github.com/replint/replint/internal/testing/typist"
)

var (
	editProject = flag.String("edit-project", "", "a project to make random edits to, in a copy")
	editSeed    = flag.Uint64("edit-seed", 1, "the seed of the random edits")
	editCount   = flag.Int("edits", 100, "how many random edits to make")
)

// After each random edit, the preview, the findings and every kept body must be those of a driver that has kept nothing.
// In the end, nothing may hold on to the text from before an edit.
func TestRandomEditsEqualAFreshRun(t *testing.T) {
	for _, strict := range []bool{false, true} {
		t.Run(fmt.Sprint("strict=", strict), func(t *testing.T) {
			t.Parallel()
			s := newSession(t, strict)
			for i := 0; i < *editCount && !t.Failed(); i++ {
				s.step()
			}
			if t.Logf("%d runs were amended, and kept %d bodies", s.amended, s.kept); s.amended < *editCount/3 || s.kept == 0 {
				t.Error("too little was reused")
			}
			if all, held := s.oldTexts(); held > 0 {
				t.Errorf("%d of %d old texts are still in memory", held, all)
			}
		})
	}
}

type session struct {
	*typist.Typist
	t             *testing.T
	opts          driver.Options
	driver        *driver.Driver
	lastIndex     *cpp.Index
	lastBodies    []*ir.Func
	amended, kept int
	texts         map[weak.Pointer[source.File]]bool // every version of every file
}

func newSession(t *testing.T, strict bool) *session {
	dir := linttest.New(t, typist.Game).Dir
	if *editProject != "" {
		dir = t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(*editProject)); err != nil {
			t.Fatal(err)
		}
	}
	s := &session{t: t, opts: driver.Options{Paths: []string{dir}, Rules: lint.Rules(), Coverage: strict}}
	reusing := s.opts
	reusing.Reuse, reusing.InPlace = true, true
	s.driver = driver.New(reusing)
	result, units, err := s.driver.AnalyseUntil(nil, nil)
	s.must(err)
	// Edits elsewhere would seldom change a finding.
	stems := map[string]bool{}
	for _, f := range result.Findings {
		stems[source.Stem(f.Span.File.Path)] = true
	}
	var paths []string
	for _, u := range units {
		for _, f := range u.Index.Files {
			if stems[source.Stem(f.Path)] || len(stems) == 0 || *editProject == "" {
				paths = append(paths, f.Path)
			}
		}
	}
	s.Typist, s.texts = typist.New(t, *editSeed, paths, s.driver.Forget), map[weak.Pointer[source.File]]bool{}
	return s
}

func (s *session) must(err error) {
	if s.t.Helper(); err != nil {
		s.t.Fatal(err)
	}
}

// oldTexts counts the versions of files that an edit has replaced, and those among them that are still in memory.
func (s *session) oldTexts() (all, held int) {
	runtime.GC()
	runtime.GC() // the second empties the pools
	for pointer := range s.texts {
		if text := pointer.Value(); text == nil {
			all++
		} else if current := s.lastIndex.File(text.Path); current == nil || current.Source != text {
			all, held = all+1, held+1
		}
	}
	runtime.KeepAlive(s.driver)
	return all, held
}

func (s *session) step() {
	var done []string
	for len(done) == 0 || s.IntN(4) == 0 {
		done = append(done, s.Edit())
	}
	compare := func(what string, want, got []string) {
		if diff := cmp.Diff(want, got); diff != "" {
			s.t.Errorf("%s after %s (-fresh +kept):\n%s", what, strings.Join(done, " and "), diff)
		}
	}
	overlay := maps.Clone(s.Overlay)
	fresh, freshUnits, err := driver.New(s.opts).Analyse(overlay)
	s.must(err)

	open := []string{s.AnyPath(), s.AnyPath()}
	if preview, err := s.driver.Preview(overlay, open); !s.opts.Coverage || !errors.Is(err, driver.ErrNoPreview) {
		s.must(err)
		isOpen := func(path string) bool { return slices.Contains(open, path) }
		compare("the preview", describeIn(fresh, isOpen), describeIn(preview, isOpen))
	}
	if s.IntN(4) == 0 {
		s.interrupt(overlay)
	}
	result, units, err := s.driver.AnalyseUntil(overlay, new(atomic.Bool))
	s.must(err)
	everywhere := func(string) bool { return true }
	compare("the findings", describeIn(fresh, everywhere), describeIn(result, everywhere))
	compare("the fingerprints", describe(fresh), describe(result))
	compare("what was not understood", []string{fmt.Sprint(fresh.Incomplete)}, []string{fmt.Sprint(result.Incomplete)})
	for i, u := range units {
		want, got := describeBodies(freshUnits[i], u)
		compare("the bodies", want, got)
	}
	s.count(units[0])
}

// interrupt stops a run at whatever point it has reached after a moment.
func (s *session) interrupt(overlay source.Overlay) {
	var stop atomic.Bool
	time.AfterFunc(time.Duration(s.IntN(len(s.Paths)*200))*time.Microsecond, func() { stop.Store(true) })
	if _, _, err := s.driver.AnalyseUntil(overlay, &stop); !errors.Is(err, driver.ErrInterrupted) {
		s.must(err)
	}
}

func (s *session) count(u *driver.Unit) {
	bodies := u.Program.Lowered()
	if u.Index == s.lastIndex {
		s.amended++
	}
	for _, f := range bodies {
		if slices.Contains(s.lastBodies, f) {
			s.kept++
		}
	}
	for _, f := range u.Index.Files {
		s.texts[weak.Make(f.Source)] = true
	}
	s.lastIndex, s.lastBodies = u.Index, bodies
}

func place(span source.Span) string {
	if span.File == nil {
		return ""
	}
	return fmt.Sprint(span.File.Path, span.From(), span.Text())
}

// describeIn spells all that an editor is told of the findings in some files.
func describeIn(result *diag.Result, wanted func(path string) bool) []string {
	lines := slices.Clone(result.InternalErrors)
	for _, f := range result.Findings {
		if !wanted(f.Span.File.Path) {
			continue
		}
		lines = append(lines, fmt.Sprint(place(f.Span), f.Rule, f.Severity, f.Message, f.Help))
		related := slices.Clone(f.Related)
		for _, flow := range f.Flows {
			related = append(related, flow.Steps...)
		}
		for _, r := range related {
			lines = append(lines, place(r.Span)+r.Message)
		}
		for i := 0; f.Fix != nil && i < len(f.Fix.Edits); i++ {
			lines = append(lines, fmt.Sprint(place(f.Fix.Edits[i].Span), f.Fix.Edits[i].Text, f.Fix.Safety))
		}
	}
	return lines
}

// describeBodies lists the functions of two units, with the IR of those that the second has lowered.
func describeBodies(fresh, kept *driver.Unit) (want, got []string) {
	lowered := map[string]bool{}
	for _, f := range kept.Program.Lowered() {
		lowered[place(f.Function.Span())] = true
	}
	list := func(u *driver.Unit) (lines []string) {
		for _, fn := range u.Index.FunctionsIn(func(*cpp.File) bool { return true }) {
			if lines = append(lines, describeFunction(fn)); lowered[place(fn.Span())] {
				lines = append(lines, describeBody(u, u.Program.Body(fn)))
			}
		}
		return lines
	}
	return list(fresh), list(kept)
}

// describeFunction also tells a symbol that its class no longer has.
func describeFunction(fn *sym.Function) string {
	if fn == nil {
		return ""
	}
	return fmt.Sprint(fn.ID(), place(fn.Span()), place(fn.Declared().Span()), slices.Index(fn.Class.Methods(), fn))
}

func describeBody(u *driver.Unit, f *ir.Func) string {
	lines := []string{f.String()}
	for _, n := range f.Instrs {
		lines = append(lines, fmt.Sprint(n.Span().Start, n.Type(), describeFunction(n.Callee())))
		n.EachField(func(field *sym.Field) {
			lines = append(lines, fmt.Sprint(field.ID(), slices.Index(field.Class.Fields(), field)))
		})
		if root := n.Path.Prefix(0); root != nil && root.Global != nil {
			lines = append(lines, fmt.Sprint(place(root.Global.Span()), u.Index.Global(root.Global.Name, f.Function.File) == root.Global))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Enumerators)) {
		if e := f.Enumerators[name]; e != nil && e.Base != nil {
			lines = append(lines, place(e.Base.Span()))
		} else {
			lines = append(lines, fmt.Sprint(e))
		}
	}
	return strings.Join(lines, "\n")
}
