package blueprint_test

import (
	"testing"

	"github.com/replint/replint/internal/analysis/machines"
	at "github.com/replint/replint/internal/front/asset/assettest"
	"github.com/replint/replint/internal/testing/linttest"
	"github.com/replint/replint/reference"
)

func TestInputThatSetsReplicatedState(t *testing.T) {
	for name, c := range map[string]struct {
		wire   func(p *at.Package, g *at.Graph, pressed *at.Pin)
		warned bool
	}{
		"a Set node":   {func(_ *at.Package, g *at.Graph, in *at.Pin) { in.Then(g.Set("Score", 1)) }, true},
		"an increment": {func(_ *at.Package, g *at.Graph, in *at.Pin) { in.Then(increment(g, "Score")) }, true},
		"a knot":       {func(_ *at.Package, g *at.Graph, in *at.Pin) { g.Knot(in).Then(g.Set("Score", 1)) }, true},
		"the second wire of a sequence": {func(_ *at.Package, g *at.Graph, in *at.Pin) {
			sequence := in.Then(g.Sequence(2))
			sequence.Exec("then_0").Then(g.SwitchHasAuthority())
			sequence.Exec("then_1").Then(g.Set("Score", 1))
		}, true},
		"a collapsed graph": {func(_ *at.Package, g *at.Graph, in *at.Pin) {
			node, body := g.Collapse("Inner")
			in.Then(node)
			body.Entry.Then(body.Set("Score", 1)).Then(body.Exit)
		}, true},
		"a loop": {func(_ *at.Package, g *at.Graph, in *at.Pin) {
			in.Then(g.StandardMacro("ForLoop", "execute", "LoopBody", "Completed")).Then(g.Set("Score", 1))
		}, true},
		"a wire that leads back": {func(_ *at.Package, g *at.Graph, in *at.Pin) {
			sequence := in.Then(g.Sequence(2))
			sequence.Exec("then_0").Then(g.Set("Score", 1)).Then(sequence)
		}, true},
		"authority": {func(_ *at.Package, g *at.Graph, in *at.Pin) {
			in.Then(g.SwitchHasAuthority()).Exec("Authority").Then(g.Set("Score", 1))
		}, false},
		"authority as the outputs of a call": {func(_ *at.Package, g *at.Graph, in *at.Pin) {
			in.Then(g.BranchingCall("HasAuthority")).Exec("True").Then(g.Set("Score", 1))
		}, false},
		"the other output of that call": {func(_ *at.Package, g *at.Graph, in *at.Pin) {
			in.Then(g.BranchingCall("HasAuthority")).Exec("False").Then(g.Set("Score", 1))
		}, true},
		"authority in a macro": {func(p *at.Package, g *at.Graph, in *at.Pin) {
			guard := p.Macro("OnServer")
			guard.Entry.Then(guard.SwitchHasAuthority()).Exec("Authority").Then(guard.Exit)
			in.Then(g.Macro("OnServer")).Then(g.Set("Score", 1))
		}, false},
		"authority among the operands of AND": {func(_ *at.Package, g *at.Graph, in *at.Pin) {
			both := g.PureCall("/Script/Engine.KismetMathLibrary.BooleanAND", at.Bool)
			both.With("A", g.PureCall("IsHidden", at.Bool)).With("B", g.PureCall("HasAuthority", at.Bool))
			in.Then(g.Branch(both)).Then(g.Set("Score", 1))
		}, false},
		"a Server event": {func(_ *at.Package, g *at.Graph, in *at.Pin) {
			g.CustomEvent("Ask", at.Server).Then(g.Set("Score", 1))
			in.Then(g.Call("Ask"))
		}, false},
		"a disabled node": {func(_ *at.Package, g *at.Graph, in *at.Pin) { in.Then(g.Set("Score", 1).Disabled()) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := withScore(character)
			g := p.EventGraph()
			shown(g, "Score")
			c.wire(p, g, g.InputKey("F").Exec("Pressed"))
			var want []string
			if c.warned {
				want = []string{"warning Input F (Pressed)"}
			}
			expect(t, project(t, "", p), "client-write", want...)
		})
	}
}

func TestCallsCrossLanguages(t *testing.T) {
	caller := func(entry func(*at.Graph) *at.Node) *linttest.Fixture {
		p := &at.Package{Parent: hero}
		g := p.EventGraph()
		shown(g, hero+".Ammo")
		entry(g).Then(g.Call("Reload"))
		return project(t, "", p)
	}
	expect(t, caller(func(g *at.Graph) *at.Node { return g.InputKey("R") }), "client-write", "warning AHero::Reload")

	fromServer := caller(func(g *at.Graph) *at.Node { return g.Event("OnScored") })
	expect(t, fromServer, "client-write")
	if _, u := check(t, fromServer); u.Program.BlueprintsMayCall(u.Program.Class("AHero", nil).Method("Reload")) {
		t.Error("every caller is in sight")
	}
	at.WriteFile(t, fromServer.Path("Content/BP_Other.uasset"), []byte(at.Pointer))
	if _, u := check(t, fromServer); !u.Program.BlueprintsMayCall(u.Program.Class("AHero", nil).Method("Reload")) {
		t.Error("an asset that was not fetched may call it")
	}
}

