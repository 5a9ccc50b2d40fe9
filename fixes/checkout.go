package fixes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Windows runs a batch file through cmd.exe, which takes a shorter line and gives meaning to some characters.
const (
	batchFileLineLimit = 8000
	batchFileSpecials  = `&|<>^%!"`
)

// checkOut runs command on the files that are about to change.
func checkOut(ctx context.Context, command []string, dir string, changes []Change) error {
	if len(command) == 0 {
		return nil
	}
	paths := checkoutPaths(changes)
	limit := commandLineLimit
	if isBatchFile(command[0], dir) {
		limit = batchFileLineLimit
		if i := slices.IndexFunc(paths, func(p string) bool { return strings.ContainsAny(p, batchFileSpecials) }); i >= 0 {
			return fmt.Errorf("the checkout command is a batch file, which would misread the name %s; no file was changed", paths[i])
		}
	}
	for _, batch := range batches(paths, limit-argumentsLength(command...)) {
		cmd := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], batch)...)
		cmd.Dir = dir
		cmd.WaitDelay = time.Second // a process that the command leaves running may hold its output open
		output, err := cmd.CombinedOutput()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
			said := strings.TrimRightFunc("\n"+string(output), unicode.IsSpace)
			return fmt.Errorf("checkout command %s failed: %w; no file was changed%s", command[0], err, said)
		}
	}
	return nil
}

// checkoutPaths returns absolute paths, which cannot be taken for options. Only a link to the file itself is
// followed, because a workspace may be known to its server by a linked directory.
func checkoutPaths(changes []Change) []string {
	var paths []string
	for _, change := range changes {
		path, err := filepath.Abs(change.Path)
		if info, statErr := os.Lstat(change.Path); err != nil || statErr == nil && info.Mode()&fs.ModeSymlink != 0 {
			path = resolve(change.Path)
		}
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func isBatchFile(program, dir string) bool {
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		program = filepath.Join(resolve(dir), program)
	}
	if path, err := exec.LookPath(program); err == nil {
		program = path
	}
	extension := strings.ToLower(filepath.Ext(program))
	return extension == ".bat" || extension == ".cmd"
}

// batches divides paths into as few command lines as possible.
func batches(paths []string, room int) [][]string {
	var all [][]string
	used := 0
	for _, path := range paths {
		length := argumentsLength(path)
		if len(all) == 0 || used+length > room {
			all, used = append(all, nil), 0
		}
		all[len(all)-1] = append(all[len(all)-1], path)
		used += length
	}
	return all
}

// argumentsLength allows for a space and a pair of quotes with each argument.
func argumentsLength(arguments ...string) int {
	return len(strings.Join(arguments, "")) + 3*len(arguments)
}

// splitWords splits at white space outside single or double quotes. Backslashes are kept, for Windows paths.
func splitWords(command string) ([]string, error) {
	var (
		words  []string
		word   strings.Builder
		inWord bool
		quote  rune
	)
	for _, r := range command + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			inWord = true
		case inWord:
			words = append(words, word.String())
			word.Reset()
			inWord = false
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("the quote %c is never closed", quote)
	}
	return words, nil
}
