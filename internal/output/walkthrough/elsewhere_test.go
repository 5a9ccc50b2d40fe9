package walkthrough_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/walkthrough"
	"github.com/replint/replint/internal/testing/linttest"
)

const farm = `
-- Game.uproject --
{"FileVersion": 3, "EngineAssociation": "5.5"}
-- Source/Farm.cpp --
class ISaved { public: virtual void Save() = 0; };
UCLASS() class UTool : public UObject
{
	GENERATED_BODY()
public:
	UPROPERTY(Replicated) int32 Wear;
	bool IsSupportedForNetworking() const override { return true; }
	void Blunt() { Wear = 1; }
};
void UTool::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const { DOREPLIFETIME(UTool, Wear); }
UCLASS() class UCraft : public UActorComponent
{
	GENERATED_BODY()
public:
	UCraft() { SetIsReplicatedByDefault(true); }
	UFUNCTION(Server, Reliable) void ServerWork();
	void ServerWork_Implementation() { Work(); }
	void Work() { if (AMiller* Miller = Cast<AMiller>(GetOwner())) Miller->AllGrind(); }
	void Sow() { AFarmer* Farmer = Cast<AFarmer>(GetOwner()); if (Farmer == nullptr) return; Farmer->Grain = 1; }
	UFUNCTION(NetMulticast, Reliable) void AllMime();
	void AllMime_Implementation() { if (GetOwner() && GetOwner()->GetLocalRole() == ROLE_AutonomousProxy) return; UGameplayStatics::PlaySound2D(this, Hum); }
};
UCLASS() class ABarn : public AActor
{
	GENERATED_BODY()
public:
	ABarn() { bReplicates = true; }
	UFUNCTION(Server, Reliable) void ServerOpen();
	void ServerOpen_Implementation() {}
};
UCLASS() class AMiller : public ACharacter
{
	GENERATED_BODY()
public:
	UFUNCTION(NetMulticast, Reliable) void AllGrind();
	void AllGrind_Implementation() {}
};
UCLASS() class AFarmer : public ACharacter, public ISaved
{
	GENERATED_BODY()
public:
	AFarmer() { Craft = CreateDefaultSubobject<UCraft>(TEXT("Craft")); }
	UPROPERTY(Replicated) int32 Grain;
	UPROPERTY(ReplicatedUsing = OnRep_Mood) int32 Mood;
	UPROPERTY(Replicated) int32 Debt;
	UPROPERTY(Replicated) TArray<UTool*> Tools;
	UPROPERTY() UCraft* Craft;
	UCraft* Borrowed;
	AFarmer* Mate;
	bool bDigging;
	UFUNCTION() void OnRep_Mood() { if (Mood > 3) PlayAnimMontage(Dance); }
	UFUNCTION(NetMulticast, Unreliable) void AllWave();
	void AllWave_Implementation() {}
	UFUNCTION(NetMulticast, Reliable) void AllBow();
	void AllBow_Implementation() {}
	UFUNCTION(Server, Reliable) void ServerRun(int32 Count);
	UFUNCTION(Server, Unreliable) void ServerDig();
	UFUNCTION(Server, Reliable) void ServerAnswer(int32 Told);
	void ServerAnswer_Implementation(int32 Told) { Grain = Told; }
	UFUNCTION(Client, Reliable) void ClientAsk();
	void ClientAsk_Implementation() { ServerAnswer(Guess()); }
	%s
};
void AFarmer::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AFarmer, Grain);
	DOREPLIFETIME(AFarmer, Mood);
	DOREPLIFETIME(AFarmer, Tools);
	DOREPLIFETIME_CONDITION(AFarmer, Debt, COND_BankOnly);
}
`

