package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/testing/linttest"
	"github.com/replint/replint/reference"
)

const game = `
-- Game.Target.cs --
public class GameTarget : TargetRules { public GameTarget(TargetInfo Target) : base(Target) { bWithPushModel = true; } }
-- DefaultEngine.ini --
[SystemSettings]
Net.IsPushModelEnabled=1
-- Hero.cpp --
#define MARK_AMMO MARK_PROPERTY_DIRTY_FROM_NAME(AHero, Ammo, this)
USTRUCT() struct FRow : public FFastArraySerializerItem { GENERATED_BODY() UPROPERTY() int32 Count; void Bump() { ++Count; } };
USTRUCT() struct FRows : public FFastArraySerializer { GENERATED_BODY() UPROPERTY() TArray<FRow> Rows; };
template<> struct TStructOpsTypeTraits<FRows> : TStructOpsTypeTraitsBase2<FRows> { enum { WithNetDeltaSerializer = true }; };
UCLASS() class AHero : public APawn
{
	GENERATED_BODY()
public:
	UPROPERTY(Replicated) int32 Ammo;
	UPROPERTY(Replicated) int32 Slots[4];
	UPROPERTY(Replicated) FRows Bag;
	bool bDirty;
	AHero* Friend;
	FSimpleMulticastDelegate OnSpent;
	TFunction<void()> Later;
	void Try(bool bReally, bool& bDid) { if (bReally) { --Ammo; bDid = true; } }
	UFUNCTION(Server, Reliable) void ServerSpend();
	UFUNCTION(Client, Reliable) void ClientSpend();
	void ServerSpend_Implementation() { --Ammo; }
	void ClientSpend_Implementation() { --Ammo; }
	UFUNCTION(NetMulticast, Reliable) void MulticastLoad();
	void MulticastLoad_Implementation() { if (IsLoaded()) { Ammo = 5; if (HasAuthority()) MARK_AMMO; } }
	void SetupPlayerInputComponent(UInputComponent* InputComponent) override
	{ InputComponent->BindAction("Fire", IE_Pressed, this, &AHero::OnFire); }
	void OnFire() { Ammo = 30; MARK_AMMO; }
	UFUNCTION(Server, Reliable) void ServerUse();
	void ServerUse_Implementation() { Use(); }
	void Use() { if (!HasAuthority()) { ServerUse(); return; } --Ammo; }
	UPROPERTY(ReplicatedUsing = OnRep_Mode) int32 Mode;
	int32 State;
	int32 Shown;
	UFUNCTION() void OnRep_Mode() { if (State == 1) Shown = 0; State = 1; }
	void Flush() { MARK_AMMO; }
	void Raise() { bDirty = true; }
	bool Spend(bool bReally) { if (!bReally) return false; --Ammo; return true; }
	void Double(int32& Value) { Value *= 2; }
	int32& Mutable() { return Ammo; }
	int32& SlotAt(int32 At) { return Slots[At]; }
	void Run(bool bA, int32 I, int32 J, AHero* Other) { %s }
};
void AHero::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	FDoRepLifetimeParams Params;
	Params.bIsPushBased = true;
	DOREPLIFETIME_WITH_PARAMS(AHero, Ammo, Params);
	DOREPLIFETIME_WITH_PARAMS(AHero, Slots, Params);
	DOREPLIFETIME(AHero, Bag);
	DOREPLIFETIME(AHero, Mode);
}
`

