package driver_test

import (
	"os"
	"testing"

	"github.com/replint/replint/internal/driver"
	"github.com/replint/replint/internal/gengame"
	"github.com/replint/replint/internal/lint"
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
