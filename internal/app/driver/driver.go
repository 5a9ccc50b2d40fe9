// Package driver runs the pipeline from paths to findings, in parallel. It prints nothing.
package driver

import (
	"fmt"
	"hash/maphash"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/config"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/reference"
	_ "github.com/replint/replint/rules" // registers them
)

// Options say what to check and how.
type Options struct {
	Paths             []string
	Engine            reference.Version // zero to detect it
	Configs           *config.Finder    // gives each project its configuration; nil for none
	Rules             []*lint.Rule
	Migration         *lint.Migration
	IncludeThirdParty bool
	ParseAll          bool
	Jobs              int // 0 for one per processor
	// Coverage gives every obligation a verdict. What is unknown or not understood becomes a diag.Unverified finding.
	Coverage bool
	// Adjust may change Rules and Coverage for the projects that follow one configuration.
	Adjust func(*config.Config, *Options) error
	// Absent hides files and folders, so that an overlay can stand for an earlier revision.
	Absent map[string]bool
	// Reuse keeps each file's text and syntax for the next run, which then reads only the overlay and what Forget names.
	Reuse bool
	// InPlace lets a run with Reuse take over the index of the last one, whose Units must no longer be used.
	InPlace bool
	// Annotate may add to a project's findings before they are filtered and merged. It is called from any goroutine.
	Annotate func(*Unit)
	// Progress is told how many files have been read. It is called from any goroutine.
	Progress func(done, total int)
}

// Discover finds the projects that the options lead to.
func (o Options) Discover(overlay source.Overlay) (*project.Workspace, error) {
	return project.Discover(o.Paths, project.Options{
		Overlay: overlay, Absent: o.Absent, Engine: o.Engine, IncludeThirdParty: o.IncludeThirdParty, Configs: o.Configs,
	})
}

// Driver checks one set of paths, as often as asked. Its methods must not be called concurrently.
type Driver struct {
	opts    Options
	workers *parallel.Pool

	workspace   *project.Workspace
	adjusted    map[*config.Config]Options
	known       map[string]bool // the workspace's C++ files that are on disk
	layoutSeed  maphash.Seed
	layoutState uint64

	request      request        // of the run under way
	lastFindings []diag.Finding // see Preview

	lock   sync.Mutex
	caches map[string]*projectCache // by project root
}

// New returns a driver that has read nothing yet.
func New(opts Options) *Driver {
	if opts.Jobs <= 0 {
		opts.Jobs = runtime.GOMAXPROCS(0)
	}
	return &Driver{opts: opts, workers: parallel.NewPool(opts.Jobs), layoutSeed: maphash.MakeSeed(), caches: map[string]*projectCache{}}
}

