package machines_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/testing/linttest"
	"github.com/replint/replint/reference"
)

const reachHeader = `
#define SERVER_ONLY if (!HasAuthority()) { return; }
#define IS_CLIENT(Actor) (Actor->GetNetMode() == NM_Client)
DECLARE_MULTICAST_DELEGATE(FSignal);

UCLASS()
class AHero : public ACharacter
{
	GENERATED_BODY()
public:
	virtual void BeginPlay() override;
	virtual void Tick(float Delta) override;
	virtual void PossessedBy(AController* By) override;
	virtual void SetupPlayerInputComponent(UInputComponent* Input) override;
	UFUNCTION(Server, Reliable) void Ask();
	UFUNCTION(Client, Reliable) void Tell();
	UFUNCTION(NetMulticast, Reliable) void Show();
	UFUNCTION() void OnRep_Health();
	UFUNCTION() void OnRep_Secret();
	UFUNCTION() void Handler();
	UFUNCTION(BlueprintCallable) void Scripted();
	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly) void Trusted();
	virtual void Work();
	void Helper();
	void Apply(bool bLoud);
	bool IsBoss() const;
	bool IsArmed() const { return bArmed; }
	bool Cached() const { return bCached; }
	UPROPERTY(ReplicatedUsing = OnRep_Health) int32 Health;
	UPROPERTY(ReplicatedUsing = OnRep_Secret) int32 Secret;
	UPROPERTY(Replicated) bool bShared;
	UPROPERTY(EditAnywhere) bool bTuned;
	bool bCached = false;
	bool bArmed = false;
	bool bIdle = true;
	AActor* Target;
	TArray<int32> Queue;
	FSignal Signal;
	TFunction<void()> Stored;
	FTimerHandle Timer;
};

UCLASS()
class AKnight : public AHero
{
	GENERATED_BODY()
	virtual void Work() override;
};

UCLASS()
class AProp : public AActor
{
	GENERATED_BODY()
public:
	AProp();
	virtual void BeginPlay() override;
	void Poke();
};

UCLASS()
class AReferee : public AGameModeBase
{
	GENERATED_BODY()
	virtual void PostLogin(APlayerController* Player) override;
};
`

func probeOf(t testing.TB, code, config string) (*program.Program, *ir.Instr) {
	t.Helper()
	files := "-- Hero.h --" + reachHeader + "-- Hero.cpp --\n" + code + "\n-- replint.toml --\nversion = 1\n" + config + "\n"
	p := linttest.New(t, files).Analyse(t).Program
	probes := p.Calls("Probe")
	if len(probes) != 1 {
		t.Fatalf("found %d probes", len(probes))
	}
	return p, probes[0]
}

// spellReach gives D, H, O and X for the dedicated server, the host, the owner and other clients, in lower case where
// they are possible but not proven.
func spellReach(r machines.Reach) (text string) {
	for i, letter := range "DHOX" {
		switch machine := reference.Machines(1 << i); {
		case r.Proven&machine != 0:
			text += string(letter)
		case r.Possible&machine != 0:
			text += strings.ToLower(string(letter))
		}
	}
	return text
}

func checkReach(t *testing.T, code, config, want string) {
	t.Helper()
	p, probe := probeOf(t, code, config)
	reach := machines.Of(p).Reach(probe)
	if got := spellReach(reach); got != want {
		t.Errorf("reached by %q, want %q:\n%s", got, want, code)
	}
	if possible := machines.New(p).MayRun(probe, reference.AllMachines); possible != reach.Possible {
		t.Errorf("the short search finds %q possible, want %q:\n%s", spellReach(machines.Reach{Possible: possible}), want, code)
	}
}

