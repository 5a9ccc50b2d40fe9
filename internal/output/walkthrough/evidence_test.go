package walkthrough_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/walkthrough"
	"github.com/replint/replint/internal/testing/linttest"
)

const camp = `
-- Game.uproject --
{"FileVersion": 3, "EngineAssociation": "5.5"}
-- Source/Scout.cpp --
UCLASS() class AGuide : public APlayerController { GENERATED_BODY() public: void Ring() { UGameplayStatics::PlaySound2D(this, Bell); } };
UCLASS() class UChart : public UObject { GENERATED_BODY() };
UCLASS() class ACamp : public AGameStateBase { GENERATED_BODY() public: int32 Tents; };
UCLASS() class AWarden : public AGameModeBase
{
	GENERATED_BODY()
public:
	UFUNCTION(NetMulticast, Reliable) void AllWake();
	void AllWake_Implementation() {}
	void Wake() { ACamp* Camp = GetGameState<ACamp>(); if (Camp && Camp->Tents > 2) AllWake(); }
};
UCLASS() class AScout : public ACharacter
{
	GENERATED_BODY()
public:
	UPROPERTY(Replicated) int32 Wood;
	UPROPERTY(Replicated) UChart* Map;
	int32 Pace;
	AScout* Mate;
	TArray<APawn*> Herd;
	UFUNCTION(Server, Reliable) void ServerDo(FName Order, int32 Count);
	UFUNCTION(NetMulticast, Reliable) void AllDo();
	UFUNCTION(NetMulticast, Reliable) void AllShout();
	void AllShout_Implementation() { PlayAnimMontage(Shout); }
	void Drop(bool bLoud = false) { if (bLoud) AllShout(); }
	void Pass(bool bLoud = false) { Drop(bLoud); }
	void Far1() { Far2(); } void Far2() { Far3(); } void Far3() { Far4(); } void Far4() { Far5(); } void Far5() { Far6(); }
	void Far6() { Far7(); } void Far7() { Pass(); }
	virtual void Rest() { Pace = 0; }
	void Deep1() { Deep2(); } void Deep2() { Deep3(); } void Deep3() { if (Pace > 1) AllShout(); }
	void Stride() { if (Pace == 2) AllShout(); }
	%s
};
UCLASS() class AElder : public AScout { GENERATED_BODY() void Rest() override { Pass(); } };
void AScout::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AScout, Wood);
	DOREPLIFETIME(AScout, Map);
}
`

