package blueprint_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	at "github.com/replint/replint/internal/front/asset/assettest"
	"github.com/replint/replint/internal/output/checklist"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/internal/output/report"
	"github.com/replint/replint/internal/testing/linttest"
)

func setFromInput() *at.Package {
	p := withScore(hero)
	g := p.EventGraph()
	shown(g, "Score")
	g.InputKey("F").Then(g.Set("Score", 1))
	return p
}

func inAssets(result *diag.Result) (found []diag.Finding) {
	for _, f := range result.Findings {
		if f.Span.Node() != nil {
			found = append(found, f)
		}
	}
	return found
}

func TestEveryFormatNamesTheNode(t *testing.T) {
	f := project(t, "", setFromInput())
	at.WriteFile(t, f.Path("Content/BP_Other.uasset"), []byte(at.Pointer))
	result, _ := check(t, f)
	for _, name := range report.Formats() {
		format, err := report.ParseFormat(name)
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		if err := report.Write(&out, format, result, report.Options{WorkDir: f.Dir}); err != nil {
			t.Fatal(err)
		}
		wants := []string{"BP_Test.uasset", "EventGraph", "Input F (Pressed)", "Set Score"}
		wants = append(wants, map[string][]string{
			"text": {"1 asset unknown (a Git LFS pointer)"},
			"json": {`"line": 1,`, `"graph": "EventGraph"`, `"event": "Input F (Pressed)"`, `"node": "Set Score"`, `"count": 1`},
		}[name]...)
		for _, want := range wants {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q:\n%s", name, want, &out)
			}
		}
	}
}

func TestFingerprintOutlivesOtherEdits(t *testing.T) {
	p := setFromInput()
	before, _ := check(t, project(t, "", p))
	p.Function("Unrelated")
	p.Format = at.Formats()[3]
	after, _ := check(t, project(t, "", p))
	if was, now := inAssets(before), inAssets(after); len(was) != 1 || len(now) != 1 || was[0].Fingerprint != now[0].Fingerprint {
		t.Errorf("was %v, is %v", was, now)
	}
}

func TestPathsDecideWhichAssetsAreReported(t *testing.T) {
	for _, setting := range []string{"[per-path-ignores]\n\"Content/**\" = [\"client-write\"]", `third-party = ["Content/**"]`} {
		if result, _ := check(t, project(t, "-- replint.toml --\n"+setting+"\n", setFromInput())); len(inAssets(result)) > 0 {
			t.Errorf("with %s: %v", setting, inAssets(result))
		}
	}
	f := project(t, "", setFromInput())
	opts := f.Options(t, "client-write")
	opts.Paths = []string{f.Path("Source/Game")}
	if result, err := driver.New(opts).Check(nil); err != nil || len(inAssets(result)) > 0 {
		t.Errorf("only the source was asked for: %v, %v", err, result)
	}
}

func mapOf(t *testing.T, f *linttest.Fixture) *netmap.Map {
	t.Helper()
	_, u := check(t, f)
	return netmap.Build([]*driver.Unit{u}, f.Dir)
}

func TestSwitchThatComesIntoSightIsNoChange(t *testing.T) {
	const lamp = "-- Lamp.h --\nUCLASS() class ALamp : public AActor { GENERATED_BODY() UPROPERTY(Replicated) bool bLit; };\n"
	unknown, off := mapOf(t, linttest.New(t, game+lamp)), mapOf(t, project(t, lamp, &at.Package{Parent: "/Script/Game.Lamp"}))
	if changes := netmap.Diff(unknown, off); len(changes) > 0 {
		t.Error(changes)
	}
}

func TestMap(t *testing.T) {
	p := setFromInput()
	p.Variables[0].Condition = "COND_OwnerOnly"
	g := p.EventGraph()
	g.InputKey("G").Then(g.Call("UseScore")).Then(g.Call("Reload"))
	m := mapOf(t, project(t, "", p))
	classes := m.Projects[0].Classes
	c := classes[len(classes)-1]
	if c.Name != "BP_Test_C" || c.Asset != "Content/BP_Test.uasset" || c.Parent != "AHero" || c.Replicates != netmap.Yes {
		t.Fatalf("got %+v", c)
	}
	if score := c.Properties[0]; score.Condition != "COND_OwnerOnly" || score.Type != "int32" || len(score.Writers) != 1 {
		t.Errorf("got %+v", score)
	}
	if rpc := c.RPCs[0]; rpc.Direction != netmap.ToServer || len(rpc.Callers) != 1 ||
		rpc.Callers[0].Function != "BP_Test_C::Input G (Pressed)" {
		t.Errorf("got %+v", rpc)
	}

	sourceOnly := mapOf(t, linttest.New(t, game))
	if changes := append(netmap.Diff(sourceOnly, m), netmap.Diff(m, sourceOnly)...); len(changes) > 0 {
		t.Errorf("seeing Blueprints is no change: %v", changes)
	}
	if changes := netmap.Diff(mapOf(t, project(t, "", &at.Package{Parent: hero})), m); len(changes) == 0 {
		t.Error("a Blueprint that gains a replicated variable is a change")
	}
}

func TestChecklistSaysWhereAVariableIsPushBased(t *testing.T) {
	const enabled = "-- DefaultEngine.ini --\n[SystemSettings]\nnet.IsPushModelEnabled=1\n"
	const target = "-- Game.Target.cs --\npublic class GameTarget : TargetRules { public GameTarget(TargetInfo Target) : base(Target) { } }\n"
	for settings, want := range map[string]string{
		target:           "while push model is off",
		target + enabled: "in the editor a Blueprint's variable is push-based",
	} {
		_, u := check(t, project(t, settings, setFromInput()))
		c := u.Program.Blueprints()[0]
		steps := checklist.Property(u, c, c.Field("Score")).Steps
		if !slices.ContainsFunc(steps, func(s checklist.Step) bool { return strings.Contains(s.Reason, want) }) {
			t.Errorf("no step says %q: %v", want, steps)
		}
	}
}