func TestTimersAndDelegatesCarryTheMachine(t *testing.T) {
	const system = "/Script/Engine.KismetSystemLibrary."
	for name, start := range map[string]func(g *at.Graph, later *at.Node) *at.Node{
		"by event": func(g *at.Graph, later *at.Node) *at.Node {
			return g.Call(system+"K2_SetTimerDelegate").With("Delegate", later)
		},
		"by name": func(g *at.Graph, _ *at.Node) *at.Node {
			return g.Call(system+"K2_SetTimer").With("FunctionName", "later")
		},
		"by a dispatcher": func(g *at.Graph, later *at.Node) *at.Node {
			g.Event("ReceiveBeginPlay").Then(g.Bind("Done", later))
			return g.Broadcast("Done")
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := &at.Package{Parent: character, Variables: []at.Variable{{Name: "Done", Type: at.Type{Category: "mcdelegate"}}}}
			g := p.EventGraph()
			later := g.CustomEvent("Later")
			later.Then(playerZero(g))
			g.CustomEvent("Ask", at.Server).Then(start(g, later))
			_, unit := check(t, project(t, "", p))
			reach := machines.Of(unit.Program).Enters(unit.Program.Blueprints()[0].Method("Later"))
			if reach.Proven&reference.Servers == 0 || reach.Possible&reference.Clients != 0 {
				t.Errorf("the server alone is not known to run Later: %v", reach)
			}
		})
	}
}

func playerZero(g *at.Graph) *at.Node {
	player := g.PureCall("/Script/Engine.GameplayStatics.GetPlayerPawn", at.ObjectOf("/Script/Engine.Pawn"))
	player.In("self").Is(at.Object("/Script/Engine.Default__GameplayStatics"))
	player.In("WorldContextObject").Of(at.ObjectOf("/Script/CoreUObject.Object"))
	return g.Call(actor + ".K2_DestroyActor").On(player.With("PlayerIndex", 0))
}

func TestPlayerZero(t *testing.T) {
	p := &at.Package{Parent: character}
	g := p.EventGraph()
	g.CustomEvent("Ask", at.Server).Then(playerZero(g))
	g.CustomEvent("Tell", at.Client).Then(playerZero(g))
	expect(t, project(t, "", p), "player-zero-on-server", "warning Ask")

	p.Parent, p.Kind = "/Script/Engine.GameInstance", at.Plain
	expect(t, project(t, "", p), "player-zero-on-server")
}

func TestEffectThatNamesAnAttribute(t *testing.T) {
	const vitals = `
-- Vitals.h --
UCLASS() class UVitals : public UAttributeSet {
	UPROPERTY(ReplicatedUsing = OnRep_Mana) FGameplayAttributeData Mana;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override { DOREPLIFETIME(UVitals, Mana); }
};
`
	names := at.Values{"Mana": true, "Vitals": true}
	effect := &at.Package{Parent: "/Script/GameplayAbilities.GameplayEffect", Defaults: names}
	expect(t, project(t, vitals, effect), "gas-notify-not-always", "note UVitals::GetLifetimeReplicatedProps")
	expect(t, project(t, vitals, &at.Package{Parent: actor, Defaults: names}), "gas-notify-not-always")
}

func TestWriteInBlueprintThatDoesNotReplicate(t *testing.T) {
	p := &at.Package{Parent: actor, Variables: []at.Variable{{Name: "Visits", Type: at.Int, Replicated: true}}}
	g := p.EventGraph()
	g.Event("ReceiveActorBeginOverlap").Then(increment(g, "Visits"))
	expect(t, project(t, "", p), "client-write")
	p.Defaults = at.Values{"bReplicates": true}
	expect(t, project(t, "", p), "client-write", "note ReceiveActorBeginOverlap")
}

