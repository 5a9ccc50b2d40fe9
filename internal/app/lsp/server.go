// Package lsp is the language server: a front end over the driver that speaks the Language Server Protocol.
//
// Messages are handled in order on the connection's goroutine, which only records them in the inbox. One other
// goroutine owns the workspace: it takes everything that has arrived, publishes the findings in the edited documents, analyses
// the rest unless an edit interrupts it, and answers.
package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Options adjust a server.
type Options struct {
	Version string
	// PollEvery is the least time between two looks for files changed on disk. Zero means two seconds.
	PollEvery time.Duration
	// HoverWait is how long a hover may wait for an analysis. Zero means half a second.
	HoverWait time.Duration
}

// ErrNoShutdown ends a session that the client did not shut down first, as the protocol asks.
var ErrNoShutdown = errors.New("the client left without asking the server to shut down")

type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

type server struct {
	opts    Options
	client  *client
	inbox   *inbox
	exit    func()
	started sync.Once

	lock  sync.Mutex
	phase phase
}

// Serve talks to one client until it exits or in ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, opts Options) error {
	return serve(ctx, in, out, opts, newInbox())
}

func serve(ctx context.Context, in io.Reader, out io.Writer, opts Options, inbox *inbox) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	conn := jsonrpc2.NewConn(newTolerantStream(in, out), jsonrpc2.WithCodec(codec{}))
	s := &server{opts: opts, client: &client{conn: conn, ctx: ctx}, inbox: inbox, exit: stop}
	// The protocol package's own server handles notifications concurrently, which reorders edits.
	conn.Go(ctx, s.handle)
	select {
	case <-ctx.Done():
	case <-conn.Done():
		if err := conn.Err(); err != nil {
			return fmt.Errorf("reading from the client: %w", err)
		}
	}
	if s.enter(shutDown) != shutDown {
		return ErrNoShutdown
	}
	return nil
}

// enter moves on to a phase, never back, and returns the one before.
func (s *server) enter(next phase) (before phase) {
	s.lock.Lock()
	defer s.lock.Unlock()
	before, s.phase = s.phase, max(s.phase, next)
	return before
}

// handle keeps a bad notification from ending the connection, which any error from one would do.
func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	var result any
	err := survive(func() (err error) {
		result, err = s.dispatch(ctx, req)
		return err
	})
	if err == nil || req.IsCall() {
		return result, err
	}
	if !errors.Is(err, jsonrpc2.ErrMethodNotFound) {
		go s.client.log(fmt.Sprintf("%s: %v", req.Method(), err)) // reading must not wait for a client that is busy writing
	}
	return nil, nil
}

func (s *server) dispatch(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	switch phase, method := s.enter(starting), req.Method(); {
	case method == protocol.MethodExit:
		s.exit()
		return nil, nil
	case phase == starting && method == protocol.MethodInitialize:
		return s.initialize(req)
	case phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "the server is not initialized")
	case phase == shutDown || method == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized or shut down")
	}
	s.started.Do(s.start)
	switch req.Method() {
	case protocol.MethodInitialized:
		return nil, nil
	case protocol.MethodShutdown:
		s.enter(shutDown)
		return nil, nil
	case protocol.MethodTextDocumentDidOpen:
		return nil, notified(req, func(p *protocol.DidOpenTextDocumentParams) { s.inbox.open(p.TextDocument, spelling(req)) })
	case protocol.MethodTextDocumentDidChange:
		return nil, notified(req, s.inbox.change)
	case protocol.MethodTextDocumentDidClose:
		return nil, notified(req, s.inbox.close)
	case protocol.MethodTextDocumentDidSave:
		return nil, notified(req, func(p *protocol.DidSaveTextDocumentParams) { s.inbox.changedOnDisk(pathOf(p.TextDocument.URI)) })
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return nil, notified(req, s.inbox.watched)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return nil, notified(req, func(p *protocol.DidChangeWorkspaceFoldersParams) { s.inbox.changeFolders(p.Event) })
	case protocol.MethodTextDocumentHover:
		var p protocol.HoverParams
		if err := decode(req, &p); err != nil {
			return nil, err
		}
		return s.hover(ctx, &p)
	case protocol.MethodTextDocumentCodeAction:
		var p protocol.CodeActionParams
		if err := decode(req, &p); err != nil {
			return nil, err
		}
		return s.ask(ctx, p.TextDocument, nil, func(w *workspace, path string) (any, error) { return w.actions(path, &p) })
	}
	jsonrpc2.Async(ctx)
	return nil, jsonrpc2.ErrMethodNotFound
}

