package lsp

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/replint/replint/internal/front/project"
)

// inbox holds the editor's latest state. Edits overwrite one another here, so analyses never queue up.
type inbox struct {
	wake chan struct{}
	// edited is set while a document is not as it was last taken, so that an analysis of the older text can stop.
	edited atomic.Bool

	lock  sync.Mutex
	news  news
	paths map[uri.URI]string // of the open documents
}

// news is the editor's state, with what has happened since the workspace last looked.
type news struct {
	documents map[string]*document // by path
	folders   []string
	onDisk    map[string]bool
	questions []func(*workspace)
}

func newInbox() *inbox {
	return &inbox{
		wake: make(chan struct{}, 1), paths: map[uri.URI]string{},
		news: news{documents: map[string]*document{}, onDisk: map[string]bool{}},
	}
}

func (in *inbox) update(change func()) {
	in.lock.Lock()
	defer in.lock.Unlock()
	change()
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

// edit is update for a change to the documents.
func (in *inbox) edit(change func()) {
	in.update(func() {
		change()
		in.edited.Store(true)
	})
}

func (in *inbox) take() news {
	in.lock.Lock()
	defer in.lock.Unlock()
	in.edited.Store(false)
	taken := in.news
	in.news = news{documents: maps.Clone(taken.documents), folders: slices.Clone(taken.folders), onDisk: map[string]bool{}}
	return taken
}

func (in *inbox) document(path string) *document {
	in.lock.Lock()
	defer in.lock.Unlock()
	return in.news.documents[path]
}

func (in *inbox) open(item protocol.TextDocumentItem, spelling string) {
	path := pathOf(item.URI)
	if !project.IsSource(path) && !project.Affects(path) {
		return
	}
	in.edit(func() {
		in.paths[item.URI] = path
		in.news.documents[path] = &document{cmp.Or(uri.URI(spelling), item.URI), item.Version, bufferFile(path, item.Text)}
	})
}

func (in *inbox) change(p *protocol.DidChangeTextDocumentParams) {
	in.edit(func() {
		if doc := in.news.documents[in.paths[p.TextDocument.URI]]; doc != nil {
			in.news.documents[doc.file.Path] = doc.changed(p)
		}
	})
}

func (in *inbox) close(p *protocol.DidCloseTextDocumentParams) {
	in.edit(func() {
		delete(in.news.documents, in.paths[p.TextDocument.URI])
		delete(in.paths, p.TextDocument.URI)
	})
}

func (in *inbox) changedOnDisk(paths ...string) {
	if len(paths) == 0 {
		return
	}
	in.update(func() {
		for _, path := range paths {
			in.news.onDisk[path] = true
		}
	})
}

// watched leaves out what a build writes, which would otherwise keep the server busy for as long as it runs.
func (in *inbox) watched(p *protocol.DidChangeWatchedFilesParams) {
	var paths []string
	for _, event := range p.Changes {
		path := pathOf(event.URI)
		if slashed := filepath.ToSlash(path); !strings.Contains(slashed, "/Intermediate/") && !strings.Contains(slashed, "/Saved/") {
			paths = append(paths, path)
		}
	}
	in.changedOnDisk(paths...)
}

func (in *inbox) changeFolders(event protocol.WorkspaceFoldersChangeEvent) {
	in.update(func() {
		for _, folder := range event.Removed {
			in.news.folders = slices.DeleteFunc(in.news.folders, func(path string) bool { return path == pathOf(folder.URI) })
		}
		for _, folder := range event.Added {
			if path := pathOf(folder.URI); path != "" && !slices.Contains(in.news.folders, path) {
				in.news.folders = append(in.news.folders, path)
			}
		}
	})
}

func (in *inbox) enqueue(question func(*workspace)) {
	in.update(func() { in.news.questions = append(in.news.questions, question) })
}