func TestAPointerThatIsNullOnSomeMachines(t *testing.T) {
	for _, c := range [][3]string{
		{"DH", "if (!Hero->HasAuthority()) return nullptr; return Hero->Target;", "if (Find(this)) Probe();"},
		{"OX", "return Hero->HasAuthority() ? nullptr : Hero->Target;", "AActor* Found = Find(this); if (!IsValid(Found)) return; Probe();"},
		{"DH", "if (Hero->HasAuthority()) return Hero->Target; return nullptr;", "if (Find(this) != nullptr) Probe();"},
		{"DHOX", "if (!Hero->HasAuthority()) return nullptr; return Hero->Target;", "if (!Find(this)) Probe();"},
		{"DHOX", "if (Hero->HasAuthority()) Hero->Helper(); return Hero->Target;", "if (Find(this)) Probe();"},
	} {
		t.Run(c[1]+c[2], func(t *testing.T) {
			checkReach(t, "AActor* Find(AHero* Hero) { "+c[1]+" } void AHero::BeginPlay() { "+c[2]+" }", "", c[0])
		})
	}
}

func TestMachineTests(t *testing.T) {
	for _, c := range [][2]string{
		{"DHOX", "Probe();"},
		{"DH", "if (HasAuthority()) Probe();"},
		{"OX", "if (HasAuthority()) {} else Probe();"},
		{"OX", "if (HasAuthority() == false) Probe();"},
		{"DH", "if (true == HasAuthority()) Probe();"},
		{"DH", "if (!HasAuthority()) return; Probe();"},
		{"DH", "if (GetLocalRole() < ROLE_Authority) return; Probe();"},
		{"DH", "if (ROLE_Authority != GetLocalRole()) return; Probe();"},
		{"DH", "if (GetLocalRole() == ENetRole::ROLE_Authority) Probe();"},
		{"DHO", "if (GetLocalRole() >= ROLE_AutonomousProxy) Probe();"},
		{"DHO", "if (ROLE_SimulatedProxy < GetLocalRole()) Probe();"},
		{"X", "if (GetLocalRole() == ROLE_SimulatedProxy) Probe();"},
		{"OX", "if (GetRemoteRole() == ROLE_Authority) Probe();"},
		{"O", "const ENetRole Mine = GetLocalRole(); if (Mine == ROLE_AutonomousProxy) Probe();"},
		{"O", "switch (GetLocalRole()) { case ROLE_Authority: break; case ROLE_AutonomousProxy: Probe(); break; }"},
		{"DH", "if (GetNetMode() < NM_Client) Probe();"},
		{"HOX", "if (GetNetMode() != NM_DedicatedServer) Probe();"},
		{"H", "if (GetWorld()->IsNetMode(NM_ListenServer)) Probe();"},
		{"", "if (IsNetMode(NM_Standalone)) Probe();"},
		{"D", "if (IsRunningDedicatedServer()) Probe();"},
		{"DH", "if (UKismetSystemLibrary::IsServer(this)) Probe();"},
		{"HO", "if (IsLocallyControlled()) Probe();"},
		{"O", "if (IsLocallyControlled() && !HasAuthority()) Probe();"},
		{"DHO", "if (IsLocallyControlled() || HasAuthority()) Probe();"},
		{"DHOX", "if (bShared || HasAuthority()) Probe();"},
		{"DH", "HasAuthority() ? Probe() : void();"},
		{"DH", "for (int32 I = 0; I < 3; ++I) { if (!HasAuthority()) continue; Probe(); }"},
		{"DH", "check(HasAuthority()); Probe();"},
		{"DH", "if (!ensure(HasAuthority())) return; Probe();"},
		{"DH", "const bool bServer = HasAuthority(); Helper(); if (bServer) Probe();"},
		{"OX", "const auto bServer = GetLocalRole() == ROLE_Authority; if (!bServer) Probe();"},
		{"DH", "bool bGo = false; if (HasAuthority()) bGo = true; if (bGo) Probe();"},
		{"DH", "if (GetOwner() && !GetOwner()->HasAuthority()) return; Probe();"},
		{"OX", "AActor* Boss = GetOwner(); if (IsValid(Boss) && Boss->HasAuthority()) return; Probe();"},
		{"DH", "const bool bServer = GetOwner() ? GetOwner()->HasAuthority() : false; if (bServer) Probe();"},
		{"DHOX", "if (GetOwner() && !HasAuthority()) return; Probe();"},
		{"DH", "SERVER_ONLY Probe();"},
		{"OX", "if (IS_CLIENT(this)) Probe();"},
		{"DH", "if (AReferee* Referee = GetWorld()->GetAuthGameMode<AReferee>()) Probe();"},
		{"DH", "if (!Cast<AAIController>(GetController())) return; Probe();"},
		{"DHO", "if (GetController()) Probe();"},
		{"dhox", "if (Library::RunsAsServer()) Probe();"},
		{"D", "\n#if UE_SERVER\nProbe();\n#endif\n"},
		{"OX", "\n#if !WITH_SERVER_CODE\nProbe();\n#endif\n"},
		{"dhox", "\n#if PLATFORM_SWITCH\nProbe();\n#endif\n"},
		{"OX", "const bool bServer = GetOwner() && GetOwner()->HasAuthority(); if (!bServer) Probe();"},
		{"O", "const bool bMine = IsLocallyControlled(); const bool bGo = bMine && !HasAuthority(); if (bGo) Probe();"},
		{"DH", "bool bGo = false; for (int32 I = 0; I < 3; ++I) { if (bGo) Probe(); bGo = HasAuthority(); }"},
		{"DHOX", "bool bGo = HasAuthority(); if (bShared) bGo = true; if (bGo) Probe();"},
		{"DH", "auto IsMine = [this] { return HasAuthority(); }; if (IsMine()) Probe();"},
	} {
		t.Run(c[1], func(t *testing.T) { checkReach(t, "void AHero::BeginPlay() { "+c[1]+" }", "", c[0]) })
	}
}

