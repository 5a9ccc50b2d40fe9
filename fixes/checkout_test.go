package fixes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestMain lets the test binary play a version control client: pretend-checkout ACTION FILE...
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "pretend-checkout" {
		os.Exit(m.Run())
	}
	if err := pretendCheckout(os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func pretendCheckout(action string, paths []string) error {
	if action != "edit" {
		return fmt.Errorf("unknown action %s", action)
	}
	log, _ := os.ReadFile("log")
	for _, path := range paths {
		log = fmt.Appendf(log, "[%s]", filepath.Base(path))
		if filepath.Base(path) == "locked" {
			continue
		}
		if err := os.Chmod(path, 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile("log", append(log, '\n'), 0o644)
}

func (p *project) checkoutOptions(action string) Options {
	program, err := os.Executable()
	must(p.t, err)
	return Options{CheckoutCommand: `"` + program + `" pretend-checkout ` + action, Dir: p.dir}
}

func TestCheckoutRunsOnceOnTheBatch(t *testing.T) {
	const odd = "a b; $x 'c'"
	p := newProject(t, tree{odd: "old", "locked": "old", "clean": ""})
	for _, name := range p.names {
		must(t, os.Chmod(p.path(name), 0o444))
	}
	outcome, err := Run(t.Context(), p.checker(rewrite(odd, "old", "new"), rewrite("locked", "old", "new")), p.checkoutOptions("edit"))
	must(t, err)
	p.expect(tree{odd: "new", "locked": "old", "clean": "", "log": "[" + odd + "][locked]\n"})
	p.expectSkipped(outcome, map[string]string{"locked": "read-only"})
}

func TestCheckoutDoesNotRunOnNothing(t *testing.T) {
	p := newProject(t, tree{"a": ""})
	_, err := Run(t.Context(), p.checker(), p.checkoutOptions("edit"))
	must(t, err)
	p.expect(tree{"a": ""})
}

func TestAFailedCheckoutWritesNothing(t *testing.T) {
	p := newProject(t, tree{"a&b": "old"})
	for want, opts := range map[string]Options{
		"unknown action tidy": p.checkoutOptions("tidy"),
		"absent":              {CheckoutCommand: `"` + p.path("absent") + `"`},
		"never closed":        {CheckoutCommand: `p4 "edit`},
		"would misread":       {CheckoutCommand: "checkout.BAT"},
	} {
		_, err := Run(t.Context(), p.checker(rewrite("a&b", "old", "new")), opts)
		expectError(t, err, "checkout command", want)
		p.expect(tree{"a&b": "old"})
	}
}

func TestSplitWords(t *testing.T) {
	for command, want := range map[string][]string{
		"  ":                             nil,
		" p4\t edit ":                    {"p4", "edit"},
		`"C:\Program Files\p4.exe" edit`: {`C:\Program Files\p4.exe`, "edit"},
		`\\host\p4 -d "C:\dir\" edit`:    {`\\host\p4`, "-d", `C:\dir\`, "edit"},
		`p4 --x='a "b"' "it's" "" $Y *`:  {"p4", `--x=a "b"`, "it's", "", "$Y", "*"},
	} {
		got, err := splitWords(command)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", command, err, diff)
		}
	}
}

func TestBatchesFitTheCommandLine(t *testing.T) {
	paths := strings.Fields(numbered(2000, `C:\Projects\Game\Source\Game\Private\Actor#.cpp `))
	all := batches(paths, 32000)
	for _, batch := range all {
		if line := `"` + strings.Join(batch, `" "`) + `"`; len(line) > 32000 {
			t.Errorf("a line of %d characters", len(line))
		}
	}
	if len(all) != 4 || !slices.Equal(slices.Concat(all...), paths) {
		t.Errorf("%d batches hold %d paths", len(all), len(slices.Concat(all...)))
	}
}
