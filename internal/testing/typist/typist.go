// Package typist makes seeded random edits to any project, for the tests of what is kept from one run to the next.
package typist

import (
	_ "embed"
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

// Game is the archive of a small project in which every file depends on others.
//
//go:embed game.txtar
var Game string

// Typist edits files. The edits reuse the project's own lines and names, so that they change what code means.
type Typist struct {
	*rand.Rand
	Paths   []string // those that it edits
	Overlay source.Overlay

	t        testing.TB
	original map[string]string
	onDisk   func(path string)
}

// New returns a typist of some files, who tells onDisk of each one that is written or deleted.
func New(t testing.TB, seed uint64, paths []string, onDisk func(path string)) *Typist {
	ty := &Typist{
		Rand: rand.New(rand.NewPCG(seed, uint64(len(t.Name())))), Paths: slices.Clone(paths), Overlay: source.Overlay{},
		t: t, original: map[string]string{}, onDisk: onDisk,
	}
	for _, path := range paths {
		ty.original[path] = ty.text(path)
	}
	return ty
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

func (ty *Typist) text(path string) string {
	if text, open := ty.Overlay[path]; open {
		return string(text)
	}
	file, err := source.Overlay(nil).Read(path)
	if err != nil { // it has been deleted
		return ""
	}
	return file.Text
}

// neighbour returns the original text of some file, most often of one that is named like path.
func (ty *Typist) neighbour(path string) string {
	namesakes := slices.DeleteFunc(slices.Clone(ty.Paths), func(other string) bool { return source.Stem(other) != source.Stem(path) })
	return ty.original[pick(ty.Rand, pick(ty.Rand, [][]string{namesakes, ty.Paths}))]
}

func (ty *Typist) name(path string) string {
	return pick(ty.Rand, append(identifier.FindAllString(ty.neighbour(path), -1), "Spare"))
}

// AnyPath returns one of the files.
func (ty *Typist) AnyPath() string { return pick(ty.Rand, ty.Paths) }

// Edit changes one file, and says how.
func (ty *Typist) Edit() string {
	path := ty.AnyPath()
	switch text := ty.text(path); ty.IntN(24) {
	case 0:
		delete(ty.Overlay, path)
		return "close " + path
	case 1:
		ty.must(os.WriteFile(path, []byte(text), 0o666))
		ty.onDisk(path)
		return "save " + path
	case 2:
		delete(ty.Overlay, path)
		ty.must(os.RemoveAll(path))
		ty.onDisk(path)
		return "delete " + path
	case 3:
		added := filepath.Join(filepath.Dir(path), "Added.cpp")
		if !slices.Contains(ty.Paths, added) {
			ty.Paths = append(ty.Paths, added)
		}
		ty.Overlay[added] = []byte(ty.definition(path))
		return "add " + added
	case 4, 5, 6, 7, 8:
		ty.Overlay[path] = []byte(ty.original[path])
		return "restore " + path
	default:
		start, end, typed := ty.change(path, text)
		ty.Overlay[path] = []byte(text[:start] + typed + text[end:])
		return fmt.Sprintf("replace %q with %q at byte %d of %s", text[start:end], typed, start, path)
	}
}

func (ty *Typist) definition(path string) string {
	return pick(ty.Rand, append(definition.FindAllString(ty.neighbour(path), -1), "\n"))
}

// change returns a part of a text, and what to put there.
func (ty *Typist) change(path, text string) (start, end int, typed string) {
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

func (ty *Typist) must(err error) {
	if err != nil {
		ty.t.Fatal(err)
	}
}
