package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/replint/replint/internal/front/asset"
)

// scope is one PATH of the command line.
type scope struct {
	given      string
	path       string // a C++ file, an asset or a folder
	resolved   string
	descriptor string // when PATH named one
	root       string // the folder to walk
	shallow    bool

	found, reported int // C++ files; Blueprints add to those reported
	// inContent is set if assets were searched in vain, and unread is then the first that might have held a Blueprint.
	inContent bool
	unread    *asset.Unread
}

func newScope(d *disk, given string) (*scope, error) {
	path, err := filepath.Abs(given)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", given, err)
	}
	isDir, err := d.isDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file or folder", given)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", given, err)
	}
	s := &scope{given: given, path: path}
	dir := filepath.Dir(path)
	switch kind := kindOf(filepath.Base(path)); {
	case isDir:
		dir = path
	case kind == projectFile || kind == pluginFile:
		s.descriptor, s.path = path, dir
	case kind != cppFile && !asset.IsPackage(path):
		return nil, fmt.Errorf("%s: no C++ found: expected a folder, a .uproject, a .uplugin, an asset "+
			"or a C++ file that is not generated", given)
	}
	s.resolved = resolve(s.path)
	if s.root = enclosingRoot(d, dir); s.root == "" {
		s.root = dir
		if !isDir {
			s.root, s.shallow = neighbourhood(dir)
		}
	}
	return s, nil
}

// enclosingRoot returns the folder of the project, else the plugin, else the modules that dir belongs to, or "".
func enclosingRoot(d *disk, dir string) string {
	nearest := map[fileKind]string{}
	above(dir, func(dir string) bool {
		entries, _ := d.list(dir)
		for _, e := range entries {
			if kind := kindOf(e.name); !e.mode.IsDir() && nearest[kind] == "" {
				nearest[kind] = dir
			}
		}
		return nearest[projectFile] != ""
	})
	if root := cmp.Or(nearest[projectFile], nearest[pluginFile]); root != "" {
		return root
	}
	module := nearest[buildFile]
	if parent := filepath.Dir(module); module != "" && oneOf(filepath.Base(parent), "Source") {
		return parent
	}
	return module
}

// neighbourhood returns where to look for the headers of a file that belongs to nothing.
func neighbourhood(dir string) (root string, shallow bool) {
	// Case matters here: macOS keeps temporary files under /private.
	half := above(dir, func(dir string) bool {
		name := filepath.Base(dir)
		return name == "Public" || name == "Private" || name == "Classes"
	})
	if half != "" && !oneOf(filepath.Base(filepath.Dir(half)), "Users") {
		return filepath.Dir(half), false
	}
	return dir, true
}

// above returns the nearest folder, from dir upwards, that passes a test, or "".
func above(dir string, test func(string) bool) string {
	for !test(dir) {
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// covers reports whether a file of the given folder lies inside PATH.
func (s *scope) covers(f *folder, path string) bool {
	return within(s.path, path) || within(s.resolved, f.resolved) ||
		within(f.resolved, s.resolved) && s.resolved[len(f.resolved):] == path[len(f.path):]
}

// check explains a PATH that gives nothing to report on. Lists of paths come from scripts and hooks, which cannot
// know what the configuration leaves out, so those paths pass as long as another gives something.
func (s *scope) check(w *walker, othersReport bool) error {
	if s.reported > 0 {
		return nil
	}
	switch excluder := s.excluder(w); {
	case othersReport && (s.found > 0 || excluder != "" || s.inContent):
		return nil
	case s.found > 0:
		return fmt.Errorf("%s: all the C++ found is third-party code: pass --include-third-party to check it", s.given)
	case excluder != "":
		return fmt.Errorf("%s: no C++ found that %s does not exclude", s.given, excluder)
	case s.unread != nil:
		return fmt.Errorf("%s: no C++ found, and no Blueprint: %w", s.given, s.unread)
	case s.inContent:
		return fmt.Errorf("%s: no C++ found, and no Blueprint", s.given)
	}
	for _, problem := range w.disk.sortedProblems() {
		if within(s.path, problem.Path) || within(problem.Path, s.path) {
			return fmt.Errorf("%s: no C++ found (%s: %s)", s.given, problem.Path, problem.Reason)
		}
	}
	if w.folders[s.resolved] == nil {
		return fmt.Errorf("%s: no C++ found: it is in a folder that is skipped, such as Intermediate or Saved", s.given)
	}
	return fmt.Errorf("%s: no C++ found", s.given)
}

// excluder returns the path of a configuration that excludes some or all of PATH, or "".
func (s *scope) excluder(w *walker) (path string) {
	for _, f := range w.folders {
		for _, e := range f.excluded {
			if within(s.path, e.path) || within(e.path, s.path) {
				path = max(path, e.by.Path())
			}
		}
	}
	return path
}
