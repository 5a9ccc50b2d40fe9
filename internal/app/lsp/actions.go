package lsp

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/rewrite/repair"
)

const fixAllKind = protocol.CodeActionKindSourceFixAll + ".replint"

// actions offers fixes, then suppressions, for the findings on the lines asked about, and then to fix the whole file.
func (w *workspace) actions(path string, p *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	if changed := w.outdatedTargets(path); len(changed) > 0 {
		if err := w.refresh(changed, nil); err != nil {
			return nil, err
		}
	}
	actions, suppressions := []protocol.CodeAction{}, []protocol.CodeAction(nil)
	findings := w.findingsIn(path)
	for _, f := range findings {
		at := rangeOf(f.Span)
		if at.End.Line < p.Range.Start.Line || at.Start.Line > p.Range.End.Line || !wants(p, protocol.CodeActionKindQuickFix) {
			continue
		}
		if f.Fix != nil {
			action := w.action(titleOf(f.Fix), protocol.CodeActionKindQuickFix, f.Fix.Edits, w.diagnostic(f))
			action.IsPreferred = new(f.Fix.Safety == diag.Safe)
			actions = append(actions, action)
		}
		if comment, ok := suppression(f); ok {
			action := w.action("Suppress "+f.Rule+" on this line", protocol.CodeActionKindQuickFix, []diag.Edit{comment}, w.diagnostic(f))
			if !slices.ContainsFunc(suppressions, func(other protocol.CodeAction) bool {
				return other.Title == action.Title && other.Diagnostics[0].Range.Start.Line == at.Start.Line
			}) {
				suppressions = append(suppressions, action)
			}
		}
	}
	actions = append(actions, suppressions...)
	// Fixing everything takes several analyses, too many for each move of the cursor.
	asked := len(p.Context.Only) > 0 || p.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic
	hasSafeFix := func(f diag.Finding) bool { return f.Fix != nil && f.Fix.Safety == diag.Safe }
	if !asked || !wants(p, fixAllKind) || !slices.ContainsFunc(findings, hasSafeFix) {
		return actions, nil
	}
	edits, err := w.fixAll(path)
	switch {
	case err != nil && len(p.Context.Only) > 0:
		return nil, err
	case err != nil:
		w.client.log(err.Error())
	case len(edits) > 0:
		actions = append(actions, w.action("Apply all safe replint fixes for this file", fixAllKind, edits))
	}
	return actions, nil
}

func wants(p *protocol.CodeActionParams, kind protocol.CodeActionKind) bool {
	return len(p.Context.Only) == 0 || slices.ContainsFunc(p.Context.Only, func(only protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(only)+".")
	})
}

func titleOf(fix *diag.Fix) string {
	first, size := utf8.DecodeRuneInString(fix.Title)
	title := string(unicode.ToUpper(first)) + fix.Title[size:]
	if fix.Safety == diag.Unsafe {
		title += " (unsafe: review the result)"
	}
	return title
}

// outdatedTargets returns the closed files that a file's fixes would edit, and that have changed since they were read.
func (w *workspace) outdatedTargets(path string) (paths []string) {
	checked := map[*source.File]bool{}
	for _, f := range w.findingsIn(path) {
		for i := 0; f.Fix != nil && i < len(f.Fix.Edits); i++ {
			if file := f.Fix.Edits[i].Span.File; !checked[file] {
				if checked[file] = true; w.documents[file.Path] == nil && !isOnDisk(file) {
					paths = append(paths, file.Path)
				}
			}
		}
	}
	return paths
}

func isOnDisk(file *source.File) bool {
	stored, err := source.Overlay(nil).Read(file.Path)
	return err == nil && bytes.Equal(stored.Raw, file.Raw)
}

// fixAll runs the fix loop of replint fix on one file's findings.
func (w *workspace) fixAll(path string) ([]diag.Edit, error) {
	s := w.owner(path)
	s.state = stale // its index is about to hold the fixed text
	return repair.Edits(w.client.ctx, func(fixed source.Overlay) (*diag.Result, error) {
		overlay := w.overlay()
		maps.Copy(overlay, fixed)
		result, err := s.driver.Verify(overlay)
		if err != nil {
			return nil, err
		}
		_ = s.gate.Apply(result) // the user has been told of a baseline that cannot be read
		result.Findings = slices.DeleteFunc(result.Findings, func(f diag.Finding) bool { return f.Span.File.Path != path })
		return result, nil
	})
}

// action offers edits, or says why they cannot be made.
func (w *workspace) action(title string, kind protocol.CodeActionKind, edits []diag.Edit,
	about ...protocol.Diagnostic) protocol.CodeAction {
	action := protocol.CodeAction{Title: title, Kind: &kind, Diagnostics: about}
	switch reason := w.obstacle(edits); {
	case reason == "":
		action.Edit = w.workspaceEdit(edits)
	case w.client.disablesActions:
		action.Disabled.Reason = reason
	default:
		action.Title, action.Edit = title+" [not available: "+reason+"]", &protocol.WorkspaceEdit{}
	}
	return action
}

// obstacle keeps the editor from opening a file by itself in what may be the wrong encoding, and saving it so.
func (w *workspace) obstacle(edits []diag.Edit) string {
	for _, edit := range edits {
		file := edit.Span.File
		switch marked := file.RawOffset(0) > 0 && file.Encoding != source.Mixed; {
		case w.documents[file.Path] != nil:
		case file.Encoding != source.UTF8 && !marked:
			return fmt.Sprintf("%s is not UTF-8: open it in its own encoding first, or run replint fix", filepath.Base(file.Path))
		case !isOnDisk(file):
			return filepath.Base(file.Path) + " has just changed on disk"
		}
	}
	return ""
}

// workspaceEdit names the version of each open document, so that the client refuses edits to text that has moved on.
func (w *workspace) workspaceEdit(edits []diag.Edit) *protocol.WorkspaceEdit {
	byPath := map[string][]protocol.TextEdit{}
	for _, edit := range edits {
		path := edit.Span.File.Path
		byPath[path] = append(byPath[path], protocol.TextEdit{Range: rangeOf(edit.Span), NewText: edit.Text})
	}
	if !w.client.versionsEdits {
		changes := map[uri.URI][]protocol.TextEdit{}
		for path, edits := range byPath {
			changes[w.uriOf(path)] = edits
		}
		return &protocol.WorkspaceEdit{Changes: changes}
	}
	var changes []protocol.DocumentChange
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		change := &protocol.TextDocumentEdit{}
		if change.TextDocument.URI = w.uriOf(path); w.documents[path] != nil {
			change.TextDocument.Version = new(w.documents[path].version)
		}
		for _, edit := range byPath[path] {
			change.Edits = append(change.Edits, &edit)
		}
		changes = append(changes, change)
	}
	return &protocol.WorkspaceEdit{DocumentChanges: changes}
}