func TestClaimsStopAtWhatTheStepsProve(t *testing.T) {
	const (
		run   = "void ServerRun_Implementation(int32 Count) "
		dig   = "void ServerDig_Implementation() "
		save  = "void Save() override { Grain = 1; } "
		tick  = "UFUNCTION(BlueprintCallable) void Wed(AFarmer* To) { Mate = To; } void Tick(float) override "
		start = run + "{ Grain = Count; } void BeginPlay() override "
	)
	for name, c := range map[string]struct{ code, want, unwanted string }{
		"a plain chain is given":          {save + tick + "{ if (Mate) Keep(); } void Keep() { Save(); }", "Clients run AFarmer::Tick", "for some objects"},
		"an interface's call is not one":  {save + tick + "{ if (Mate) Cast<ISaved>(Find())->Save(); }", "for some objects", "Clients run"},
		"nor one further up":              {save + tick + "{ if (Mate) Keep(Find()); } void Keep(ISaved* It) { It->Save(); }", "for some objects", "Clients run"},
		"nor a call that a constant bars": {save + tick + "{ if (Mate) Keep(false); } void Keep(bool bNow) { if (bNow) Save(); }", "Grain", "Clients run"},

		"a subobject that is dropped":       {run + "{ for (UTool* Tool : Tools) Tool->Blunt(); Tools.Empty(); }", "Wear (not if the object stops", "Tools (not if"},
		"a subobject that is unregistered":  {run + "{ UTool* Tool = Tools[0]; Tool->Blunt(); RemoveReplicatedSubObject(Tool); }", "Wear (not if", "Wear (only"},
		"a subobject that is kept":          {run + "{ Tools[0]->Blunt(); }", "only while something replicates that UTool", "not if"},
		"a helper destroys the actor":       {run + "{ Grain = 1; Die(); } void Die() { Destroy(); }", "Grain (not if", "Grain."},
		"another actor is destroyed":        {run + "{ Mate->Mood = 1; Grain = 1; Mate->Destroy(); }", "Mood (not if", "Grain (not if"},
		"an actor that is replaced":         {run + "{ Mate->Destroy(); Mate = Cast<AFarmer>(Find()); Mate->Mood = 1; }", "the server's Mood", "not if"},
		"another subobject is unregistered": {run + "{ Tools[0]->Blunt(); RemoveReplicatedSubObject(Find()); }", "Wear (only", "not if"},
		"only its own actor ends":           {run + "{ Mate->Mood = 1; Destroy(); }", "the server's Mood", "not if"},
		"on another path":                   {run + "{ if (Count) Grain = 1; else Destroy(); }", "the server's Grain", "not if"},
		"a multicast before the end":        {run + "{ AllWave(); AllBow(); Destroy(); }", "AllWave (not if", "AllBow (not if"},

		"BeginPlay overwrites": {start + "{ Grain = 5; }", "BeginPlay runs next, and can overwrite it", "has in Grain."},
		"through a helper":     {start + "{ Fill(); } void Fill() { if (Mate) Grain = 5; }", "only with authority", "has in Grain."},
		"not behind a test":    {start + "{ if (Roll()) Grain = 5; }", "then has in Grain.", "overwrite"},
		"nor past one":         {start + "{ if (Roll()) Fill(); } void Fill() { Grain = 5; }", "then has in Grain.", "overwrite"},
		"the write that is certain": {
			start + "{ if (Roll()) Grain = 4;\n Grain = 5; }",
			"overwrite it at Farm.cpp:63", "it at Farm.cpp:62",
		},
		"not with authority":         {start + "{ if (HasAuthority()) Grain = 5; }", "then has in Grain.", "overwrite"},
		"not where a constant bars":  {start + "{ Fill(false); } void Fill(bool bAll) { if (bAll) Grain = 5; }", "then has in Grain.", "overwrite"},
		"a client's write elsewhere": {run + "{ Grain = 1; } " + tick + "{ Grain = 2; }", "then has in Grain.", "overwrite"},

		"a condition of another engine":   {run + "{ Debt = 1; }", "COND_BankOnly) (Farm.cpp:", "then has in Debt"},
		"a test that a later one settles": {run + "{ if (!Mate && Count) return; if (Mate) Grain = 1; }", "Grain", "||"},
		"a write before the first values": {run + "{ Grain = 1; } void PostInitializeComponents() override { Grain = 2; }", "then has in Grain.", "overwrite"},
		"an actor that may have no owner": {
			"void Save() override { Cast<ABarn>(Find())->ServerOpen(); } " +
				"void SetupPlayerInputComponent(UInputComponent* In) override { In->BindAction(Key, IE_Pressed, this, &AFarmer::Save); }",
			"Whether the player owns the ABarn", "move its",
		},
		"a host's write that far code makes on any server": {
			"void Save() override { Grain = 1; ServerRun(1); } void ServerRun_Implementation(int32 Count) { A(); } void A() { B(); } void B() { C(); } " +
				"void C() { D(); } void D() { E(); } void E() { F(); } void F() { Grain = 2; } " +
				"void SetupPlayerInputComponent(UInputComponent* In) override { In->BindAction(Key, IE_Pressed, this, &AFarmer::Save); }",
			"is sent the server's Grain", "if a listen host runs this",
		},
		"an assertion that holds":    {run + "{ check(HasAuthority()); Grain = 1; }", "{0 changes replicated", "HasAuthority"},
		"an assertion that may fail": {tick + "{ Save(); } void Save() override { check(HasAuthority()); Grain = 1; }", "Grain", "if HasAuthority():"},
		"a test is still one":        {run + "{ if (HasAuthority()) Grain = 1; }", "if HasAuthority():", "asserted"},
		"a tested argument passed on": {
			"void Save() override { Keep(Roll()); } void Keep(bool bIn) { if (!bIn) Put(bIn); } void Put(bool bIn) { if (bIn) Mood = 1; else Grain = 1; }", "Grain", "Mood",
		},

		"an answer is the cheater's": {run + "{ ClientAsk(); }", "ServerAnswer with any arguments (replint sees no check of them on the way to Grain)", "_Validate"},
		"and is taken on trust":      {run + "{ Ask(); } void Ask() { ClientAsk(); }", "takes a client's word for it in ServerAnswer", "_Validate"},
		"a lost flip":                {dig + "{ bDigging = !bDigging; }", "one lost call leaves it inverted", "any arguments"},
		"a reliable flip":            {run + "{ bDigging = !bDigging; }", "bDigging", "inverted"},
		"no flip":                    {dig + "{ bDigging = !Mate; }", "bDigging", "inverted"},

		"a cast that the actor fails":  {run + "{ Grain = 1; Craft->Work(); }", "Grain", "AllGrind"},
		"also past an RPC":             {run + "{ Grain = 1; Craft->ServerWork(); }", "ServerWork runs", "AllGrind"},
		"a cast that it passes":        {run + "{ Craft->Sow(); }", "the server's Grain", "AllGrind"},
		"another actor's component":    {run + "{ Borrowed->Work(); }", "sends AllGrind", "Grain"},
		"a role that clients may have": {run + "{ Craft->AllMime(); }", "ROLE_AutonomousProxy): plays a sound", "only on"},
		"a notify's test of its value": {run + "{ Mood = Count; }", "if Mood > 3: plays an animation", "can get"},
	} {
		t.Run(name, func(t *testing.T) {
			u := linttest.New(t, fmt.Sprintf(farm, c.code)).Analyse(t, "missing-registration")
			class, method := u.Index.Class("AFarmer", nil), "Save"
			if strings.HasPrefix(c.code, run) {
				method = "ServerRun_Implementation"
			} else if strings.HasPrefix(c.code, dig) {
				method = "ServerDig_Implementation"
			}
			outcome, err := replay.Call(u.Program, class, class.Method(method))
			if err != nil {
				t.Fatal(err)
			}
			a := walkthrough.Method(u, class, class.Method(method), outcome)
			text := fmt.Sprintln(outcome.Where, a.Steps, a.Players, a.Remarks, a.Checks, a.Unknowns)
			if !strings.Contains(text, c.want) || strings.Contains(text, c.unwanted) {
				t.Errorf("want %q and no %q in:\n%s", c.want, c.unwanted, text)
			}
		})
	}
}
