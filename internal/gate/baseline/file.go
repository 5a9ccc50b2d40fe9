package baseline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/base/source"
)

const version = 2

// The header holds no count or date, which would conflict in every merge.
const header = `# Findings that replint does not report. Written by "replint baseline".
# Each line is a rule, a symbol, a fingerprint and a severity. In a merge, keep the lines of both sides.
`

// noSymbol keeps every entry at three fields or more, so that a line cut short is noticed.
const noSymbol = "-"

// Marshal returns the text of a baseline that holds the findings, and those kept entries that none of them replaces.
func Marshal(findings []diag.Finding, keep ...Entry) ([]byte, error) {
	var entries []Entry
	found := make(map[string]bool, len(findings))
	for _, f := range findings {
		found[f.Fingerprint] = true
		entries = append(entries, Entry{f.Rule, strings.Join(strings.FieldsFunc(f.Symbol, separates), " "), f.Fingerprint, f.Severity})
	}
	entries = append(entries, slices.DeleteFunc(slices.Clone(keep), func(e Entry) bool { return found[e.Fingerprint] })...)
	var out bytes.Buffer
	fmt.Fprintf(&out, "%sversion %d\n\n", header, version)
	for _, e := range sorted(entries) {
		if !isWord(e.Rule) || !isWord(e.Fingerprint) {
			return nil, fmt.Errorf("cannot record %q in %q with the fingerprint %q", e.Rule, e.Symbol, e.Fingerprint)
		}
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", e.Rule, cmp.Or(e.Symbol, noSymbol), e.Fingerprint, e.Severity)))
	}
	return out.Bytes(), nil
}

func separates(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

func isWord(text string) bool { return text != "" && !strings.ContainsFunc(text, separates) }

func sorted(entries []Entry) []Entry {
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Symbol, b.Symbol),
			cmp.Compare(a.Fingerprint, b.Fingerprint), cmp.Compare(a.Severity, b.Severity))
	})
	return slices.Compact(entries)
}

// Load reads a baseline. The error for a missing file matches fs.ErrNotExist.
func Load(path string) (*Baseline, error) {
	file, err := source.Overlay(nil).Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the baseline %s: %w", path, err)
	}
	var p parser
	for n := 1; n <= file.LineCount(); n++ {
		if err := p.line(strings.TrimSpace(file.Line(n).Text())); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, n, err)
		}
	}
	if p.version == 0 {
		return nil, fmt.Errorf("%s:1: %w", path, errNotBaseline)
	}
	lacksSeverity := slices.ContainsFunc(p.entries, func(e Entry) bool { return e.Severity == 0 })
	return &Baseline{Entries: sorted(p.entries), Outdated: p.version < version || lacksSeverity}, nil
}

var errNotBaseline = fmt.Errorf(`not a baseline, which starts with "version %d": write one with "replint baseline"`, version)

type parser struct {
	version int // the newest that a line has stated; a merge may leave several
	entries []Entry
}

func (p *parser) line(line string) error {
	fields := strings.Fields(line)
	if comment := slices.IndexFunc(fields, func(field string) bool { return field[0] == '#' }); comment >= 0 {
		fields = fields[:comment]
	}
	switch {
	case len(fields) == 0:
		return nil
	case isConflictMarker(line):
		return errors.New("unresolved merge conflict in the baseline: delete the markers and keep the lines of both sides")
	case len(fields) == 2 && fields[0] == "version":
		stated, err := parseVersion(fields[1])
		p.version = max(p.version, stated)
		return err
	case p.version == 0:
		return errNotBaseline
	}
	entry, ok := p.entry(fields)
	if !ok {
		return fmt.Errorf("expected a rule, a symbol, a fingerprint and, from version 2, a severity; found %.120q", line)
	}
	p.entries = append(p.entries, entry)
	return nil
}

var fingerprintForm = lazy.Regexp(`^[0-9a-f]+:[0-9]+$`)

// entry reads a line of either version, since a merge or a run on part of a project leaves both in one file.
func (p *parser) entry(fields []string) (e Entry, ok bool) {
	if severity, err := diag.ParseSeverity(fields[len(fields)-1]); err == nil {
		e.Severity, fields = severity, fields[:len(fields)-1]
	}
	if len(fields) < 3 {
		return e, false
	}
	last := len(fields) - 1
	e.Rule, e.Symbol, e.Fingerprint = fields[0], strings.Join(fields[1:last], " "), fields[last]
	if e.Symbol == noSymbol {
		e.Symbol = ""
	}
	return e, p.version == 1 || fingerprintForm().MatchString(e.Fingerprint)
}

// isConflictMarker knows git's markers of seven characters and Perforce's of four.
func isConflictMarker(line string) bool {
	return slices.ContainsFunc([]string{"<<<<", "====", ">>>>", "||||"}, func(marker string) bool {
		return strings.HasPrefix(line, marker)
	})
}

func parseVersion(text string) (int, error) {
	found, err := strconv.Atoi(text)
	switch {
	case err != nil || found < 1:
		return 0, fmt.Errorf("invalid baseline version %.20q", text)
	case found > version:
		return 0, fmt.Errorf("baseline version %d is newer than version %d, which this replint reads: upgrade replint", found, version)
	}
	return found, nil
}
