package walkthrough_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/walkthrough"
	"github.com/replint/replint/internal/testing/linttest"
)

const harbour = `
-- Game.uproject --
{"FileVersion": 3, "EngineAssociation": "5.5"}
-- Source/Harbour.cpp --
#define SURE(Test) ((Test) || (Complain(__LINE__) && HALT()))
bool Complain(int32 Line) { return GReporter->File(Line); }
UCLASS() class URope : public UObject
{
	GENERATED_BODY()
public:
	bool IsSupportedForNetworking() const override { return true; }
	int32 Knots;
	UFUNCTION(Server, Reliable) void ServerTie();
	virtual void ServerTie_Implementation() { Knots = 1; Tighten(); }
	void Tighten() { Knots = 2; }
};
UCLASS() class UHawser : public URope
{
	GENERATED_BODY()
public:
	void ServerTie_Implementation() override { Knots = 3; }
};
UCLASS() class UTwine : public URope
{
	GENERATED_BODY()
};
UCLASS() class UChain : public UObject
{
	GENERATED_BODY()
public:
	bool IsSupportedForNetworking() const override { return true; }
	int32 GetFunctionCallspace(UFunction* Function, FFrame* Stack) override;
	UFUNCTION(Server, Reliable) void ServerHaul();
	void ServerHaul_Implementation() {}
};
UCLASS() class ULedger : public UActorComponent
{
	GENERATED_BODY()
public:
	ULedger() { SetIsReplicatedByDefault(true); }
	UPROPERTY(ReplicatedUsing = OnRep_Dues) int32 Dues;
	UFUNCTION() void OnRep_Dues() { Ring(); }
	void Charge() { if (GetOwner()->HasAuthority()) Dues = 1; }
	%[2]s
};
void ULedger::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const { DOREPLIFETIME(ULedger, Dues); }
UCLASS() class APort : public AGameModeBase
{
	GENERATED_BODY()
public:
	UPROPERTY(Replicated) int32 Berths;
	void Widen() { Berths = 2; }
};
void APort::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const { DOREPLIFETIME(APort, Berths); }
USTRUCT() struct FCrate : public FFastArraySerializerItem
{
	GENERATED_BODY()
	UPROPERTY() int32 Weight;
	void PostReplicatedAdd(const FHold& Hold) { GDeck->Creak(); }
	void PostReplicatedChange(const FHold& Hold) { GDeck->Groan(); }
};
USTRUCT() struct FHold : public FFastArraySerializer
{
	GENERATED_BODY()
	UPROPERTY() TArray<FCrate> Crates;
};
class IHailed { public: virtual void Toll() = 0; virtual void Greet() = 0; };
UCLASS() class ABuoy : public AActor
{
	GENERATED_BODY()
public:
	ABuoy() { bReplicates = true; }
	virtual void Bob() {}
};
UCLASS() class ABell : public ABuoy, public IHailed
{
	GENERATED_BODY()
public:
	UPROPERTY(Replicated) FHold Hold;
	UFUNCTION(NetMulticast, Reliable) void Toll() override;
	void Toll_Implementation() {}
	UFUNCTION(BlueprintNativeEvent) void Greet() override;
	void Greet_Implementation() {}
	void Bob() override { Toll(); }
	void Load() { FCrate& Crate = Hold.Crates.AddDefaulted_GetRef(); Crate.Weight = 1; Hold.MarkItemDirty(Crate); }
	void Reweigh() { Hold.Crates[0].Weight = 2; Hold.MarkItemDirty(Hold.Crates[0]); }
};
void ABell::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const { DOREPLIFETIME(ABell, Hold); }
UCLASS() class ABarge : public APawn
{
	GENERATED_BODY()
public:
	void Push() { AddMovementInput(Ahead); }
};
UCLASS() class ASailor : public ACharacter
{
	GENERATED_BODY()
public:
	UPROPERTY(Replicated) int32 Pay;
	UPROPERTY(ReplicatedUsing = OnRep_Sway) int32 Sway;
	UFUNCTION() void OnRep_Sway() { Lean(); }
	UPROPERTY() URope* Rope;
	UPROPERTY() UChain* Chain;
	int32 Drunk;
	UFUNCTION(Client, Reliable) void ClientHail();
	void ClientHail_Implementation() { Drunk = 0; }
	void PreReplication(IRepChangedPropertyTracker& ChangedPropertyTracker) override { DOREPLIFETIME_ACTIVE_OVERRIDE(ASailor, Sway, Drunk > 0); }
	%[1]s
};
void ASailor::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(ASailor, Pay);
	DOREPLIFETIME_CONDITION(ASailor, Sway, COND_SimulatedOrPhysics);
	RESET_REPLIFETIME_CONDITION(ACharacter, bIsCrouched, COND_OwnerOnly);
}
`

