package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/testing/linttest"
)

const mill = `
-- Game.uproject --
{"FileVersion": 3, "EngineAssociation": "5.5"}
-- Source/Mill.cpp --
UCLASS() class AMill : public AActor
{
	GENERATED_BODY()
public:
	AMill() { bReplicates = true; }
	UPROPERTY(Replicated) int32 Flour;
	UPROPERTY(Replicated) int32 Sacks;
	UPROPERTY(Replicated) int32 Grain;
	int32 Wind;
	UFUNCTION(Server, Reliable) void ServerTurn();
	UFUNCTION(NetMulticast, Reliable) void AllFill();
	bool HasGrain() const { return Grain > 0; }
	%s
};
void AMill::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	FDoRepLifetimeParams Params;
	Params.bIsPushBased = true;
	DOREPLIFETIME_WITH_PARAMS_FAST(AMill, Flour, Params);
	DOREPLIFETIME(AMill, Sacks);
	DOREPLIFETIME(AMill, Grain);
}
`

func TestExampleSupposesLittleAndSaysWhat(t *testing.T) {
	const (
		push, write = "push-unmarked", "client-write"
		grind       = "\n\nprivate: void Grind() { Flour++; }"
		turn, fill  = "void ServerTurn_Implementation() ", "void AllFill_Implementation() "
	)
	for name, c := range map[string]struct{ rule, code, want, unwanted string }{
		"no tests":            {push, turn + "{ Flour++; }", "It supposes that each write really changes the value.", "tests listed"},
		"a test on the way":   {push, turn + "{ if (Wind > 2) Flour++; }", "the tests listed below it", "still as before"},
		"a plain caller":      {push, turn + "{ if (HasAuthority()) Grind(); }" + grind, "runs AMill::ServerTurn", "Something calls"},
		"a caller with tests": {push, turn + "{ if (Wind > 2) Grind(); }" + grind, "Something calls AMill::Grind", "ServerTurn"},
		"a caller's caller with tests": {
			push, turn + "{ if (Wind > 2) Spin(); }" + grind + " void Spin() { Grind(); }", "runs AMill::Spin", "Wind",
		},
		"a helper that returns at once": {
			push, turn + "{ Spin(); Flour = Wind; } void Spin() { if (Wind == 0) return; Flour = 0; MARK_PROPERTY_DIRTY_FROM_NAME(AMill, Sacks, this); }",
			"Flour = 0", "Wind == 0",
		},
		"the branch with the fewest tests": {
			push, turn + "{ if (Wind > 1 && Wind != Sacks && Grain > 2 || Sacks > 5) Flour++; }", "Sacks > 5", "Grain",
		},
		"a helper that returns null": {
			push, turn + "{ *Find() = 1; Flour++; } int32* Find() { if (Wind == 0) return nullptr; return &Flour; }", "Flour++", "Wind == 0",
		},
		"an active override": {
			push, turn + "{ Flour++; } void PreReplication(IRepChangedPropertyTracker& T) override { DOREPLIFETIME_ACTIVE_OVERRIDE_FAST(AMill, Flour, Wind > 0); }",
			"Flour is switched on (Mill.cpp:", "tests listed",
		},
		"a test of state that arrives too": {write, fill + "{ if (Grain > 0) Sacks++; }", "Grain > 0 (Mill.cpp:13) still holds", "goes wrong, from"},
		"the same in a helper":             {write, fill + "{ if (HasGrain()) Sacks++; }", "still as before", "goes wrong, from"},
		"a test of local state":            {write, fill + "{ if (Wind > 0) Sacks++; }", "goes wrong, from", "replicated state"},
	} {
		t.Run(name, func(t *testing.T) {
			u := linttest.New(t, fmt.Sprintf(mill, c.code)).Analyse(t, c.rule)
			if len(u.Findings) == 0 {
				t.Fatal("no finding")
			}
			run, err := replay.Finding(u.Program, u.Findings[0], replay.PlainestRun)
			if err != nil {
				t.Fatal(err)
			}
			text := fmt.Sprintln(run.Title, run.Suppositions(), run.Table(), run.Conditions())
			if !strings.Contains(text, c.want) || strings.Contains(text, c.unwanted) {
				t.Errorf("want %q and no %q in:\n%s", c.want, c.unwanted, text)
			}
		})
	}
}

func TestRivalPathsAreSoughtOnlyOnRequest(t *testing.T) {
	const code = "void ServerTurn_Implementation() { if (Wind > 1 && Wind != Sacks && Grain > 2 || Sacks > 5) Flour++; }"
	u := linttest.New(t, fmt.Sprintf(mill, code)).Analyse(t, "push-unmarked")
	tests := func(choice replay.Choice) int {
		run, err := replay.Finding(u.Program, u.Findings[0], choice)
		if err != nil {
			t.Fatal(err)
		}
		return len(run.Path)
	}
	if first, plainest := tests(replay.FirstRun), tests(replay.PlainestRun); first <= plainest {
		t.Errorf("the first run supposes %d tests, and the plainest %d", first, plainest)
	}
}

func TestNoExampleSendsWhatEachMachineMakesForItself(t *testing.T) {
	for base, traced := range map[string]bool{"UAnimInstance": false, "UUserWidget": false, "UGameInstance": false, "APawn": true} {
		game := fmt.Sprintf(mill, "") + fmt.Sprintf(`UCLASS() class Sail : public %s
{
	GENERATED_BODY()
	UPROPERTY(Replicated) int32 Angle;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& Out) const override { Super::GetLifetimeReplicatedProps(Out); }
};
`, base)
		u := linttest.New(t, game).Analyse(t, "missing-registration")
		if len(u.Findings) != 1 {
			t.Fatalf("%s: %d findings", base, len(u.Findings))
		}
		if _, err := replay.Finding(u.Program, u.Findings[0], replay.PlainestRun); (err == nil) != traced {
			t.Errorf("%s: traced is not %t: %v", base, traced, err)
		}
	}
}
