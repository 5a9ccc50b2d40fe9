package driver

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/blueprint"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/front/cpp/lower"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/internal/gate/suppress"
	"github.com/replint/replint/reference"
)

// Unit is one project, analysed.
type Unit struct {
	Project    *project.Project
	Index      *cpp.Index
	Program    *program.Program
	Blueprints *blueprint.FrontEnd
	Findings   []lint.Finding // in reported files and not suppressed; they have no fingerprints yet
	Silenced   []lint.Finding // by a comment or a per-path ignore
	// Obligations are those in reported files, with Options.Coverage.
	Obligations []diag.Obligation

	opts         Options // as adjusted for the project
	libraries    []diag.LeftOut
	undeclared   []string // classes with methods but no declaration
	filesRead    int
	readLibrary  bool // a reported file is part of a bundled library
	suppressions map[*source.File]*suppress.Set
	suppressed   int
	lock         sync.Mutex
	incomplete   []diag.Incomplete
	panics       []string
}

// Unreadable returns the files and the class declarations that are missing from the index.
func (u *Unit) Unreadable() []diag.Incomplete { return u.incomplete }

// Rules returns the rules that ran.
func (u *Unit) Rules() []*lint.Rule { return u.opts.Rules }

// guard runs one file's or one rule's work, so that a panic costs only that.
func (u *Unit) guard(what string, work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			u.lock.Lock()
			defer u.lock.Unlock()
			u.panics = append(u.panics, fmt.Sprintf("%s: %v", what, cause))
		}
	}()
	work()
}

// projectCache holds what one run leaves for the next.
type projectCache struct {
	files    map[string]*parsedFile
	target   reference.Version
	defined  []*cppparse.Macro
	macros   *cppparse.Macros
	scripted project.Definitions
	last     *Unit                       // with Options.InPlace
	lowered  map[*cppparse.Function]bool // the definitions that the rules needed
}

type parsedFile struct {
	path                          string       // empty if the file could not be read
	source                        *source.File // nil for a large file of a library
	inOverlay                     bool
	err                           error
	unreal, hasDirective, library bool     // see findLibraries
	qualifiers                    []uint32 // see qualifiersIn
	definesMethods                bool     // of the project's classes
	scanned                       bool
	defined                       []*cppparse.Macro
	macros                        *cppparse.Macros // that syntax was parsed with
	syntax                        *cppparse.File
}

func (d *Driver) cacheOf(p *project.Project) *projectCache {
	d.lock.Lock()
	defer d.lock.Unlock()
	cache := d.caches[p.Root]
	if cache == nil {
		cache = &projectCache{}
	}
	if d.opts.Reuse {
		d.caches[p.Root] = cache
	}
	return cache
}

// load reads and outlines a project's files.
func (d *Driver) load(p *project.Project, overlay source.Overlay, progress func()) *Unit {
	u, cache := &Unit{Project: p, opts: d.adjusted[p.Config]}, d.cacheOf(p)
	assetsRead := u.readAssets()
	parsed := make([]parsedFile, len(p.Files))
	parallel.Each(d.workers, p.Files, func(i int, f project.File) {
		u.guard(f.Path, func() { parsed[i] = read(f.Path, overlay, cache.files[f.Path]) })
	})
	u.libraries = findLibraries(p, parsed)
	macros := d.outline(u, cache, overlay, parsed, progress)
	for d.reclaim(u, overlay, parsed, macros) {
		u.libraries = findLibraries(p, parsed)
		macros = d.outline(u, cache, overlay, parsed, func() {})
	}
	cache.files = make(map[string]*parsedFile, len(parsed))
	files := make([]*cpp.File, 0, len(parsed))
	for i, f := range p.Files {
		file := &parsed[i]
		if file.path != "" && file.err == nil {
			cache.files[f.Path] = file
		}
		u.readLibrary = u.readLibrary || file.library && f.Reported
		if file.syntax != nil && !file.library {
			files = append(files, cpp.NewFile(f, file.source, file.syntax))
		} else if file.err != nil && (f.Reported || !f.ThirdParty) {
			u.incomplete = append(u.incomplete, diag.Incomplete{Path: f.Path, Line: 1, Reason: "cannot be read: " + file.err.Error()})
		}
	}
	u.filesRead = len(cache.files)
	var kept []*ir.Func
	var amended bool
	parallel.Both(d.workers, func() {
		if kept, amended = d.amend(u, cache, files); !amended {
			u.Index = cpp.New(p, files, macros, d.workers)
		}
	}, func() {
		u.findMissingHeaders(parsed)
		d.readSuppressions(u, files)
	})
	if <-assetsRead; !amended {
		u.Blueprints = blueprint.Declare(u.Index.Table, p, d.workers)
	}
	u.Program = program.New(u.Index.Table, u.Project, u.Project.Config, d.workers, lower.FrontEnd{Index: u.Index}, u.Blueprints)
	for _, f := range kept {
		u.Program.Adopt(f)
	}
	d.request.narrow(u)
	if len(cache.lowered) > 0 && d.request.isWhole() { // rules would ask for them a few at a time
		u.guard("reading functions ahead", func() { u.Program.Bodies(u.Index.FunctionsOf(cache.lowered)) })
	}
	if d.opts.InPlace {
		cache.last = u
	}
	return u
}

