package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/replint/replint/internal/testing/linttest"
)

// The tests spell the protocol for themselves, so that they share no mistake with the server.
type (
	object   = map[string]any
	position struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	textRange struct {
		Start position `json:"start"`
		End   position `json:"end"`
	}
	diagnostic struct {
		Range              textRange
		Severity           int
		Code, Message      string
		RelatedInformation []struct{ Location struct{ URI string } }
	}
	textEdit struct {
		Range   textRange
		NewText string
	}
	codeAction struct {
		Title, Kind string
		IsPreferred bool
		Disabled    struct{ Reason string }
		Edit        struct {
			DocumentChanges []struct {
				TextDocument struct {
					URI     string
					Version *int
				}
				Edits []textEdit
			}
		}
	}
	buffer struct {
		uri, text string
		version   int
	}
)

// editor is a client in the same process as its server.
type editor struct {
	t       testing.TB
	conn    jsonrpc2.Conn
	ended   chan error
	inbox   *inbox             // the server's
	buffers map[string]*buffer // by path

	lock         sync.Mutex
	diagnostics  map[string][]diagnostic // by URI
	versions     map[string]int          // that those are for
	published    *sync.Cond
	publications int
	shown        []string
	watching     bool
}

func loadGame(t testing.TB) (game *linttest.Fixture, header, code string) {
	game = linttest.Load(t, "testdata/game.txtar")
	return game, game.Path("Crate.h"), game.Path("Crate.cpp")
}

func connect(t testing.TB, opts Options) *editor {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	e := &editor{t: t, ended: make(chan error, 1), buffers: map[string]*buffer{}, diagnostics: map[string][]diagnostic{}}
	e.versions, e.published = map[string]int{}, sync.NewCond(&e.lock)
	e.inbox, opts.HoverWait = newInbox(), cmp.Or(opts.HoverWait, time.Hour)
	go func() { e.ended <- serve(context.Background(), serverIn, serverOut, opts, e.inbox) }()
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(duplex{clientIn, clientOut}))
	e.conn.Go(context.Background(), e.receive)
	t.Cleanup(func() { _, _ = clientOut.Close(), clientIn.Close() })
	return e
}

// startEditor starts a server that learns of changes on disk only from the test.
func startEditor(t testing.TB, folders ...string) *editor {
	return connect(t, Options{PollEvery: time.Hour}).initialize(folders...)
}

func (e *editor) initialize(folders ...string) *editor {
	e.call("initialize", object{"workspaceFolders": folderList(folders...), "capabilities": object{
		"workspace": object{"workspaceEdit": object{"documentChanges": true},
			"didChangeWatchedFiles": object{"dynamicRegistration": true}},
		"textDocument": object{"codeAction": object{"disabledSupport": true}, "hover": object{"contentFormat": []string{"markdown"}}},
	}}, nil)
	e.notify("initialized", object{})
	return e
}

func folderList(folders ...string) []object {
	list := []object{}
	for _, folder := range folders {
		list = append(list, object{"uri": uri.File(folder), "name": "game"})
	}
	return list
}

func (e *editor) receive(_ context.Context, req *jsonrpc2.Request) (any, error) {
	var p struct {
		URI, Message string
		Version      int
		Diagnostics  []diagnostic
	}
	err := json.Unmarshal(req.Params(), &p)
	e.lock.Lock()
	defer e.lock.Unlock()
	switch req.Method() {
	case "textDocument/publishDiagnostics":
		if e.diagnostics[p.URI] = p.Diagnostics; p.Diagnostics == nil {
			e.shown = append(e.shown, "diagnostics must be a list")
		}
		e.versions[p.URI] = p.Version
		e.publications++
		e.published.Broadcast()
	case "window/showMessage":
		e.shown = append(e.shown, p.Message)
	case "client/registerCapability":
		e.watching = true
	}
	return nil, err
}

func (e *editor) must(err error) {
	if e.t.Helper(); err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) call(method string, params, result any) {
	e.t.Helper()
	var answer jsonrpc2.RawMessage
	_, err := e.conn.Call(context.Background(), method, params, &answer)
	if e.must(err); result != nil && len(answer) > 0 {
		e.must(json.Unmarshal(answer, result))
	}
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	e.must(e.conn.Notify(context.Background(), method, params))
}

// settle waits until everything sent so far has been analysed and published.
func (e *editor) settle() {
	e.call("textDocument/hover", object{"textDocument": object{"uri": "untitled:none"}, "position": position{}}, nil)
}

// awaitDiagnostics waits for the first diagnostics of the latest version of an open document.
func (e *editor) awaitDiagnostics(path string) {
	e.lock.Lock()
	defer e.lock.Unlock()
	b := e.buffers[path]
	for e.versions[b.uri] != b.version {
		e.published.Wait()
	}
}

func (e *editor) uriOf(path string) string {
	if b := e.buffers[path]; b != nil {
		return b.uri
	}
	return string(uri.File(path))
}

