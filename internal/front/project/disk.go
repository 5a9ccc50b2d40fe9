package project

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
)

// disk is the file system with the overlay on top. It remembers what could not be read.
type disk struct {
	overlay source.Overlay
	absent  map[string]bool
	unsaved map[string][]entry // what the overlay puts in each folder

	mutex    sync.Mutex
	problems []diag.Incomplete
}

type entry struct {
	name string
	mode fs.FileMode
}

func newDisk(overlay source.Overlay) *disk {
	d := &disk{overlay: overlay, unsaved: map[string][]entry{}}
	for path := range overlay {
		for mode, known := fs.FileMode(0), false; !known && filepath.Dir(path) != path; mode = fs.ModeDir {
			dir := filepath.Dir(path)
			_, known = d.unsaved[dir]
			d.unsaved[dir] = append(d.unsaved[dir], entry{filepath.Base(path), mode})
			path = dir
		}
	}
	return d
}

// list returns a folder's entries by name, or as many as could be read.
func (d *disk) list(dir string) ([]entry, error) {
	stored, err := os.ReadDir(dir)
	entries := make([]entry, len(stored))
	for i, e := range stored {
		entries[i] = entry{e.Name(), e.Type()}
	}
	if unsaved := d.unsaved[dir]; unsaved != nil {
		entries = append(entries, unsaved...)
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.name, b.name) })
		entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.name == b.name })
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	if len(d.absent) > 0 {
		entries = slices.DeleteFunc(entries, func(e entry) bool { return d.absent[join(dir, e.name)] })
	}
	return entries, source.WithoutPath(err)
}

// isDir tells folders from files, and fails for a path that is neither.
func (d *disk) isDir(path string) (bool, error) {
	if _, ok := d.overlay[path]; ok {
		return false, nil
	}
	if _, ok := d.unsaved[path]; ok {
		return true, nil
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir(), source.WithoutPath(err)
}

// read returns a file, or records why it cannot and returns nil.
func (d *disk) read(path string) *source.File {
	file, err := d.overlay.Read(path)
	if err != nil {
		d.report(path, 1, err.Error())
	}
	return file
}

func (d *disk) report(path string, line int, reason string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.problems = append(d.problems, diag.Incomplete{Path: path, Line: line, Reason: reason})
}

func (d *disk) sortedProblems() []diag.Incomplete {
	slices.SortFunc(d.problems, func(a, b diag.Incomplete) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Reason, b.Reason))
	})
	return slices.Compact(d.problems)
}

// resolve returns the one name that a file or folder has however it is reached. It need not exist.
func resolve(path string) string {
	// Windows junctions can be read as links, but EvalSymlinks leaves them alone.
	if target, err := os.Readlink(path); err == nil && filepath.IsAbs(target) {
		path = filepath.Clean(target)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	dir := filepath.Dir(path)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return join(resolved, filepath.Base(path))
	}
	return path
}
