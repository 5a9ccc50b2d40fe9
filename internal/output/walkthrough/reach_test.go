package walkthrough_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/walkthrough"
	"github.com/replint/replint/internal/testing/linttest"
)

const orchard = `
-- Game.uproject --
{"FileVersion": 3, "EngineAssociation": "5.5"}
-- Source/Orchard.cpp --
USTRUCT() struct FTune { GENERATED_BODY() UPROPERTY() USoundBase* Sound; };
UCLASS() class APicker : public APlayerState
{
	GENERATED_BODY()
public:
	APicker() { Basket = CreateDefaultSubobject<UStaticMeshComponent>(TEXT("Basket")); }
	UPROPERTY() UStaticMeshComponent* Basket;
	UPROPERTY(EditAnywhere) USoundBase* Snap;
	UPROPERTY(EditAnywhere) USoundBase* Rustle;
	UPROPERTY(Replicated) int32 Apples;
	UPROPERTY(ReplicatedUsing = OnRep_Pears) int32 Pears;
	UFUNCTION() void OnRep_Pears() { Shown = Pears; }
	int32 Shown;
	UFUNCTION(Server, Reliable) void ServerPick();
	UFUNCTION(Client, Reliable) void ClientNod();
	UFUNCTION(NetMulticast, Reliable) void AllShake();
	UFUNCTION(NetMulticast, Reliable) void AllHum(FTune Tune);
	%s
};
void APicker::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(APicker, Apples);
	DOREPLIFETIME_CONDITION(APicker, Pears, COND_Gardeners);
}
`

func TestAccountsShowWhatDecidesWhoGetsAnEffect(t *testing.T) {
	const (
		pick, shake, hum, nod = "ServerPick", "AllShake", "AllHum", "ClientNod"
		picks, shakes         = "void ServerPick_Implementation() ", "void AllShake_Implementation() "
		snap, rustle          = "UGameplayStatics::PlaySound2D(this, Snap);", "UGameplayStatics::PlaySound2D(this, Rustle);"
		serversAlone          = "In these steps only the server runs it"
	)
	for name, c := range map[string]struct{ method, code, want, unwanted string }{
		"a controller": {
			shake, shakes + "{ AController* Boss = Cast<AController>(GetOwner()); if (Boss != nullptr) Shown = 1; }",
			"(a client has no controller but its own): changes", "only on",
		},
		"a controller on the server": {pick, picks + "{ if (Cast<AController>(GetOwner())) Apples = 1; }", "if Cast<AController>(GetOwner()): changes", "but its own"},
		"a member of an argument":    {hum, "void AllHum_Implementation(FTune Tune) { if (!Tune.Sound) return; Shown = 1; }", "if Tune.Sound: changes", "but its own"},
		"an asset":                   {pick, picks + "{ if (Snap) Apples = 1; }", "if Snap: changes", "If Snap"},
		"the world":                  {shake, shakes + "{ if (GetWorld()) Shown = 1; }", "{0 changes unreplicated", "if GetWorld()"},
		"a constructor's part":       {shake, shakes + "{ if (Basket) Shown = 1; }", "{0 changes unreplicated", "if Basket"},
		"a cast of that":             {shake, shakes + "{ if (Cast<UWicker>(Basket)) Shown = 1; }", "if Cast<UWicker>(Basket): changes", "but its own"},
		"a part that is passed":      {shake, shakes + "{ Fill(Basket); } void Fill(UObject* It) { if (It) Shown = 1; }", "Shown = 1", "if It"},
		"an asset that is passed":    {shake, shakes + "{ Fill(Snap); } void Fill(UObject* It) { if (It) Shown = 1; }", "if It: changes", "but its own"},

		"another sound on clients": {pick, picks + "{ " + snap + " AllShake(); } " + shakes + "{ " + rustle + " }", serversAlone, "Nothing that replint"},
		"the same sound":           {pick, picks + "{ " + snap + " AllShake(); } " + shakes + "{ " + snap + " }", "Snap", serversAlone},
		"a sound for all":          {shake, shakes + "{ " + snap + " }", "Snap", serversAlone},

		"a delegate bound by name": {
			pick, picks + "{ FSimpleDelegate Job; Job.BindUFunction(this, Chore); Job.Execute(); }", "runs `Job.BindUFunction(this, Chore)`", "change nothing",
		},
		"an unknown condition":  {pick, picks + "{ Pears = 1; }", "cannot tell which clients, if any, are sent the server's Pears", "client is sent"},
		"and its notify":        {pick, picks + "{ Pears = 1; }", "may keep it from any or all of them", "then has in Pears"},
		"a bot's Client RPC":    {nod, "void ClientNod_Implementation() { Shown = 1; } " + picks + "{ ClientNod(); }", "such as an AI's, it runs on the server", "twice"},
		"a multicast in a tick": {shake, shakes + "{ Shown++; } void Tick(float) override { if (Apples) AllShake(); }", "runs the multicast twice", "another multicast"},
		"in the server's tick":  {shake, shakes + "{ Shown++; } void Tick(float) override { if (HasAuthority()) AllShake(); }", "Shown++", "twice"},
	} {
		t.Run(name, func(t *testing.T) {
			u := linttest.New(t, fmt.Sprintf(orchard, c.code)).Analyse(t, "missing-registration")
			class := u.Index.Class("APicker", nil)
			method := class.Method(c.method).Implementation(class)
			outcome, err := replay.Call(u.Program, class, method)
			if err != nil {
				t.Fatal(err)
			}
			a := walkthrough.Method(u, class, method, outcome)
			text := fmt.Sprintln(outcome.Where, a.Steps, a.Players, a.Remarks, a.Verdict, a.Checks, a.Unknowns)
			if !strings.Contains(text, c.want) || strings.Contains(text, c.unwanted) {
				t.Errorf("want %q and no %q in:\n%s", c.want, c.unwanted, text)
			}
		})
	}
}
