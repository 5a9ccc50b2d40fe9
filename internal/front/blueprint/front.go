// Package blueprint is the front end for Blueprints. It declares the classes that package asset reads in a sym.Table, and
// lowers their graphs to the IR on demand, in the names that C++ has for the same things.
//
// Besides its events and functions, a class is given the methods that its C++ twin would have:
//
//   - a constructor, which stores its defaults;
//   - X_Implementation as the body of an RPC X;
//   - a handler for each wired output of an input event or a component's event, and one method that binds them all.
package blueprint

import (
	"strings"
	"sync"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/reference"
)

// FrontEnd offers a project's Blueprints to the analyses. It is safe for concurrent use.
type FrontEnd struct {
	table   *sym.Table
	library *asset.Library
	workers *parallel.Pool
	classes []*class
	byAsset map[*asset.Class]*class
	// handling holds classes by the names of their handlers, which are in no asset.
	handling map[string][]*class
	// notifying holds variables by the names of their notifies, which a Set node calls without naming them.
	notifying map[string][]string

	natives sync.Map // asset.Ref to *sym.Class
	leads   sync.Map // identifier to *lead
	timed   func() map[string]bool

	lock   sync.Mutex
	failed map[string]*asset.Unread // by path
}

// Declare adds a project's Blueprints to a table that has its C++ classes.
func Declare(table *sym.Table, p *project.Project, workers *parallel.Pool) *FrontEnd {
	f := &FrontEnd{
		table: table, library: p.Blueprints(), workers: workers, byAsset: map[*asset.Class]*class{}, failed: map[string]*asset.Unread{},
		handling: map[string][]*class{}, notifying: map[string][]string{},
	}
	f.timed = sync.OnceValue(f.timedNames)
	for _, stored := range f.library.Classes() {
		if stored.Kind != asset.MacroLibrary {
			f.byAsset[stored] = f.declare(stored, p.Asset(stored.Asset.Path))
			f.classes = append(f.classes, f.byAsset[stored])
		}
	}
	for _, c := range f.classes {
		c.link()
		for _, v := range c.stored.Variables {
			if v.Notify != "" {
				f.notifying[v.Notify] = append(f.notifying[v.Notify], v.Name)
			}
		}
		for _, stored := range c.stored.Handlers {
			for _, output := range stored.Outputs {
				name := (&method{role: handler, stored: stored, output: output}).event()
				f.handling[name] = append(f.handling[name], c)
			}
		}
	}
	return f
}

// Lower returns a function's body, or nil if it is not part of a Blueprint.
func (f *FrontEnd) Lower(fn *sym.Function) *ir.Func {
	if m, ok := fn.Origin.(*method); ok {
		return m.lowered().body
	}
	return nil
}

// AllInSight reports whether every asset of the game that may hold a Blueprint was read.
func (f *FrontEnd) AllInSight() bool { return f.library.Census().Presence == asset.Whole }

// CallsUnseen reports whether a binding of a widget or an animation may call a function. Bindings are not decoded.
func (f *FrontEnd) CallsUnseen(fn *sym.Function) bool {
	if result := fn.Result(); result.Name == "void" && result.Pointers == 0 {
		return false
	}
	for _, stored := range f.library.Naming(fn.Name) {
		if stored.Kind == asset.WidgetClass || stored.Kind == asset.AnimClass {
			return true
		}
	}
	return false
}

// Unread returns the assets that may hold Blueprints and are unknown, with those whose graphs have failed to decode so far.
func (f *FrontEnd) Unread() (unread []*asset.Unread) {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, u := range f.library.Census().Unread {
		if !u.Irrelevant && f.failed[u.Path] == nil {
			unread = append(unread, u)
		}
	}
	for _, c := range f.classes {
		if u := f.failed[c.stored.Asset.Path]; u != nil {
			unread = append(unread, u)
		}
	}
	return unread
}

// classOf returns the class that a reference means, or nil.
func (f *FrontEnd) classOf(ref asset.Ref) *sym.Class {
	if ref.IsZero() {
		return nil
	}
	if !ref.IsNative() {
		if c := f.byAsset[f.library.Class(ref)]; c != nil {
			return c.symbol
		}
		return nil
	}
	known, ok := f.natives.Load(ref)
	if !ok {
		known, _ = f.natives.LoadOrStore(ref, f.findNative(ref))
	}
	return known.(*sym.Class)
}

// findNative restores the prefix that assets drop. An interface's functions are in its I class.
func (f *FrontEnd) findNative(ref asset.Ref) *sym.Class {
	module := ref.Package[strings.LastIndexByte(ref.Package, '/')+1:]
	var elsewhere *sym.Class
	for _, prefix := range []string{"A", "U", "F"} {
		if engine := f.table.EngineClass(prefix + ref.Name); engine != nil && len(f.table.ClassesNamed(engine.Name)) == 0 {
			return engine
		}
		for _, c := range f.table.ClassesNamed(prefix + ref.Name) {
			if functions := f.table.Class("I"+ref.Name, c.File); functions != nil && c.Is("UInterface") {
				c = functions
			}
			if home := c.File.Module; home == nil || strings.EqualFold(home.Name, module) {
				return c
			} else if elsewhere == nil && (c.Reflected() || c.Undeclared) {
				elsewhere = c
			}
		}
	}
	return elsewhere
}

// Initialisers returns nothing: a subclass or a placed actor can replace a variable's default.
func (f *FrontEnd) Initialisers(sym.VariableOrigin) []*ir.Func { return nil }

// DefaultArgument returns nil, since a node has a pin for every argument.
func (f *FrontEnd) DefaultArgument(*sym.Function, int) *ir.Func { return nil }

// BuildsAt returns every build for a place in a Blueprint, and otherwise none.
func (f *FrontEnd) BuildsAt(_ *sym.File, at source.Span) reference.Builds {
	if at.Node() == nil {
		return 0
	}
	return reference.AllBuilds
}