func TestReachAcrossFunctions(t *testing.T) {
	const (
		begin   = "void AHero::BeginPlay() "
		server  = "void AHero::Ask_Implementation() "
		notify  = "void AHero::OnRep_Health() "
		helper  = " void AHero::Helper() { Probe(); }"
		handler = " void AHero::Handler() { Probe(); }"
	)
	for name, c := range map[string][2]string{
		"Server RPC":        {"DH", server + "{ Probe(); }"},
		"Client RPC":        {"HO", "void AHero::Tell_Implementation() { Probe(); }"},
		"multicast":         {"DHOX", "void AHero::Show_Implementation() { Probe(); }"},
		"an RPC is no call": {"DH", notify + "{ Ask(); }" + server + "{ Probe(); }"},
		"notify":            {"OX", notify + "{ Probe(); }"},
		"notify by hand":    {"DHOX", notify + "{ Probe(); }" + server + "{ OnRep_Health(); }"},
		"owner-only notify": {"O", `void AHero::OnRep_Secret() { Probe(); }
			void AHero::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
			{ DOREPLIFETIME_CONDITION(AHero, Secret, COND_OwnerOnly); }`},
		"server hook":        {"DH", "void AHero::PossessedBy(AController* By) { Probe(); }"},
		"server class":       {"DH", "void AReferee::PostLogin(APlayerController* Player) { Probe(); }"},
		"Blueprint callable": {"DHox", "void AHero::Scripted() { Probe(); }" + server + "{ Scripted(); }"},
		"authority only":     {"DH", "void AHero::Trusted() { Probe(); }"},
		"uncalled":           {"dhox", helper},
		"lambda behind a helper's test": {"DH", begin + `{ OnServer([this] { Probe(); }); }
			void AHero::OnServer(TFunctionRef<void()> Work) { if (HasAuthority()) { Work(); } }`},
		"lambda that a helper tests first": {"OX", begin + `{ OnClients(1, [this] { Probe(); }); }
			void AHero::OnClients(int32 N, const TFunction<void()>& Work) { if (!Work || HasAuthority()) return; Work(); }`},
		"lambda handed on under a test": {"DH", begin + `{ OnServer(this, [this] { Probe(); }); }
			template <class F> void OnServer(AActor* Actor, F&& Work) { if (Actor->HasAuthority()) { Invoke(Forward<F>(Work)); } }`},
		"lambda of which no use is seen": {"DHOX", begin + `{ Each([this] { Probe(); }); }
			void AHero::Each(TFunctionRef<void()> Work) { if (HasAuthority()) { Helper(); } }`},
		"lambda beside a helper's test": {"DHOX", begin + `{ Each([this] { Probe(); }); }
			void AHero::Each(TFunctionRef<void()> Work) { if (HasAuthority()) { Helper(); } auto Copy = Work; Copy(); }`},
		"authority in a constructor": {"dhox", "AProp::AProp() { if (HasAuthority()) { Probe(); } }"},
		"guarded call":               {"DH", begin + "{ if (HasAuthority()) Helper(); }" + helper},
		"call in a macro": {"OX", "#define NUDGE(Who) Who->Helper()\nvoid AProp::Poke() { NUDGE(Cast<AHero>(GetOwner())); }" +
			notify + "{ Cast<AProp>(Target)->Poke(); }" + helper},
		"foreign callback": {"dhox", begin + "{ Director->Enlist([this] { Probe(); }); }"},
		"override":         {"OX", notify + "{ Work(); } void AHero::Work() {} void AKnight::Work() { Probe(); }"},
		"recursion":        {"OX", notify + "{ Work(); } void AHero::Work() { Helper(); } void AHero::Helper() { Work(); Probe(); }"},

		"predicate": {"DH", "bool AHero::IsBoss() const { return Health > 0 && HasAuthority(); }" +
			begin + "{ if (IsBoss()) Probe(); }"},
		"predicate is false": {"DHOX", "bool AHero::IsBoss() const { return Health > 0 && HasAuthority(); }" +
			begin + "{ if (!IsBoss()) Probe(); }"},
		"recursive predicate": {"DH", "bool AHero::IsBoss() const { return HasAuthority() && (Health > 0 || IsBoss()); }" +
			begin + "{ if (IsBoss()) Probe(); }"},
		"deep predicate": {"DH", `bool A(AActor* X) { return X && X->HasAuthority(); } bool B(AActor* X) { return A(X); }
			bool C(AActor* X) { return B(X); } bool D(AActor* X) { return C(X); } bool E(AActor* X) { return !D(X); }` +
			begin + "{ if (!E(this)) Probe(); }"},
		"flag read where it is set": {"DH", begin + "{ bCached = HasAuthority(); if (bCached) Probe(); }"},
		"flag with another source": {"DHOX", begin + "{ bCached = HasAuthority(); if (bCached) Probe(); }" +
			notify + "{ bCached = true; }"},
		"free predicate": {"OX", "static bool Remote(AActor* A) { return !A->HasAuthority(); }" +
			begin + "{ if (Remote(this)) Probe(); }"},
		"member holds a test": {"OX", begin +
			"{ bCached = GetNetMode() != NM_Client; } void AHero::Tick(float) { if (!bCached) Probe(); }"},
		"getter of a test": {"DH", begin + "{ bCached = HasAuthority(); } void AHero::Tick(float) { if (Cached()) Probe(); }"},

		"server's flag":    {"DHox", server + "{ bArmed = true; }" + begin + "{ if (bArmed) Probe(); }"},
		"flag still unset": {"DHOX", server + "{ bArmed = true; }" + begin + "{ if (!bArmed) Probe(); }"},
		"flag starts set":  {"DHox", server + "{ bIdle = false; }" + begin + "{ if (bIdle) return; Probe(); }"},
		"flag in a getter": {"DHox", server + "{ bArmed = true; }" + begin + "{ if (IsArmed()) Probe(); }"},
		"server's pointer": {"DHox", server + "{ Target = GetOwner(); }" + begin + "{ if (!Target) return; Helper(); }" + helper},
		"server's array":   {"DHox", server + "{ Queue.Add(1); }" + begin + "{ if (Queue.Num() > 0) Probe(); }"},
		"replicated flag":  {"DHOX", server + "{ bShared = true; }" + begin + "{ if (bShared) Probe(); }"},
		"editable flag":    {"DHOX", begin + "{ if (bTuned) Probe(); }"},
		"constant arguments": {"DHox", server + "{ Apply(true); }" +
			notify + "{ Apply(false); } void AHero::Apply(bool bLoud) { if (bLoud) Probe(); }"},
		"switched tick": {"dhox", begin + "{ SetActorTickEnabled(HasAuthority()); } void AHero::Tick(float) { Probe(); }"},

		"timer":          {"DH", server + "{ GetWorldTimerManager().SetTimer(Timer, this, &AHero::Handler, 1.f); }" + handler},
		"timer lambda":   {"OX", notify + "{ GetWorldTimerManager().SetTimer(Timer, [this] { Probe(); }, 1.f, false); }"},
		"timer delegate": {"OX", notify + "{ FTimerDelegate Later; Later.BindUObject(this, &AHero::Helper); }" + helper},
		"direct lambda":  {"DH", begin + "{ auto Run = [this] { Probe(); }; if (HasAuthority()) Run(); }"},
		"server's signal": {"DH", begin + "{ Signal.AddUObject(this, &AHero::Helper); }" +
			server + "{ Signal.Broadcast(); }" + helper},
		"signal to a lambda": {"OX", begin + "{ Signal.AddLambda([this] { Probe(); }); }" + notify + "{ Signal.Broadcast(); }"},
		"bound on the server": {"DH", server + "{ Signal.AddUObject(this, &AHero::Helper); }" +
			begin + "{ Signal.Broadcast(); }" + helper},
		"stored lambda":    {"DH", begin + "{ Stored = [this] { Probe(); }; }" + server + "{ Stored(); }"},
		"unseen broadcast": {"dhox", begin + "{ Signal.AddUObject(this, &AHero::Helper); }" + helper},
		"damage event":     {"DHox", begin + "{ OnTakeAnyDamage.AddDynamic(this, &AHero::Handler); }" + handler},
		"overlap event":    {"DHOX", begin + "{ OnActorBeginOverlap.AddDynamic(this, &AHero::Handler); }" + handler},
		"other event":      {"dhox", begin + "{ OnDestroyed.AddDynamic(this, &AHero::Handler); }" + handler},
		"input": {"HO", `void AHero::Scripted() { InputComponent->BindAction("Use", IE_Pressed, this, &AHero::Helper); }` +
			helper},

		"may not replicate": {"dhox", "void AProp::BeginPlay() { Probe(); }"},
		"its own authority": {"ox", notify + "{ Cast<AProp>(Target)->Poke(); } void AProp::Poke() { if (!HasAuthority()) Probe(); }"},
		"never replicates": {"OX", "AProp::AProp() { bReplicates = false; }" +
			notify + "{ Cast<AProp>(Target)->Poke(); } void AProp::Poke() { if (HasAuthority()) Probe(); }"},
	} {
		t.Run(name, func(t *testing.T) { checkReach(t, c[1], "", c[0]) })
	}
}