// outline parses the files that are in no library: first for their macros, on which the outlines depend.
func (d *Driver) outline(u *Unit, cache *projectCache, overlay source.Overlay, parsed []parsedFile, progress func()) *cppparse.Macros {
	p := u.Project
	parallel.Each(d.workers, p.Files, func(i int, f project.File) {
		file := &parsed[i]
		if file.path != "" && file.source == nil && !file.library {
			u.guard(f.Path, func() { file.source, file.err = overlay.Read(f.Path) })
		}
		if file.source != nil && !file.library && !file.scanned && sym.IsHeader(f.Path) {
			u.guard(f.Path, func() { file.defined, file.scanned = cppparse.ScanMacros(f.Path, file.source.Text), true })
		}
	})
	macros := cache.macrosFor(p, parsed)
	parallel.Each(d.workers, longestFirst(parsed), func(_ int, file *parsedFile) {
		if file.source != nil && !file.library && file.macros != macros {
			file.macros, file.syntax = macros, nil
			u.guard(file.path, func() { file.syntax = cppparse.Parse(file.path, file.source.Text, macros) })
		}
		progress()
	})
	return macros
}

// longestFirst orders files so that no processor starts on a long one when the others are nearly done. A parser's buffers then
// also get their size at once.
func longestFirst(parsed []parsedFile) []*parsedFile {
	files := make([]*parsedFile, len(parsed))
	for i := range parsed {
		files[i] = &parsed[i]
	}
	slices.SortFunc(files, func(a, b *parsedFile) int { return b.length() - a.length() })
	return files
}

func (f *parsedFile) length() int {
	if f.source == nil {
		return 0
	}
	return len(f.source.Text)
}

// amend brings the last run's index up to date, which works unless types have changed. It returns the bodies that still hold.
func (d *Driver) amend(u *Unit, cache *projectCache, files []*cpp.File) (kept []*ir.Func, ok bool) {
	last := cache.last
	cache.last = nil // a panic would leave its index half amended
	if last == nil || last.Index.Project != u.Project {
		return nil, false
	}
	amendment, ok := last.Index.Amend(files)
	if !ok {
		return nil, false
	}
	if u.Index, u.Blueprints = last.Index, last.Blueprints; amendment.Redeclared {
		u.Blueprints = blueprint.Declare(u.Index.Table, u.Project, d.workers)
	}
	return slices.DeleteFunc(last.Program.Lowered(), func(f *ir.Func) bool { return !amendment.Kept[f.Function] }), true
}

// definitionsOf returns the C++ behind the bodies that were understood.
func definitionsOf(bodies []*ir.Func) map[*cppparse.Function]bool {
	definitions := map[*cppparse.Function]bool{}
	for _, f := range bodies {
		if def := cpp.DefOf(f.Function); def != nil && f.Understood() {
			definitions[def] = true
		}
	}
	return definitions
}

func read(path string, overlay source.Overlay, cached *parsedFile) parsedFile {
	raw, inOverlay := overlay[path]
	if cached != nil {
		sameUnsaved := inOverlay && cached.source != nil && bytes.Equal(raw, cached.source.Raw)
		if sameUnsaved || !inOverlay && !cached.inOverlay {
			return *cached
		}
	}
	file := parsedFile{inOverlay: inOverlay}
	file.source, file.err = overlay.ReadIf(path, func(text string) bool {
		file.path, file.unreal = path, looksUnreal(text)
		file.hasDirective = !file.unreal && hasDirective(text)
		if file.hasDirective {
			file.qualifiers = qualifiersIn(text)
		}
		return inOverlay || !file.hasDirective || len(text) < worthReadingTwice
	})
	return file
}

// macrosFor returns the table of the last run if no definition has changed, which keeps every outline valid.
func (c *projectCache) macrosFor(p *project.Project, files []parsedFile) *cppparse.Macros {
	target, scripted := p.Engine.Version, p.Definitions()
	var defined []*cppparse.Macro
	for i := range files {
		if !files[i].library {
			defined = append(defined, files[i].defined...)
		}
	}
	same := c.target == target && c.scripted.Equal(scripted) && slices.EqualFunc(defined, c.defined, (*cppparse.Macro).Equal)
	if c.macros == nil || !same {
		var opaque []string
		for _, macro := range reference.Macros() {
			if macro.Kind != reference.MacroAttributeAccessors {
				opaque = append(opaque, macro.Name)
			}
		}
		c.target, c.scripted, c.defined, c.last = target, scripted, defined, nil
		c.macros = cppparse.NewMacros(cppparse.Target{
			Major: target.Major, Minor: target.Minor, Opaque: opaque, Builds: reference.BuildSwitches(), External: scripted.Lookup,
		}, defined)
	}
	return c.macros
}
