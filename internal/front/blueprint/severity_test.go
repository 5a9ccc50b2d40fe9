package blueprint_test

import (
	"testing"

	at "github.com/replint/replint/internal/front/asset/assettest"
)

func TestInputIsAWarningOnlyIfAnotherMachineWaits(t *testing.T) {
	p := withScore(character)
	g := p.EventGraph()
	g.InputKey("F").Then(g.Set("Score", 1))
	g.InputKey("G").Then(g.Call(actor+".SetLifeSpan").With("InLifespan", g.Get("Score")))
	expect(t, project(t, "", p), "client-write", "note Input F (Pressed)")
	shown(g, "Score")
	expect(t, project(t, "", p), "client-write", "warning Input F (Pressed)")
}

func TestMulticastThatCountsIsANote(t *testing.T) {
	p := withScore(character)
	g := p.EventGraph()
	shown(g, "Score")
	g.CustomEvent("Count", at.Multicast).Then(increment(g, "Score"))
	g.CustomEvent("Ask", at.Server).Then(g.Call("Count"))
	expect(t, project(t, "", p), "client-write", "note Count")
}

func TestInputOfAnActorHasToBeEnabled(t *testing.T) {
	lever := func() *at.Package {
		p := withScore(door)
		g := p.EventGraph()
		shown(g, "Score")
		g.CustomEvent("Pull", at.Multicast).Then(g.Call(actor + ".SetActorHiddenInGame"))
		g.InputKey("X").Then(g.Call("Pull"))
		g.InputKey("F").Then(g.Set("Score", 1))
		return p
	}
	byNode, byDefault := lever(), lever()
	g := byNode.EventGraph()
	g.Event("ReceiveActorBeginOverlap").Then(g.Call("EnableInput"))
	byDefault.Defaults = at.Values{"AutoReceiveInput": at.Name("Player0")}
	for p, severity := range map[*at.Package]string{lever(): "note", byNode: "warning", byDefault: "warning"} {
		f := project(t, "", p)
		expect(t, f, "rpc-wrong-side", severity+" Input X (Pressed)")
		expect(t, f, "client-write", severity+" Input F (Pressed)")
	}
}

func TestMulticastThatIsAlsoRequested(t *testing.T) {
	p := &at.Package{Parent: character}
	g := p.EventGraph()
	g.CustomEvent("Wave", at.Multicast).Then(g.Call("PlayAnimMontage"))
	g.InputKey("W").Then(g.Call("Wave"))
	g.CustomEvent("Ask", at.Server).Then(g.Call("Wave"))
	expect(t, project(t, "", p), "rpc-wrong-side", "warning Input W (Pressed)")
	g.InputKey("G").Then(g.Call("Ask"))
	expect(t, project(t, "", p), "rpc-wrong-side", "note Input W (Pressed)")
	expectHelp(t, project(t, "", p), "rpc-wrong-side", "this is prediction")
}

func TestWriteOnEveryMachineMayBeLeft(t *testing.T) {
	p := withScore(character)
	g := p.EventGraph()
	shown(g, "Score")
	g.Event("ReceiveTick").Then(increment(g, "Score"))
	expectHelp(t, project(t, "", p), "client-write", "if every machine comes to the same value, leave it")
}

func TestClientDropsAnAuthorityOnlyCall(t *testing.T) {
	const grants = `
-- Grants.h --
UCLASS() class UGrants : public UBlueprintFunctionLibrary {
	GENERATED_BODY()
public:
	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly) static void Guarded(UPARAM(ref) int32& Total) { Total += 5; }
	UFUNCTION(BlueprintCallable) static void Open(UPARAM(ref) int32& Total) { Total += 5; }
};
`
	native := func(name string) func(*at.Package, *at.Graph) *at.Node {
		return func(_ *at.Package, g *at.Graph) *at.Node {
			call := g.Call("/Script/Game.Grants." + name)
			call.In("Total").Of(at.ByReference(at.Int))
			return call.With("Total", g.Get("Score"))
		}
	}
	own := func(flags ...at.Flags) func(*at.Package, *at.Graph) *at.Node {
		return func(p *at.Package, g *at.Graph) *at.Node {
			grant := p.Function("Grant", flags...)
			grant.Entry.Then(grant.Set("Score", 5))
			return g.Call("Grant")
		}
	}
	for name, c := range map[string]struct {
		call func(*at.Package, *at.Graph) *at.Node
		want []string
	}{
		"of a library":         {native("Guarded"), nil},
		"of a library, plain":  {native("Open"), []string{"warning Input F (Pressed)"}},
		"of the class":         {own(at.AuthorityOnly), nil},
		"of the class, plain":  {own(), []string{"warning Grant"}},
		"that is for displays": {own(at.Cosmetic), []string{"warning Grant"}},
		"but runs what follows": {func(p *at.Package, g *at.Graph) *at.Node {
			call := own(at.AuthorityOnly)(p, g)
			call.Then(g.Set("Score", 1))
			return call
		}, []string{"warning Input F (Pressed)"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := withScore(character)
			g := p.EventGraph()
			shown(g, "Score")
			g.InputKey("F").Then(c.call(p, g))
			expect(t, project(t, grants, p), "client-write", c.want...)
		})
	}
}

