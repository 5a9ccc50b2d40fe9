package cli

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/replint/replint/internal/base/source"
	at "github.com/replint/replint/internal/front/asset/assettest"
)

// writeBlueprint writes a character whose key presses each call a multicast.
func writeBlueprint(ts *testscript.TestScript, _ bool, args []string) {
	p := &at.Package{Name: source.Stem(args[0]), Parent: "/Script/Engine.Character"}
	g := p.EventGraph()
	g.CustomEvent("Wave", at.Multicast).Then(g.Call("PlayAnimMontage"))
	for _, key := range args[1:] {
		g.InputKey(key).Then(g.Call("Wave"))
	}
	saveBlueprint(ts, p, args[0])
}

// writeCaller writes a Blueprint of the C++ class in its second argument, whose E key calls the function in its third.
func writeCaller(ts *testscript.TestScript, _ bool, args []string) {
	p := &at.Package{Name: source.Stem(args[0]), Parent: args[1]}
	g := p.EventGraph()
	g.InputKey("E").Then(g.Call(args[2]))
	saveBlueprint(ts, p, args[0])
}

func saveBlueprint(ts *testscript.TestScript, p *at.Package, name string) {
	path := ts.MkAbs(name)
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, p.Bytes(), 0o666))
}