func call(t *testing.T, body string) *replay.Outcome {
	t.Helper()
	u := linttest.New(t, fmt.Sprintf(game, body)).Analyse(t)
	hero := u.Index.Class("AHero", nil)
	outcome, err := replay.Call(u.Program, hero, hero.Method("Run"))
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestCall(t *testing.T) {
	for body, agree := range map[string]bool{
		"if (I != Ammo) { Ammo = I; MARK_AMMO; }":                             true,
		"int32 Old = Ammo; Ammo += I; if (Old != Ammo) MARK_AMMO;":            true,
		"int32 Old = Ammo; Ammo += I; if (Old != J) MARK_AMMO;":               false,
		"if (I > 3) Ammo = 1; if (I > 3) MARK_AMMO;":                          true,
		"if (I > 3) Ammo = 1; I = Roll(); if (I > 3) MARK_AMMO;":              false,
		"Ammo = 1; Raise(); if (bDirty) MARK_AMMO;":                           true,
		"Ammo = 1; if (bDirty) MARK_AMMO;":                                    false,
		"if (Spend(bA)) MARK_AMMO;":                                           true,
		"if (!Spend(bA)) MARK_AMMO;":                                          false,
		"Double(Ammo);":                                                       false,
		"SlotAt(I) = 1;":                                                      false,
		"Mutable() = 1;":                                                      false,
		"Ammo = 1; if (HasAuthority()) MARK_AMMO;":                            true,
		"Ammo = 1; if (IsNetMode(NM_DedicatedServer)) MARK_AMMO;":             false,
		"Ammo = 1; ForceNetUpdate();":                                         false,
		"Other->Ammo = 1; MARK_AMMO;":                                         false,
		"Other->Ammo = 1; MARK_PROPERTY_DIRTY_FROM_NAME(AHero, Ammo, Other);": true,
		"GetWorld()->SpawnActor<AHero>()->Ammo = 1;":                          true,
		"AddReplicatedSubObject(nullptr); Ammo = 1; MARK_AMMO;":               true,
		"ServerSpend();":                                                      false,
		"ServerSpend(); MARK_AMMO;":                                           false,
		"if (HasAuthority()) { ServerSpend(); MARK_AMMO; }":                   true,
		"MulticastLoad();":                                                    true,
		"ClientSpend();":                                                      false,
		"Ammo = 1; if (bA) Run(false, I, J, Other); MARK_AMMO;":               true,
		"while (true) { Ammo = 1; if (Roll(I++)) break; }":                    false,

		"int32 Old = Ammo; Ammo = 5; if (bA) Ammo = Old; else MARK_AMMO;":               true,
		"bool bSame = I == Ammo; Ammo = I; if (!bSame) MARK_AMMO;":                      true,
		"Ammo += I; if (I != 0) MARK_AMMO;":                                             true,
		"if (I == 1) Ammo = 1; if (I != 2) MARK_AMMO;":                                  true,
		"bool bDid = false; Try(bA, bDid); if (bDid) MARK_AMMO;":                        true,
		"bool bDid = false; Try(bA, bDid); if (!bDid) MARK_AMMO;":                       false,
		"Friend = Other; AHero* Was = Friend; Friend = this; Was->Ammo = 1; MARK_AMMO;": false,
		"Friend = this; Friend->Ammo = 1; MARK_AMMO;":                                   true,
		"Ammo = 1; OnSpent.AddLambda([this] { MARK_AMMO; }); OnSpent.Broadcast();":      true,
		"Ammo = 1; OnSpent.Broadcast(); OnSpent.AddLambda([this] { MARK_AMMO; });":      false,
		"Ammo = 1; Later = [this] { MARK_AMMO; }; Later();":                             true,
		"Ammo = 1; GetWorldTimerManager().SetTimer(Handle, this, &AHero::Flush, 1.f);":  true,
		"GetWorldTimerManager().SetTimerForNextTick([this] { Ammo = 1; });":             false,

		"for (int32 K = 0; K < J; ++K) MARK_AMMO; for (int32 K = 0; K < J; ++K) Ammo = K;":       true,
		"Slots[I] = 1; MARK_PROPERTY_DIRTY_FROM_NAME_STATIC_ARRAY_INDEX(AHero, Slots, I, this);": true,
		"Slots[I] = 1; MARK_PROPERTY_DIRTY_FROM_NAME_STATIC_ARRAY_INDEX(AHero, Slots, J, this);": false,
		"Slots[I] = 1; MARK_PROPERTY_DIRTY_FROM_NAME_STATIC_ARRAY(AHero, Slots, this);":          true,

		"Bag.Rows[I].Bump(); Bag.MarkItemDirty(Bag.Rows[I]);":                                                 true,
		"Bag.Rows[I].Count++; if (Bag.Rows.IsValidIndex(I)) Bag.MarkItemDirty(Bag.Rows[I]);":                  true,
		"Bag.Rows[I].Count++; if (Bag.Rows.IsValidIndex(J)) Bag.MarkItemDirty(Bag.Rows[I]);":                  false,
		"Bag.Rows[I].Bump(); Bag.MarkItemDirty(Bag.Rows[J]);":                                                 false,
		"Bag.Rows[I].Bump(); for (FRow& Row : Bag.Rows) Bag.MarkItemDirty(Row);":                              true,
		"for (FRow& Row : Bag.Rows) { Row.Bump(); if (bA) continue; Bag.MarkItemDirty(Row); }":                false,
		"if (Bag.Rows.RemoveAll(Stale) > 0) Bag.MarkArrayDirty();":                                            true,
		"int32 N = Bag.Rows.Num(); Bag.Rows.RemoveAll(Stale); if (Bag.Rows.Num() != N) Bag.MarkArrayDirty();": true,
		"Bag.Rows.Add(FRow());": false,
		"Bag.Rows.Add(FRow()); Bag.MarkItemDirty(Bag.Rows.Last());":                        true,
		"if (FRow* Row = Bag.Rows.FindByKey(I)) { Row->Bump(); Bag.MarkItemDirty(*Row); }": true,
	} {
		if outcome := call(t, body); len(outcome.Runs) == 0 || outcome.Agree() != agree {
			t.Errorf("%s: %d runs; the machines agree: %t, want %t", body, len(outcome.Runs), outcome.Agree(), agree)
			for _, run := range outcome.Runs {
				t.Log("\n" + run.Table())
			}
		}
	}
}

func TestTooManyPathsAreOwnedUpTo(t *testing.T) {
	var body strings.Builder
	for i := range 300 {
		fmt.Fprintf(&body, "if (Roll(%d)) Ammo = %[1]d;\n", i)
	}
	if outcome := call(t, body.String()+"MARK_AMMO;"); !outcome.Incomplete || !outcome.Agree() {
		t.Errorf("incomplete: %t; the machines agree: %t", outcome.Incomplete, outcome.Agree())
	}
}

func TestTableKeepsCodeAsText(t *testing.T) {
	if table := call(t, "Ammo = Hash(\"\x1b[2J\");").Runs[0].Table(); strings.Contains(table, "\x1b") || !strings.Contains(table, "[2J") {
		t.Errorf("%q", table)
	}
}

func TestManyPathsAreSlicedByProperty(t *testing.T) {
	var body strings.Builder
	for i := range 30 {
		fmt.Fprintf(&body, "if (Roll(%d)) Log(%[1]d);\n", i)
	}
	outcome := call(t, "if (bA) {} else if (I) {} else if (J) {} else if (Other) {} else Ammo = 1;"+body.String())
	if outcome.Incomplete || outcome.Agree() {
		t.Fatalf("incomplete: %t; the machines agree: %t", outcome.Incomplete, outcome.Agree())
	}
	if conditions := outcome.Runs[0].Conditions(); strings.Contains(conditions, "Roll") || !strings.Contains(conditions, ": !bA") {
		t.Errorf("the conditions are not those that matter:\n%s", conditions)
	}
}

func TestOnlyWhatDiffersIsShown(t *testing.T) {
	table := call(t, "Ammo = 1; MARK_AMMO; Slots[0] = 2;").Runs[0].Table()
	if strings.Contains(table, "Ammo") || !strings.Contains(table, "(push-based, and not marked dirty)") {
		t.Error(table)
	}
}

func TestWhatIsUnknownIsNotAgreement(t *testing.T) {
	table := call(t, "Ammo = 1; MARK_AMMO; OnSpent.AddLambda([this] { Ammo = 2; });").Runs[0].Table()
	if strings.Contains(table, "agree") || !strings.Contains(table, "has not run yet") {
		t.Error(table)
	}
}

func TestAMethodStartsOnTheMachinesThatRunIt(t *testing.T) {
	u := linttest.New(t, fmt.Sprintf(game, "")).Analyse(t)
	hero := u.Index.Class("AHero", nil)
	for on, agree := range map[reference.Machines]bool{0: false, reference.ListenHost: true, reference.OtherClient: false} {
		outcome, err := replay.CallOn(u.Program, hero, hero.Method("OnFire"), on)
		if err != nil || len(outcome.Runs) == 0 || outcome.Agree() != agree {
			t.Errorf("on %v: %+v, %v", on, outcome, err)
		}
	}
}

func TestAMethodThatForwardsItselfRunsOnTheServer(t *testing.T) {
	u := linttest.New(t, fmt.Sprintf(game, "")).Analyse(t)
	hero := u.Index.Class("AHero", nil)
	if outcome, err := replay.CallOn(u.Program, hero, hero.Method("Use"), reference.OwningClient); err != nil || outcome.Agree() {
		t.Errorf("the server's unmarked write was missed: %+v, %v", outcome, err)
	}
}

func TestANotifyThatOnlyAssignsIsNotBlamed(t *testing.T) {
	u := linttest.New(t, fmt.Sprintf(game, "")).Analyse(t)
	hero := u.Index.Class("AHero", nil)
	outcome, err := replay.Call(u.Program, hero, hero.Method("OnRep_Mode"))
	if err != nil || !outcome.Agree() {
		t.Errorf("%+v, %v", outcome, err)
	}
}
