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
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, p.Bytes(), 0o666))
}
