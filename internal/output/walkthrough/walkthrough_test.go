package walkthrough_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/walkthrough"
	"github.com/replint/replint/internal/testing/linttest"
	"github.com/replint/replint/reference"
	_ "github.com/replint/replint/rules"
)

const game = `
-- Game.uproject --
{"FileVersion": 3, "EngineAssociation": "5.5"}
-- Source/Hero.cpp --
USTRUCT() struct FRow : public FFastArraySerializerItem
{
	GENERATED_BODY()
	void PostReplicatedAdd(const FRows& Rows) { UGameplayStatics::PlaySound2D(World, Chime); }
	void PreReplicatedRemove(const FRows& Rows) { UGameplayStatics::PlaySound2D(World, Thud); }
};
USTRUCT() struct FRows : public FFastArraySerializer { GENERATED_BODY() UPROPERTY() TArray<FRow> Rows; };
template<> struct TStructOpsTypeTraits<FRows> : TStructOpsTypeTraitsBase2<FRows> { enum { WithNetDeltaSerializer = true }; };
UENUM() enum class EMood : uint8 { Calm, Merry };
UCLASS() class AHero : public ACharacter
{
	GENERATED_BODY()
public:
	UPROPERTY(ReplicatedUsing = OnRep_Ammo) int32 Ammo;
	UPROPERTY(ReplicatedUsing = OnRep_Coins) int32 Coins;
	UPROPERTY(ReplicatedUsing = OnRep_Rank) int32 Rank;
	UPROPERTY(Replicated) int32 Stance;
	UPROPERTY(BlueprintAssignable) FChanged OnStance;
	int32 Shown;
	UAnimMontage* Wave;
	UFUNCTION() void OnRep_Ammo() { Shown = Ammo; }
	UFUNCTION() void OnRep_Coins() { Shown = Coins; }
	UFUNCTION() void OnRep_Rank() { Shown = Rank; }
	void SetupPlayerInputComponent(UInputComponent* Input) override { Input->BindAction("Use", IE_Pressed, this, &AHero::Press); }
	void Press() { %s }
	UFUNCTION(Server, Reliable) void ServerUse();
	void ServerUse_Implementation() { %s }
	UFUNCTION(NetMulticast, Reliable) void AllWave();
	void AllWave_Implementation() { PlayAnimMontage(Wave); }
	UFUNCTION(NetMulticast, Reliable) void AllBow();
	void AllBow_Implementation() { if (!HasAuthority()) PlayAnimMontage(Wave); }
	UFUNCTION(Client, Reliable) void ClientPing();
	void ClientPing_Implementation() {}
	UPROPERTY(Replicated) FRows Bag;
	UFUNCTION(NetMulticast, Reliable) void AllCheer();
	void AllCheer_Implementation() { if (Shown > Ammo) AllWave(); }
	void Dig1() { Dig2(); } void Dig2() { Dig3(); } void Dig3() { Dig4(); } void Dig4() { Dig5(); } void Dig5() { Dig6(); }
	void Dig6() { if (Shown) ServerUse(); }
	void Pose(int32 To) { Strike(To); }
	void Strike(int32 To) { Stance = To; if (Stance == 2) AllWave(); }
	void Feel(EMood Mood) { Stance = 1; if (Mood == EMood::Merry) AllWave(); }
	void Refill() { Ammo = 9; }
};
void AHero::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AHero, Ammo);
	DOREPLIFETIME(AHero, Stance);
	DOREPLIFETIME(AHero, Bag);
	DOREPLIFETIME_CONDITION(AHero, Coins, COND_OwnerOnly);
}
UCLASS() class UPurse : public UActorComponent
{
	GENERATED_BODY()
	UPurse() { SetIsReplicatedByDefault(true); }
	UPROPERTY(Replicated) int32 Gold;
	void Pay() { Gold = 1; }
};
void UPurse::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UPurse, Gold);
}
UCLASS() class ASeat : public APlayerController
{
	GENERATED_BODY()
	ASeat() { Purse = CreateDefaultSubobject<UPurse>(TEXT("Purse")); }
	UPROPERTY() UPurse* Purse;
public:
	void Freeze() { if (IsLocalController()) SetIgnoreMoveInput(true); }
};
UCLASS() class AMatch : public AGameStateBase
{
	GENERATED_BODY()
	UFUNCTION(NetMulticast, Reliable) void AllFreeze();
	void AllFreeze_Implementation() { for (ASeat* Seat : Seats()) Seat->Freeze(); }
};
UCLASS() class AChest : public AActor
{
	GENERATED_BODY()
	AChest() { bReplicates = true; NetDormancy = DORM_DormantAll; }
	UPROPERTY(ReplicatedUsing = OnRep_Loot) int32 Loot;
	UFUNCTION() void OnRep_Loot() { Glow(Loot); }
	void Fill() { Loot = 3; Glow(Loot); }
	UFUNCTION(BlueprintCallable) void Spill() { Loot = 0; }
	void Tick(float Delta) override { if (!HasAuthority()) return; FlushNetDormancy(); Fill(); }
};
void AChest::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AChest, Loot);
}
`