func TestReachFollowsConfiguration(t *testing.T) {
	checkReach(t, "void AHero::BeginPlay() { Probe(); }", `topology = "listen"`, "HOX")
	checkReach(t, "void AHero::Tell_Implementation() { Probe(); }", `topology = "dedicated"`, "O")
	checkReach(t, "void AHero::BeginPlay() { if (UNet::InCharge(this)) Probe(); }", `authority-tests = ["UNet::InCharge"]`, "DH")
}

func TestPathEndsAtInputBinding(t *testing.T) {
	p, probe := probeOf(t, `void AHero::Work() { InputComponent->BindAction("Use", IE_Pressed, this, &AHero::Helper); }
		void AHero::Helper() { Work(); Probe(); }`, "")
	path, start := machines.Of(p).PathTo(probe, reference.OwningClient)
	if len(path) != 1 || !machines.BindsInput(path[0]) || start.Name != "Work" {
		t.Errorf("the path has %d steps and starts in %s", len(path), start.Name)
	}
}

// largeInputs are reached by clients alone.
var largeInputs = map[string]func(size int) string{
	"branches": func(size int) string {
		var code strings.Builder
		for i := range size {
			fmt.Fprintf(&code, "if (Health == %d) return;\nif (IsLocallyControlled() && bShared) Helper();\n", i)
		}
		return "void AHero::BeginPlay() { if (HasAuthority()) return;\n" + code.String() + "Probe(); } void AHero::Helper() {}"
	},
	"recursion": func(size int) string {
		var code strings.Builder
		for i := range size {
			fmt.Fprintf(&code, "void Step%d() { Step%d(); Step%d(); }\n", i, (i+1)%(size+1), i/2)
		}
		return fmt.Sprintf("%svoid Step%d() { Step0(); Probe(); } void AHero::OnRep_Health() { Step0(); }", &code, size)
	},
}