func TestConclusionsFollowTheirEvidence(t *testing.T) {
	const (
		onServer = "void ServerDo_Implementation(FName Order, int32 Count) "
		onAll    = "void AllDo_Implementation() "
		onTouch  = "void NotifyActorBeginOverlap(AActor* Other) override { Run(); } void Run() "
		onStart  = "void BeginPlay() override { Run(); } void Run() "
		byEvent  = "UFUNCTION(BlueprintNativeEvent) void Run(); void Run_Implementation() "
		bySelf   = "UFUNCTION(BlueprintCallable) void Run() "
	)
	preReplication := func(args string) string {
		return "void PreReplication(IRepChangedPropertyTracker& Tracker) override { DOREPLIFETIME_ACTIVE_OVERRIDE_FAST(AScout, " + args + "); }"
	}
	validator := func(body string) string { return "bool ServerDo_Validate(FName Order, int32 Count) { " + body + " }" }
	for name, c := range map[string]struct{ code, want, unwanted string }{
		"nothing in the way":            {onServer + "{ if (HasAuthority()) Wood = 1; }", "[Every client is sent the server's Wood.", "As far as"},
		"one test is quoted":            {onServer + "{ if (Count > 2) Wood = 1; }", "If Count > 2 (Scout.cpp:", "Every client is sent the server's"},
		"several are left to the steps": {onServer + "{ if (Count > 2 && Pace) Wood = 1; }", "As far as the tests in the steps allow", "Every client is sent the server's"},
		"a test of the machine that allows for null": {
			bySelf + "{ if (Mate && HasAuthority()) Wood = 1; else ServerDo(Name, 1); }", "call of Run, the owning client can send ServerDo", "and if (",
		},
		"an argument to check":       {onServer + "{ Wood = Count; }", "at will, or with any Count", "any Order"},
		"the best way counts":        {onServer + "{ if (Count > 2) Wood = 1; Wood++; }", "Every client is sent the server's Wood", "If Count"},
		"a test carries past an RPC": {onServer + "{ if (Pace) AllShout(); }", "), every client is sent the RPC AllShout.", "Every client"},
		"a supposed caller":          {bySelf + "{ Wood = 1; }", "If the server calls Run, every client is sent the server's Wood", "Every client is sent the server's"},
		"an overlap may not fire":    {onTouch + "{ AllShout(); }", "If a client gets to a call of Run, the server and clients can each call", "each for itself"},
		"two doubts make a lead":     {onTouch + "{ if (Pace) AllShout(); }", "whichever machine gets to a call", "twice"},
		"the engine's own call":      {onStart + "{ AllShout(); }", "each for itself", "If a client gets"},
		"a far call bears no advice": {bySelf + "{ Deep1(); }", "sends AllShout", "twice"},
		"a near call does":           {bySelf + "{ Deep3(); }", "both get to AllShout, call that only with authority", "Every client is sent"},

		"each client's own controller, from an iterator": {
			onAll + "{ for (auto It = GetWorld()->GetPlayerControllerIterator(); It; ++It) " +
				"{ AGuide* Guide = Cast<AGuide>(*It); if (Guide && Guide->IsLocalController()) Guide->Ring(); } }",
			"not on a dedicated server, in a loop, if Guide && Guide->IsLocalController():", "only on",
		},
		"each client's own controller, from the world": {
			onAll + "{ if (GetWorld()->GetFirstPlayerController()->IsLocalController()) PlayAnimMontage(Shout); }",
			"not on a dedicated server, if GetWorld()", "only on",
		},
		"a pawn from a list": {
			onAll + "{ for (APawn* Beast : Herd) if (Beast->IsLocallyControlled()) PlayAnimMontage(Shout); }", "for some players only", "only on",
		},
		"a pawn from a hit": {
			onAll + "{ FHitResult Hit; Trace(Hit); if (Cast<APawn>(Hit.GetActor())->IsLocallyControlled()) PlayAnimMontage(Shout); }",
			"for some players only", "only on",
		},
		"the object's own controller": {
			onAll + "{ AController* Mine = GetController(); if (Mine && Mine->IsLocalController()) PlayAnimMontage(Shout); }",
			"only on the player's own machine", "some players",
		},

		"a case that an earlier one takes": {
			onServer + `{ if (Order == FName("Sit") || Order == FName("Lie")) Pace = 0; else if (Order == FName("Lie")) Wood = 1; }`, "Pace = 0", "Wood",
		},
		"a test that a return has settled": {onServer + "{ if (Count > 2) return; Pace = 0; if (Count > 2) Wood = 1; }", "Pace = 0", "Wood"},
		"two values at once":               {onServer + "{ if (Count == 1) { Pace = 0; if (Count == 2) Wood = 1; } }", "Pace = 0", "Wood"},
		"a member that nothing changes":    {onServer + "{ if (Pace > 2) AllShout(); else if (Pace > 2) Wood = 1; }", "AllShout", "Wood"},
		"a member that may have changed":   {onServer + "{ if (Pace > 2) { Rest(); if (!(Pace > 2)) Wood = 1; } }", "the server's Wood", "&& ..."},
		"a call may answer anew":           {onServer + "{ if (Roll()) return; if (Roll()) Wood = 1; }", "Roll() (at line", "&& ..."},

		"an iterator is not its element": {
			onServer + "{ for (TActorIterator<APawn> It(GetWorld()); It; ++It) { APawn* Beast = *It; if (!Beast) Wood = 1; } }", "the server's Wood", "nothing",
		},
		"two constants of one name": {onServer + "{ switch (Count) { case FLog::Id: Pace = 0; break; case FTwig::Id: Wood = 1; } }", "the server's Wood", "nothing"},

		"an object that nothing sends":   {onServer + "{ Map = NewObject<UChart>(this); }", "Map (as null, since nothing replicates", "has not checked"},
		"an object that may be an asset": {onServer + "{ Map = Find(Order); }", "has not checked", "as null"},
		"a helper that is first met far off": {
			onServer + "{ Sink1(); Bow(); } void Sink1() { Sink2(); } void Sink2() { Sink3(); } void Sink3() { Sink4(); } void Sink4() { Bow(); } " +
				"void Bow() { Bend(); } void Bend() { PlayAnimMontage(Shout); }", "plays an animation", "`Bow()` (replint",
		},

		"a lambda that its taker runs on the server": {
			onAll + "{ Guard([this] { Wood = 1; }); } void Guard(const TFunction<void()>& Work) { if (HasAuthority()) Work(); }",
			"only on the server, if and when Guard runs its lambda: changes", "own copy",
		},
		"a lambda that is passed on": {
			onAll + "{ Relay([this] { Wood = 1; }); } void Relay(const TFunction<void()>& Work) { Guard([&] { Work(); }); } " +
				"void Guard(const TFunction<void()>& Work) { if (HasAuthority()) Work(); }", "If Relay runs its lambda (Scout.cpp:", "own copy",
		},
		"a lambda that its taker runs anywhere": {
			onAll + "{ Guard([this] { Wood = 1; }); } void Guard(TFunctionRef<void()> Work) { if (Pace) Work(); }", "own copy of Wood", "in a loop",
		},

		"a branch that machines outside the step take too": {
			onServer + "{ Fall(); } void Tick(float) override { Fall(); } void Fall() { if (GetNetMode() != NM_DedicatedServer) Pace = 1; Wood++; }",
			"not on a dedicated server", "only on a listen host",
		},
		"a branch for all but a player's own machine": {
			bySelf + "{ const bool bMine = IsLocallyControlled(); if (bMine) Wood = 1; else Pace = 2; }", "not on the owning client", "only on a listen host",
		},
		"a branch that only a host can take": {onServer + "{ Wood = 1; if (IsLocallyControlled()) Pace = 1; }", "only on a listen host", "not on a"},
		"a branch that only clients take":    {onAll + "{ Wood = 1; if (!HasAuthority()) Pace = 1; }", "only on clients", "not on the"},

		"a client's call is that client's": {
			onTouch + "{ if (!HasAuthority() && Pace) ServerDo(Name, 1); PlayAnimMontage(Shout); }", "that client, if it is the owner, can send", "every client can",
		},

		"a call through an interface's helper": {
			byEvent + "{ Wood = 1; } void Tick(float) override { ITask::Execute_Run(Mate); }", "for some objects or arguments", "as in every call",
		},

		"a tear-off":                 {onServer + "{ Wood = 0; TearOff(); }", "later is not sent that AScout (", "then has in Wood"},
		"a tear-off in a helper":     {onServer + "{ Quit(); Wood = 0; } void Quit() { TearOff(); }", "get a last update", "then has in Wood"},
		"another actor's tear-off":   {onServer + "{ Wood = 0; Mate->TearOff(); }", "then has in Wood", "torn it off"},
		"a tear-off on another path": {onServer + "{ if (Count) Wood = 0; else TearOff(); }", "then has in Wood", "torn it off"},

		"a helper that clients run too": {
			onServer + "{ Cry(); } void BeginPlay() override { Cry(); } void Cry() { UGameplayStatics::SpawnEmitterAttached(Tears); }", "a visual effect", "no client does",
		},
		"a helper that clients run by way of another": {
			onServer + "{ Cry(); } void Tick(float) override { Sob(); } void Sob() { Cry(); } void Cry() { UGameplayStatics::SpawnEmitterAttached(Tears); }",
			"a visual effect", "no client does",
		},
		"a helper's part that clients skip": {
			onServer + "{ Cry(); } void BeginPlay() override { Cry(); } void Cry() { if (HasAuthority()) UGameplayStatics::SpawnEmitterAttached(Tears); }", "no client does", "every client",
		},
		"a helper that clients skip": {
			onServer + "{ Cry(); } void BeginPlay() override { if (HasAuthority()) Cry(); } void Cry() { UGameplayStatics::SpawnEmitterAttached(Tears); }", "no client does", "every client",
		},

		"an active override":        {onServer + "{ Wood = 1; }" + preReplication("Wood, Pace > 0"), "Wood (only while PreReplication has it switched on, which goes by `Pace > 0`", "in Wood."},
		"an override that is off":   {onServer + "{ Wood = 1; }" + preReplication("Wood, false"), "PreReplication switches it off", "goes by"},
		"an override that is on":    {onServer + "{ Wood = 1; }" + preReplication("Wood, true"), "the server's Wood.", "only while"},
		"another property's switch": {onServer + "{ Wood = 1; }" + preReplication("Map, Pace > 0"), "the server's Wood.", "only while"},

		"a validator's result":     {onServer + "{ Wood = 1; }" + validator("return Count > 0 && Pace < 3;"), "goes by `Count > 0 && Pace < 3` (", "`Count > 0`"},
		"a validator's branches":   {onServer + "{ Wood = 1; }" + validator("if (!Mate) return false; if (Count > 9) return false; return true;"), "`!Mate` and `Count > 9`", "`true`"},
		"a validator's helper":     {onServer + "{ Wood = 1; }" + validator("return IsNear(Count);"), "even an honest one. That goes by `IsNear(Count)`", "accepts every"},
		"a validator that is idle": {onServer + "{ Wood = 1; }" + validator("return true;"), "accepts every call", "disconnected"},

		"a default argument":           {onServer + "{ Wood = 1; Drop(); }", "the server's Wood", "AllShout"},
		"a default that is passed on":  {onServer + "{ Wood = 1; Far1(); }", "the server's Wood", "AllShout"},
		"a default in an override":     {onServer + "{ Wood = 1; Mate->Rest(); }", "the server's Wood", "AllShout"},
		"an argument for the default":  {onServer + "{ Pass(true); }", "is sent the RPC AllShout", "As far as"},
		"what every caller passes":     {"void Tick(float) override { Run(1); } void Run(int32 To) { if (To == 2) Wood = 1; }", "To = 1 as in every call", "Wood"},
		"another object's set member":  {onServer + "{ Wood = 1; Mate->Pace = 1; Mate->Stride(); }", "the server's Wood", "AllShout"},
		"a member that clients set":    {onServer + "{ Pace = 1; } void Tick(float) override { Pace = 2; Use(Pace); }", "`Pace = 1`", "reads Pace"},
		"a timer is no call":           {"void BeginPlay() override { GetWorldTimerManager().SetTimerForNextTick([this] { Run(); }); } void Run() {}", "BeginPlay has run later", "called in BeginPlay"},
		"nor is a lambda that is kept": {"void BeginPlay() override { OnRain.AddLambda([this] { Run(); }); } void Run() {}", "that BeginPlay makes", "called in BeginPlay"},
		"a machine has one game state": {
			onServer + "{ if (ACamp* Camp = GetWorld()->GetGameState<ACamp>()) Wood++; GetWorld()->GetAuthGameMode<AWarden>()->Wake(); }",
			"Camp->Tents > 2", "!Camp",
		},
		"a run does not suppose null for nothing": {
			onServer + "{ if (Mate) Wood++; GetWorld()->GetAuthGameMode<AWarden>()->AllWake(); }", "on the server alone", "!Mate",
		},
	} {
		t.Run(name, func(t *testing.T) {
			game := fmt.Sprintf(camp, c.code)
			if strings.Contains(c.code, "_Validate") {
				game = strings.Replace(game, "(Server, Reliable)", "(Server, Reliable, WithValidation)", 1)
			}
			u := linttest.New(t, game).Analyse(t, "missing-registration")
			class, method := u.Index.Class("AScout", nil), "Run"
			if strings.HasPrefix(c.code, onServer) {
				method = "ServerDo_Implementation"
			} else if strings.HasPrefix(c.code, onAll) {
				method = "AllDo_Implementation"
			} else if strings.HasPrefix(c.code, byEvent) {
				method = "Run_Implementation"
			}
			outcome, err := replay.Call(u.Program, class, class.Method(method))
			if err != nil {
				t.Fatal(err)
			}
			a := walkthrough.Method(u, class, class.Method(method), outcome)
			text := fmt.Sprintln(outcome.Where, a.Steps, a.Players, a.Repairs, a.Remarks, a.Checks, a.Unknowns)
			for _, run := range a.Runs {
				text += run.Conditions()
			}
			if !strings.Contains(text, c.want) || strings.Contains(text, c.unwanted) {
				t.Errorf("want %q and no %q in:\n%s", c.want, c.unwanted, text)
			}
		})
	}
}
