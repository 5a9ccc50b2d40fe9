package project

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/internal/front/config"
)

// discovery is the state of one call of Discover.
type discovery struct {
	Options
	disk   *disk
	walker *walker
	scopes []*scope
	units  []*unit

	omissions map[string]omission // by path
}

// Discover finds the projects that paths lie in or hold; no paths means the working directory.
// It fails for a path that is missing or has no C++ or Blueprints to report on.
func Discover(paths []string, opts Options) (*Workspace, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	d := &discovery{Options: opts, disk: newDisk(opts.Overlay), omissions: map[string]omission{}}
	d.disk.absent = opts.Absent
	d.walker = newWalker(d.disk, opts.configAt)
	for _, path := range paths {
		s, err := newScope(d.disk, path)
		if err != nil {
			return nil, err
		}
		d.scopes = append(d.scopes, s)
	}
	for _, s := range outermostFirst(d.scopes) {
		cfg, err := opts.configAt(d.focusIn(s.root))
		if err != nil {
			return nil, err
		}
		d.load(s.root, s.shallow, cfg)
	}
	d.loadNeighbours()
	if err := d.brokenConfigs(); err != nil {
		return nil, err
	}

	workspace := &Workspace{}
	for _, g := range d.groups() {
		if p := d.assemble(g); p != nil {
			workspace.Projects = append(workspace.Projects, p)
			workspace.Notices = append(workspace.Notices, d.unusedConfigs(p, g)...)
		}
	}
	for _, s := range d.scopes {
		if err := s.check(d.walker, len(workspace.Projects) > 0); err != nil && opts.Absent == nil {
			return nil, err
		}
	}
	slices.SortStableFunc(workspace.Projects, func(a, b *Project) int { return cmp.Compare(a.Root, b.Root) })
	workspace.Problems = slices.DeleteFunc(d.disk.sortedProblems(), d.irrelevant(workspace.Projects))
	workspace.LeftOut = d.leftOut()
	return workspace, nil
}

// outermostFirst orders scopes so that one inside another adds no project of its own.
func outermostFirst(scopes []*scope) []*scope {
	depth := func(s *scope) int {
		if s.shallow {
			return 2*len(s.root) + 1
		}
		return 2 * len(s.root)
	}
	return slices.SortedFunc(slices.Values(scopes), func(a, b *scope) int {
		return cmp.Or(depth(a)-depth(b), cmp.Compare(a.root, b.root))
	})
}

// load walks a folder and divides what is new in it into units.
func (d *discovery) load(path string, shallow bool, cfg *config.Config) {
	walked, known := len(d.walker.roots), len(d.units)
	root := d.walker.walk(path, shallow, cfg)
	if len(d.walker.roots) == walked {
		return
	}
	d.divide(root, nil, place{})
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, u := range d.units[known:] {
		for _, m := range u.modules {
			group.Go(func() error { m.read(d.disk); return nil })
		}
	}
	_ = group.Wait()
}

// loadNeighbours adds the plugins that descriptors point to outside the folders walked so far.
func (d *discovery) loadNeighbours() {
	for i := 0; i < len(d.units); i++ {
		u := d.units[i]
		for _, dir := range u.pluginDirectories() {
			if isDir, _ := d.disk.isDir(dir); isDir {
				d.load(dir, false, u.root.config)
			}
		}
		if u.kind != pluginUnit {
			continue
		}
		for _, name := range u.descriptor.enabled() {
			dir := filepath.Join(filepath.Dir(u.root.path), filepath.Base(name))
			if _, err := d.disk.isDir(filepath.Join(dir, filepath.Base(name)+".uplugin")); err == nil {
				d.load(dir, false, u.root.config)
			}
		}
	}
}