func TestReachOfLargeInputs(t *testing.T) {
	for name, generate := range largeInputs {
		t.Run(name, func(t *testing.T) {
			p, probe := probeOf(t, generate(2000), "")
			if got := spellReach(machines.Of(p).Reach(probe)); got != "OX" {
				t.Errorf("reached by %q, want clients alone", got)
			}
			if _, start := machines.Of(p).PathTo(probe, reference.OtherClient); machines.Of(p).Start(start).Machines == 0 {
				t.Errorf("the path starts in %s, which the engine does not call", start.Name)
			}
		})
	}
}

// BenchmarkReach asks about every instruction of the probe's function. The time per unit stays level as the input grows.
func BenchmarkReach(b *testing.B) {
	for name, generate := range largeInputs {
		for _, size := range []int{1000, 4000, 8000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				parsed, probe := probeOf(b, generate(size), "")
				for b.Loop() {
					a := machines.New(parsed)
					for _, n := range probe.Func().Instrs {
						a.Reach(n)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/unit")
			})
		}
	}
}

func TestAPredicateThatAllowsForNoWorld(t *testing.T) {
	for _, c := range [][2]string{
		{"OX", "if (GEngine != nullptr && GWorld != nullptr) { return GEngine->GetNetMode(GWorld) < NM_Client; } return false;"},
		{"OX", "if (!GEngine || !GetWorld()) return false; return GetNetMode() != NM_Client;"},
		{"OX", "if (GWorld) return GWorld->GetNetMode() < NM_Client; return false;"},
		{"DHOX", "if (GEngine && bShared) return GetNetMode() < NM_Client; return false;"},
	} {
		t.Run(c[1], func(t *testing.T) {
			checkReach(t, "bool AHero::IsBoss() const { "+c[1]+" } void AHero::BeginPlay() { if (!IsBoss()) Probe(); }", "", c[0])
		})
	}
}

func TestALocalActorHasAuthorityOnClients(t *testing.T) {
	for parent, want := range map[string]bool{"AGameplayCueNotify_Actor": true, "AHUD": true, "APawn": false} {
		p, probe := probeOf(t, "UCLASS() class AGlow : public "+parent+
			" { GENERATED_BODY() void BeginPlay() override { if (HasAuthority()) Probe(); } };", "")
		if got := machines.Of(p).Reach(probe).Possible&reference.Clients != 0; got != want {
			t.Errorf("%s: clients pass the test: %v, want %v", parent, got, want)
		}
	}
}

func TestAHelperIsMeantForTheTestThatItWraps(t *testing.T) {
	for helper, want := range map[string]reference.Machines{
		"if (!Target) { return false; } return HasAuthority();": reference.Clients,
		"if (bArmed) { return false; } return HasAuthority();":  reference.AllMachines,
	} {
		p, probe := probeOf(t, "bool AHero::IsBoss() const { "+helper+" } void AHero::BeginPlay() { if (!IsBoss()) { Probe(); } }", "")
		if got := machines.Of(p).MeantFor(probe.Block); got != want {
			t.Errorf("meant for %v, want %v: %s", got, want, helper)
		}
	}
}