func TestAccountsGoByTheObjectAndItsRoute(t *testing.T) {
	const (
		act, tick    = "ASailor::Act", "ASailor::Tick"
		chimes       = "UGameplayStatics::PlaySound2D(this, Chime);\n"
		ofController = "void Show() { Cast<APlayerController>(GetOwner())->Pause(); } "
		slows        = "UFUNCTION(Server, Reliable) void ServerSlow(); void Act() { GetCharacterMovement()->MaxWalkSpeed = 1; ServerSlow(); } " +
			"void SetupPlayerInputComponent(UInputComponent* In) override { In->BindAction(Key, IE_Pressed, this, &ASailor::Act); } void ServerSlow_Implementation() "
		follows = "UFUNCTION(NetMulticast, Reliable) void AllSlow(); void AllSlow_Implementation() { GetCharacterMovement()->MaxWalkSpeed = 1; } "
		chain   = "void Act() { A(); } void A() { Pay = 1; B(); } void B() { Pay = 2; C(); } void C() { Pay = 3; D(); } void D() { Pay = 4; E(); } " +
			"void E() { Pay = 5; F(); } "
	)
	for name, c := range map[string]struct{ method, sailor, ledger, want, unwanted string }{
		"a helper that is cut short": {act, chain + "void F() { Drunk = 1; }", "", "`F()` (not followed to its end", "no networked effect"},
		"an empty one":               {act, chain + "void F() {}", "", "Pay = 5", "F()"},
		"a helper for the server":    {"ASailor::OnRep_IsCrouched", "void Sink() { if (HasAuthority()) Destroy(); } void OnRep_IsCrouched() override { Sink(); }", "", "the part of it that runs here", "effect in it"},
		"two loops":                  {act, "void Act() { for (auto* It : Crew) if (It->bUp) Pay = 1; for (auto* It : Mates) if (It->bUp) Drunk = 1; }", "", "{0 in a loop, if It->bUp: changes unreplicated", "same loop"},

		"one loop":                     {act, "void Act() { for (auto* It : Crew) { Pay = 1; if (It->bUp) Drunk = 1; } }", "", "in a loop:", "some paths"},
		"past a search":                {act, "void Act() { for (auto* It : Crew) if (It->bUp) return; Pay = 1; }", "", "does not return: changes replicated", "some paths"},
		"a test of a told call":        {act, "bool Pour() { return ++Drunk > 2; } void Act() { if (Pour()) Pay = 1; }", "", "if Pour() (the call above): changes", "above) ("},
		"a sole override":              {act, "void Act(ABuoy* It) { It->Bob(); }", "", "(if its object is of class ABell", "an empty body"},
		"an override that is an RPC":   {act, "void Act(IHailed* It) { It->Toll(); }", "", "It may be the multicast ABell::Toll", "cannot read"},
		"such a call is sent":          {"ABell::Toll_Implementation", "void Act(IHailed* It) { It->Toll(); }", "", "Act (Harbour.cpp", "plain function"},
		"an override that is an event": {act, "void Act(IHailed* It) { It->Greet(); }", "", "It may be the Blueprint event ABell::Greet", "cannot read"},
		"a client's own speed":         {act, slows + "{ Pay = 1; }", "", "does not make the same change", "but clients set"},
		"the server's too":             {act, slows + "{ GetCharacterMovement()->MaxWalkSpeed = 1; }", "", "MaxWalkSpeed", "does not make the same"},
		"a speed that clients follow":  {act, follows + "void Act() { AllSlow(); }", "", "but clients set MaxWalkSpeed in AllSlow", "sets itself"},
		"only when a host plays":       {act, follows + "void Act() { if (IsLocallyControlled() && HasAuthority()) AllSlow(); }", "", "AllSlow runs", "but clients set"},
		"a new item":                   {"ABell::Load", "", "", "PostReplicatedAdd runs", "PostReplicatedChange"},
		"an old item":                  {"ABell::Reweigh", "", "", "PostReplicatedChange runs", "PostReplicatedAdd"},

		"a notify of the engine's":       {"ASailor::OnRep_ReplicatedMovement", "void OnRep_ReplicatedMovement() override { Drunk = 1; }", "", "only while the actor replicates physics", "host does not"},
		"a condition beside an override": {"ASailor::OnRep_Sway", "", "", "the owning client is sent Sway only while the actor replicates physics. Sway is sent only while", "other clients are"},
		"an engine property's condition": {"ASailor::OnRep_IsCrouched", "void OnRep_IsCrouched() override { Drunk = 1; }", "", "runs on the owning client", "every client"},

		"a character crouches":      {act, "void Act() { Crouch(); }", "", "The movement component tells the server", "as far as the actors"},
		"its component does":        {act, "void Act() { GetCharacterMovement()->Crouch(); }", "", "Crouch", "The movement component tells the server"},
		"a pawn is no character":    {"ABarge::Push", "", "", "AddMovementInput", "The movement component tells the server"},
		"some pawn may be one":      {act, "void Act(APawn* It) { It->AddMovementInput(Ahead); }", "", "The movement component tells the server", "cannot follow"},
		"how a character turns":     {act, "void Act() { bUseControllerRotationYaw = true; }", "", "A movement setting does not replicate", "no facts"},
		"a plain object's call":     {tick, "void Tick(float) override { Rope->ServerTie(); }", "", "runs at once on the calling machine", "drop"},
		"and its body":              {tick, "void Tick(float) override { Rope->ServerTie(); }", "", "Knots = 1", "can send"},
		"a plain object's RPC":      {"URope::ServerTie_Implementation", "", "", "no call of it is sent", "cheater"},
		"a helper of that RPC":      {"URope::Tighten", "void Tick(float) override { Rope->ServerTie(); }", "", "called in ServerTie", "only on the server"},
		"a caller with no test":     {act, slows + "{}", "", "goes by where its callers run", "tests of the machine,"},
		"a sibling's call":          {"UHawser::ServerTie_Implementation", "void Act(UTwine* It) { It->ServerTie(); }", "", "finds no call", "Act ("},
		"a call on the parent":      {"UHawser::ServerTie_Implementation", "void Act() { Rope->ServerTie(); }", "", ") for some objects", "finds no call"},
		"a call of an override":     {"URope::ServerTie_Implementation", "void Act(UHawser* It) { It->ServerTie(); }", "", "if UHawser's override passes it on", "some objects"},
		"a last sound":              {act, "void Act() { if (!HasAuthority()) return; " + chimes + chimes + "Destroy(); }", "", "go on to destroy the actor", "multicast or a notify"},
		"an object that routes":     {tick, "void Tick(float) override { Chain->ServerHaul(); }", "", "The Server RPC ServerHaul runs on the server", "plain UObject"},
		"a client calls its own":    {"ASailor::ClientHail_Implementation", "void Tick(float) override { ClientHail(); }", "", "keeps clients from the call at", "cheater"},
		"only the server does":      {"ASailor::ClientHail_Implementation", "void Tick(float) override { if (HasAuthority()) ClientHail(); }", "", "own machine", "A client's call"},
		"a game mode's property":    {"APort::Widen", "", "", "No client is ever sent Berths", "On the model"},
		"and the step that sets it": {"APort::Widen", "", "", "`Berths = 2` (declared as replicated, but never sent)", "changes replicated"},
		"a part of some actor":      {"ULedger::Charge", "", "", "runs on every client that has the component's actor", "casts its actor"},
		"a part of a controller":    {"ULedger::Charge", "", ofController, "OnRep_Dues runs on the owning client", "joins"},
		"a part of either":          {"ULedger::Charge", "", ofController + "void Hide() { Cast<APawn>(GetOwner())->Reset(); }", "then has in Dues (if it has the actor)", "casts its actor"},

		"an assertion of the project's": {act, "void Act(UObject* It) { if (!SURE(It) || !SURE(Drunk > 1)) return; Pay = 1; }", "", "if SURE(It) && SURE(Drunk > 1): changes", "Complain"},
		"a return under either test":    {act, "void Act() { if (Drunk > 1) { if (Pay == 1 || Pay == 2) return; } Drunk = 0; }", "", "|| Pay != 2)", "|| Pay == 1"},
		"a preprocessor's test":         {act, "void Act() {\n#if WITH_RUM\nDestroy();\n#endif\n}", "", "if `WITH_RUM` is true in this build: calls", "the #if is"},
		"a test that is told twice":     {act, "void Act() { if (Drunk > 2) { if (Pay < 3) return; Pay -= 3; } Drunk = 0; }", "", "(as tested at line", "on some paths"},
	} {
		t.Run(name, func(t *testing.T) {
			u := linttest.New(t, fmt.Sprintf(harbour, c.sailor, c.ledger)).Analyse(t, "missing-registration")
			className, method, _ := strings.Cut(c.method, "::")
			class := u.Index.Class(className, nil)
			outcome, err := replay.Call(u.Program, class, class.Method(method))
			if err != nil {
				t.Fatal(err)
			}
			a := walkthrough.Method(u, class, class.Method(method), outcome)
			text := fmt.Sprintln(outcome.Where, a.Origins, a.Steps, a.Players, a.Remarks, a.Repairs, a.Checks, a.Unknowns)
			if !strings.Contains(text, c.want) || strings.Contains(text, c.unwanted) || a.Fails {
				t.Errorf("want %q, no %q and no failure (%t) in:\n%s", c.want, c.unwanted, a.Fails, text)
			}
		})
	}
}
