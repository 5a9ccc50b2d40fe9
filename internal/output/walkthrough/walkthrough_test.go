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

const game = `incomplete: UGait has no header
-- Game.uproject --
{"FileVersion": 3, "EngineAssociation": "5.5"}
-- Source/Hero.cpp --
USTRUCT() struct FRow : public FFastArraySerializerItem
{
	GENERATED_BODY()
	void PostReplicatedAdd(const FRows& Rows) { UGameplayStatics::PlaySound2D(World, Chime); }
	void PreReplicatedRemove(const FRows& Rows) { UGameplayStatics::PlaySound2D(World, Thud); }
};
USTRUCT() struct FTally { GENERATED_BODY() UPROPERTY() int32 Count; void Bump() { Count++; } };
USTRUCT() struct FRows : public FFastArraySerializer { GENERATED_BODY() UPROPERTY() TArray<FRow> Rows; int32 Serial; FTally Tally; };
template<> struct TStructOpsTypeTraits<FRows> : TStructOpsTypeTraitsBase2<FRows> { enum { WithNetDeltaSerializer = true }; };
#define SETTER(Name, Member) void Name() { Member = 2; }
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
	UFUNCTION() void OnRep_Coins() { Shown = Coins; if (Coins == 1) PlayAnimMontage(Wave); }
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
	void Lunge() { ServerUse(); }
	bool bAloft;
	void Flap() { if (bAloft) AllWave(); else AllBow(); }
	void Gust() { bAloft = Shown > 0; }
	void Judge() { if (HasAuthority()) Cast<ARules>(Find())->Hush(); else ServerUse(); }
	void Ask() { if (GetOwner() && HasAuthority()) Hops = 1; else if (!HasAuthority()) ServerUse(); }
	UFUNCTION(BlueprintCallable) void Offer() { if (HasAuthority()) Grant(); }
	void Grant() { if (HasAuthority()) ServerUse(); }
	void Refill() { Ammo = 9; }
	UFUNCTION(BlueprintCallable) void Fail() { if (!IsLocallyControlled() && Shown) ClientPing(); }
	UFUNCTION(BlueprintCallable) void Spend() { if (HasAuthority()) Stance = 3; else ServerSpend(); }
	UFUNCTION(Server, Reliable) void ServerSpend();
	void ServerSpend_Implementation() { Spend(); }
	void SetStance() { Stance = 4; }
	UPROPERTY(BlueprintAssignable) FChanged OnNews;
	void Announce() { OnNews.Broadcast(); }
	void Flourish() { if (IsLocallyControlled()) UGameplayStatics::PlaySound2D(this, Chime); PlayAnimMontage(Wave); }
	UFUNCTION(NetMulticast, Reliable) void AllMime();
	void AllMime_Implementation() { if (!IsLocallyControlled()) Flourish(); }
	UFUNCTION(NetMulticast, Reliable) void AllHop();
	void AllHop_Implementation() { if (GetLocalRole() != ROLE_AutonomousProxy) Hop1(); }
	void Hop1() { Hop2(); } void Hop2() { Hops = 5; }
	int32 Hops;
	FTimeline Fade;
	AActor* Rival;
	UPROPERTY(ReplicatedUsing = OnRep_Streak) int32 Streak;
	UFUNCTION() void OnRep_Streak() { if (Streak > Shown) Hops++; }
	bool Serves() const { if (GEngine != nullptr) return GetNetMode() < NM_Client; return false; }
	UFUNCTION(Server, Reliable) void ServerBuy(int32 Price);
	void ServerBuy_Implementation(int32 Price) { if (Coins >= Price) Coins -= Price; }
	UFUNCTION(NetMulticast, Reliable) virtual void AllSing();
	void AllSing_Implementation() { PlayAnimMontage(Wave); }
	void Act(UAnimMontage* Move, float Rate = 1.f) { AllWave(); }
	void Act(EMood Mood) { AllBow(); }
	TObjectPtr<UAnimMontage> Held;
	UFUNCTION(BlueprintCallable) void Steer(int32 To) { Turn(To, true); }
	void Turn(int32 To, bool bTell) { Heading = To; if (bTell && HasAuthority()) ClientTurn(To); }
	UFUNCTION(Client, Reliable) void ClientTurn(int32 To);
	void ClientTurn_Implementation(int32 To) { Turn(To, false); }
	UPROPERTY(Replicated) int32 Heading;
	UBadge* Badge;
	void Rest() {}
	UMaterialInstanceDynamic* Tint;
	UMaterialInstanceDynamic* Glow;
	void BeginPlay() override { Glow = MakeTint(); if (IsLocallyControlled()) Tint = MakeTint(); }
	UFUNCTION(NetMulticast, Reliable) void AllTint();
	void AllTint_Implementation() { if (Tint) Tint->SetScalarParameterValue(Name, 1); }
	UFUNCTION(NetMulticast, Reliable) void AllGlow();
	void AllGlow_Implementation() { if (Glow) Glow->SetScalarParameterValue(Name, 1); }
	UFUNCTION(NetMulticast, Reliable) void AllSalute();
	void AllSalute_Implementation() { if (Wave) PlayAnimMontage(Wave); }
	UFUNCTION(BlueprintCallable) void Bump() { AllWave(); }
	UFUNCTION(BlueprintCallable) void Nudge() { if (HasAuthority()) AllWave(); else AllBow(); }
	UFUNCTION(BlueprintCallable) void Prod() { ClientPing(); }
	UFUNCTION(NetMulticast, Reliable) void AllHit(APawn* By);
	void AllHit_Implementation(APawn* By) { if (By->IsLocallyControlled()) PlayAnimMontage(Wave); }
	SETTER(Jig0, Jig1(); Hops) void Jig1() { Jig2(); } void Jig2() { Jig3(); } void Jig3() { PlayAnimMontage(Wave); }
	void Peek() { if (IsLocallyControlled()) Heading = 2; }
	UFUNCTION(Server, Reliable, WithValidation) void ServerTip();
	bool ServerTip_Validate() { return true; }
	void ServerTip_Implementation() {}
	UPROPERTY(ReplicatedUsing = OnRep_Luck) int32 Luck;
	UFUNCTION() void OnRep_Luck() { Hop1(); }
	void Dash() { Heading = 1; }
	bool bArmed;
	UFUNCTION(BlueprintCallable) void Arm() { bArmed = true; }
	void Tick(float Delta) override { if (IsLocallyControlled()) Dash(); else if (bArmed) Dash(); }
	void Count() { int32 Sum = Ammo + Coins; }
	SETTER(Crouch2, Stance)
	void Tally() { Streak = 1; }
	UFUNCTION(BlueprintCallable) void Guess() { if (IsLocallyControlled() && !HasAuthority()) Tally(); }
	UFUNCTION(BlueprintCallable) void Score() { if (HasAuthority()) Tally(); }
	UFUNCTION(Client, Reliable) void ClientShow();
	void ClientShow_Implementation() { Badge->AddToViewport(); Badge->Fill(); }
};
UCLASS() class UBadge : public UUserWidget { GENERATED_BODY() public: UProgressBar* Bar; void Fill() { Bar->SetPercent(1); } };
UCLASS() class ABard : public AHero
{
	GENERATED_BODY()
	void AllSing() override { AllWave(); Super::AllSing(); }
};
class IRules { public: virtual void Begin(AHero* Hero) = 0; };
UCLASS() class ARules : public AGameModeBase { GENERATED_BODY() public: virtual void Hush() {} virtual void Greet(AHero* Hero) { Hero->ClientPing(); } };
UCLASS() class ARace : public ARules, public IRules
{
	GENERATED_BODY()
public:
	void Greet(AHero* Hero) override { Hero->AllWave(); }
	void Begin(AHero* Hero) override { Hero->AllWave(); }
};
UCLASS() class ADuel : public ARules, public IRules
{
	GENERATED_BODY()
public:
	void Hush() override { Destroy(); }
	void Greet(AHero* Hero) override { Hero->AllBow(); }
	void Begin(AHero* Hero) override { Hero->AllBow(); }
};
UCLASS() class AWell : public AActor
{
	GENERATED_BODY()
	AWell() { Prime(); bReplicates = true; PrimaryActorTick.bCanEverTick = true; }
	UPROPERTY(Replicated) int32 Water;
	UPROPERTY(Replicated) int32 Level;
	int32 Depth;
	AActor* Keeper;
	UFUNCTION(BlueprintCallable) void Hire(AActor* Who) { Keeper = Who; }
	void BeginPlay() override { Depth = 1; Level = Depth; }
	void Tick(float Delta) override { if (Keeper) Dry(); Glow(Depth); }
	void Prime() { Water = 5; }
	void EndPlay(const EEndPlayReason::Type Why) override { Drain(); }
	void Drain() { Level = 0; }
	void OnRep_Owner() override { Ripple(); }
	UFUNCTION(BlueprintCallable) void Ripple() { if (HasAuthority()) Water = 2; }
	UFUNCTION(BlueprintCallable) void Splash() { if (HasAuthority()) Water = 1; else Depth = 3; }
	UFUNCTION(BlueprintCallable) void Sound() { if (HasAuthority()) Plumb(); else { Keeper = nullptr; Plumb(); } }
	void Plumb() { Depth = 4; }
	void Dry() { Water = 0; }
	UFUNCTION(BlueprintCallable) void Dig() { if (HasAuthority()) Depth = 2; }
};
void AWell::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AWell, Water);
	DOREPLIFETIME(AWell, Level);
}
void AHero::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AHero, Ammo);
	DOREPLIFETIME(AHero, Stance);
	DOREPLIFETIME(AHero, Bag);
	DOREPLIFETIME(AHero, Luck);
	DOREPLIFETIME(AHero, Streak);
	DOREPLIFETIME_CONDITION(AHero, Heading, COND_SkipOwner);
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
	void Cheer() { UGameplayStatics::PlaySound2D(this, Chime); }
	void Freeze() { if (IsLocalController()) SetIgnoreMoveInput(true); }
};
UCLASS() class AMatch : public AGameStateBase
{
	GENERATED_BODY()
	UFUNCTION(NetMulticast, Reliable) void AllFreeze();
	void AllFreeze_Implementation() { for (ASeat* Seat : Seats()) Seat->Freeze(); }
};
void UGait::Shift(int32 To) { if (GetOwnerRole() < ROLE_Authority) ServerShift(To); else Gear = To; }
UCLASS() class UDial : public USceneComponent
{
	GENERATED_BODY()
public:
	UPROPERTY(Replicated) float Angle;
	UPROPERTY(Replicated) int32 Turns;
	FChanged OnSpun;
	void OnRegister() override { Reset(); }
	void BeginDestroy() override { Turns = 0; }
	void Reset() { Angle = 0; }
	void Spin() { Angle = 9; OnSpun.Broadcast(); }
	void Wind() { Turns++; }
	UFUNCTION() void OnRep_Turns() { OnSpun.Broadcast(); }
};
void UDial::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UDial, Angle);
	DOREPLIFETIME(UDial, Turns);
}
UCLASS() class UGauge : public UUserWidget
{
	GENERATED_BODY()
	UProgressBar* Bar;
	void Watch(UDial* Dial) { Dial->OnSpun.AddUObject(this, &UGauge::Show); }
	void Show() { Bar->SetPercent(1); }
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
USTRUCT() struct FCrest { GENERATED_BODY() UPROPERTY() UTexture2D* Image; UPROPERTY() int32 Size; };
UCLASS() class ACard : public APlayerState
{
	GENERATED_BODY()
public:
	UPROPERTY(Replicated) UTexture2D* Face;
	UPROPERTY(Replicated) FCrest Crest;
	UPROPERTY(Replicated) TSubclassOf<APawn> Kind;
	UPROPERTY(ReplicatedUsing = OnRep_Team) int32 Team;
	UPROPERTY(ReplicatedUsing = OnRep_Clock) float Clock;
	UPROPERTY(ReplicatedUsing = OnRep_Lap) int32 Lap;
	FChanged OnTeam;
	float Heard, Began, Gap;
	void Paint(UTexture2D* With) { if (HasAuthority()) Face = With; }
	void Adopt(FCrest Other) { if (HasAuthority()) Crest = Other; }
	void Wipe(TSubclassOf<APawn> To) { if (HasAuthority()) { Face = nullptr; Crest.Size = 2; Kind = To; } }
	UFUNCTION() void OnRep_Team() { OnTeam.Broadcast(); }
	UFUNCTION() void OnRep_Clock() { Heard = Now(); }
	UFUNCTION() void OnRep_Lap() { Began = Now(); Proxy = this; }
	AActor* Proxy;
	void Tick(float Delta) override { if (HasAuthority()) { Clock += Delta; Began = Clock; } Gap = Heard - Began; Follow(Proxy); }
};
void ACard::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(ACard, Face);
	DOREPLIFETIME(ACard, Crest);
	DOREPLIFETIME(ACard, Kind);
	DOREPLIFETIME(ACard, Team);
	DOREPLIFETIME(ACard, Clock);
	DOREPLIFETIME(ACard, Lap);
}
UCLASS() class ADesk : public APlayerController
{
	GENERATED_BODY()
	UProgressBar* Bar;
	void BeginPlay() override { ACard* Card = GetPlayerState<ACard>(); Card->OnTeam.AddUObject(this, &ADesk::Redraw); }
	void Redraw() { Bar->SetPercent(1); }
};
UCLASS() class UAkComponent : public USceneComponent { GENERATED_BODY() public: bool bPosted; void PostAkEvent(UAkAudioEvent* Event) { bPosted = true; } };
UCLASS() class ADrummer : public ACharacter
{
	GENERATED_BODY()
	UAkComponent* Voice;
	UAkAudioEvent* Beat;
	UFUNCTION(NetMulticast, Reliable) void AllBeat();
	void AllBeat_Implementation() { Voice->PostAkEvent(Beat); }
	UFUNCTION(NetMulticast, Reliable) void AllRoll();
	void AllRoll_Implementation() { AllBeat(); }
	UFUNCTION(Client, Reliable) void ClientCue();
	void ClientCue_Implementation() { Voice->PostAkEvent(Beat); }
	UFUNCTION(Server, Reliable) void ServerCue();
	void ServerCue_Implementation() { if (!IsLocallyControlled()) ClientCue(); }
	UFUNCTION(Client, Reliable) void ClientNod();
	void ClientNod_Implementation() { Voice->PostAkEvent(Beat); }
	UFUNCTION(Server, Reliable) void ServerNod(APawn* Other);
	void ServerNod_Implementation(APawn* Other) { if (!Other->IsLocallyControlled()) ClientNod(); }
};
UCLASS() class UVitals : public UAttributeSet
{
	GENERATED_BODY()
	UPROPERTY(ReplicatedUsing = OnRep_Vigour) FGameplayAttributeData Vigour;
	UFUNCTION() void OnRep_Vigour(const FGameplayAttributeData& Old) { GAMEPLAYATTRIBUTE_REPNOTIFY(UVitals, Vigour, Old); }
};
UCLASS() class ABoard : public AGameStateBase
{
	GENERATED_BODY()
	UFUNCTION(Server, Reliable) void ServerVote();
	void ServerVote_Implementation() {}
};
UCLASS() class ASpark : public AActor
{
	GENERATED_BODY()
public:
	ASpark() { bReplicates = true; }
	void Touch() { ServerBurn(); }
	UFUNCTION(Server, Reliable) void ServerBurn();
	void ServerBurn_Implementation() {}
};
UCLASS() class AMage : public ACharacter
{
	GENERATED_BODY()
	UPROPERTY(Replicated) int32 Mana;
	UPROPERTY(Replicated) int32 Ward;
	UFUNCTION(NetMulticast, Reliable) void AllSpark();
	void AllSpark_Implementation() { GetWorld()->SpawnActor<ASpark>(Kind); }
	UFUNCTION(Server, Reliable) void ServerCast(FName Spell);
	void ServerCast_Implementation(FName Spell) { if (Spell == "Fire") Mana = 1; else if (Spell == FName("Ice")) Mana = 2; else Chant(Spell); }
	void Chant(const FName& Word) { if (Word != TEXT("Hush")) Mana = 3; }
	void Freeze() { ServerCast(FName(TEXT("ice"))); }
	void Hush() { ServerCast("Hush"); }
	void Juggle() { ServerCast("Fire"); ServerCast("Ice"); }
	UFUNCTION(NetMulticast, Reliable) void AllMark(AActor* Target, TSubclassOf<AActor> Kind);
	void AllMark_Implementation(AActor* Target, TSubclassOf<AActor> Kind) {}
	void Mark(AActor* Who) { AllMark(Who, nullptr); }
	void Unmark() { AllMark(nullptr, Kind); AllMark(this, Kind); }
	UFUNCTION(NetMulticast, Reliable) void AllHurt(APawn* By);
	void AllHurt_Implementation(APawn* By) { Credit(By); }
	void Credit(APawn* To) { if (ASeat* Seat = Cast<ASeat>(To->GetController())) Seat->Cheer(); }
	UFUNCTION(NetMulticast, Reliable) void AllHeal(APawn* By);
	void AllHeal_Implementation(APawn* By) { Credit(this); }
	UFUNCTION(Server, Reliable) void ServerRest();
	void ServerRest_Implementation() { Mana = 9; }
	UFUNCTION(BlueprintCallable) void Nap() { ServerRest_Implementation(); }
	void Each(TFunction<void()> Visit) { Visit(); }
	void Drain() { Each([this] { Mana = 0; }); }
	void Reload(bool bForced) { if (bForced || Ward) Mana = 4; }
	void Force() { Reload(true); }
	TWeakObjectPtr<APawn> Foe;
	UFUNCTION(NetMulticast, Reliable) void AllFall();
	void AllFall_Implementation() { Credit(Foe.Get()); }
	TMap<int32, UBadge*> Badges;
	void BeginPlay() override { if (HasAuthority()) Badges.Add(1, Make()); }
	UBadge* BadgeAt(int32 Slot) { if (Badges.Contains(Slot)) return Badges[Slot]; return nullptr; }
	UFUNCTION(NetMulticast, Reliable) void AllShine();
	void AllShine_Implementation() { if (UBadge* Found = BadgeAt(1)) UGameplayStatics::PlaySound2D(Found, Chime); }
	UFUNCTION(NetMulticast, Reliable) void AllWink();
	void AllWink_Implementation() { PlayAnimMontage(Move); }
	UFUNCTION(BlueprintCallable) void Wink() { if (!HasAuthority()) AllWink(); }
	UFUNCTION(Client, Reliable) void ClientBlind();
	void ClientBlind_Implementation() { if (GetLocalRole() == ROLE_AutonomousProxy) PlayAnimMontage(Move); }
	FSimpleMulticastDelegate OnReady;
	void WhenReady(FSimpleMulticastDelegate::FDelegate Then) { OnReady.Add(Then); }
	void Ready() { OnReady.Broadcast(); }
	UFUNCTION(BlueprintCallable) void Shield() { Ward = 2; }
	AMage* Twin;
	void OnRep_PlayerState() override { Twin = Cast<AMage>(Find()); }
	UFUNCTION(Server, Reliable) void ServerShare();
	void ServerShare_Implementation() { if (Twin) Twin->Mana = 1; }
	void Guard() { Guard1(); } void Guard1() { Guard2(); } void Guard2() { Guard3(); } void Guard3() { Guard4(); }
	void Guard4() { Guard5(); } void Guard5() { Guard6(); } void Guard6() { Ward = 1; }
};
void AMage::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(AMage, Mana);
}
UCLASS() class AReferee : public AGameModeBase
{
	GENERATED_BODY()
	UFUNCTION(Client, Reliable) void ClientWhistle();
	void ClientWhistle_Implementation() {}
	void Punish(AMage* Mage) { Mage->ClientBlind(); }
	void Whistle() { ClientWhistle(); }
};
USTRUCT() struct FGrip
{
	GENERATED_BODY()
	UPROPERTY() float Angle;
	float Lerp;
	bool NetSerialize(FArchive& Ar, UPackageMap* Map, bool& bOk) { Ar << Angle; return true; }
};
template<> struct TStructOpsTypeTraits<FGrip> : TStructOpsTypeTraitsBase2<FGrip> { enum { WithNetSerializer = true }; };
class FMenu { public: FSimpleDelegate OnBack; FSimpleMulticastDelegate OnShut; void Back() { OnBack.ExecuteIfBound(); } void Shut() { OnShut.Broadcast(); } };
class FOptions { FMenu* Menu; int32 Gamma; void Open() { Menu->OnBack.BindRaw(this, &FOptions::Undo); Menu->OnShut.AddRaw(this, &FOptions::Undo); } void Undo() { Gamma = 1; } };
UCLASS() class ACrane : public AActor
{
	GENERATED_BODY()
public:
	ACrane() { bReplicates = true; }
	UPROPERTY(Replicated) FGrip Grip;
	FSimpleMulticastDelegate OnDrop;
	FMenu* Menu;
	int32 Page;
	void Ease() { Grip.Lerp = 1; }
	void Twist() { Grip.Angle = 1; }
	void Drop() { OnDrop.Broadcast(); }
	void Open() { Menu->OnBack.BindUObject(this, &ACrane::Turn); Menu->OnShut.AddUObject(this, &ACrane::Turn); }
	void Turn() { Page = 0; }
	void Leave() { Menu->Back(); }
	void Close() { Menu->Shut(); }
	UFUNCTION(Server, Reliable) void ServerLift();
	void ServerLift_Implementation() {}
	void BeginPlay() override { if (HasAuthority()) ServerLift(); }
	UFUNCTION(NetMulticast, Reliable) void AllSwing();
	void AllSwing_Implementation() { Page = 1; AllCreak(); }
	UFUNCTION(NetMulticast, Reliable) void AllCreak();
	void AllCreak_Implementation() {}
	UFUNCTION(Client, Reliable) void ClientGuide();
	void ClientGuide_Implementation() { Page = 2; if (HasAuthority()) Menu = nullptr; }
};
void ACrane::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const { DOREPLIFETIME(ACrane, Grip); }
void UGait::Listen() { Crane->OnDrop.AddUObject(this, &UGait::Duck); }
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
			want: "if Shown > 0: changes replicated `--Ammo`|otherwise: sends AllWave|OnRep_Ammo runs on every client|misses the earlier calls",
		},
		"a lambda's RPC is followed": {
			press: "GetWorldTimerManager().SetTimerForNextTick([this] { ServerUse(); });", use: "AllWave();",
			want: "Later, unless it is cancelled|The Server RPC ServerUse runs on the server|AllWave runs on the server and every client",
		},
		"a timer's method is followed": {
			method: "AHero::ServerUse_Implementation", use: "GetWorldTimerManager().SetTimer(Handle, this, &AHero::Refill, 1.f);",
			want: "Refill runs on the server|the server's Ammo",
		},
		"only a host's write is sent": {
			press: "Stance = 1;", fails: true, want: "the server's Stance (if a listen host runs this)",
		},
		"only a host's multicast is sent": {
			press: "AllWave();", fails: true, want: "is sent the RPC AllWave (if a listen host runs this)",
		},
		"a prediction is no defect": {
			press: "Stance = 1; ServerUse();", use: "if (Shown > 0) Stance = 1;", want: "is sent the server's Stance|changes its own copy of Stance", unwanted: "listen host runs this",
		},
		"a player's own animation is private": {press: "PlayAnimMontage(Wave);", want: "Press runs on the player's own machine|send clients none of"},
		"movement input reaches the others":   {press: "AddMovementInput(Forward);", want: "other players see the server's result"},
		"an unlisted call is owned up to": {
			press: "Friend->Frobnicate(this);", want: "cannot follow them: Frobnicate|or what is unknown",
		},
		"a member of a class out of sight is a change": {
			method: "AHero::ServerUse_Implementation", use: "Friend->bUnseen = true;", want: "bUnseen", unwanted: "changes nothing",
		},
		"a test is not told with its opposite": {
			method: "AHero::ServerUse_Implementation", use: "int32 At = Find(1); if (At != 0) return;\n At = Find(2); if (At != 0) Ammo = At;",
			want: "if !At (at line 29) && At (at line 30):",
		},
		"the server's event is not heard": {
			method: "AHero::ServerUse_Implementation", use: "Stance = 2; OnStance.Broadcast();", want: "fires `OnStance.Broadcast()`|he server fires OnStance",
		},
		"an empty RPC still runs":               {method: "AHero::ServerUse_Implementation", use: "ClientPing();", want: "The owning client is sent the RPC ClientPing"},
		"a host misses what needs no authority": {method: "AHero::AllBow_Implementation", want: "only on clients, if !HasAuthority():|Only clients run PlayAnimMontage"},
		"a fast array's callback is followed": {
			method: "AHero::ServerUse_Implementation", use: "Bag.MarkItemDirty(Bag.Rows.Add_GetRef(FRow()));",
			want: "If a new item of Bag arrives, FRow::PostReplicatedAdd runs on every client|a sound", unwanted: "PreReplicatedRemove",
		},
		"a multicast that a multicast calls runs twice": {method: "AHero::AllWave_Implementation", want: "from inside another multicast|runs the multicast twice", unwanted: "authority"},
		"calling a body sends nothing": {
			method: "AHero::ServerUse_Implementation", use: "AllWave_Implementation();", want: "directly, which sends nothing",
		},
		"an object's Broadcast is no delegate's": {
			method: "AHero::ServerUse_Implementation", use: "GetWorld()->GetAuthGameMode<AGameMode>()->Broadcast(this, Text);",
			want: "cannot follow them: Broadcast|not followed the server into Broadcast",
		},
		"a deep helper's RPC is only named": {press: "Dig1();", use: "AllWave();", want: "it may call the RPC ServerUse|only summed up may also call the RPC ServerUse", unwanted: "AllWave"},
		"a constant decides a helper's helper": {
			method: "AHero::ServerUse_Implementation", use: "Pose(1);", want: "`Stance = To` (to 1)", unwanted: "AllWave",
		},
		"and its other value is told":           {method: "AHero::ServerUse_Implementation", use: "Pose(1); Pose(2);", want: "sends AllWave"},
		"a host misses a notify's work":         {method: "AHero::Refill", want: "does not run OnRep_Ammo in these steps"},
		"a write to an unknown member is told":  {press: "Cast<UPin>(Find())->Number = 1;", want: "Number", unwanted: "changes nothing"},
		"a body that only stops is told":        {press: "unimplemented();", want: "never returns"},
		"a controller's part is its owner's":    {method: "UPurse::Pay", want: "never sent Gold (only the owner", unwanted: "very client is sent the server's"},
		"each client has its own controller":    {method: "AMatch::AllFreeze_Implementation", want: "not on a dedicated server", unwanted: "owning"},
		"an enumerator decides a helper":        {method: "AHero::ServerUse_Implementation", use: "Feel(EMood::Calm);", want: "Stance", unwanted: "AllWave"},
		"and the same one passes":               {method: "AHero::ServerUse_Implementation", use: "Feel(EMood::Merry);", want: "sends AllWave"},
		"a notify runs where its property goes": {method: "AHero::OnRep_Coins", want: "runs on the owning client", unwanted: "every client"},
		"an unsent property has no notify":      {method: "AHero::OnRep_Rank", want: "Rank is never sent (not registered)|missing-registration"},
		"a caller's flush counts":               {method: "AChest::Fill", want: "the whole project finds no defect"},
		"a missing flush stands":                {method: "AChest::Spill", fails: true, want: "dormant-write", unwanted: "no defect"},
		"a test of local control is kept":       {method: "AHero::Fail", want: "if !IsLocallyControlled() && Shown: sends", unwanted: "a branch of its own"},
		"and is kept before eight nearer ones": {
			method: "AHero::ServerUse_Implementation", use: "if (!IsLocallyControlled() && Ammo && Coins && Rank && Shown && Hops && Streak && Heading && Coins > 1 && Rank > 1) Stance = 1;",
			want: "if !IsLocallyControlled() && Coins && Rank && Shown && Hops && Streak && Heading && Coins > 1 && Rank > 1 && ...",
		},
		"and before a helper's details":      {method: "AHero::AllHop_Implementation", want: "!= ROLE_AutonomousProxy: calls `Hop1()`|only on the server and every client but the owner"},
		"a caller's test decides a helper's": {method: "AHero::AllMime_Implementation", want: "an animation", unwanted: "sound"},
		"a helper stands for its test": {
			method: "AHero::ServerUse_Implementation", use: "if (!Serves()) Ammo = 1; else Stance = 1;", want: "if Serves(): changes", unwanted: "Ammo",
		},
		"a loop's return is a condition": {
			method: "AHero::ServerUse_Implementation", use: "for (int32 I : List()) { if (I) return; } Stance = 1;", want: "does not return: changes",
		},
		"a method that forwards a client's call is followed from both sides": {method: "AHero::Spend", want: "not on the server, if !HasAuthority(): sends ServerSpend"},
		"a client's own branch is told":                                      {method: "AWell::Splash", want: "a branch of its own|Depth = 3"},
		"a test that is repeated needs no line":                              {method: "AHero::ServerUse_Implementation", use: "if (Hops > 1) Stance = 1; Shown = 2; if (Hops > 1) Ammo = 1;", want: "if Hops > 1:", unwanted: "at line"},
		"a server's guarded caller is not left out for a player's":           {method: "AHero::Dash", want: "If a dedicated server or a client that is not the owner calls Dash|the server's change to Heading goes to", unwanted: "if a listen host runs"},
		"an event beside a change in another helper":                         {method: "AHero::ServerUse_Implementation", use: "SetStance(); Announce();", want: "he server fires OnNews"},
		"a host gets a Client RPC only as the owner": {
			method: "AHero::ServerUse_Implementation", use: "ClientShow();", want: "ClientShow runs on the player's own machine|send the other clients none",
		},
		"a struct's unsent member is not replicated": {
			method: "AHero::ServerUse_Implementation", use: "Bag.Serial++;", want: "changes unreplicated", unwanted: "the server's Bag",
		},
		"a tested argument is the cheater's too":  {method: "AHero::ServerBuy_Implementation", want: "ServerBuy with any arguments", unwanted: "no check"},
		"an override of a sender is no RPC":       {method: "ABard::AllSing", want: "AllSing runs on the server (for a call by a client|sends AllSing", unwanted: "runs the multicast twice"},
		"a client's set-up overwrites":            {method: "AWell::BeginPlay", want: "BeginPlay runs next, and can overwrite it"},
		"a client's way in is named":              {method: "AWell::Dry", want: "Clients run AWell::Tick", unwanted: "Server RPC"},
		"a notify gets the constant that is sent": {method: "AHero::ServerUse_Implementation", use: "Coins = 2;", want: "OnRep_Coins", unwanted: "animation"},
		"or any of several":                       {method: "AHero::ServerUse_Implementation", use: "if (Shown) Coins = 2; else Coins = 1;", want: "an animation"},
		"or any value at all":                     {method: "AHero::ServerUse_Implementation", use: "Coins = 2; Coins += Shown;", want: "an animation"},
		"nor is it when a helper changes it": {
			method: "AHero::ServerUse_Implementation", use: "Bag.Tally.Bump();", want: "changes unreplicated", unwanted: "the server's Bag",
		},
		"the overload that fits is followed": {method: "AHero::ServerUse_Implementation", use: "Act(Held);", want: "sends AllWave", unwanted: "AllBow"},
		"and none where that is unknown": {
			method: "AHero::ServerUse_Implementation", use: "Act(Pick());", want: "Which overload of Act|cannot tell which body", unwanted: "sends All",
		},
		"a cast settles an override": {
			method: "AHero::ServerUse_Implementation", use: "Cast<ARace>(Find())->Greet(this);", want: "AllWave", unwanted: "Which Greet",
		},
		"overrides that may not run are only named": {
			method: "AHero::ServerUse_Implementation", use: "Cast<ARules>(Find())->Greet(this);",
			want: "ClientPing|follow ARules's, and leave out the overrides in|ARace|ADuel|may also call the RPCs AllWave and AllBow", unwanted: "sends AllBow",
		},
		"and so are an interface's bodies": {
			method: "AHero::ServerUse_Implementation", use: "Cast<IRules>(Find())->Begin(this);", want: "Which Begin|follow none|may also call the RPCs", unwanted: "sends AllBow",
		},
		"a sender's own change is not the host's alone": {
			method: "AHero::ClientTurn_Implementation", want: "Heading (if a listen host runs this)", unwanted: "only when",
		},
		"either of two tests leads on": {
			method: "AHero::ServerUse_Implementation", use: "if (Shown || Hops) Stance = 1;", want: "if (Shown || Hops): changes",
		},
		"a return under two tests is a condition": {
			method: "AHero::ServerUse_Implementation", use: "if (Shown) { if (Hops) return; } Stance = 1;", want: "if (!Shown || !Hops): changes",
		},
		"tests that do not fit one phrase are owned up to": {
			method: "AHero::ServerUse_Implementation", use: "if (Shown && Rank || Hops) Stance = 1;", want: "on some paths (see the test at line",
		},
		"a test for null of a member is told": {
			method: "AHero::ServerUse_Implementation", use: "if (!Rival) return; if (Wave) Stance = 1; Hops = 2;",
			want: "{0 if Rival:}|{1 if Wave: changes replicated|{1 changes unreplicated", unwanted: "If Rival",
		},
		"a helper's tests are told below its call": {
			method: "AHero::ServerUse_Implementation", use: "if (Hops) Strike(Shown);",
			want: "{0 if Hops: calls `Strike(Shown)`|{1 changes replicated|{1 if Stance == 2: sends AllWave",
		},
		"a call on a member is never nothing": {
			method: "AHero::ServerUse_Implementation", use: "Fade.Reverse();", want: "`Fade.Reverse()`", unwanted: "nothing (",
		},
		"a finding on what it changes is listed": {
			method: "AHero::ServerUse_Implementation", use: "Rank = 1;", fails: true, want: "missing-registration", unwanted: "On the model",
		},
		"a test that several statements share is told once": {
			method: "AHero::ServerUse_Implementation", use: "if (!Shown) return; Stance = 1; if (Hops) Ammo = 2;",
			want: "{0 if Shown:} {1 changes replicated `Stance = 1`|{1 if Hops: changes",
		},
		"a notify also runs where code calls it": {
			method: "AHero::OnRep_Coins", press: "OnRep_Coins();", want: "on the owning client when Coins arrives, and on any machine that gets to a call",
		},
		"a constructor's helper sends nothing": {method: "AWell::Prime", want: "starting values", unwanted: "is sent the"},
		"a change in teardown may not arrive":  {method: "AWell::Drain", want: "only while an object is torn down|unless it loses the object first"},
		"but one in play does":                 {method: "AHero::Refill", want: "the server's Ammo", unwanted: "torn down"},
		"a timer is told once":                 {press: "GetWorldTimerManager().SetTimer(Handle, this, &AHero::Refill, 1.f);", fails: true, want: "run later", unwanted: "SetTimer"},
		"the engine's own RPC is not denied": {
			method: "AHero::ServerUse_Implementation", use: "Cast<ASeat>(Find())->ClientTravel(Map, Kind);", want: "The engine sends the server's ClientTravel",
		},
		"a supposed machine qualifies the verdict":       {method: "AHero::Lunge", want: "If a dedicated server or a client that is not the owner calls Lunge"},
		"a proven one does not":                          {press: "ServerUse();", want: "no rule warns", unwanted: "--on"},
		"a notify does not say that a host goes without": {method: "AChest::OnRep_Loot", want: "does not run the notify (what the server's other code does for it is left out", unwanted: "can get"},
		"a write's finding is not its notify's":          {method: "AChest::OnRep_Loot", want: "no rule warns of the method's own code", unwanted: "dormant-write"},
		"a quotation leaves out comments":                {press: "Strike( // a pose\n Shown);", fails: true, want: "`Strike( Shown)`"},
		"a client's call does not hide the server's":     {method: "AWell::Ripple", want: "only on the server, if HasAuthority(): changes", unwanted: "runs none"},
		"a pointer to one of two changes either": {
			method: "AHero::ServerUse_Implementation", use: "int32* At = Shown ? &Stance : &Ammo; *At = 1;", want: "Ammo or Stance (`*At = 1`) [", unwanted: "`), ",
		},
		"a call that writes its argument is told": {
			method: "AHero::ServerUse_Implementation", use: "FMemory::Memcpy(Find(), From, 4);", want: "`FMemory::Memcpy(Find(), From, 4)`",
		},
		"a member that the caller has set decides a helper": {
			method: "AHero::ServerUse_Implementation", use: "bAloft = false; SetStance(); Flap();", want: "sends AllBow", unwanted: "AllWave",
		},
		"unless another helper may change it": {
			method: "AHero::ServerUse_Implementation", use: "bAloft = false; Gust(); Flap();", want: "if bAloft: sends AllWave",
		},
		"or it is set on one path only": {
			method: "AHero::ServerUse_Implementation", use: "if (Hops) bAloft = false; Flap();", want: "if bAloft: sends AllWave",
		},
		"a call of an empty body that others override is something": {method: "AHero::Judge", want: "if its object is of class ADuel", unwanted: "does none"},
		"a test of validity is quoted whole": {
			method: "AHero::ServerUse_Implementation", use: "if (Rival) { if (!IsValid(Rival)) Stance = 1; } Hops = 1;", want: "if Rival && !IsValid(Rival):",
		},
		"an RPC's arguments are quoted":                  {press: "ServerBuy(3);", want: "sends `ServerBuy(3)`"},
		"a call that the server skips is not made twice": {method: "AHero::Ask", want: "Suppose that", unwanted: "twice"},
		"an AI's pawn is local to the server":            {method: "AHero::AllMime_Implementation", want: "For one that an AI controls"},
		"a call through a pointer is told": {
			method: "AHero::ServerUse_Implementation", use: "(Rival->*(Chosen))(Shown);", want: "cannot follow them: a call through a pointer",
		},
		"nor is one that a client skips": {method: "AHero::Grant", want: "Grant runs on the server", unwanted: "twice"},
		"a deferred spawn is told": {
			method: "AHero::ServerUse_Implementation", use: "Rival = UGameplayStatics::BeginDeferredActorSpawnFromClass(this, Kind, At);",
			want: "calls `UGameplayStatics::BeginDeferredActorSpawnFromClass",
		},
		"a return before a loop is its condition": {
			method: "AHero::ServerUse_Implementation", use: "if (Shown && Hops) return; for (int32 I : List()) Stance = I;",
			want: "in a loop, if (!Shown || !Hops): changes",
		},
		"a step names its overrides":                {method: "ARules::Greet", want: "ARules's body, which is overridden in|What the overrides of Greet do"},
		"a notify's count is for its rule to judge": {method: "AHero::OnRep_Streak", want: "if Streak > Shown: changes", unwanted: "again"},
		"a class with no header may do anything": {
			method: "AHero::ServerUse_Implementation", use: "Dig1(); Cast<UGait>(Find())->Shift(1);",
			want: "whatever the code changes or sends through UGait. The header is missing",
		},
		"a helper that is not opened is never bare": {
			method: "AHero::ServerUse_Implementation", use: "Rest(); Count();", want: "`Rest()` (an empty body)|`Count()` (replint sees no networked effect in it)",
		},
		"a method that a macro defines is summed up": {
			method: "AHero::ServerUse_Implementation", use: "Crouch2();", want: "it may change replicated Stance|may also change replicated Stance",
		},
		"a client's told change does not stand for the server's": {
			press: "if (HasAuthority()) Crouch2(); else Stance = 1;", fails: true, want: "may also change replicated Stance",
		},
		"a client's call is told where nothing rules it out": {
			method: "AChest::Spill", fails: true, want: "If a client calls Spill,|change to Loot stays in its own copy|through a Server RPC",
		},
		"a pointer that only some machines set is doubted":   {method: "AHero::AllTint_Implementation", want: "if Tint:|Whether Tint is ever set"},
		"one that all set is only told":                      {method: "AHero::AllGlow_Implementation", want: "if Glow:", unwanted: "is ever set"},
		"and one that nothing sets in play is left out":      {method: "AHero::AllSalute_Implementation", want: "an animation", unwanted: "if Wave|is ever set"},
		"a multicast that both sides may call may run twice": {method: "AHero::Bump", want: "both get to the call of AllWave, for the same cause, that client runs it twice|only with authority"},
		"but not if each side calls its own":                 {method: "AHero::Nudge", unwanted: "twice", want: "AllWave"},
		"nor is a Client RPC a multicast":                    {method: "AHero::Prod", unwanted: "twice", want: "ClientPing"},
		"the server's choice of camera reaches its player": {
			method: "AHero::ServerUse_Implementation", use: "Cast<APlayerController>(GetController())->SetViewTargetWithBlend(Rival);",
			want: "passes the server's call on to that client", unwanted: "cannot follow",
		},
		"a client that the tests keep out needs nothing": {method: "AWell::Dig", want: "it does none of step 1", unwanted: "through a Server RPC"},
		"a caller that is written for clients runs it on them": {
			method: "AHero::Tally", want: "allow the server and the owning client|changes its own copy of Streak", unwanted: "last step",
		},
		"and so does a hook of every machine": {
			method: "UDial::Reset", want: "Reset runs on the server and every client|changes its own copy of Angle", unwanted: "last step",
		},
		"a namesake of a notify is not one": {
			method: "UDial::Wind", want: "If clients should run OnRep_Turns|ReplicatedUsing = OnRep_Turns", unwanted: "Nothing, as far",
		},
		"a plain change needs no notify": {method: "AHero::ServerUse_Implementation", use: "Stance = 1;", want: "the server's Stance", unwanted: "notify"},
		"a test for null after the first statement is told": {
			method: "AHero::ServerUse_Implementation", use: "Hops = 2; if (Wave) Stance = 1;", want: "if Wave: changes replicated",
		},
		"a change to the engine's property is no call": {
			press: "GetReplicatedMovement_Mutable().Location = At;", want: "changes the engine's replicated|its own copy of ReplicatedMovement", unwanted: "can run",
		},
		"a test for null in one case of several is told": {
			method: "AHero::ServerUse_Implementation", use: "if (Hops) { if (Wave) Stance = 1; } else Ammo = 1;", want: "if Hops && Wave:",
		},
		"a change may not outlive its object": {
			method: "AHero::ServerUse_Implementation", use: "Stance = 1; Destroy();", want: "server's Stance (not if the object stops|then has in Stance (not if",
		},
		"a mesh goes with its component": {
			method: "AHero::ServerUse_Implementation", use: "Body->SetStaticMesh(Cube);", want: "only if that component is itself set to replicate",
		},
		"a host that calls the notify's helper misses nothing": {
			method: "AHero::ServerUse_Implementation", use: "Luck = 1; Hop1();", want: "OnRep_Luck runs", unwanted: "does not run",
		},
		"two loops are told apart": {
			method: "AHero::ServerUse_Implementation", use: "for (int32 I : List()) Hops = I; for (int32 I : List()) Shown = I;", want: "]} {0 in a loop: changes",
		},
		"a member that replint has no facts on is set": {press: "bSpins = true;", want: "sets `bSpins = true`|What comes of setting bSpins"},
		"a host that calls a notify runs it": {
			method: "AHero::ServerUse_Implementation", use: "Luck = 1; OnRep_Luck();", want: "runs OnRep_Luck where the code calls that",
		},
		"a validator that only agrees is no check": {method: "AHero::ServerTip_Implementation", want: "accepts every call", unwanted: "disconnected"},
		"a call on a class that is not declared may be the project's": {
			method: "AHero::ServerUse_Implementation", use: "UHidden* It = Find(); It->Wind();", want: "runs UDial::Wind|may also change replicated Turns",
		},
		"each machine ends its own copy":                        {method: "UDial::BeginDestroy", want: "runs on the server and every client", unwanted: "Server RPC"},
		"a change behind a test of local control is a player's": {method: "AHero::Peek", want: "Peek runs on the player's own machine"},
		"a property is named once for several changes": {
			method: "AHero::ServerUse_Implementation", use: "int32& It = Stance; It = 1; It++;", want: "Stance (`It = 1`, `It++`)",
		},
		"a finding on an RPC's call is the RPC's": {
			method: "AHero::AllWave_Implementation", press: "AllWave();", want: "rpc-wrong-side", unwanted: "no rule warns",
		},
		"a search can answer through its second argument": {
			method: "AHero::ServerUse_Implementation", use: "int32 At = INDEX_NONE; if (Bag.Rows.Find(Row, At) && At != INDEX_NONE) Stance = At;",
			want: "changes replicated `Stance = At`",
		},
		"a switch of a property is told": {
			method: "AHero::ServerUse_Implementation", use: "DOREPLIFETIME_ACTIVE_OVERRIDE_FAST(AHero, Stance, false);", want: "ACTIVE_OVERRIDE_FAST(AHero, Stance",
		},
		"a repeated call is not told as one": {press: "Friend->Nudge(); Friend->Nudge();", want: "(twice)"},
		"a member that was just set decides a helper's first test": {
			method: "AHero::ServerUse_Implementation", use: "bAloft = false; Flap(); Gust();", want: "sends AllBow", unwanted: "AllWave",
		},
		"a change in another branch outlives its object's end": {
			method: "AHero::ServerUse_Implementation", use: "if (Hops) Stance = 1; else Destroy();", want: "the server's Stance", unwanted: "loses the object",
		},
		"an effect in a helper that is summed up is not left out": {
			method: "AHero::ServerUse_Implementation", use: "Jig0();", want: "it may change unreplicated Hops; call PlayAnimMontage",
		},
		"paths that are not worded are kept apart": {
			method: "AHero::ServerUse_Implementation", use: "switch (Hops) { case 1: Shown = 1; case 2: Stance = 1; case 3: Ammo = 1; }",
			want: "`Stance = 1` [",
		},
		"another pawn's player is not the owner":                        {method: "AHero::AllHit_Implementation", want: "By->IsLocallyControlled(), for some players only", unwanted: "owning client"},
		"what a client's own branch does too is not the server's alone": {method: "AWell::Sound", want: "a branch of its own", unwanted: "only the server changes"},
		"several calls take a verb that agrees": {
			press: "SetActorLocation(At); SetActorRotation(To);", want: "SetActorLocation or SetActorRotation changes",
		},
		"a pointer arrives only where its object is": {method: "ACard::Paint", want: "A pointer in Face does not bring its object"},
		"and so does one in a struct":                {method: "ACard::Adopt", want: "A pointer in Crest"},
		"null, a class and a number always arrive":   {method: "ACard::Wipe", want: "the server's Face, Crest and Kind", unwanted: "A pointer in"},
		"a listener runs only where it is bound": {
			method: "UDial::OnRep_Turns", want: "UGauge::Show runs on a listen host, if it has been bound there",
		},
		"a controller hears only its own player state": {
			method: "ACard::OnRep_Team", want: "runs on the owning client, if it has been bound|updates the interface",
		},
		"a host reads what only a notify sets": {
			method: "ACard::OnRep_Clock", want: "no C++ in sight sets that on a listen host|can read it at|If the game supports listen hosts",
		},
		"a host that sets the member itself misses nothing": {method: "ACard::OnRep_Lap", want: "does not run the notify", unwanted: "If the game supports"},
		"a plugin's sound is one effect": {
			method: "ADrummer::AllBeat_Implementation", want: "posts an audio event|runs the multicast twice|move its body to a plain function", unwanted: "bPosted",
		},
		"a Client RPC that skips the local player does not run on a host": {
			method: "ADrummer::ClientCue_Implementation", want: "ClientCue runs on the owning client", unwanted: "own machine",
		},
		"nor does it when its sender is told":           {method: "ADrummer::ServerCue_Implementation", want: "The owning client is sent", unwanted: "own machine"},
		"a test of another pawn does not skip the host": {method: "ADrummer::ClientNod_Implementation", want: "ClientNod runs on the player's own machine|Beyond ClientNod itself"},
		"a host needs no attribute's notify":            {method: "UVitals::OnRep_Vigour", want: "The server's does not depend on a notify", unwanted: "does not need"},
		"a host runs a notify only by a call":           {method: "AHero::OnRep_Luck", use: "OnRep_Luck();", want: "runs the notify only where the code calls it"},
		"a multicast's body that the server calls stays there": {
			method: "AHero::ServerUse_Implementation", use: "AllWave_Implementation();", want: "directly, which sends nothing|send clients none of",
		},
		"a Server RPC that nobody owns gets advice": {method: "ABoard::ServerVote_Implementation", want: "move it to an actor which that client owns"},
		"a client's multicast stays with it": {
			method: "AHero::AllWave_Implementation", on: reference.OwningClient, want: "No other machine gets", unwanted: "every client",
		},
		"and so does another client's": {
			method: "AHero::AllWave_Implementation", on: reference.OtherClient, want: "runs on one client|No other machine gets", unwanted: "very other",
		},
		"a client's own spawn runs its Server RPCs": {
			method: "ASpark::Touch", want: "A client can spawn its own ASpark|on a client's own spawn it runs on that client|that the server has spawned", unwanted: "the call is dropped",
		},
		"an actor that no client spawns has no such note": {method: "AWell::Dig", want: "Dig runs", unwanted: "spawn"},
		"a name decides an RPC's body, whatever its case": {
			method: "AMage::Freeze", want: `here with Spell = "ice"|{0 changes replicated ` + "`Mana = 2`", unwanted: "Mana = 1",
		},
		"and a helper that takes it by reference": {method: "AMage::Hush", want: "Chant(Spell)", unwanted: "Mana"},
		"calls that pass different names decide nothing": {
			method: "AMage::Juggle", want: `{0 if Spell == "Fire":|{0 otherwise, if Spell == FName("Ice"):|{0 otherwise: calls`, unwanted: "here with",
		},
		"what follows a return is an alternative": {
			method: "AHero::ServerUse_Implementation", use: "if (!bAloft) { bAloft = true; return; } if (Hops) Stance = 1;", want: "otherwise, if Hops: changes",
		},
		"and so is the else of two tests": {
			method: "AHero::ServerUse_Implementation", use: "if (Shown && Hops) Stance = 1; else Ammo = 1;", want: "{0 otherwise: changes",
		},
		"but not the else of one of them": {
			method: "AHero::ServerUse_Implementation", use: "if (Shown) { if (Hops) Stance = 1; } else Ammo = 1;", want: "if !Shown:", unwanted: "otherwise",
		},
		"a test of what has changed since is another test": {
			method: "AHero::ServerUse_Implementation", use: "if (bAloft) Gust();\n if (bAloft) Stance = 1;", want: "if bAloft (at line 30): changes",
		},
		"a far property that is not registered gets its finding": {method: "AMage::Guard", want: "apart: Ward is", unwanted: "Whether clients"},
		"an RPC's pointer may not arrive":                        {method: "AMage::Mark", want: "A pointer in AllMark(Target) does not"},
		"null and the RPC's own object do":                       {method: "AMage::Unmark", want: "AllMark", unwanted: "A pointer"},
		"a change that may lack a flush says so":                 {method: "AChest::Spill", fails: true, want: "the server's Loot (if its actor is dormant"},
		"one that is flushed does not":                           {method: "AChest::Fill", want: "the server's Loot", unwanted: "is dormant"},
		"a property is received once": {
			method: "AHero::ServerUse_Implementation", use: "if (Hops) { Stance = 1; Destroy(); } else SetStance();", want: "the server's Stance (not if", unwanted: "and Stance",
		},
		"an object that is never sent carries no RPC": {method: "AReferee::Whistle", fails: true, want: "sends nothing, as AReferee does not replicate"},
		"another pawn's controller is on any client": {
			method: "AMage::AllHurt_Implementation", want: "if Seat, for some players only|{2 plays a sound", unwanted: "owning client",
		},
		"its own pawn's is on the owner": {method: "AMage::AllHeal_Implementation", want: "only on the server and the owning client, if Seat:", unwanted: "some players"},
		"a client that calls an RPC does not run its body": {
			method: "AMage::ServerRest_Implementation", want: "calls ServerRest_Implementation directly, and so sends nothing|This leaves out a direct call",
		},
		"a helper's lambda is no event": {method: "AMage::Drain", want: "Whenever Each calls it", unwanted: "binds"},
		"a timer may repeat": {
			method: "AHero::ServerUse_Implementation", use: "GetWorldTimerManager().SetTimer(Handle, this, &AHero::Refill, 1.f, true);",
			want: "again until it is cancelled",
		},
		"so may one that is given a delegate": {
			method: "AHero::ServerUse_Implementation", want: "again until it is cancelled",
			use: "FTimerDelegate Due; Due.BindUObject(this, &AHero::Refill); GetWorldTimerManager().SetTimer(Handle, Due, 1.f, true);",
		},
		"and another need not": {
			method: "AHero::ServerUse_Implementation", want: "unless it is cancelled", unwanted: "again until",
			use: "FTimerDelegate Due; Due.BindUObject(this, &AHero::Refill); GetWorldTimerManager().SetTimer(Handle, Due, 1.f, false);",
		},
		"a constant settles one of two tests":        {method: "AMage::Force", want: "{1 changes replicated", unwanted: "bForced"},
		"a deep effect is told if there is room":     {method: "AHero::ServerUse_Implementation", use: "Jig1();", want: "{3 plays an animation"},
		"and so is that of a pawn that it points to": {method: "AMage::AllFall_Implementation", want: "for some players only", unwanted: "owning client"},
		"a pointer that a helper looks up may be set on some machines only": {
			method: "AMage::AllShine_Implementation", want: "Found|Whether Badges is ever set",
		},
		"a host's own change has no owning client to go to": {
			press: "Coins = 1;", fails: true, want: "changes its own copy of Coins", unwanted: "client is sent the server's Coins",
		},
		"a multicast that only clients call is not sent": {
			method: "AMage::AllWink_Implementation", want: "that client alone runs step 1|have the server call it", unwanted: "Nothing, as far",
		},
		"one that the server may call has no such note":           {method: "AMage::AllSpark_Implementation", want: "AllSpark runs", unwanted: "Each call in sight"},
		"a host's player may miss what an addressee gets":         {method: "AReferee::Punish", want: "ClientBlind goes only to the player who owns|only on the owning client, if GetLocalRole()"},
		"a delegate that is handed its listeners has unseen ones": {method: "AMage::Ready", want: "unseen code bind to OnReady"},
		"one that is bound in sight has none":                     {method: "UDial::Spin", want: "UGauge::Show", unwanted: "unseen"},
		"a player's own Client RPC goes nowhere":                  {press: "ClientShow();", want: "where that is the caller, it runs at once|updates the interface", unwanted: "is sent"},
		"a change arrives only if its object replicates":          {method: "UDial::Wind", want: "Turns (if UDial replicates"},
		"the server's call is not advised where it sends nothing": {
			method: "AMage::Shield", fails: true, want: "No client is ever sent Ward", unwanted: "have the server call it",
		},
		"a long chain of alternatives keeps the test that decides": {
			method: "AHero::ServerUse_Implementation", want: "{0 if Hops == 10: changes", unwanted: "...",
			use: "if (Hops == 1) Rest(); else if (Hops == 2) Rest(); else if (Hops == 3) Rest(); else if (Hops == 4) Rest(); else if (Hops == 5) Rest(); " +
				"else if (Hops == 6) Rest(); else if (Hops == 7) Rest(); else if (Hops == 8) Rest(); else if (Hops == 9) Rest(); else if (Hops == 10) Stance = 1;",
		},
		"what a serializer skips is not replicated": {method: "ACrane::Ease", want: "changes unreplicated", unwanted: "the server's Grip"},
		"a Client RPC with no owner stays on the server": {
			method: "ACrane::ClientGuide_Implementation", want: "or on the server if no player owns the object|not on the owning client", unwanted: "only on a listen host",
		},
		"a pawn's is its player's":               {method: "AHero::ClientShow_Implementation", want: "own machine", unwanted: "if no player owns"},
		"the verdict leaves a host's needs open": {method: "AHero::OnRep_Ammo", want: "whether the server or a listen host needs the work of OnRep_Ammo", unwanted: "send clients none"},
		"unless the host runs the notify": {
			method: "AHero::ServerUse_Implementation", use: "Ammo = 1; OnRep_Ammo();", want: "no rule warns", unwanted: "whether a listen host",
		},
		"what it writes is":                                     {method: "ACrane::Twist", want: "the server's Grip", unwanted: "unreplicated"},
		"a listener in a class with no header is named":         {method: "ACrane::Drop", want: "What the listener does that is bound at Hero.cpp:|may hear OnDrop"},
		"a delegate with one listener has its caller's":         {method: "ACrane::Leave", want: "ACrane::Turn runs|no step above: FOptions::Undo", unwanted: "Gamma"},
		"one with many has them all":                            {method: "ACrane::Close", want: "ACrane::Turn runs|FOptions::Undo runs"},
		"the server's own Server RPC needs no owner":            {method: "ACrane::ServerLift_Implementation", want: "made on the server, where it runs at once", unwanted: "dropped"},
		"a repeated multicast that no rule confirms has no run": {method: "ACrane::AllSwing_Implementation", want: "runs the multicast twice|If the server and clients all", unwanted: "On the model"},
		"no client is said to go without where far code sends":  {method: "AHero::ServerUse_Implementation", use: "Crouch2();", want: "Not counted above", unwanted: "none of the project's"},
		"a change may wait for a pointer that only clients set": {method: "AMage::ServerShare_Implementation", want: "Whether Twin is ever set"},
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
			text := fmt.Sprintln(a.Origins, a.Steps, a.Players, a.Model, a.Unknowns, a.Repairs, a.Remarks, a.Checks, a.Verdict)
			for _, f := range a.Findings {
				text += f.Rule + "\n"
			}
			for _, f := range a.Distant {
				text += "apart: " + f.Message + "\n"
			}
			if a.Fails != c.fails || a.Verdict == "" && len(a.Findings)+len(a.Repairs) == 0 {
				t.Errorf("fails: %t; verdict: %q", a.Fails, a.Verdict)
			}
			if len(a.Repairs) > 0 && len(a.Runs) == 0 {
				t.Errorf("advice with no run to back it: %q", a.Repairs)
			}
			for phrase := range strings.SplitSeq(strings.ReplaceAll(c.want, "||", "\x00"), "|") {
				if phrase = strings.ReplaceAll(phrase, "\x00", "||"); !strings.Contains(text, phrase) {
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
