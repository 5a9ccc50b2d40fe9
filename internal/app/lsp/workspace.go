package lsp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/project"
)

// workspace is everything that has been analysed. It belongs to the goroutine in run.
type workspace struct {
	client *client
	inbox  *inbox

	documents map[string]*document // as analysed
	folders   map[string][]string  // the paths of each workspace folder's scopes
	homes     map[string]string    // the scope's path for each document outside those
	scopes    []*scope             // innermost first
	published map[string]publication
}

func newWorkspace(c *client, in *inbox) *workspace {
	return &workspace{client: c, inbox: in, published: map[string]publication{}}
}

func (w *workspace) run(ctx context.Context, pollEvery time.Duration) {
	go poll(ctx, w.inbox, cmp.Or(pollEvery, 2*time.Second))
	var questions []func(*workspace)
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.inbox.wake:
		}
		latest := w.inbox.take()
		questions = append(questions, latest.questions...)
		switch err := survive(func() error { return w.catchUp(latest) }); {
		case errors.Is(err, driver.ErrInterrupted):
			continue // the edit that did it has woken the next round
		case err != nil:
			w.client.log(err.Error())
		}
		for _, answer := range questions {
			answer(w)
		}
		questions = nil
	}
}

func (w *workspace) catchUp(latest news) error {
	before := w.documents
	w.documents = latest.documents
	w.arrangeScopes(latest.folders)
	for _, s := range w.scopes {
		for _, documents := range []map[string]*document{before, w.documents} {
			for path := range documents {
				if before[path] != w.documents[path] && s.reads(path) {
					s.state = stale
				}
			}
		}
	}
	return w.refresh(slices.Collect(maps.Keys(latest.onDisk)), &w.inbox.edited)
}

// refresh analyses whatever is stale, given the files that changed on disk, and publishes the outcome: first for the edited
// documents, and then, unless it is interrupted, for all files.
func (w *workspace) refresh(onDisk []string, interrupt *atomic.Bool) error {
	overlay, edited := w.overlay(), w.edited()
	for _, s := range w.scopes {
		for _, path := range onDisk {
			s.changedOnDisk(path)
		}
		if s.state == stale {
			s.preview(overlay, edited)
		}
	}
	w.publishKnown(edited)
	for _, s := range w.scopes {
		if s.state == analysed {
			continue
		}
		if s.analyse(overlay, interrupt); s.state != analysed {
			return driver.ErrInterrupted
		}
	}
	w.publishAll()
	return nil
}

// arrangeScopes keeps a scope for each workspace folder, and one for each project that has a document open elsewhere.
func (w *workspace) arrangeScopes(folders []string) {
	openOnly := map[string]bool{} // by path
	known := w.folders
	w.folders = map[string][]string{}
	for _, folder := range folders {
		if w.folders[folder] = known[folder]; known[folder] == nil {
			w.folders[folder] = pathsIn(folder)
		}
		for _, path := range w.folders[folder] {
			openOnly[path] = false
		}
	}
	covered, homes := slices.Collect(maps.Keys(openOnly)), w.homes
	w.homes = map[string]string{}
	for path := range w.documents {
		if anyHolds(covered, path) || !project.IsSource(path) {
			continue
		}
		if w.homes[path] = homes[path]; homes[path] == "" {
			w.homes[path] = cmp.Or(project.Home(path), path)
		}
		openOnly[w.homes[path]] = true
	}
	var scopes []*scope
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(openOnly))) {
		if i := slices.IndexFunc(w.scopes, func(s *scope) bool { return s.path == path }); i >= 0 {
			w.scopes[i].openOnly, scopes = openOnly[path], append(scopes, w.scopes[i])
		} else {
			scopes = append(scopes, newScope(path, openOnly[path], w.client))
		}
	}
	w.scopes = scopes
}

func (w *workspace) overlay() source.Overlay {
	overlay := make(source.Overlay, len(w.documents))
	for path, doc := range w.documents {
		overlay[path] = doc.file.Raw
	}
	return overlay
}

// owner returns the one scope that speaks for a file, or nil: the innermost around it, or else any with findings there.
func (w *workspace) owner(path string) *scope {
	var other *scope
	for _, s := range w.scopes {
		switch {
		case s.openOnly && w.documents[path] == nil:
		case project.Within(s.path, path):
			return s
		case other == nil && len(s.findings[path]) > 0:
			other = s
		}
	}
	return other
}