func TestAccounts(t *testing.T) {
	for name, c := range map[string]struct {
		method, press, use string
		on                 reference.Machines
		fails              bool
		want, unwanted     string // phrases, separated by "|"
	}{
		"every path is told": {
			press: "ServerUse();", use: "if (Shown > 0) --Ammo; else AllWave();",
			want: "if Shown > 0: changes replicated `--Ammo`|if !(Shown > 0): sends AllWave|OnRep_Ammo runs on every client|misses the earlier calls",
		},
		"a lambda's RPC is followed": {
			press: "GetWorldTimerManager().SetTimerForNextTick([this] { ServerUse(); });", use: "AllWave();",
			want: "Later, unless it is cancelled|The Server RPC ServerUse runs on the server|an animation (AllWave)",
		},
		"a timer's method is followed": {
			method: "AHero::ServerUse_Implementation", use: "GetWorldTimerManager().SetTimer(Handle, this, &AHero::Refill, 1.f);",
			want: "Refill runs on the server|receives Ammo",
		},
		"only a host's write is sent": {
			press: "Stance = 1;", fails: true, want: "receives Stance (only when a listen host runs this)",
		},
		"only a host's multicast is sent": {
			press: "AllWave();", fails: true, want: "an animation (AllWave [only when a listen host runs this])",
		},
		"a prediction is no defect": {
			press: "Stance = 1; ServerUse();", use: "if (Shown > 0) Stance = 1;", want: "cannot tell whether", unwanted: "listen host runs this",
		},
		"a player's own animation is private": {press: "PlayAnimMontage(Wave);", want: "for that player alone", unwanted: "Nothing, for"},
		"movement input reaches the others":   {press: "AddMovementInput(Forward);", want: "other players see the server's result"},
		"an unlisted call is owned up to": {
			press: "Friend->Frobnicate(this);", want: "cannot follow them: Frobnicate|Nothing in the code that was followed",
		},
		"a test is not told with its opposite": {
			method: "AHero::ServerUse_Implementation", use: "int32 At = Find(1); if (At != 0) return; At = Find(2); if (At != 0) Ammo = At;",
			want: "if At && ...:", unwanted: "!At",
		},
		"the server's event is not heard": {
			method: "AHero::ServerUse_Implementation", use: "Stance = 2; OnStance.Broadcast();", want: "fires `OnStance.Broadcast()`|OnStance beside",
		},
		"an empty RPC still runs":               {method: "AHero::ServerUse_Implementation", use: "ClientPing();", want: "The owning client runs its part"},
		"a host misses what needs no authority": {method: "AHero::AllBow_Implementation", want: "runs PlayAnimMontage only without authority"},
		"unless the sender makes up for it": {
			method: "AHero::AllBow_Implementation", use: "PlayAnimMontage(Wave); AllBow();", want: "only on clients", unwanted: "without authority",
		},
		"a fast array's callback is followed": {
			method: "AHero::ServerUse_Implementation", use: "Bag.MarkItemDirty(Bag.Rows.Add_GetRef(FRow()));",
			want: "If a new item of Bag arrives, FRow::PostReplicatedAdd runs on every client|a sound", unwanted: "PreReplicatedRemove",
		},
		"a multicast that a multicast calls runs twice": {method: "AHero::AllWave_Implementation", want: "a second time if the server"},
		"calling a body sends nothing": {
			method: "AHero::ServerUse_Implementation", use: "AllWave_Implementation();", want: "directly, which sends nothing",
		},
		"an object's Broadcast is no delegate's": {
			method: "AHero::ServerUse_Implementation", use: "GetWorld()->GetAuthGameMode<AGameMode>()->Broadcast(this, Text);",
			want: "cannot follow them: Broadcast", unwanted: "is sent no RPC",
		},
		"a deep helper's RPC is only named": {press: "Dig1();", use: "AllWave();", want: "may lead to ServerUse", unwanted: "AllWave"},
		"a constant decides a helper's helper": {
			method: "AHero::ServerUse_Implementation", use: "Pose(1);", want: "Stance (to 1)", unwanted: "AllWave",
		},
		"and its other value is told":          {method: "AHero::ServerUse_Implementation", use: "Pose(1); Pose(2);", want: "sends AllWave"},
		"a host misses a notify's work":        {method: "AHero::Refill", want: "does not run OnRep_Ammo on a listen host"},
		"a write to an unknown member is told": {press: "Cast<UBadge>(Find())->Number = 1;", want: "Number", unwanted: "changes nothing"},
		"a body that only stops is told":       {press: "unimplemented();", want: "never returns|Write its body"},
		"a controller's part is its owner's":   {method: "UPurse::Pay", want: "not sent Gold (only the owner", unwanted: "Every client"},
		"each client has its own controller":   {method: "AMatch::AllFreeze_Implementation", want: "not on a dedicated server", unwanted: "owning"},
		"an enumerator decides a helper":       {method: "AHero::ServerUse_Implementation", use: "Feel(EMood::Calm);", want: "Stance", unwanted: "AllWave"},
		"and the same one passes":              {method: "AHero::ServerUse_Implementation", use: "Feel(EMood::Merry);", want: "sends AllWave"},
		"the server's own member stays there": {
			method: "AHero::ServerUse_Implementation", use: "Shown = 2;", want: "The server's change to Shown is not sent",
		},
		"a writer stands in for a notify":       {method: "AChest::OnRep_Loot", want: "but Fill can make the same calls", unwanted: "another route"},
		"a notify runs where its property goes": {method: "AHero::OnRep_Coins", want: "runs on the owning client", unwanted: "every client"},
		"an unsent property has no notify":      {method: "AHero::OnRep_Rank", want: "Rank is never sent (not registered)|missing-registration"},
		"a caller's flush counts":               {method: "AChest::Fill", want: "the whole project finds no defect"},
		"a missing flush stands":                {method: "AChest::Spill", fails: true, want: "dormant-write", unwanted: "no defect"},
		"a client's multicast stays with it": {
			method: "AHero::AllWave_Implementation", on: reference.OwningClient, want: "No other machine gets|cannot send", unwanted: "every client",
		},
		"and so does another client's": {
			method: "AHero::AllWave_Implementation", on: reference.OtherClient, want: "runs on one client|cannot send", unwanted: "very other",
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := linttest.New(t, fmt.Sprintf(game, c.press, c.use)).Analyse(t, "client-write", "rpc-wrong-side", "missing-registration", "dormant-write")
			className, method, named := strings.Cut(c.method, "::")
			if !named {
				className, method = "AHero", "Press"
			}
			class := u.Index.Class(className, nil)
			outcome, err := replay.CallOn(u.Program, class, class.Method(method), c.on)
			if err != nil {
				t.Fatal(err)
			}
			a := walkthrough.Method(u, class, class.Method(method), outcome)
			text := fmt.Sprintln(a.Origins, a.Steps, a.Players, a.Model, a.Unknowns, a.Repairs, a.Checks, a.Verdict)
			for _, f := range a.Findings {
				text += f.Rule + "\n"
			}
			if a.Fails != c.fails || a.Verdict == "" && len(a.Findings)+len(a.Repairs) == 0 {
				t.Errorf("fails: %t; verdict: %q", a.Fails, a.Verdict)
			}
			for phrase := range strings.SplitSeq(c.want, "|") {
				if !strings.Contains(text, phrase) {
					t.Errorf("lacks %q", phrase)
				}
			}
			if c.unwanted != "" && strings.Contains(text, c.unwanted) {
				t.Errorf("has %q", c.unwanted)
			}
			t.Log(text)
		})
	}
}