func (s *server) initialize(req *jsonrpc2.Request) (*protocol.InitializeResult, error) {
	var p protocol.InitializeParams
	if err := decode(req, &p); err != nil {
		return nil, err
	}
	s.client.learn(p.Capabilities)
	folders, _ := p.WorkspaceFolders.Get()
	if root := p.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // all that older clients send
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.inbox.changeFolders(protocol.WorkspaceFoldersChangeEvent{Added: folders})
	s.enter(serving)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "replint", Version: protocol.NewOptional(s.opts.Version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKindUTF16,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			HoverProvider: protocol.Boolean(true),
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix,
				fixAllKind}},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true),
					ChangeNotifications: protocol.Boolean(true)},
			},
		},
	}, nil
}

// start waits for the message after initialize, since the server may send nothing before it has answered that.
func (s *server) start() {
	go s.client.watchFiles()
	go newWorkspace(s.client, s.inbox).run(s.client.ctx, s.opts.PollEvery)
}

// hover would rather say nothing than be late, since an editor holds back its other servers' hovers until all answer.
// The last analysis cannot stand in: the running one is changing its index.
func (s *server) hover(ctx context.Context, p *protocol.HoverParams) (any, error) {
	late := time.After(cmp.Or(s.opts.HoverWait, 500*time.Millisecond))
	return s.ask(ctx, p.TextDocument, late, func(w *workspace, path string) (any, error) { return w.hover(path, p.Position), nil })
}

// question is a request's work on one document.
type question func(w *workspace, path string) (any, error)

// ask has the workspace answer once it has caught up with every message before this one. If late comes first, the
// answer is null, and the work is not done.
func (s *server) ask(ctx context.Context, about protocol.TextDocumentIdentifier, late <-chan time.Time, answer question) (any, error) {
	var result any
	var abandoned atomic.Bool
	defer abandoned.Store(true)
	done := make(chan error, 1)
	path := pathOf(about.URI)
	asked := s.inbox.document(path)
	s.inbox.enqueue(func(w *workspace) {
		switch {
		case abandoned.Load():
		case w.documents[path] != asked:
			done <- jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesContentModified), "the document has changed")
		default:
			done <- survive(func() (err error) {
				result, err = answer(w, path)
				return err
			})
		}
	})
	jsonrpc2.Async(ctx)
	select {
	case err := <-done:
		return result, err
	case <-late:
		return nil, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// survive turns a panic into an error.
func survive(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errInternal, cause)
		}
	}()
	return work()
}

var errInternal = errors.New("internal error")

func decode(req *jsonrpc2.Request, params any) error {
	if err := protocol.Unmarshal(req.Params(), params); err != nil {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%v", err)
	}
	return nil
}

func notified[P any](req *jsonrpc2.Request, handle func(*P)) error {
	var params P
	err := decode(req, &params)
	if err == nil {
		handle(&params)
	}
	return err
}

// spelling returns a document's URI as the client wrote it, which decoding the parameters loses.
func spelling(req *jsonrpc2.Request) string {
	var p struct{ TextDocument struct{ URI string } }
	_ = json.Unmarshal(req.Params(), &p) // they have been decoded once already
	return p.TextDocument.URI
}

// codec encodes the protocol's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
