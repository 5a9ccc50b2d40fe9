package cpp_test

import (
	"strings"
	"testing"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/testing/linttest"
)

const overloads = `
-- Band.h --
enum class ETune { Slow };
UCLASS() class ADrum : public AActor { GENERATED_BODY() };
UCLASS() class ABongo : public ADrum { GENERATED_BODY() };
struct FBand {
	void Play(USong* Song, float Rate = 1.f, FName Part = FName());
	void Play(ETune Tune);
	void Hit(AActor* Thing);
	void Hit(ABongo* Thing);
	void Set(int32 To);
	void Set(bool To);
	void Set(float To);
	void Add(TArray<int32> All);
	void Add(TArray<FName> All);
	void Stop(FName Part, bool bNow);
	void Stop(FText Part);
	int32 Get(FName Part);
	int32 Get(FName Part) const;
};
`

func TestOverloads(t *testing.T) {
	for call, want := range map[string]string{
		"Play(Held)":        "(USong*, float, FName)",
		"Play(Raw)":         "(USong*, float, FName)",
		"Play(nullptr)":     "(USong*, float, FName)",
		"Play(Who(), 2)":    "(USong*, float, FName)",
		"Play(ETune::Slow)": "(ETune)",
		"Play(Who())":       "(ETune), guessed",
		"Hit(Bongo)":        "(ABongo*)",
		"Hit(Drum)":         "(AActor*)",
		"Set(true)":         "(bool)",
		"Set(1.5f)":         "(float)",
		"Set(2)":            "(int32)",
		"Add(Names)":        "(TArray<FName>)",
		"Stop(Who())":       "(FText)",
		"Get(Who())":        "(FName)",
	} {
		code := "void Run(FBand B, TObjectPtr<USong> Held, USong* Raw, ADrum* Drum, ABongo* Bongo, TArray<FName> Names) { Use(B." + call + "); }"
		ix := linttest.New(t, overloads+"-- Run.cpp --\n"+code).Analyse(t).Index
		info, got := cpp.InfoOf(ix.Mentions("Use")[0]), "no call"
		cppparse.Walk(info.Root, func(n cppparse.Node) bool {
			if use, ok := n.(*cppparse.Call); ok && use.CalledName() == "Use" {
				if got = info.Callee(use.Args[0]).ID(); info.Guessed(use.Args[0]) {
					got += ", guessed"
				}
			}
			return true
		})
		if !strings.HasSuffix(got, want) {
			t.Errorf("%s calls %s, want %s", call, got, want)
		}
	}
}

func TestAnOverrideFindsItsOwnOverload(t *testing.T) {
	ix := linttest.New(t, `
-- Horn.h --
struct FHorn { virtual void Blow(int32 Times); virtual void Blow(FName Note); };
struct FTuba : FHorn { void Blow(FName Note) override; };
`).Analyse(t).Index
	if got := ix.Class("FTuba", nil).Method("Blow").Overridden().ID(); got != "FHorn::Blow(FName)" {
		t.Errorf("it overrides %s", got)
	}
}
