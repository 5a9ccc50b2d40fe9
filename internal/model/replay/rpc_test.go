package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/testing/linttest"
)

const stagedGame = `
-- Hero.cpp --
USTRUCT() struct FFlags { GENERATED_BODY() UPROPERTY() bool bReady; UPROPERTY() bool bHurt; };
USTRUCT() struct FInfo { GENERATED_BODY() UPROPERTY() FFlags Flags; };
UCLASS() class AHero : public APawn
{
	GENERATED_BODY()
public:
	UPROPERTY(Replicated) int32 Ammo;
	UPROPERTY(Replicated) FInfo Info;
	int32 Shown;
	UNiagaraComponent* Sparks;
	AHero* Friend;
	UFUNCTION(NetMulticast, Reliable) void MulticastShow();
	void MulticastShow_Implementation() { %s }
	UFUNCTION(NetMulticast, Reliable) void MulticastPing();
	void MulticastPing_Implementation() {}
	UFUNCTION(NetMulticast, Reliable) void MulticastElsewhere();
	UFUNCTION(Server, Reliable) void ServerShow();
	void ServerShow_Implementation() { MulticastShow(); }
	bool Count() { ++Shown; return true; }
	void Init() { Load(); }
	void Load() { Ammo = 3; MulticastPing(); }
	void Run() { %s }
};
void AHero::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AHero, Ammo);
	DOREPLIFETIME(AHero, Info);
}
`

// simulate returns all that the runs of a method say, given the bodies of MulticastShow and Run.
func simulate(t *testing.T, method, show, run string) string {
	t.Helper()
	u := linttest.New(t, fmt.Sprintf(stagedGame, show, run)).Analyse(t)
	hero := u.Index.Class("AHero", nil)
	outcome, err := replay.Call(u.Program, hero, hero.Method(method))
	if err != nil {
		t.Fatal(err)
	}
	text := outcome.Where + "\n" + strings.Join(outcome.Unknowns, "\n")
	for _, timeline := range outcome.Runs {
		text += timeline.Title + "\n" + timeline.TableWithin(400) + timeline.Conditions()
	}
	return text
}

func expect(t *testing.T, text, wanted, unwanted string) {
	t.Helper()
	if !strings.Contains(text, wanted) || strings.Contains(text, unwanted) {
		t.Errorf("want %q and no %q in:\n%s", wanted, unwanted, text)
	}
}

func TestABoundRPCIsSentWhenItFires(t *testing.T) {
	for name, code := range map[string]string{
		"a timer":       "GetWorldTimerManager().SetTimer(Handle, this, &AHero::MulticastShow, 1.f);",
		"the next tick": "GetWorldTimerManager().SetTimerForNextTick(this, &AHero::MulticastShow);",
		"a delegate":    "FSimpleMulticastDelegate Done; Done.AddUObject(this, &AHero::MulticastShow); Done.Broadcast();",
	} {
		t.Run(name, func(t *testing.T) {
			if text := simulate(t, "Run", "Ammo = 7;", "if (HasAuthority()) { "+code+" }"); strings.Count(text, "runs MulticastShow") < 3 {
				t.Errorf("the server and both clients do not run it:\n%s", text)
			}
		})
	}
}

func TestAMulticastBodyRunsOnEveryMachine(t *testing.T) {
	const body = "MulticastShow_Implementation"
	text := simulate(t, body, "Ammo = 7;", "")
	if expect(t, text, "the server calls AHero::MulticastShow", "What goes wrong"); strings.Count(text, "runs MulticastShow") != 3 {
		t.Error(text)
	}
	expect(t, simulate(t, body, "if (!HasAuthority()) Ammo = 7;", ""), "written on a client", "the machines agree")
	expect(t, simulate(t, body, "int32 Kind; switch (Kind) { case 1: Ammo = 1; break; case 2: Ammo = 2; }", ""), "agree", "goes wrong")
	expect(t, simulate(t, body, "MulticastPing();", ""), "MulticastPing runs twice on the other client", "alone")
	expect(t, simulate(t, body, "if (HasAuthority()) MulticastPing();", ""), "the machines agree", "twice")
}

func TestEachClientTakesOwnershipTestsItsOwnWay(t *testing.T) {
	const owner, other = "the owning client has Ammo = 7", "the other client has Ammo = 7"
	for _, method := range []string{"Run", "MulticastShow_Implementation"} {
		const run = "if (HasAuthority()) MulticastShow();"
		expect(t, simulate(t, method, "if (!HasAuthority() && IsLocallyControlled()) Ammo = 7;", run), owner, other)
		expect(t, simulate(t, method, "if (HasAuthority() || IsLocallyControlled()) return; Ammo = 7;", run), other, owner)
	}
}

func TestAMulticastWritesOnClientsWhatTheServerAlreadyHolds(t *testing.T) {
	text := simulate(t, "Run", "if (!HasAuthority()) Ammo=7;", "if (HasAuthority()) { Ammo = 7; MulticastShow(); }")
	if strings.Count(text, "Ammo=7") < 2 {
		t.Error(text)
	}
}

func TestEachRunOfAnRPCIsCounted(t *testing.T) {
	text := simulate(t, "Run", "", "for (int32 I = 0; I < 2; ++I) MulticastPing();")
	if strings.Count(text, "runs MulticastPing 2 times") != 3 {
		t.Error(text)
	}
}

func TestAMethodCalledDuringADeferredSpawn(t *testing.T) {
	const spawn, finish = "AHero* New = GetWorld()->SpawnActorDeferred<AHero>(Class, At);", "New->FinishSpawning(At);"
	const sent = "has been sent before"
	expect(t, simulate(t, "Init", "", spawn+"New->Init();"+finish), "MulticastPing is called before its actor is first sent", sent)
	expect(t, simulate(t, "Load", "", spawn+"New->Init();"+finish), "before a deferred spawn is finished", sent)
	expect(t, simulate(t, "Init", "", spawn+finish+"New->Init();"), sent, "deferred")
	expect(t, simulate(t, "Init", "", spawn+"New->Init();"+finish+"Friend->Init();"), "What happens when", "Each caller")
}

func TestANestedFieldIsNamed(t *testing.T) {
	expect(t, simulate(t, "Run", "", "Info.Flags.bReady = false;"), "{Flags={bReady=false}}", "Flags=false")
}

func TestEachObjectHasItsOwnOwner(t *testing.T) {
	u := linttest.New(t, `
-- Race.cpp --
UCLASS() class ARacer : public APlayerController
{
	GENERATED_BODY()
public:
	UFUNCTION(Client, Reliable) void ClientWon();
	void ClientWon_Implementation() {}
};
UCLASS() class ARace : public AGameStateBase
{
	GENERATED_BODY()
	UFUNCTION(Client, Reliable) void ClientOver();
	void ClientOver_Implementation() {}
	void Reward(ARacer* Racer) { Racer->ClientWon(); }
	void Finish(ARacer* Racer) { Racer->ClientWon(); ClientOver(); }
};
`).Analyse(t)
	race := u.Index.Class("ARace", nil)
	for method, lost := range map[string]int{"Reward": 0, "Finish": 1} {
		outcome, err := replay.Call(u.Program, race, race.Method(method))
		if err != nil || len(outcome.Runs) == 0 {
			t.Fatal(outcome, err)
		}
		if wrong := outcome.Runs[len(outcome.Runs)-1].Disagreements; len(wrong) != lost || strings.Contains(fmt.Sprint(wrong), "ClientWon") {
			t.Errorf("%s: %q", method, wrong)
		}
	}
}
