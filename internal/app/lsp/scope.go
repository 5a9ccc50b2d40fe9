package lsp

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/internal/front/config"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/internal/gate/policy"
)

// scope is what one run of replint check would cover: a path, whose projects each follow their nearest configuration.
type scope struct {
	path string
	// openOnly is set outside the workspace folders, where only open documents get diagnostics.
	openOnly bool
	created  time.Time
	client   *client

	settings settings
	gate     *policy.Gate
	driver   *driver.Driver // nil until the configuration has been read

	state        state
	misread      bool     // the configuration has changed
	previewed    []string // the documents that the preview was for
	units        []*driver.Unit
	findings     map[string][]diag.Finding // by path
	complaint    string                    // about the configuration
	failure      string                    // the last that was logged
	failedInside bool
}

// state says how much of a scope's findings is up to date.
type state uint8

const (
	stale state = iota
	previewed
	analysed
)

func newScope(path string, openOnly bool, c *client) *scope {
	return &scope{path: path, openOnly: openOnly, created: time.Now(), client: c, misread: true}
}

// pathsIn returns a folder, or the games in it if it holds nothing else. An edit to one of those
// then need not cost an analysis of all.
func pathsIn(folder string) (paths []string) {
	if project.Home(filepath.Join(folder, config.FileName)) != "" {
		return []string{folder}
	}
	lenient := &config.Finder{Vet: func(_ string, cfg *config.Config, _ error) (*config.Config, error) {
		return cfg, nil // the scope reports what is wrong with it
	}}
	found, err := project.Discover([]string{folder}, project.Options{Configs: lenient})
	if err != nil || slices.ContainsFunc(found.Projects, func(p *project.Project) bool { return !p.IsGame() }) {
		return []string{folder}
	}
	for _, p := range found.Projects {
		paths = append(paths, p.Root)
	}
	return paths
}

// complain shows an error, unless it is the one shown last.
func (s *scope) complain(err error) {
	if err == nil {
		s.complaint = ""
	} else if err.Error() != s.complaint {
		s.complaint = err.Error()
		s.client.show(s.complaint)
	}
}

// configFiles returns the baselines and every place above the scope where a configuration would be found.
func (s *scope) configFiles() (paths []string) {
	paths = s.settings.baselines()
	for dir := s.path; ; dir = filepath.Dir(dir) {
		if paths = append(paths, filepath.Join(dir, config.FileName)); dir == filepath.Dir(dir) {
			return paths
		}
	}
}

// roots returns the folders that the scope's projects are read from, none inside another.
func (s *scope) roots() (roots []string) {
	all := []string{s.path}
	for _, u := range s.units {
		if u.Project.Descriptor != "" || len(u.Project.Modules) > 0 {
			all = append(all, u.Project.Root)
		}
		for _, plugin := range u.Project.Plugins {
			all = append(all, plugin.Root)
		}
	}
	slices.Sort(all)
	for _, dir := range all {
		if !anyHolds(roots, dir) {
			roots = append(roots, dir)
		}
	}
	return roots
}

func anyHolds(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return project.Within(dir, path) })
}

// reads reports whether a file can matter to the scope's findings.
func (s *scope) reads(path string) bool {
	if anyHolds(s.roots(), path) {
		return true
	}
	_, file := s.file(path)
	return file != nil
}

func (s *scope) file(path string) (*driver.Unit, *cpp.File) {
	for _, u := range s.units {
		if file := u.Index.File(path); file != nil {
			return u, file
		}
	}
	return nil, nil
}

func (s *scope) changedOnDisk(path string) {
	switch {
	case slices.Contains(s.configFiles(), path) || config.IsFile(path) && s.reads(path):
		s.state, s.misread = stale, true
	case s.driver != nil && (project.IsSource(path) || project.Affects(path) || asset.IsPackage(path)) && s.reads(path):
		s.driver.Forget(path)
		s.state = stale
	}
}

// knows reports whether the scope's findings in a file are up to date.
func (s *scope) knows(path string) bool {
	switch {
	case s.state == analysed, s.state == previewed && slices.Contains(s.previewed, path):
		return true
	default:
		return s.units != nil && !s.reads(path)
	}
}

// preview works out the findings in some documents alone. If anything goes wrong it is left to analyse, which says what.
func (s *scope) preview(overlay source.Overlay, edited []string) {
	if !slices.ContainsFunc(edited, s.reads) {
		return
	}
	if s.misread {
		s.configure()
	}
	_ = survive(func() error {
		result, err := s.driver.Preview(overlay, edited)
		if err == nil && len(result.InternalErrors) == 0 {
			_ = s.keep(result)
			s.state, s.previewed = previewed, edited
		}
		return err
	})
}

// analyse works out all findings, unless it is interrupted.
func (s *scope) analyse(overlay source.Overlay, interrupt *atomic.Bool) {
	if s.misread {
		s.configure()
	}
	var result *diag.Result
	s.units = nil
	err := survive(func() (err error) {
		result, s.units, err = s.driver.AnalyseUntil(overlay, interrupt)
		return err
	})
	if errors.Is(err, driver.ErrInterrupted) {
		return
	}
	s.state, s.findings = analysed, nil
	if err != nil {
		s.complain(s.settings.problem())
		s.report(err)
		return
	}
	s.complain(errors.Join(s.settings.problem(), s.keep(result)))
	if len(result.InternalErrors) > 0 {
		s.report(fmt.Errorf("%w in %s", errInternal, result.InternalErrors[0]))
	}
}

// keep stores the findings that the user wants to hear of. It returns what kept a baseline from being read.
func (s *scope) keep(result *diag.Result) error {
	err := s.gate.Apply(result)
	s.findings = map[string][]diag.Finding{}
	for _, f := range result.Findings {
		s.findings[f.Span.File.Path] = append(s.findings[f.Span.File.Path], f)
	}
	return err
}

// report logs why an analysis fell short. A folder without C++ is ordinary in an editor, but a fault of replint's
// own is also shown, once.
func (s *scope) report(err error) {
	if err == nil || err.Error() == s.failure {
		return
	}
	s.failure = err.Error()
	s.client.log(s.failure)
	if errors.Is(err, errInternal) && !s.failedInside {
		s.failedInside = true
		s.client.show(s.failure + "; some findings may be missing")
	}
}
