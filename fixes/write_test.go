package fixes

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestReadOnlyFilesDropTheirFixesWhole(t *testing.T) {
	p := newProject(t, tree{"a.cpp": " mark old", "b.cpp": " mark", "Build.cs": ""})
	must(t, os.Chmod(p.path("Build.cs"), 0o444))
	outcome := p.run(
		needing(rewrite("a.cpp", "mark", "MARK"), "Build.cs", "NetCore\n"),
		rewrite("a.cpp", "old", "new"),
		// This one comes up a round later, and by then relies on the first for its dependency.
		func(files tree) []Fix {
			if files["a.cpp"] == " mark old" {
				return nil
			}
			return needing(rewrite("b.cpp", "mark", "MARK"), "Build.cs", "NetCore\n")(files)
		})
	p.expect(tree{"a.cpp": " mark new", "b.cpp": " mark", "Build.cs": ""})
	p.expectSkipped(outcome, map[string]string{"Build.cs": "read-only"})
	expectAbandoned(t, outcome, "mark: it edits a skipped file: read-only", "mark: it edits a skipped file: read-only")
}

func TestADryRunIncludesReadOnlyFilesAndTouchesNothing(t *testing.T) {
	p := newProject(t, tree{"a": "old"})
	must(t, os.Chmod(p.path("a"), 0o444))
	outcome, err := Run(t.Context(), p.checker(rewrite("a", "old", "new")), Options{DryRun: true, CheckoutCommand: p.path("missing")})
	must(t, err)
	p.expect(tree{"a": "old"})
	if len(outcome.Changes) != 1 || string(outcome.Changes[0].After) != "new" {
		t.Errorf("changes: %q", outcome.Changes)
	}
}

func TestAChangedFileIsLeftAloneWithThoseTiedToIt(t *testing.T) {
	p := newProject(t, tree{"a.h": "1", "a.cpp": " x y old", "Build.cs": "", "free": "old"})
	outcome := p.run(
		needing(rewrite("a.cpp", "x", "X"), "a.h", "for X\n"), needing(rewrite("a.cpp", "y", "Y"), "Build.cs", "for Y\n"),
		rewrite("a.cpp", "old", "new"), rewrite("free", "old", "new"),
		func(tree) []Fix { p.write("a.h", "2"); return nil })
	p.expect(tree{"a.h": "2", "a.cpp": " x y old", "Build.cs": "", "free": "new"})
	const tied = "tied by a fix to a.h, which changed since it was read"
	p.expectSkipped(outcome, map[string]string{"a.h": "changed since it was read", "a.cpp": tied, "Build.cs": tied})
}

func linkedProject(t *testing.T) *project {
	p := newProject(t, tree{"real/a": "old x"})
	if err := os.Symlink(filepath.Join("real", "a"), p.path("link")); err != nil {
		t.Skip("symbolic links are not available:", err)
	}
	if _, err := os.Readlink(p.path("link")); err != nil {
		t.Skip("symbolic links are not available:", err)
	}
	p.names = append(p.names, "link")
	return p
}

func TestSymlinksAreKept(t *testing.T) {
	p := linkedProject(t)
	p.run(rewrite("link", "old", "new"))
	p.expect(tree{"real/a": "new x", "link": "new x"})
	_, err := os.Readlink(p.path("link"))
	must(t, err)
}

func TestOneFileUnderTwoNames(t *testing.T) {
	p := linkedProject(t)
	p.expectSkipped(p.run(rewrite("link", "old", "new"), rewrite("real/a", "old", "new")), map[string]string{})
	p.expect(tree{"real/a": "new x", "link": "new x"})

	outcome := p.run(rewrite("link", "new", "first"), rewrite("real/a", "x", "second"))
	p.expectSkipped(outcome, map[string]string{"a": "also fixed under the name " + p.path("link")})
	p.expect(tree{"real/a": "first x", "link": "first x"})
}

func TestModesAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	for _, mode := range []os.FileMode{0o600, 0o666, 0o750} {
		p := newProject(t, tree{"a": "old"})
		must(t, os.Chmod(p.path("a"), mode))
		p.run(rewrite("a", "old", "new"))
		p.expect(tree{"a": "new"})
		if info, err := os.Stat(p.path("a")); err != nil || info.Mode() != mode {
			t.Errorf("mode %v became %v (%v)", mode, info, err)
		}
	}
}

var unfixed = tree{"a.h": "old", "a.cpp": "old", "Build.cs": "old"}

func threeFileFix(t *testing.T) (*project, []Change) {
	p := newProject(t, unfixed)
	var changes []Change
	for _, name := range []string{"a.h", "a.cpp", "Build.cs"} {
		changes = append(changes, Change{p.path(name), []byte("old"), []byte("new")})
	}
	return p, changes
}

func TestAFailureHalfwayIsRolledBack(t *testing.T) {
	for failing := range 3 {
		p, changes := threeFileFix(t)
		saved := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
		must(t, os.Chtimes(p.path("a.h"), saved, saved))
		err := write(t.Context(), changes, func(from, to string) error {
			if to == changes[failing].Path {
				return errors.New("device failure")
			}
			return replaceFile(from, to)
		})
		expectError(t, err, changes[failing].Path, "device failure", "no file was changed")
		p.expect(unfixed)
		if info, err := os.Stat(p.path("a.h")); err != nil || !info.ModTime().Equal(saved) {
			t.Errorf("the restored file looks edited: %v, %v", info, err)
		}
	}
}

func TestAFailureWhileStagingLeavesNothing(t *testing.T) {
	p, changes := threeFileFix(t)
	changes[2].Path = p.path("deleted")
	expectError(t, write(t.Context(), changes, replaceFile), "deleted", "no file was changed")
	p.expect(unfixed)
}

func TestASaveDuringWritingIsNotOverwritten(t *testing.T) {
	p, changes := threeFileFix(t)
	err := write(t.Context(), changes, func(from, to string) error {
		p.write("Build.cs", "own")
		return replaceFile(from, to)
	})
	expectError(t, err, "changed since it was read")
	p.expect(tree{"a.h": "old", "a.cpp": "old", "Build.cs": "own"})
}

func TestAFailedRollbackKeepsTheOriginal(t *testing.T) {
	p, changes := threeFileFix(t)
	var calls []string
	err := write(t.Context(), changes, func(from, to string) error {
		if calls = append(calls, from); len(calls) > 1 {
			return errors.New("device failure")
		}
		return replaceFile(from, to)
	})
	backup := calls[len(calls)-1]
	expectError(t, err, "cannot restore "+p.path("a.h"), backup)
	p.expect(tree{"a.h": "new", filepath.Base(backup): "old", "a.cpp": "old", "Build.cs": "old"})
}

func TestCancellingWhileWriting(t *testing.T) {
	p, changes := threeFileFix(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := write(ctx, changes, func(from, to string) error {
		cancel()
		return replaceFile(from, to)
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	p.expect(unfixed)
}

func TestCancellingWhileChecking(t *testing.T) {
	p := newProject(t, unfixed)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, p.checker(rewrite("a.h", "old", "new"), func(files tree) []Fix {
		if files["a.h"] == "new" {
			cancel()
		}
		return nil
	}), Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	p.expect(unfixed)
}