func TestTriggersDecideWhetherInputRepeats(t *testing.T) {
	const pressed, tap, down = "InputTriggerPressed", "InputTriggerTap", "InputTriggerDown"
	for name, c := range map[string]struct {
		event   string
		own     []string
		keys    [][]string
		repeats bool
	}{
		"no trigger":              {"Triggered", nil, [][]string{nil}, true},
		"no key in sight":         {"Triggered", nil, nil, true},
		"on the action":           {"Triggered", []string{pressed}, [][]string{nil}, false},
		"on every key":            {"Triggered", nil, [][]string{{pressed}, {tap}}, false},
		"on one key of two":       {"Triggered", nil, [][]string{{pressed}, nil}, true},
		"beside one that repeats": {"Triggered", []string{pressed, down}, [][]string{nil}, true},
		"while it waits":          {"Ongoing", []string{tap}, [][]string{nil}, true},
	} {
		t.Run(name, func(t *testing.T) {
			p := &at.Package{Parent: hero}
			g := p.EventGraph()
			g.InputAction("IA_Score").Exec(c.event).Then(g.Call(hero + ".ServerScore"))
			f := project(t, "", p)
			context := at.Package{Mappings: []at.Mapping{{Action: "IA_Other", Triggers: []string{pressed}}}}
			for _, triggers := range c.keys {
				context.Mappings = append(context.Mappings, at.Mapping{Action: "IA_Score", Triggers: triggers})
			}
			context.Write(t, f.Path("Content/IMC_Game.uasset"))
			at.Package{Action: append([]string{}, c.own...)}.Write(t, f.Path("Content/IA_Score.uasset"))
			var want []string
			if c.repeats {
				want = append(want, "note Input IA_Score ("+c.event+")")
			}
			expect(t, f, "reliable-rpc-every-frame", want...)
		})
	}
}

func TestMulticastFromInput(t *testing.T) {
	p := &at.Package{Parent: character}
	g := p.EventGraph()
	g.CustomEvent("Wave", at.Multicast).Then(g.Call("PlayAnimMontage"))
	g.CustomEvent("Ask", at.Server).Then(g.Call("Wave"))
	g.InputKey("G").Then(g.Call("Ask"))
	g.InputAction("IA_Wave").Exec("Started").Then(g.Call("Wave"))
	expect(t, project(t, "", p), "rpc-wrong-side", "note Input IA_Wave (Started)")
}

func TestClassesThatDoNotReplicate(t *testing.T) {
	widget := withScore("/Script/UMG.UserWidget")
	widget.Kind = at.Widget
	expect(t, project(t, "", widget), "never-networked")
	graph := widget.EventGraph()
	graph.CustomEvent("Count").Then(increment(graph, "Score"))
	graph.CustomEvent("Show").Then(graph.Call("SetRenderOpacity").With("InOpacity", graph.Get("Score")))
	expect(t, project(t, "", widget), "never-networked", "note BP_Test_C")

	p := withScore(actor)
	f := project(t, "", p)
	expect(t, f, "not-replicated", "note BP_Test_C")
	at.Package{Parent: "/Game/BP_Test.BP_Test_C", Defaults: at.Values{"bReplicates": true}}.Write(t, f.Path("Content/BP_Child.uasset"))
	expect(t, f, "not-replicated")

	p.Defaults = at.Values{"bReplicates": true}
	expect(t, project(t, "", p), "not-replicated")
	expect(t, project(t, "", withScore("/Script/Unseen.Vehicle")), "not-replicated")
}

func TestComponentWhoseClassChangedSinceTheSave(t *testing.T) {
	const holder = `
-- Bag.h --
UCLASS() class UBag : public UActorComponent { GENERATED_BODY() UPROPERTY(Replicated) int32 Coins; };
UCLASS() class APorter : public ACharacter { GENERATED_BODY() APorter() { CreateDefaultSubobject<UBag>(TEXT("Bag")); } };
`
	part := at.Component{Name: "Bag", Class: "/Script/Engine.ActorComponent", Origin: at.Subobject, Values: at.Values{"bReplicates": true}}
	expect(t, project(t, holder, &at.Package{Parent: "/Script/Game.Porter", Components: []at.Component{part}}), "not-replicated")
	part.Name = "Other"
	expect(t, project(t, holder, &at.Package{Parent: "/Script/Game.Porter", Components: []at.Component{part}}),
		"not-replicated", "warning UBag")
}

func TestUnownedRPCOnceAllAssetsAreInSight(t *testing.T) {
	p := &at.Package{Parent: hero, Variables: []at.Variable{{Name: "Target", Type: at.ObjectOf(door)}}}
	g := p.EventGraph()
	g.InputKey("E").Then(g.Call(door + ".ServerOpen").On(g.Get("Target")))
	f := project(t, "", p)
	expect(t, f, "rpc-unowned", "warning ADoor::ServerOpen")
	at.WriteFile(t, f.Path("Content/BP_Other.uasset"), []byte(at.Pointer))
	expect(t, f, "rpc-unowned", "note ADoor::ServerOpen")

	g.CustomEvent("Claim", at.Server).Then(g.Call(actor+".SetOwner").On(g.Get("Target")).With("NewOwner", g.Self()))
	expect(t, project(t, "", p), "rpc-unowned")
}