// Forget tells a driver with Reuse that a file changed on disk, appeared or vanished.
func (d *Driver) Forget(path string) {
	if !d.known[path] || !isFile(path) { // the text of C++ has no bearing on what a project holds
		d.workspace = nil
	}
	for _, cache := range d.caches {
		delete(cache.files, path)
	}
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// Check runs the rules. Findings of every severity are in the result.
func (d *Driver) Check(overlay source.Overlay) (*diag.Result, error) {
	return d.visit(overlay, func(*Unit) {})
}

// Verify is Check for the fix loop. It parses all of each file that a fix edits or would edit, so that a syntax error
// which an edit introduces cannot go unseen, and one that was there before is not blamed on the edit.
func (d *Driver) Verify(overlay source.Overlay) (*diag.Result, error) {
	return d.visit(overlay, func(u *Unit) {
		edited := map[string]bool{}
		for _, f := range u.Findings {
			for i := 0; f.Fix != nil && i < len(f.Fix.Edits); i++ {
				edited[f.Fix.Edits[i].Span.File.Path] = true
			}
		}
		u.guard("parsing edited files", func() {
			parallel.Each(d.workers, u.Index.FunctionsIn(func(f *cpp.File) bool { return edited[f.Path] || overlay[f.Path] != nil }),
				func(_ int, fn *sym.Function) { cpp.InfoOf(fn) })
		})
	})
}

// Analyse is Check that also returns each project's index and analysis, in the order of Result.Projects.
func (d *Driver) Analyse(overlay source.Overlay) (*diag.Result, []*Unit, error) {
	var lock sync.Mutex
	byRoot := map[*project.Project]*Unit{}
	result, err := d.visit(overlay, func(u *Unit) {
		lock.Lock()
		defer lock.Unlock()
		byRoot[u.Project] = u
	})
	if err != nil {
		return nil, nil, err
	}
	var units []*Unit
	for _, p := range d.workspace.Projects {
		units = append(units, byRoot[p])
	}
	return result, units, nil
}

// visit is Check that shows each project to visit, from any goroutine, before its memory is released.
func (d *Driver) visit(overlay source.Overlay, visit func(*Unit)) (*diag.Result, error) {
	if d.opts.Jobs > 1 {
		go preload()
	}
	if err := d.discover(overlay); err != nil {
		return nil, err
	}
	progress := d.progress()
	parts := make([]*diag.Result, len(d.workspace.Projects))
	// A project keeps only a few processors busy, so a large one that started last would leave processors idle.
	largestFirst := slices.Clone(d.workspace.Projects)
	slices.SortStableFunc(largestFirst, func(a, b *project.Project) int { return len(b.Files) - len(a.Files) })
	parallel.Each(d.workers, largestFirst, func(_ int, p *project.Project) {
		u := d.load(p, overlay, progress)
		d.runRules(u)
		u.Program.Interrupt = nil // only guarded work may be unwound
		if d.opts.Reuse && d.request.isWhole() {
			d.cacheOf(p).lowered = definitionsOf(u.Program.Lowered())
		}
		visit(u)
		parts[slices.Index(d.workspace.Projects, p)] = u.result()
	})
	return d.merge(parts), nil
}

// preload prepares what every run needs, on a processor that would be idle while the projects are sought.
var preload = sync.OnceFunc(func() {
	reference.Macros()
	reference.Classes()
	reference.Changes()
	for _, rule := range lint.Rules() {
		rule.Describe()
	}
})

// discover looks again only if the overlay has changed a descriptor, a setting or the list of files.
func (d *Driver) discover(overlay source.Overlay) error {
	if d.workspace != nil && d.opts.Reuse && d.layoutOf(overlay) == d.layoutState {
		return nil
	}
	d.workspace = nil
	workspace, err := d.opts.Discover(overlay)
	if err != nil {
		return err
	}
	if err := d.adjust(workspace); err != nil {
		return err
	}
	d.workspace = workspace
	if d.opts.Reuse {
		d.known = map[string]bool{}
		for _, p := range workspace.Projects {
			for _, f := range p.Files {
				_, unsaved := overlay[f.Path]
				d.known[f.Path] = !unsaved || isFile(f.Path)
			}
		}
		d.layoutState = d.layoutOf(overlay)
	}
	return nil
}

func (d *Driver) adjust(workspace *project.Workspace) error {
	d.adjusted = map[*config.Config]Options{}
	for _, p := range workspace.Projects {
		opts := d.opts
		if opts.Adjust != nil {
			if err := opts.Adjust(p.Config, &opts); err != nil {
				return err
			}
		}
		d.adjusted[p.Config] = opts
	}
	return nil
}

func (d *Driver) layoutOf(overlay source.Overlay) uint64 {
	var hash maphash.Hash
	hash.SetSeed(d.layoutSeed)
	for _, path := range slices.Sorted(maps.Keys(overlay)) {
		if !d.known[path] {
			fmt.Fprintln(&hash, path)
		}
		if project.Affects(path) {
			fmt.Fprintf(&hash, "%s\n", overlay[path])
		}
	}
	return hash.Sum64()
}

func (d *Driver) progress() func() {
	if d.opts.Progress == nil {
		return func() {}
	}
	var lock sync.Mutex
	done, total := 0, 0
	for _, p := range d.workspace.Projects {
		total += len(p.Files)
	}
	return func() {
		lock.Lock()
		defer lock.Unlock()
		done++
		d.opts.Progress(done, total)
	}
}
