package report

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/replint/replint/internal/base/source"
)

// RelativePath returns path relative to dir, with forward slashes. A path on another drive stays absolute.
func RelativePath(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (w *writer) workPath(path string) string { return RelativePath(w.WorkDir, path) }

func (w *writer) root() string { return cmp.Or(w.RepoRoot, w.WorkDir) }

// repoPath returns the name by which a CI service knows a file: links are followed unless they leave the repository.
func (w *writer) repoPath(path string) string {
	name, ok := w.repoPaths[path]
	if ok {
		return name
	}
	name = RelativePath(w.root(), path)
	root, rootErr := filepath.EvalSymlinks(w.root())
	target, targetErr := filepath.EvalSymlinks(path)
	if relative := RelativePath(root, target); rootErr == nil && targetErr == nil && filepath.IsLocal(relative) {
		name = relative
	}
	w.repoPaths[path] = name
	return name
}

func place(span source.Span, path func(string) string) string {
	cited := span.Cite(path(span.File.Path))
	if span.Node() != nil {
		return cited
	}
	return fmt.Sprintf("%s:%d", cited, span.From().Column)
}
