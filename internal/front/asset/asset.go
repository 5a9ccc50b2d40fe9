package asset

import (
	"errors"
	"slices"
	"sync"
)

// Asset is a file that holds Blueprints or placed actors.
type Asset struct {
	Path    string // absolute
	Package string // such as /Game/Doors/BP_Door
	Classes []*Class
	// HasActors is true for a level, and for the file of one actor of a level that keeps them apart.
	HasActors bool

	names   []uint32 // hashes
	scanned stamp
	renames *renames
	decode  sync.Once
	actors  []Actor
	failure *Unread
}

// stamp tells the versions of a file apart.
type stamp struct{ size, changed int64 }

// MayMention reports whether the file's name table has any of the identifiers, or a name that redirects to one. It is never
// wrong to say no about a class, function, variable or event, except where a pin's default spells the name as a string,
// as for K2_SetTimer, or the use is inside a macro of another file.
func (a *Asset) MayMention(identifiers ...string) bool {
	return a.hasName(a.renames.hashes(identifiers))
}

func (a *Asset) hasName(hashes []uint32) bool {
	return slices.ContainsFunc(hashes, func(hash uint32) bool { return slices.Contains(a.names, hash) })
}

// files keeps the buffers of packages that have been read.
var files = sync.Pool{New: func() any { return new(file) }}

// open lets a function read the asset's package, whose names and imports are ready.
func (a *Asset) open(read func(*file, stamp)) *Unread {
	source, now, err := openFile(a.Path)
	if err != nil {
		return inaccessible(a.Path, err)
	}
	defer source.close()
	f := files.Get().(*file)
	defer files.Put(f)
	if f.open(a, source, now.size, a.renames); f.failure == nil {
		read(f, now)
	}
	return f.failure
}

var errChanged = errors.New("it changed while it was being read")

// reopen is open with the exports, for a file that has been scanned. Tables are read again so that none stay in memory.
func (a *Asset) reopen(read func(*file)) *Unread {
	return a.open(func(f *file, now stamp) {
		if now != a.scanned {
			f.failure = inaccessible(a.Path, errChanged)
		} else if f.readExports(); f.failure == nil {
			read(f)
		}
	})
}

// Actor is an actor that is placed in a level.
type Actor struct {
	Name       string
	Class      Ref
	Overrides  Properties // of the class's defaults
	Components []Component
}

// Actors returns the actors that are stored in this file, with the few other objects that a level holds directly.
// They are decoded on first use.
func (a *Asset) Actors() ([]Actor, error) {
	a.decode.Do(func() {
		if !a.HasActors {
			return
		}
		if a.failure = a.reopen(func(f *file) { a.actors = f.readActors() }); a.failure != nil {
			a.actors = nil
		}
	})
	return a.actors, a.failure.asError()
}

func (f *file) readActors() (actors []Actor) {
	places := map[object]int{}
	for o, e := range f.eachExport {
		class := f.classNameOf(o)
		if f.nameOf(e.outer) == "PersistentLevel" && class != "Model" && class != "LevelScriptBlueprint" {
			places[o] = len(actors)
			actors = append(actors, Actor{Name: f.nameOf(o), Class: f.ref(e.class), Overrides: f.tagsOf(o).properties()})
		}
	}
	for o, e := range f.eachExport {
		if i, ok := places[e.outer]; ok {
			part := Component{f.nameOf(o), f.ref(e.class), Subobject, f.tagsOf(o).properties()}
			actors[i].Components = append(actors[i].Components, part)
		}
	}
	return actors
}
