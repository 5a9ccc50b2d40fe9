package lsp

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	at "github.com/replint/replint/internal/front/asset/assettest"
)

func waving(keys ...string) *at.Package {
	p := &at.Package{Name: "BP_Hero", Parent: "/Script/Engine.Character"}
	g := p.EventGraph()
	g.CustomEvent("Wave", at.Multicast).Then(g.Call("PlayAnimMontage"))
	for _, key := range keys {
		g.InputKey(key).Then(g.Call("Wave"))
	}
	return p
}

func TestFindingsInBlueprints(t *testing.T) {
	game, _, _ := loadGame(t)
	at.WriteFile(t, game.Path("replint.toml"), []byte("version = 1"))
	withoutCpp := t.TempDir()
	at.WriteFile(t, filepath.Join(withoutCpp, "Game.uproject"), []byte("{}"))
	for _, dir := range []string{game.Dir, withoutCpp} {
		path := filepath.Join(dir, "Content", "BP_Hero.uasset")
		waving("W").Write(t, path)
		e := startEditor(t, dir)
		found := e.diagnosticsOf(path)
		if len(found) != 1 || found[0].Range != (textRange{}) || !strings.Contains(found[0].Message, "Input W (Pressed) > Wave") {
			t.Fatalf("got %+v", found)
		}

		var actions []codeAction
		e.call("textDocument/codeAction", object{
			"textDocument": object{"uri": e.uriOf(path)}, "range": textRange{}, "context": object{"diagnostics": []object{}},
		}, &actions)
		if len(actions) > 0 {
			t.Errorf("an asset is never edited, but got %+v", actions)
		}

		e.store(path, string(waving("W", "X").Bytes()))
		if rules := e.rulesIn(path); !slices.Equal(rules, []string{"rpc-wrong-side", "rpc-wrong-side"}) {
			t.Errorf("after a save: %v", rules)
		}
		e.store(path, string(waving().Bytes()))
		e.expect(path)
	}
}