func (e *editor) read(path string) string {
	text, err := os.ReadFile(path)
	e.must(err)
	return string(text)
}

func (e *editor) open(path string) { e.openAs(path, e.uriOf(path), e.read(path)) }

func (e *editor) openAs(path, spelling, text string) {
	e.buffers[path] = &buffer{spelling, text, 1}
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": spelling, "languageId": "cpp", "version": 1, "text": text}})
}

func (e *editor) close(path string) {
	e.notify("textDocument/didClose", object{"textDocument": object{"uri": e.uriOf(path)}})
	delete(e.buffers, path)
}

func (e *editor) splice(path string, start, end int, text string) {
	b := e.buffers[path]
	replaced := textRange{b.position(start), b.position(end)}
	b.text, b.version = b.text[:start]+text+b.text[end:], b.version+1
	e.notify("textDocument/didChange", object{
		"textDocument": object{"uri": b.uri, "version": b.version}, "contentChanges": []object{{"range": replaced, "text": text}},
	})
}

func (e *editor) find(path, text string) int {
	at := strings.Index(e.buffers[path].text, text)
	if e.t.Helper(); at < 0 {
		e.t.Fatalf("no %q in\n%s", text, e.buffers[path].text)
	}
	return at
}

func (e *editor) replace(path, old, text string) {
	at := e.find(path, old)
	e.splice(path, at, at+len(old), text)
}

// store writes a file and says so, as a client that watches files would.
func (e *editor) store(path, text string) {
	e.settle() // or the server might read the file half-written
	e.must(os.WriteFile(path, []byte(text), 0o666))
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": uri.File(path), "type": 2}}})
}

func (b *buffer) position(offset int) position {
	before := b.text[:offset]
	return position{strings.Count(before, "\n"), len(utf16.Encode([]rune(before[strings.LastIndexByte(before, '\n')+1:])))}
}

func (b *buffer) offset(at position) int {
	lines := strings.SplitAfter(b.text, "\n")
	return len(strings.Join(lines[:at.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(lines[at.Line]))[:at.Character])))
}

func (e *editor) diagnosticsOf(path string) []diagnostic {
	e.settle()
	e.lock.Lock()
	defer e.lock.Unlock()
	return e.diagnostics[e.uriOf(path)]
}

func (e *editor) rulesIn(path string) (rules []string) {
	for _, d := range e.diagnosticsOf(path) {
		rules = append(rules, d.Code)
	}
	return rules
}

func (e *editor) expect(path string, rules ...string) []diagnostic {
	if e.t.Helper(); !slices.Equal(e.rulesIn(path), rules) {
		e.t.Fatalf("%s has %+v, want %v", path, e.diagnosticsOf(path), rules)
	}
	return e.diagnosticsOf(path)
}

func (e *editor) messages() (shown []string) {
	e.settle()
	e.lock.Lock()
	defer e.lock.Unlock()
	shown, e.shown = e.shown, nil
	return shown
}

func (e *editor) actions(path, at string, only ...string) (actions []codeAction) {
	p := e.buffers[path].position(e.find(path, at))
	e.call("textDocument/codeAction", object{
		"textDocument": object{"uri": e.uriOf(path)}, "range": textRange{p, p},
		"context": object{"diagnostics": []object{}, "only": append([]string{}, only...)},
	}, &actions)
	return actions
}

func (e *editor) action(path, at, title string) codeAction {
	actions := e.actions(path, at)
	i := slices.IndexFunc(actions, func(a codeAction) bool { return strings.HasPrefix(a.Title, title) })
	if e.t.Helper(); i < 0 {
		e.t.Fatalf("no action %q in %+v", title, actions)
	}
	return actions[i]
}

// apply refuses an edit that names the wrong version, and opens the files that it needs.
func (e *editor) apply(a codeAction) {
	for _, change := range a.Edit.DocumentChanges {
		path, version := pathOf(uri.MustParse(change.TextDocument.URI)), change.TextDocument.Version
		switch b := e.buffers[path]; {
		case b == nil && version == nil:
			e.open(path)
		case b == nil || version == nil || *version != b.version:
			e.t.Fatalf("the edit of %s names the wrong version", path)
		}
		b := e.buffers[path]
		slices.SortStableFunc(change.Edits, func(x, y textEdit) int { return b.offset(x.Range.Start) - b.offset(y.Range.Start) })
		for _, edit := range slices.Backward(change.Edits) {
			e.splice(path, b.offset(edit.Range.Start), b.offset(edit.Range.End), edit.NewText)
		}
	}
}

func (e *editor) hover(path, at string) string {
	var hover struct{ Contents struct{ Value string } }
	e.call("textDocument/hover",
		object{"textDocument": object{"uri": e.uriOf(path)}, "position": e.buffers[path].position(e.find(path, at))}, &hover)
	return hover.Contents.Value
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}
