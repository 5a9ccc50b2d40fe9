package fixes

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// tree holds the contents of files, by name.
type tree map[string]string

// project is a directory and a toy checker for it, in which "BAD" is a syntax problem.
type project struct {
	t      *testing.T
	dir    string
	names  []string
	checks int
}

// rule returns the fixes for files, with names for paths.
type rule func(files tree) []Fix

func newProject(t *testing.T, files tree) *project {
	t.Helper()
	p := &project{t: t, dir: resolve(t.TempDir())}
	for name, content := range files {
		p.names = append(p.names, name)
		must(t, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
		p.write(name, content)
	}
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, content string) {
	must(p.t, os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p *project) checker(rules ...rule) CheckFunc {
	return func(overlay map[string][]byte) (Report, error) {
		p.checks++
		report := Report{Files: map[string][]byte{}, SyntaxProblems: map[string]int{}}
		files := tree{}
		for _, name := range p.names {
			path := p.path(name)
			content, ok := overlay[path]
			if !ok {
				var err error
				if content, err = os.ReadFile(path); err != nil {
					return report, err
				}
			}
			files[name], report.Files[path] = string(content), content
			report.SyntaxProblems[path] = bytes.Count(content, []byte("BAD"))
		}
		for _, rule := range rules {
			for _, fix := range rule(files) {
				for i := range fix.Edits {
					fix.Edits[i].Path = p.path(fix.Edits[i].Path)
				}
				report.Fixes = append(report.Fixes, fix)
			}
		}
		return report, nil
	}
}

func (p *project) run(rules ...rule) *Outcome {
	p.t.Helper()
	outcome, err := Run(p.t.Context(), p.checker(rules...), Options{})
	must(p.t, err)
	return outcome
}

// expect compares the whole directory, so it also notices temporary files.
func (p *project) expect(want tree) {
	p.t.Helper()
	got := tree{}
	must(p.t, fs.WalkDir(os.DirFS(p.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(p.path(name))
		got[name] = string(content)
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		p.t.Errorf("files (-want +got):\n%s", diff)
	}
}

func (p *project) expectSkipped(outcome *Outcome, want map[string]string) {
	p.t.Helper()
	got := map[string]string{}
	for _, skipped := range outcome.Skipped {
		got[filepath.Base(skipped.Path)] = skipped.Reason
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.t.Errorf("skipped (-want +got):\n%s", diff)
	}
}

func expectAbandoned(t *testing.T, outcome *Outcome, want ...string) {
	t.Helper()
	var got []string
	for _, abandoned := range outcome.Abandoned {
		got = append(got, abandoned.Fix.ID+": "+abandoned.Reason)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("abandoned (-want +got):\n%s", diff)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v does not mention %q", err, part)
		}
	}
}

func edit(name string, start, end int, text string) Edit { return Edit{name, start, end, []byte(text)} }

// rewrite offers one fix for each match of pattern, which is also its ID.
func rewrite(name, pattern, template string) rule {
	re := regexp.MustCompile(pattern)
	return func(files tree) (found []Fix) {
		for _, m := range re.FindAllStringSubmatchIndex(files[name], -1) {
			found = append(found, Fix{pattern, []Edit{{name, m[0], m[1], re.ExpandString(nil, template, files[name], m)}}})
		}
		return found
	}
}

// needing makes each fix of r also put a line at the top of a file that lacks it.
func needing(r rule, name, line string) rule {
	return func(files tree) []Fix {
		found := r(files)
		for i := range found {
			if !strings.Contains(files[name], line) {
				found[i].Edits = append(found[i].Edits, edit(name, 0, 0, line))
			}
		}
		return found
	}
}
