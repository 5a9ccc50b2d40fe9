package asset

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	assetExtension = ".uasset"
	levelExtension = ".umap"
	batchSize      = 32

	// A level can keep each of its actors, and each of their folders and layers, in a file of its own.
	externalActors  = "__ExternalActors__"
	externalObjects = "__ExternalObjects__"
)

// root is a folder of packages, and the start of their names.
type root struct{ dir, pkg string }

func isLevel(path string) bool { return strings.EqualFold(filepath.Ext(path), levelExtension) }

// IsPackage reports whether a file is named like an asset or a level.
func IsPackage(path string) bool {
	return strings.EqualFold(filepath.Ext(path), assetExtension) || isLevel(path)
}

// walk lists packages while others read them.
type walk struct {
	queue chan<- []*candidate
	batch []*candidate // not yet in the queue
	found []*candidate
	later []root          // the folders of external actors
	seen  map[string]bool // folders, by resolved path
}

func (w *walk) fail(path, pkg string, err error) {
	w.found = append(w.found, &candidate{path: path, pkg: pkg, failure: inaccessible(path, err)})
}

func (w *walk) add(c *candidate) {
	w.found, w.batch = append(w.found, c), append(w.batch, c)
	if len(w.batch) == batchSize {
		w.queue <- w.batch
		w.batch = nil
	}
}

// link visits a folder that may be reached through a link.
func (w *walk) link(dir, pkg string) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		w.fail(dir, pkg, err)
		return
	}
	// Windows junctions can be read as links, but EvalSymlinks leaves them alone.
	if target, err := os.Readlink(resolved); err == nil {
		resolved = target
	}
	w.folder(dir, resolved, pkg)
}

func (w *walk) folder(dir, resolved, pkg string) {
	if w.seen[resolved] {
		return
	}
	w.seen[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.fail(dir, pkg, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || strings.EqualFold(name, externalObjects) {
			continue
		}
		path, mode := dir+string(filepath.Separator)+name, entry.Type()
		if strings.EqualFold(name, externalActors) {
			w.later = append(w.later, root{path, pkg + "/" + externalActors})
			continue
		}
		if mode == fs.ModeDir {
			w.folder(path, filepath.Join(resolved, name), pkg+"/"+name)
			continue
		}
		if !mode.IsRegular() {
			if info, err := os.Stat(path); err == nil {
				mode = info.Mode().Type() &^ fs.ModeIrregular
			}
		}
		extension := filepath.Ext(name)
		own := pkg + "/" + name[:len(name)-len(extension)]
		switch isPackage := IsPackage(name); {
		case mode.IsDir():
			w.link(path, pkg+"/"+name)
		case isPackage && mode.IsRegular():
			w.add(&candidate{path: path, pkg: own})
		case isPackage || mode == fs.ModeSymlink && extension == "":
			w.fail(path, own, errors.New("not a regular file"))
		}
	}
}
