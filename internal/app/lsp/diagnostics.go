package lsp

import (
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/replint/replint/internal/base/diag"
)

// publication is what the client was last told of a file.
type publication struct {
	uri         uri.URI
	document    *document // nil if it was not open
	diagnostics []protocol.Diagnostic
}

// edited returns the open documents of whose latest version the client has had no diagnostics.
func (w *workspace) edited() (paths []string) {
	for path, doc := range w.documents {
		if w.published[path].document != doc {
			paths = append(paths, path)
		}
	}
	return paths
}

// publishKnown publishes those of some files whose findings are up to date.
func (w *workspace) publishKnown(paths []string) {
	w.publish(slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return slices.ContainsFunc(w.scopes, func(s *scope) bool { return !s.knows(path) })
	}))
}

func (w *workspace) publishAll() {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(w.published)), maps.Keys(w.documents))
	for _, s := range w.scopes {
		paths = slices.AppendSeq(paths, maps.Keys(s.findings))
	}
	w.publish(paths)
}

// publish sends the diagnostics of some files if they changed, and those of every new version of a document.
func (w *workspace) publish(paths []string) {
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		before, now := w.published[path], publication{uri: w.uriOf(path), document: w.documents[path]}
		if w.inbox.document(path) != now.document {
			continue // the user has typed on, and the next round has the right positions
		}
		for _, f := range w.findingsIn(path) {
			now.diagnostics = append(now.diagnostics, w.diagnostic(f))
		}
		// A client that tells two spellings apart would otherwise keep the old list.
		if before.uri != now.uri && len(before.diagnostics) > 0 {
			w.send(publication{uri: before.uri})
			before = publication{}
		}
		if now.document != nil && now.document != before.document || !reflect.DeepEqual(now.diagnostics, before.diagnostics) {
			w.send(now)
		}
		if w.published[path] = now; now.document == nil && len(now.diagnostics) == 0 {
			delete(w.published, path)
		}
	}
}

func (w *workspace) send(p publication) {
	params := &protocol.PublishDiagnosticsParams{URI: p.uri, Diagnostics: append([]protocol.Diagnostic{}, p.diagnostics...)}
	if p.document != nil {
		params.Version.Set(p.document.version)
	}
	w.client.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}

func (w *workspace) findingsIn(path string) []diag.Finding {
	if s := w.owner(path); s != nil {
		return s.findings[path]
	}
	return nil
}

func (w *workspace) uriOf(path string) uri.URI {
	if doc := w.documents[path]; doc != nil {
		return doc.uri
	}
	return uri.File(path)
}

var severities = map[diag.Severity]protocol.DiagnosticSeverity{
	diag.Error:   protocol.DiagnosticSeverityError,
	diag.Warning: protocol.DiagnosticSeverityWarning,
	diag.Note:    protocol.DiagnosticSeverityInformation,
}

func (w *workspace) diagnostic(f diag.Finding) protocol.Diagnostic {
	message := f.Message
	if f.Help != "" {
		message += "\nhelp: " + f.Help
	}
	d := protocol.Diagnostic{
		Range: rangeOf(f.Span), Severity: severities[f.Severity], Code: protocol.String(f.Rule),
		Source: protocol.NewOptional("replint"), Message: protocol.String(message),
	}
	related := slices.Clone(f.Related)
	for _, flow := range f.Flows {
		related = append(related, flow.Steps...)
	}
	for _, r := range related {
		if r.Span.File != nil {
			d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{
				Location: protocol.Location{URI: w.uriOf(r.Span.File.Path), Range: rangeOf(r.Span)}, Message: r.Message,
			})
		}
	}
	return d
}
