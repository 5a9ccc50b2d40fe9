package asset

import (
	"testing"

	"github.com/replint/replint/internal/front/asset/assettest"
)

func TestMayUse(t *testing.T) {
	for _, format := range assettest.Formats() {
		library := &pkg{Format: format, Kind: assettest.MacroLibrary, Parent: actor}
		shared := library.Macro("Shared")
		shared.Entry.Then(shared.Call("Rattle"))

		p := &pkg{Format: format, Parent: door, Names: []string{"Stale"}}
		own := p.Macro("Own")
		own.Entry.Then(own.Call("Squeak"))
		g := p.EventGraph()
		g.CustomEvent("Plain").Then(g.Call("Creak").With("Volume", g.Get("Rust").Value().Split("X")))
		g.CustomEvent("Idle")
		g.Call("Unwired")
		folded, body := g.Collapse("Folded")
		body.Entry.Then(body.Call("Slam"))
		g.CustomEvent("Folding").Then(folded)
		cases := g.Node("K2Node_SwitchEnum", nil).Runs()
		cases.Exec("Ajar")
		g.CustomEvent("Switching").Then(cases)
		g.CustomEvent("Local").Then(g.Macro("Own"))
		g.CustomEvent("Borrowing").Then(g.Macro("/Game/Macros.Shared"))

		l := game(content(t, map[string]*pkg{"BP": p, "Macros": library}))
		c := classOf(t, l, "BP")
		if _, err := c.Graphs(); err != nil {
			if !c.MayUse(&Function{}, l.Names("Stale")) {
				t.Errorf("%v: graphs that are unknown may use anything", format)
			}
			continue
		}
		for name, want := range map[string][]string{
			"CREAK": {"Plain"}, "Rust": {"Plain"}, "Slam": {"Folding"}, "Ajar": {"Switching"},
			"X": {"Plain"}, "Squeak": nil, "Rattle": nil, "Volume": nil, "Stale": nil, "Unwired": nil,
		} {
			var got []string
			for _, fn := range c.Functions {
				if c.MayUse(fn, l.Names(name)) {
					got = append(got, fn.Name)
				}
			}
			equal(t, got, append(want, "Local", "Borrowing"))
		}
	}
}
