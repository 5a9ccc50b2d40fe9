package blueprint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/diag"
	at "github.com/replint/replint/internal/front/asset/assettest"
	"github.com/replint/replint/internal/testing/linttest"
	_ "github.com/replint/replint/rules"
)

const (
	actor     = "/Script/Engine.Actor"
	character = "/Script/Engine.Character"
	hero      = "/Script/Game.Hero"
	door      = "/Script/Game.Door"
)

const game = `
-- Game.h --
UCLASS() class AHero : public ACharacter {
	GENERATED_BODY()
public:
	UPROPERTY(Replicated, BlueprintReadWrite) int32 Ammo;
	UFUNCTION(BlueprintCallable) void Reload();
	UFUNCTION(BlueprintImplementableEvent) void OnScored();
	UFUNCTION(Server, Reliable) void ServerScore();
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;
};
UCLASS() class ADoor : public AActor {
	GENERATED_BODY()
public:
	ADoor() { bReplicates = true; }
	UFUNCTION(Server, Reliable, BlueprintCallable) void ServerOpen();
};
-- Game.cpp --
void AHero::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AHero, Ammo);
}
void AHero::Reload() { Ammo += 30; }
void AHero::ServerScore_Implementation() { OnScored(); }
void ADoor::ServerOpen_Implementation() { Destroy(); }
`

const pushModelOn = `
-- DefaultEngine.ini --
[SystemSettings]
net.IsPushModelEnabled=1
-- Game.Target.cs --
public class GameTarget : TargetRules { public GameTarget(TargetInfo Target) : base(Target) { bWithPushModel = true; } }
`

// project writes the game with one Blueprint, BP_Test.
func project(t *testing.T, extra string, blueprint *at.Package) *linttest.Fixture {
	t.Helper()
	f := linttest.New(t, game+extra)
	blueprint.Write(t, f.Path("Content/BP_Test.uasset"))
	return f
}

// check runs every rule, none of which may fail on a Blueprint, and verifies every body.
func check(t *testing.T, f *linttest.Fixture) (*diag.Result, *driver.Unit) {
	t.Helper()
	opts := f.Options(t, lint.Names()...)
	opts.Coverage = true
	result, units, err := driver.New(opts).Analyse(nil)
	if err != nil || len(result.InternalErrors)+len(result.Incomplete) > 0 {
		t.Fatal(err, result.InternalErrors, result.Incomplete)
	}
	for _, c := range units[0].Program.Blueprints() {
		for _, body := range units[0].Program.Bodies(c.Methods()) {
			if err := body.Verify(); err != nil {
				t.Fatalf("%v\n%v", err, body)
			}
		}
	}
	return result, units[0]
}

// expect compares the findings of one rule, each as its severity and symbol.
func expect(t *testing.T, f *linttest.Fixture, rule string, want ...string) {
	t.Helper()
	result, _ := check(t, f)
	var got []string
	for _, finding := range result.Findings {
		if finding.Span.Node() != nil && finding.Fix != nil {
			t.Errorf("%s has a fix for an asset", finding.Rule)
		}
		if finding.Rule == rule {
			got = append(got, fmt.Sprint(finding.Severity, " ", strings.TrimPrefix(finding.Symbol, "BP_Test_C::")))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", rule, got, want)
	}
}

// expectHelp looks for a phrase in the advice of a rule's findings.
func expectHelp(t *testing.T, f *linttest.Fixture, rule, phrase string) {
	t.Helper()
	result, _ := check(t, f)
	if !slices.ContainsFunc(result.Findings, func(found diag.Finding) bool { return found.Rule == rule && strings.Contains(found.Help, phrase) }) {
		t.Errorf("no finding of %s advises %q: %v", rule, phrase, result.Findings)
	}
}

func withScore(parent string) *at.Package {
	return &at.Package{Parent: parent, Variables: []at.Variable{{Name: "Score", Type: at.Int, Replicated: true}}}
}

func increment(g *at.Graph, variable string) *at.Node {
	return g.StandardMacro("IncrementInt", " ", "  ").With("Value", g.Get(variable))
}

// shown has the server read a variable, so that it matters what the server holds.
func shown(g *at.Graph, variable string) {
	g.CustomEvent("Use"+variable, at.Server).Then(g.Call(actor+".SetLifeSpan").With("InLifespan", g.Get(variable)))
}
