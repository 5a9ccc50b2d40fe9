package lsp

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/replint/replint/internal/base/gcpace"
	_ "github.com/replint/replint/internal/base/hugepages" // as the executable does
	"github.com/replint/replint/internal/front/project"
)

// BenchmarkEdit types in the project that REPLINT_BENCH_PROJECT names, or in a generated one of 100,000 lines. Nothing is
// written to the project. Run it with -benchtime 188x, which types each line twice.
//
// Each key is timed from before it is sent: until the client has the diagnostics of that version of the edited file, and until
// those of all files are current. The next key follows at once; without a pause, it follows the first of the two.
func BenchmarkEdit(b *testing.B) {
	gcpace.Set(gcpace.Resident) // as the command line sets it
	dir := os.Getenv("REPLINT_BENCH_PROJECT")
	if dir == "" {
		dir = generateGame(b)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		b.Fatal(err)
	}
	e := &editor{t: b}
	replicating := [2]string{busiest(e, dir, ".cpp", "DOREPLIFETIME"), busiest(e, dir, ".h", "UPROPERTY(Replicated")}
	longest := [2]string{busiest(e, dir, ".cpp", "\n"), busiest(e, dir, ".h", "\n")}
	b.Run("most-replicated", func(b *testing.B) { benchmarkTyping(b, dir, replicating, true) })
	b.Run("most-replicated-without-pause", func(b *testing.B) { benchmarkTyping(b, dir, replicating, false) })
	b.Run("longest", func(b *testing.B) { benchmarkTyping(b, dir, longest, true) })
	b.Run("any-file", func(b *testing.B) { benchmarkAnyFile(b, dir) })
}

// typed holds a line for a source file, and one for a header.
var typed = [2]string{"if (HasAuthority()) { Spare = Count(TEXT(\"x\")); }\n", "UPROPERTY(Replicated) TArray<int32> Spare;\n"}

// benchmarkAnyFile puts a whole line into one file after another, in a random order.
func benchmarkAnyFile(b *testing.B, dir string) {
	e := startEditor(b, dir)
	lines := map[string]string{".cpp": typed[0], ".h": typed[1]}
	paths := slices.DeleteFunc(slices.Sorted(slices.Values(project.Inputs(dir))), func(path string) bool {
		return lines[filepath.Ext(path)] == "" || !strings.Contains(e.read(path), "}")
	})
	order := rand.New(rand.NewPCG(1, 2)).Perm(len(paths))
	var untilFile, untilAll []time.Duration
	for i := 0; b.Loop(); i++ {
		path := paths[order[i%len(order)]]
		e.openAs(path, e.uriOf(path), strings.ToValidUTF8(e.read(path), "?"))
		e.settle()
		sent, at := time.Now(), strings.LastIndex(e.buffers[path].text, "}")
		e.splice(path, at, at, lines[filepath.Ext(path)])
		e.awaitDiagnostics(path)
		untilFile = append(untilFile, time.Since(sent))
		e.settle()
		untilAll = append(untilAll, time.Since(sent))
		e.close(path)
	}
	reportLatencies(b, "file-", untilFile)
	reportLatencies(b, "all-", untilAll)
}

// benchmarkTyping types a statement in a source file and a property in a header, by turns.
func benchmarkTyping(b *testing.B, dir string, files [2]string, settles bool) {
	began := time.Now()
	e := startEditor(b, dir)
	for _, path := range files {
		e.openAs(path, e.uriOf(path), strings.ToValidUTF8(e.read(path), "?"))
	}
	e.settle()
	startup := time.Since(began)

	// Each key goes before the last closing brace, so that most versions of the file are half-typed.
	var untilFile, untilAll []time.Duration
	var early float64
	for which, keys := 0, 0; b.Loop(); {
		path, line := files[which], typed[which]
		if len(untilFile) == 100 {
			e.settle()
			early = liveHeap()
		}
		sent := time.Now()
		if keys == len(line) {
			at := e.find(path, line)
			e.splice(path, at, at+len(line), "")
			which, keys = 1-which, 0
		} else {
			at := strings.LastIndex(e.buffers[path].text, "}")
			e.splice(path, at, at, line[keys:keys+1])
			keys++
		}
		e.awaitDiagnostics(path)
		if untilFile = append(untilFile, time.Since(sent)); settles {
			e.settle()
			untilAll = append(untilAll, time.Since(sent))
		}
	}
	if shown := e.messages(); len(shown) > 0 {
		b.Error(shown)
	}
	reportLatencies(b, "file-", untilFile)
	reportLatencies(b, "all-", untilAll)
	b.ReportMetric(startup.Seconds()*1000, "startup-ms")
	b.ReportMetric(early, "heap-at-100-MB")
	b.ReportMetric(liveHeap(), "heap-at-end-MB")
}

func reportLatencies(b *testing.B, prefix string, latencies []time.Duration) {
	if len(latencies) == 0 {
		return
	}
	slices.Sort(latencies)
	for name, share := range map[string]int{"p50-ms": 50, "p95-ms": 95, "max-ms": 100} {
		b.ReportMetric(latencies[(len(latencies)-1)*share/100].Seconds()*1000, prefix+name)
	}
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

// busiest returns the file with an extension that spells a text most often.
func busiest(e *editor, dir, extension, text string) (path string) {
	most := 0
	for _, candidate := range slices.Sorted(slices.Values(project.Inputs(dir))) {
		if count := strings.Count(e.read(candidate), text); count > most && filepath.Ext(candidate) == extension {
			path, most = candidate, count
		}
	}
	if path == "" {
		e.t.Fatalf("nothing in %s has %q", dir, text)
	}
	return path
}

// generateGame writes 400 classes, a fifth of which replicate, each with 250 lines.
func generateGame(b *testing.B) string {
	game, header, code := loadGame(b)
	e := &editor{t: b}
	e.must(os.Remove(game.Path("replint.toml")))
	for i := range 400 {
		declaration, definition := "UCLASS()\nclass ACrate : public AActor\n{\n\tGENERATED_BODY()\n\tint32 Shown;\n};\n", ""
		if i%5 == 0 {
			declaration, definition = e.read(header), e.read(code)
		}
		for n := 0; strings.Count(declaration+definition, "\n") < 250; n++ {
			declaration = strings.Replace(declaration, "};", fmt.Sprintf("\tint32 Sum%d_%d(int32 Limit);\n};", i, n), 1)
			definition += fmt.Sprintf("\nint32 ACrate::Sum%d_%d(int32 Limit)\n{\n\tfor (int32 Step = 0; Step < Limit; ++Step)\n"+
				"\t{\n\t\tShown += Step;\n\t}\n\treturn Shown;\n}\n", i, n)
		}
		name := fmt.Sprint("Crate", i)
		e.must(os.WriteFile(game.Path(name+".h"), []byte(strings.ReplaceAll(declaration, "Crate", name)), 0o666))
		e.must(os.WriteFile(game.Path(name+".cpp"), []byte(strings.ReplaceAll(definition, "Crate", name)), 0o666))
	}
	return game.Dir
}
