package walkthrough_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/replint/replint/internal/analysis/sym"
	at "github.com/replint/replint/internal/front/asset/assettest"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/walkthrough"
	"github.com/replint/replint/internal/testing/linttest"
)

const mathLibrary = "/Script/Engine.KismetMathLibrary."

func compare(g *at.Graph, function string, a, b any) *at.Node {
	return g.PureCall(mathLibrary+function, at.Bool).With("A", a).With("B", b)
}

func switchOn(g *at.Graph, variable string) *at.Node {
	n := g.Node("K2Node_SwitchInteger", nil)
	n.ExecIn("execute")
	return n.With("Selection", g.Get(variable))
}

// What is left when a graph is quoted as if it were text, or its variables are taken for unregistered.
var missingText = regexp.MustCompile(`no cause that replint can name|line 1\b|uasset:\d|if !?[ :(]*:|\{\d :\}`)

func TestAccountsOfGraphs(t *testing.T) {
	for name, c := range map[string]struct {
		wire           func(g *at.Graph, run *at.Node)
		want, unwanted []string
	}{
		"a comparison and its opposite": {
			wire: func(g *at.Graph, run *at.Node) {
				test := run.Then(g.Branch(compare(g, "Greater_IntInt", g.Get("Lives"), 0)))
				test.Then(g.Set("Score", 1))
				test.Exec("else").Then(g.Set("Score", 2))
			},
			want:     []string{"if Lives > 0: changes replicated `Score = 1` [BP_Test.uasset (EventGraph > Run > Set Score)]", "otherwise: changes"},
			unwanted: []string{"marks Score", "FlushNetDormancy"},
		},
		"only the opposite": {
			wire: func(g *at.Graph, run *at.Node) {
				sum := g.PureCall(mathLibrary+"Add_IntInt", at.Int).With("A", g.Get("Lives")).With("B", 1)
				run.Then(g.Branch(compare(g, "LessEqual_IntInt", sum, 3))).Exec("else").Then(g.Set("Score", 1))
			},
			want: []string{"if (Lives + 1) > 3: changes"},
		},
		"a pointer's validity": {
			wire: func(g *at.Graph, run *at.Node) {
				test := g.StandardMacro("IsValid", "exec", "Is Valid", "Is Not Valid").With("InputObject", g.Get("Rival"))
				run.Then(test).Exec("Is Not Valid").Then(g.Set("Score", 1))
			},
			want: []string{"if !IsValid(Rival): changes"},
		},
		"tests that read alike": {
			wire: func(g *at.Graph, run *at.Node) {
				isDead := func() *at.Node { return g.Branch(compare(g, "EqualEqual_IntInt", g.Get("Lives"), 0)) }
				sequence := run.Then(g.Sequence(2))
				sequence.Exec("then_0").Then(isDead()).Then(g.Set("Lives", 3))
				sequence.Exec("then_1").Then(isDead()).Then(g.Set("Score", 1))
			},
			want: []string{"Lives == 0 (at Branch node 1): changes unreplicated `Lives", "Lives == 0 (at Branch node 2): changes replicated `Score"},
		},
		"a switch": {
			wire: func(g *at.Graph, run *at.Node) {
				choice := run.Then(switchOn(g, "Lives"))
				choice.Exec("0").Then(g.Set("Score", 1))
				choice.Exec("1").Then(g.Set("Score", 2))
				choice.Exec("Default").Then(g.Set("Score", 3))
			},
			want:     []string{"if Lives == 0: changes", "if Lives == 1: changes", "if Lives matches no case: changes replicated `Score = 3`"},
			unwanted: []string{"otherwise"},
		},
		"outputs that fire later are no alternatives": {
			wire: func(g *at.Graph, run *at.Node) {
				task, end := run.Then(g.Async("/Script/Tasks.Wait.Start", "OnDone", "OnLost", "OnCancelled")), g.Set("Score", 3)
				task.Exec("then").Then(g.Set("Score", 1))
				task.Exec("OnDone").Then(g.Set("Score", 2))
				task.Exec("OnLost").Then(end)
				task.Exec("OnCancelled").Then(end)
			},
			want: []string{
				"if Start has started: changes", `if Start runs its pin "OnDone": changes`,
				`if (Start runs its pin "OnLost" || Start runs its pin "OnCancelled"): changes replicated ` + "`Score = 3`",
			},
			unwanted: []string{"otherwise"},
		},
		"a call that branches on the machine": {
			wire: func(g *at.Graph, run *at.Node) {
				test := run.Then(g.BranchingCall("HasAuthority"))
				test.Exec("True").Then(g.Set("Score", 1))
				test.Exec("False").Then(g.Set("Lives", 1))
			},
			want:     []string{"only on the server, if HasAuthority(): changes replicated `Score", "only on clients, if !HasAuthority(): changes unreplicated `Lives"},
			unwanted: []string{"uses HasAuthority", "its own copy of Score"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := &at.Package{Parent: "/Script/Engine.Character", Variables: []at.Variable{
				{Name: "Score", Type: at.Int, Replicated: true}, {Name: "Lives", Type: at.Int}, {Name: "Rival", Type: at.ObjectOf("/Script/Engine.Actor")},
			}}
			c.wire(p.EventGraph(), p.EventGraph().CustomEvent("Run", at.Multicast))
			text := accountOfRun(t, p)
			for _, phrase := range c.want {
				if !strings.Contains(text, phrase) {
					t.Errorf("lacks %q", phrase)
				}
			}
			for _, phrase := range append(c.unwanted, missingText.FindAllString(text, -1)...) {
				if strings.Contains(text, phrase) {
					t.Errorf("has %q", phrase)
				}
			}
			t.Log(text)
		})
	}
}

