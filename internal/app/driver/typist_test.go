package driver_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/source"
)

// typist makes random edits to any project. They reuse the project's own lines and names, so that they change what code means.
type typist struct {
	*rand.Rand
	t        *testing.T
	paths    []string // those that it edits
	original map[string]string
	overlay  source.Overlay
	onDisk   func(path string) // is told of each file that was written or deleted
}

var (
	identifier = regexp.MustCompile(`\b[A-Za-z_]\w{2,}\b`)
	definition = regexp.MustCompile(`(?ms)^\w[^\n;]*::[^\n;]*\n\{.*?^\}\r?\n`)

	members = []string{
		"int32 %s;", "UPROPERTY(Replicated) int32 %s;", "UPROPERTY(ReplicatedUsing=%[1]s) float Of%[1]s;", "static int32 %s;",
		"virtual void %s();", "UFUNCTION(Server, Reliable) void %s();", "UFUNCTION(NetMulticast, Reliable) void %s(int32 Amount);",
		"bool %s() const { return HasAuthority(); }", "enum { %s = 2 };", "struct FInner { int32 %s; };",
	}
	declarations = []string{
		"const int32 %s = 1;", "extern int32 %s;", "enum EAdded { %s = 3, Other };", "inline void %s(int32& Out) { Out = 0; }",
		"void %s() {}", "void AAdded::%s() {}", "using %s = int32;", "struct %s {};", "#define %s 1",
	}
)

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func (ty *typist) text(path string) string {
	if text, open := ty.overlay[path]; open {
		return string(text)
	}
	text, _ := os.ReadFile(path) // it may have been deleted
	return string(text)
}

// neighbour returns the original text of some file, most often of one that is named like path.
func (ty *typist) neighbour(path string) string {
	namesakes := slices.DeleteFunc(slices.Clone(ty.paths), func(other string) bool { return source.Stem(other) != source.Stem(path) })
	return ty.original[pick(ty.Rand, pick(ty.Rand, [][]string{namesakes, ty.paths}))]
}

func (ty *typist) name(path string) string {
	return pick(ty.Rand, append(identifier.FindAllString(ty.neighbour(path), -1), "Spare"))
}

// edit changes one file, and says how.
func (ty *typist) edit() string {
	path := pick(ty.Rand, ty.paths)
	switch text := ty.text(path); ty.IntN(24) {
	case 0:
		delete(ty.overlay, path)
		return "close " + path
	case 1:
		ty.must(os.WriteFile(path, []byte(text), 0o666))
		ty.onDisk(path)
		return "save " + path
	case 2:
		delete(ty.overlay, path)
		ty.must(os.RemoveAll(path))
		ty.onDisk(path)
		return "delete " + path
	case 3:
		added := filepath.Join(filepath.Dir(path), "Added.cpp")
		if !slices.Contains(ty.paths, added) {
			ty.paths = append(ty.paths, added)
		}
		ty.overlay[added] = []byte(ty.definition(path))
		return "add " + added
	case 4, 5, 6, 7, 8:
		ty.overlay[path] = []byte(ty.original[path])
		return "restore " + path
	default:
		start, end, typed := ty.change(path, text)
		ty.overlay[path] = []byte(text[:start] + typed + text[end:])
		return fmt.Sprintf("replace %q with %q at byte %d of %s", text[start:end], typed, start, path)
	}
}

func (ty *typist) definition(path string) string {
	return pick(ty.Rand, append(definition.FindAllString(ty.neighbour(path), -1), "\n"))
}

// change returns a part of a text, and what to put there.
func (ty *typist) change(path, text string) (start, end int, typed string) {
	before, _, _ := strings.Cut(text[ty.IntN(len(text)+1):], "\n")
	line := strings.LastIndexByte(text[:ty.IntN(len(text)+1)], '\n') + 1
	match := func(pattern *regexp.Regexp) []int {
		return pick(ty.Rand, append(pattern.FindAllStringIndex(text, -1), []int{line, line}))
	}
	switch ty.IntN(8) {
	case 0:
		return line, line + strings.IndexByte(text[line:], '\n') + 1, ""
	case 1:
		return line, line, before + "\n"
	case 2:
		return line, line, pick(ty.Rand, strings.SplitAfter(ty.neighbour(path), "\n"))
	case 3:
		at := match(identifier)
		return at[0], at[1], ty.name(path)
	case 4:
		return len(text), len(text), "\n" + fmt.Sprintf(pick(ty.Rand, declarations), ty.name(path)) + "\n"
	}
	if sym.IsHeader(path) {
		at, member := match(regexp.MustCompile(`(?m)^\};`)), fmt.Sprintf(pick(ty.Rand, members), ty.name(path))+"\n"
		return at[0], at[0], member[:min(ty.IntN(3*len(member)), len(member))] // one in three is half-typed
	}
	at := match(definition)
	return at[0], pick(ty.Rand, at), pick(ty.Rand, []string{"", ty.definition(path)})
}

func (ty *typist) must(err error) {
	if err != nil {
		ty.t.Fatal(err)
	}
}
