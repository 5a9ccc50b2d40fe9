package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/testing/linttest"
)

func TestHelpFitsTheCode(t *testing.T) {
	const stall = `
-- Game.uproject --
{"FileVersion": 3, "EngineAssociation": "5.5"}
-- Source/Stall.cpp --
UCLASS() class AStall : public ACharacter
{
	GENERATED_BODY()
	UPROPERTY(Replicated) int32 Gold;
	UPROPERTY(Replicated) float Tilt;
	UPROPERTY(EditDefaultsOnly) USoundBase* Chime;
	UFUNCTION(Server, Reliable) void ServerUse(int32 Count);
	void ServerUse_Implementation(int32 Count) { %s }
};
void AStall::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AStall, Gold);
	DOREPLIFETIME(AStall, Tilt);
}
`
	const (
		effect, sound    = "effect-on-server-only", "UGameplayStatics::PlaySoundAtLocation(this, Chime, GetActorLocation());"
		reliable, repeat = "from a reliable multicast", "can still be repeated"
		perhaps          = "Wherever the code can go on to destroy"
		respawns         = "} UPROPERTY(ReplicatedUsing = OnRep_Wares) int32 Wares; AActor* Sign; " +
			"UFUNCTION() void OnRep_Wares() { Sign = GetWorld()->SpawnActor<AActor>();"
		// These end the body of ServerUse, and leave another open.
		inHelper, inCaller = "} void Close() { Destroy();", "} void Ring() { " + sound
	)
	for _, c := range []struct {
		rule, code, phrase string
		said               bool
	}{
		{effect, sound + "Destroy();", reliable, true},
		{effect, sound + "if (Count) Destroy();", reliable, false},
		{effect, sound + "if (Count) Destroy();", perhaps, true},
		{effect, "if (Count) { " + sound + " } else Destroy();", perhaps, false},
		{effect, sound + "Close();" + inHelper, perhaps, true},
		{effect, "Ring(); Destroy();" + inCaller, perhaps, true},
		{effect, "AStall* It = Cast<AStall>(GetOwner()); It->Ring(); It->Destroy();" + inCaller, perhaps, true},
		{effect, "AStall* It = Cast<AStall>(GetOwner()); It->Ring(); Destroy();" + inCaller, perhaps, false},
		{effect, sound, reliable, false},
		{effect, sound + "GetOwner()->Destroy();", reliable, false},
		{"onrep-not-idempotent", respawns, "that the last run spawned", true},
		{"client-spawn", "} void BeginPlay() override { GetWorld()->SpawnActor<AStall>();", "replicate whatever clients need", true},
		{"rpc-unvalidated", "Gold += Count;", repeat, true},
		{"rpc-unvalidated", "Gold -= Count;", repeat, true},
		{"rpc-unvalidated", "if (Count) Gold += Count;", repeat, true},
		{"rpc-unvalidated", "Tilt = Count;", repeat, false},
	} {
		found := linttest.New(t, fmt.Sprintf(stall, c.code)).Analyse(t, c.rule).Findings
		if len(found) != 1 || strings.Contains(found[0].Help, c.phrase) != c.said {
			t.Errorf("%s: want one finding, with %q in its help: %t; got %v", c.code, c.phrase, c.said, found)
		}
	}
}
