// Package fixes applies a checker's fixes to files without damaging them.
//
// [Run] applies fixes in memory, checks the result and repeats until nothing is left to apply. Only then does it
// write, either every changed file or none. [Diff] turns the changes into a patch. The package works on bytes: it
// knows no rule, language or encoding.
package fixes

import (
	"context"
	"fmt"
)

// Edit replaces the bytes of a file from Start up to End with Text. An empty range inserts.
type Edit struct {
	Path       string
	Start, End int
	Text       []byte
}

// Fix is a set of edits, possibly in several files, that applies whole or not at all.
type Fix struct {
	// ID names the finding that the fix removes. It must stay the same when text moves, and need not be unique.
	ID string
	// Edits must not overlap. Insertions at one offset keep their order.
	Edits []Edit
}

// Report is the result of one check.
type Report struct {
	// Fixes are in order of precedence: of two that conflict, the later waits for another round.
	Fixes []Fix
	// Files holds the bytes that were checked, for each file that a fix edits. They are never modified.
	Files map[string][]byte
	// SyntaxProblems counts, by file, what could not be parsed. A fix that raises a count is abandoned.
	SyntaxProblems map[string]int
}

// CheckFunc checks the files as they are on disk, except that overlay stands in for those it holds.
// It must not modify the overlay.
type CheckFunc func(overlay map[string][]byte) (Report, error)

// Options adjusts [Run].
type Options struct {
	// DryRun works out the changes as if every file were writable, and neither writes nor checks out.
	DryRun bool
	// CheckoutCommand, such as "p4 edit", is run before writing, with the files to be changed as further arguments.
	// No shell is involved: quotes group words, and a backslash is an ordinary character. The command runs more than
	// once only when the files do not fit on one command line.
	CheckoutCommand string
	// Dir is the working directory of the command. Empty means the current one.
	Dir string
}

// Outcome is what [Run] did.
type Outcome struct {
	Changes   []Change    // by path
	Applied   []Fix       // in order; offsets refer to the round in which each was applied
	Abandoned []Abandoned // still on offer after Changes, to which their offsets refer
	Skipped   []Skipped   // by path
}

// Change is the whole contents of a file before and after fixing.
type Change struct {
	Path          string
	Before, After []byte
}

// Abandoned is a fix that was not applied.
type Abandoned struct {
	Fix    Fix
	Reason string
}

// Skipped is a file that fixes would have changed, but that was left alone.
type Skipped struct {
	Path   string
	Reason string
}

// Run applies the fixes that check reports, until none is left or only abandoned ones are, and writes the result.
//
// A file that is read-only is skipped, and the fixes that touch it are abandoned. A file that changed since check
// read it is skipped together with every file that a fix ties to it. After an error, cancellation included, all files
// are as they were, unless the error names one that could not be restored.
func Run(ctx context.Context, check CheckFunc, opts Options) (*Outcome, error) {
	command, err := splitWords(opts.CheckoutCommand)
	if err != nil {
		return nil, fmt.Errorf("checkout command: %w", err)
	}
	skipped := skipList{}
	for {
		// Starting afresh after a skip keeps out the fixes that relied on a dropped one.
		outcome, err := converge(ctx, check, skipped)
		if err != nil {
			return nil, err
		}
		if skipped.addAliases(outcome.Changes) {
			continue
		}
		if !opts.DryRun {
			if err := checkOut(ctx, command, opts.Dir, outcome.Changes); err != nil {
				return nil, err
			}
			command = nil
			if skipped.addUnwritable(outcome) {
				continue
			}
			if err := write(ctx, distinct(outcome.Changes), replaceFile); err != nil {
				return nil, err
			}
		}
		outcome.Skipped = skipped.sorted()
		return outcome, nil
	}
}
