package fixes

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

var (
	errChanged  = errors.New("changed since it was read")
	errReadOnly = errors.New("read-only")
)

// skipList holds the reason for leaving each file alone, by path.
type skipList map[string]string

func (s skipList) sorted() []Skipped {
	var list []Skipped
	for _, path := range slices.Sorted(maps.Keys(s)) {
		list = append(list, Skipped{path, s[path]})
	}
	return list
}

// addAliases skips each path that links to a file which an earlier path changes differently. It reports whether
// there was one.
func (s skipList) addAliases(changes []Change) bool {
	known := len(s)
	first := map[string]Change{}
	for _, change := range changes {
		target := resolve(change.Path)
		if other, ok := first[target]; !ok {
			first[target] = change
		} else if !bytes.Equal(other.After, change.After) {
			s[change.Path] = "also fixed under the name " + other.Path
		}
	}
	return len(s) > known
}

// addUnwritable skips the files that must not be written now, and reports whether there was one.
func (s skipList) addUnwritable(outcome *Outcome) bool {
	known := len(s)
	var changed []string
	for _, change := range outcome.Changes {
		if _, err := inspect(change); err != nil {
			s[change.Path] = err.Error()
			if errors.Is(err, errChanged) {
				changed = append(changed, change.Path)
			}
		}
	}
	s.addTied(changed, outcome.Applied)
	return len(s) > known
}

// addTied skips every file that a chain of fixes leads to from one of the changed files.
func (s skipList) addTied(changed []string, applied []Fix) {
	ties := map[string][]string{}
	for _, fix := range applied {
		first := fix.Edits[0].Path
		for _, edit := range fix.Edits[1:] {
			ties[first] = append(ties[first], edit.Path)
			ties[edit.Path] = append(ties[edit.Path], first)
		}
	}
	seen := map[string]bool{}
	for _, origin := range changed {
		for queue := []string{origin}; len(queue) > 0; queue = queue[1:] {
			path := queue[0]
			if seen[path] {
				continue
			}
			seen[path] = true
			if _, ok := s[path]; !ok {
				s[path] = fmt.Sprintf("tied by a fix to %s, which %v", filepath.Base(origin), errChanged)
			}
			queue = append(queue, ties[path]...)
		}
	}
}

// inspect makes sure that a file may be written and still holds what was read. Its errors leave out the path.
func inspect(change Change) (fs.FileInfo, error) {
	info, err := os.Stat(change.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errChanged
	case err != nil:
		return nil, cause(err)
	case !info.Mode().IsRegular() || info.Size() != int64(len(change.Before)):
		return nil, errChanged
	}
	content, err := os.ReadFile(change.Path)
	switch {
	case err != nil:
		return nil, cause(err)
	case !bytes.Equal(content, change.Before):
		return nil, errChanged
	case info.Mode().Perm()&0o222 == 0: // root could open it all the same
		return nil, errReadOnly
	}
	// Renaming over a file ignores its permissions, so ask for them.
	file, err := os.OpenFile(change.Path, os.O_WRONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("not writable: %w", cause(err))
	}
	return info, file.Close()
}

// cause strips the file names from an error of package os.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// resolve returns the absolute path with symbolic links followed, as far as that is possible.
func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}

// distinct returns one change for each file, under its resolved path.
func distinct(changes []Change) []Change {
	var out []Change
	seen := map[string]bool{}
	for _, change := range changes {
		if change.Path = resolve(change.Path); !seen[change.Path] {
			seen[change.Path] = true
			out = append(out, change)
		}
	}
	return out
}