func TestAWidgetsServerEventRunsWhereItIsCalled(t *testing.T) {
	p := &at.Package{Parent: "/Script/UMG.UserWidget", Variables: []at.Variable{{Name: "Score", Type: at.Int}}}
	g := p.EventGraph()
	g.CustomEvent("Run", at.Server).Then(g.Set("Score", 1))
	g.Event("Construct").Then(g.Call("Run"))
	text := accountOfRun(t, p)
	if strings.Contains(text, "can be lost") || strings.Contains(text, "owns") || !strings.Contains(text, "client") {
		t.Error(text)
	}
}

func TestASiblingsEventIsNotRun(t *testing.T) {
	sibling := &at.Package{Name: "BP_Other", Parent: rock, Variables: []at.Variable{{Name: "Shards", Type: at.Int}}}
	sibling.EventGraph().Event("OnCracked").Then(sibling.EventGraph().Set("Shards", 1))
	p := &at.Package{Parent: rock}
	p.EventGraph().CustomEvent("Run", at.Multicast).Then(p.EventGraph().Call("Crack"))
	if text := accountOfRun(t, p, sibling); !strings.Contains(text, "OnCracked") || strings.Contains(text, "BP_Other") || strings.Contains(text, "Shards") {
		t.Error(text)
	}
}

func TestAnEventThatIsFollowedIsNotUnknown(t *testing.T) {
	const unknown = "What Blueprints do in OnCracked"
	p := &at.Package{Parent: rock, Variables: []at.Variable{{Name: "Shards", Type: at.Int}}}
	g := p.EventGraph()
	g.CustomEvent("Run", at.Multicast).Then(g.Call("Crack"))
	if text := accountOfRun(t, p); !strings.Contains(text, unknown) {
		t.Error(text)
	}
	g.Event("OnCracked").Then(g.Set("Shards", 1))
	if text := accountOfRun(t, p); strings.Contains(text, unknown) || !strings.Contains(text, "Shards") {
		t.Error(text)
	}
}

const (
	rock       = "/Script/Game.Rock"
	rockSource = `
-- Game.cpp --
UCLASS() class ARock : public AActor
{
	GENERATED_BODY()
public:
	UFUNCTION(BlueprintImplementableEvent) void OnCracked();
	UFUNCTION(BlueprintCallable) void Crack() { OnCracked(); }
};
`
)

func accountOfRun(t *testing.T, p *at.Package, others ...*at.Package) string {
	t.Helper()
	fixture := linttest.New(t, rockSource)
	p.Write(t, fixture.Path("Content/BP_Test.uasset"))
	for _, other := range others {
		other.Write(t, fixture.Path("Content/"+other.Name+".uasset"))
	}
	u := fixture.Analyse(t, "client-write")
	class := u.Program.Blueprints()[slices.IndexFunc(u.Program.Blueprints(), func(c *sym.Class) bool { return c.Name == "BP_Test_C" })]
	run := class.Method("Run").Implementation(class)
	outcome, err := replay.CallOn(u.Program, class, run, 0)
	if err != nil {
		t.Fatal(err)
	}
	a := walkthrough.Method(u, class, run, outcome)
	return fmt.Sprintln(a.Steps, a.Players, a.Model, a.Unknowns, a.Repairs, a.Remarks, a.Checks, a.Verdict)
}