// assemble builds a group's project, or returns nil when nothing in it is to be reported.
func (d *discovery) assemble(g *group) *Project {
	lead := g.members[0]
	cfg := g.config()
	p := &Project{Root: lead.root.path, Config: cfg, Topology: cfg.Topology(), modules: map[string]*Module{}}
	for _, u := range g.members {
		p.Files = append(p.Files, d.files(u, cfg, true)...)
		for _, plugin := range u.plugins {
			plugin.OldestEngine = cmp.Or(cfg.OldestEngine(plugin.Name), plugin.OldestEngine)
		}
		if lead.kind == pluginUnit {
			p.Root = cmp.Or(above(p.Root, func(dir string) bool { return within(dir, u.root.path) }), p.Root)
		}
	}
	for _, u := range slices.Concat(g.members, g.context) {
		p.Modules = append(p.Modules, u.modules...)
		p.Plugins = append(p.Plugins, u.plugins...)
		p.Targets = append(p.Targets, u.targets...)
	}
	p.blueprints = sync.OnceValue(func() *asset.Library { return d.library(p, lead) })
	p.asset = d.assetsOf(p, g)
	hasCpp := slices.ContainsFunc(p.Files, func(f File) bool { return f.Reported })
	if hasBlueprints := d.countBlueprints(p, g, hasCpp); !hasCpp && !hasBlueprints {
		return nil
	}
	for _, u := range g.context {
		p.Files = append(p.Files, d.files(u, cfg, false)...)
	}
	p.Files = append(p.Files, d.engineFiles(lead)...)
	slices.SortFunc(p.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })

	p.Name = filepath.Base(p.Root)
	if lead.descriptor != nil && (lead.kind == gameUnit || len(g.members) == 1) {
		p.Name, p.Descriptor = source.Stem(lead.descriptor.path), lead.descriptor.path
	}
	for _, m := range slices.Backward(p.Modules) {
		p.modules[strings.ToLower(m.Name)] = m
	}
	d.omitNeighbours(p)
	slices.Sort(p.Targets)
	p.Engine = d.engine(g)
	d.readSettings(p, g) // last, since each build copies the project
	return p
}

// files lists a unit's C++ files for the project that follows cfg. Only the project that owns the unit reports them.
func (d *discovery) files(u *unit, cfg *config.Config, owned bool) []File {
	var files []File
	for _, at := range u.places {
		// A plugin outside the project's folder was walked under another configuration, and both have a say.
		borrowed := at.folder.config != cfg
		for _, path := range at.folder.files[cppFile] {
			from := at.vendor.at(path, at.folder.config, "")
			if borrowed && cfg.Excludes(path) {
				at.folder.excluded = append(at.folder.excluded, exclusion{path: path, by: cfg})
				continue
			} else if borrowed {
				from = from.accordingTo(cfg, path)
			}
			file := File{Path: path, Module: at.module, ThirdParty: from.path != ""}
			file.Reported = owned && d.reports(at.folder, path, from)
			if file.Reported && cfg.IgnoresAll(path) {
				d.omit(outermost(path, cfg.IgnoresAll), path, "[per-path-ignores] in "+filepath.Base(cfg.Path())+" ignores every rule")
			}
			files = append(files, file)
		}
	}
	return files
}

// reports says whether a file was asked for, and counts it in each PATH that holds it.
func (d *discovery) reports(f *folder, path string, from vendor) (reported bool) {
	covered := false
	for _, s := range d.scopes {
		if !s.covers(f, path) {
			continue
		}
		s.found, covered = s.found+1, true
		if from.path == "" || d.IncludeThirdParty || within(from.path, s.path) {
			s.reported++
			reported = true
		}
	}
	if covered && !reported {
		d.omit(from.path, path, "third-party, as "+from.reason)
	}
	return reported
}

// irrelevant returns a test for problems in folders that were walked but lead to nothing that was asked for.
func (d *discovery) irrelevant(projects []*Project) func(diag.Incomplete) bool {
	return func(problem diag.Incomplete) bool {
		holds := func(dir string) bool { return within(dir, problem.Path) }
		return !slices.ContainsFunc(d.scopes, func(s *scope) bool { return holds(s.path) }) &&
			!slices.ContainsFunc(projects, func(p *Project) bool {
				return holds(p.Root) || slices.ContainsFunc(p.Plugins, func(plugin *Plugin) bool { return holds(plugin.Root) })
			})
	}
}