func TestServerEventOfAWidget(t *testing.T) {
	p := &at.Package{Parent: "/Script/UMG.UserWidget", Kind: at.Widget, Variables: []at.Variable{{Name: "Target", Type: at.ObjectOf(door)}}}
	g := p.EventGraph()
	g.CustomEvent("Sell", at.Server).Then(g.Call(actor + ".K2_DestroyActor").On(g.Get("Target")))
	expect(t, project(t, "", p), "never-networked", "note BP_Test_C")
	g.Event("OnKeyDown").Then(g.Call("Sell"))
	expect(t, project(t, "", p), "never-networked", "warning BP_Test_C")
}

func TestUnreplicatedComponentIsAWarningOnceClientsMissAValue(t *testing.T) {
	p := withScore("/Script/Engine.ActorComponent")
	p.Kind = at.Plain
	g := p.EventGraph()
	g.Event("ReceiveBeginPlay").Then(g.SwitchHasAuthority()).Exec("Authority").Then(g.Set("Score", 3))
	expect(t, project(t, "", p), "not-replicated", "note BP_Test_C")

	g.Event("ReceiveTick").Then(g.Call("/Script/UMG.ProgressBar.SetPercent").With("InPercent", g.Get("Score")))
	f := project(t, "", p)
	expect(t, f, "not-replicated", "warning BP_Test_C")

	placed := f.Path("Content/__ExternalActors__/Map/A.uasset")
	part := at.Component{Name: "Part", Class: "/Game/BP_Test.BP_Test_C", Values: at.Values{"bReplicates": true}}
	at.Package{Actors: []at.Placed{{Class: door, Components: []at.Component{part}}}}.Write(t, placed)
	expect(t, f, "not-replicated")
	at.WriteFile(t, placed, []byte(at.Pointer))
	expect(t, f, "not-replicated", "note BP_Test_C")
}

func TestExternalActorsCannotHoldWhatIsNeverPlaced(t *testing.T) {
	for parent, severity := range map[string]string{"UActorComponent": "note", "UGameStateComponent": "warning"} {
		f := project(t, "-- Tally.h --\nUCLASS() class UTally : public "+parent+" { GENERATED_BODY() UPROPERTY(Replicated) int32 Goals; };\n",
			&at.Package{Parent: actor, Components: []at.Component{{Name: "Tally", Class: "/Script/Game.Tally"}}})
		at.WriteFile(t, f.Path("Content/__ExternalActors__/Map/A.uasset"), []byte(at.Pointer))
		expect(t, f, "not-replicated", severity+" UTally")
	}
}

func TestBlueprintsOfFunctionalTests(t *testing.T) {
	const pawn, mode, test = "/Game/BP_Test.BP_Test_C", "/Game/BP_Mode.BP_Mode_C", "/Script/FunctionalTesting.FunctionalTest"
	level := func(refers ...string) at.Package { return at.Package{Kind: at.Level, Refers: refers} }
	gameMode := at.Package{Parent: "/Script/Engine.GameModeBase", Refers: []string{pawn}}
	for name, c := range map[string]struct {
		files   map[string]at.Package
		pointer bool
		want    string
	}{
		"a test's level":      {files: map[string]at.Package{"T.umap": level(pawn, test)}, want: "note Ask"},
		"through a game mode": {files: map[string]at.Package{"T.umap": level(mode, test), "BP_Mode.uasset": gameMode}, want: "note Ask"},
		"nothing":             {files: map[string]at.Package{"T.umap": level(test)}, want: "warning Ask"},
		"the game's level too": {
			files: map[string]at.Package{"T.umap": level(pawn, test), "Arena.umap": level(mode), "BP_Mode.uasset": gameMode}, want: "warning Ask",
		},
		"a game mode that no level names": {
			files: map[string]at.Package{"T.umap": level(pawn, test), "BP_Mode.uasset": gameMode}, want: "warning Ask",
		},
		"data too": {files: map[string]at.Package{"T.umap": level(pawn, test), "DA.uasset": {Refers: []string{pawn}}}, want: "warning Ask"},
		"an external actor too": {
			files: map[string]at.Package{"T.umap": level(pawn, test), "__ExternalActors__/Arena/A.uasset": {Actors: []at.Placed{{Class: pawn}}}},
			want:  "warning Ask",
		},
		"a level that is unknown": {files: map[string]at.Package{"T.umap": level(pawn, test)}, pointer: true, want: "warning Ask"},
	} {
		t.Run(name, func(t *testing.T) {
			p := &at.Package{Parent: character}
			g := p.EventGraph()
			g.CustomEvent("Ask", at.Server).Then(playerZero(g))
			f := project(t, "", p)
			for path, file := range c.files {
				file.Write(t, f.Path("Content/"+path))
			}
			if c.pointer {
				at.WriteFile(t, f.Path("Content/Arena.umap"), []byte(at.Pointer))
			}
			expect(t, f, "player-zero-on-server", c.want)
		})
	}
}

func TestAdviceForAnUnusedSwitchOffersToLeaveIt(t *testing.T) {
	expectHelp(t, project(t, "", withScore(actor)), "not-replicated", "they need not be replicated")
}

func TestAdviceForAMulticastThatEachClientCalls(t *testing.T) {
	p := &at.Package{Parent: character}
	g := p.EventGraph()
	g.CustomEvent("Wave", at.Multicast).Then(g.Call("PlayAnimMontage"))
	g.Event("ReceiveTick").Then(g.SwitchHasAuthority()).Exec("Remote").Then(g.Call("Wave"))
	expectHelp(t, project(t, "", p), "rpc-wrong-side", "call a plain function")
}
