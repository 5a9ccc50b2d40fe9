package driver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/app/driver"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/testing/gengame"
)

// BenchmarkCheck runs every rule on the folder named by REPLINT_BENCH_DIR, or else on a generated game.
func BenchmarkCheck(b *testing.B) {
	dir := os.Getenv("REPLINT_BENCH_DIR")
	if dir == "" {
		dir = b.TempDir()
		if err := gengame.Write(dir, 100_000); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if _, err := driver.New(driver.Options{Paths: []string{dir}, Rules: lint.Rules(), IncludeThirdParty: true}).Check(nil); err != nil {
			b.Fatal(err)
		}
	}
}

// Time and memory follow the number of bodies that are lowered, so a rule that reads them all must not slip in.
func TestFewBodiesOfAGameAreLowered(t *testing.T) {
	dir := t.TempDir()
	if err := gengame.Write(dir, 20_000); err != nil {
		t.Fatal(err)
	}
	_, units, err := driver.New(driver.Options{Paths: []string{dir}, Rules: lint.Rules(), Coverage: true}).Analyse(nil)
	if err != nil {
		t.Fatal(err)
	}
	lowered, all := len(units[0].Program.Lowered()), len(units[0].Index.FunctionsIn(func(*cpp.File) bool { return true }))
	if lowered == 0 || lowered > all/15 {
		t.Errorf("%d of %d functions were lowered", lowered, all)
	}
}

// BenchmarkSuppressions checks one file with many suppressions. Ten times as many should take about ten times as long.
func BenchmarkSuppressions(b *testing.B) {
	const reason = " deprecated-api: kept for an old branch\n"
	const pushed = `UCLASS() class ALamp : public AActor {
	ALamp() { bReplicates = true; }
	UPROPERTY(Replicated) int32 Oil;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const {
		Super::GetLifetimeReplicatedProps(OutLifetimeProps);
		FDoRepLifetimeParams Params;
		Params.bIsPushBased = true;
		DOREPLIFETIME_WITH_PARAMS_FAST(ALamp, Oil, Params);
	}
	void Burn() {
`
	for _, shape := range []struct {
		name, before, each, after string
		silences                  bool
	}{
		{"one-function", pushed, "Oil = #; // replint:ignore push-unmarked: marked on reuse\n", "} };", true},
		{"functions", "", "void AOld::F#() {\n// replint:ignore" + reason + "NetUpdateFrequency = #;\n}\n", "", true},
		{"whole-file", "", "// replint:ignore-file" + reason + "void AOld::F#() { NetUpdateFrequency = #; }\n", "", true},
		{"unused", "", "void AOld::F#() {\n// replint:ignore" + reason + "Spare = #;\n}\n", "", false},
		{"stacked", "", "// replint:ignore" + reason, "", false},
	} {
		for _, count := range []int{500, 5000} {
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) {
				var text strings.Builder
				text.WriteString("class AOld : public AActor { int32 Spare; };\n" + shape.before)
				for i := range count {
					text.WriteString(strings.ReplaceAll(shape.each, "#", fmt.Sprint(i)))
				}
				dir := b.TempDir()
				overlay := source.Overlay{filepath.Join(dir, "Old.cpp"): []byte(text.String() + shape.after)}
				for b.Loop() {
					result, err := driver.New(driver.Options{Paths: []string{dir}, Rules: lint.Rules()}).Check(overlay)
					if err != nil {
						b.Fatal(err)
					}
					if shape.silences && result.Suppressed != count || !shape.silences && len(result.Findings) != count {
						b.Fatalf("%d suppressed, %d findings", result.Suppressed, len(result.Findings))
					}
				}
			})
		}
	}
}