func TestASetNodeMarksFlushesAndNotifies(t *testing.T) {
	p := &at.Package{
		Parent: actor, Defaults: at.Values{"bReplicates": true, "NetDormancy": at.Name("DORM_DormantAll")},
		Variables: []at.Variable{{Name: "Score", Type: at.Int, Notify: "OnRep_Score"},
			{Name: "List", Type: at.ArrayOf(at.Int), Replicated: true}},
	}
	notify := p.Function("OnRep_Score")
	notify.Entry.Then(notify.Call("SetActorScale3D").With("NewScale3D", notify.Get("Score")).With("Other", notify.Get("List")))
	g := p.EventGraph()
	g.CustomEvent("BySet", at.Server).Then(g.Set("Score", 2))
	for _, rule := range []string{"push-unmarked", "dormant-write", "onrep-skipped-on-host"} {
		expect(t, project(t, pushModelOn, p), rule)
	}

	g.CustomEvent("ByIncrement", at.Server).Then(increment(g, "Score"))
	expect(t, project(t, pushModelOn, p), "push-unmarked", "warning ByIncrement")
	expect(t, project(t, "", p), "push-unmarked")
	expect(t, project(t, "", p), "onrep-skipped-on-host", "note ByIncrement")
	expect(t, project(t, "", p), "dormant-write", "warning ByIncrement")

	p.Graphs, p.Variables = nil, p.Variables[1:]
	g = p.EventGraph()
	add := g.Call("/Script/Engine.KismetArrayLibrary.Array_Add").With("TargetArray", g.Get("List")).With("NewItem", 1)
	g.CustomEvent("ByAdd", at.Server).Then(add)
	g.Event("ReceiveTick").Then(g.Call("SetActorScale3D").With("NewScale3D", g.Get("List")))
	expect(t, project(t, "", p), "dormant-write", "warning ByAdd")
}

func TestACallMarksWhatItTakesByReferenceButDoesNotFlush(t *testing.T) {
	p := &at.Package{
		Parent: actor, Defaults: at.Values{"bReplicates": true, "NetDormancy": at.Name("DORM_DormantAll")},
		Variables: []at.Variable{{Name: "Score", Type: at.Int, Replicated: true}, {Name: "Lives", Type: at.Int, Replicated: true}},
	}
	g := p.EventGraph()
	g.Event("ReceiveTick").Then(g.Call("SetActorScale3D").With("NewScale3D", g.Get("Score")).With("Other", g.Get("Lives")))
	change := func(function string) *at.Node {
		call := g.Call("/Script/Engine.KismetMathLibrary." + function)
		call.In("Total").Of(at.ByReference(at.Int))
		return call.With("Total", g.Get("Score"))
	}
	g.CustomEvent("ByCall", at.Server).Then(change("Grow"))
	expect(t, project(t, pushModelOn, p), "push-unmarked")
	expect(t, project(t, "", p), "dormant-write", "warning ByCall")

	g.CustomEvent("ByNamesake", at.Server).Then(change("Array_Grow"))
	expect(t, project(t, pushModelOn, p), "push-unmarked")
	expect(t, project(t, "", p), "dormant-write", "warning ByCall", "warning ByNamesake")

	g.CustomEvent("Beside", at.Server).Then(change("Shrink")).Then(increment(g, "Lives"))
	expect(t, project(t, pushModelOn, p), "push-unmarked", "warning Beside")
}

func TestReliableEventOnEveryFrame(t *testing.T) {
	p := &at.Package{Parent: character}
	g := p.EventGraph()
	g.CustomEvent("Aim", at.Server, at.Reliable).Then(g.Call("Jump"))
	tick := g.Event("ReceiveTick").Then(g.Sequence(2))
	tick.Exec("then_0").Then(g.StandardMacro("DoOnce", "execute", "Completed")).Then(g.Call("Aim"))
	expect(t, project(t, "", p), "reliable-rpc-every-frame")
	tick.Exec("then_1").Then(g.Call("Aim"))
	expect(t, project(t, "", p), "reliable-rpc-every-frame", "warning ReceiveTick")
}

func TestMacroThatUsesItselfIsUnknown(t *testing.T) {
	p := withScore(character)
	macro := p.Macro("Again")
	macro.Entry.Then(macro.Macro("Again")).Then(macro.Exit)
	g := p.EventGraph()
	g.CustomEvent("Start").Then(g.Macro("Again"))
	_, u := check(t, project(t, "", p))
	if body := u.Program.Body(u.Program.Blueprints()[0].Method("Start")); body.Understood() {
		t.Errorf("got\n%v", body)
	}
}
