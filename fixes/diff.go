package fixes

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const contextLines = 3

// Diff returns the changes as a patch for git apply, and the directory that its file names are relative to.
//
// That is the top of the git work tree that holds the files, if there is one, because git reads names that way
// wherever it is run. Otherwise it is dir, or, if that does not hold them all, the nearest directory that does.
// Symbolic links are followed. Files with NUL bytes, such as UTF-16 text, get binary patches.
func Diff(changes []Change, dir string) (patch []byte, root string, err error) {
	changes = slices.DeleteFunc(distinct(changes), func(c Change) bool { return bytes.Equal(c.Before, c.After) })
	root = patchRoot(changes, resolve(dir))
	var out bytes.Buffer
	for _, change := range changes {
		name, err := filepath.Rel(root, change.Path)
		if err != nil {
			return nil, "", fmt.Errorf("one patch cannot span several drives: %w", err)
		}
		writeFilePatch(&out, filepath.ToSlash(name), change)
	}
	if root == resolve(dir) {
		root = dir
	}
	return out.Bytes(), root, nil
}

func patchRoot(changes []Change, dir string) string {
	if len(changes) == 0 {
		return dir
	}
	holdsAll := func(dir string) bool {
		return !slices.ContainsFunc(changes, func(c Change) bool {
			name, err := filepath.Rel(dir, c.Path)
			return err != nil || !filepath.IsLocal(name)
		})
	}
	if !holdsAll(dir) {
		dir = filepath.Dir(changes[0].Path)
		for !holdsAll(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top
		}
		if top == filepath.Dir(top) {
			return dir
		}
	}
}

func writeFilePatch(out *bytes.Buffer, name string, change Change) {
	from, to := quoteName("a/"+name), quoteName("b/"+name)
	fmt.Fprintf(out, "diff --git %s %s\n", from, to)
	if bytes.IndexByte(change.Before, 0) >= 0 || bytes.IndexByte(change.After, 0) >= 0 {
		writeBinaryPatch(out, change)
		return
	}
	if strings.Contains(name, " ") { // a tab marks where such a name ends
		from, to = from+"\t", to+"\t"
	}
	fmt.Fprintf(out, "--- %s\n+++ %s\n", from, to)
	// To git only LF ends a line, and CR is part of the text.
	before, after := slices.Collect(strings.Lines(string(change.Before))), slices.Collect(strings.Lines(string(change.After)))
	for diffs := diffLines(before, after); len(diffs) > 0; {
		n := 1
		for n < len(diffs) && diffs[n].Start-diffs[n-1].End <= 2*contextLines {
			n++
		}
		writeHunk(out, before, after, diffs[:n])
		diffs = diffs[n:]
	}
}

func writeHunk(out *bytes.Buffer, before, after []string, diffs []lineDiff) {
	first, last := diffs[0], diffs[len(diffs)-1]
	leading, trailing := min(contextLines, first.Start), min(contextLines, len(before)-last.End)
	fmt.Fprintf(out, "@@ -%s +%s @@\n",
		hunkRange(first.Start-leading, last.End+trailing), hunkRange(first.ReplStart-leading, last.ReplEnd+trailing))
	at := first.Start - leading
	for _, diff := range diffs {
		writeLines(out, ' ', before[at:diff.Start])
		writeLines(out, '-', before[diff.Start:diff.End])
		writeLines(out, '+', after[diff.ReplStart:diff.ReplEnd])
		at = diff.End
	}
	writeLines(out, ' ', before[at:at+trailing])
}

func hunkRange(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

func writeLines(out *bytes.Buffer, mark byte, lines []string) {
	for _, line := range lines {
		out.WriteByte(mark)
		out.WriteString(line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

// quoteName spells a name as git does: if any byte is unusual, in quotes and with escapes.
func quoteName(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if escaped.Len() == len(name) {
		return name
	}
	return `"` + escaped.String() + `"`
}
