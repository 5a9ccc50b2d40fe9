package fixes

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

type lineDiff = lcs.Diff

// anchor is the position, in each version, of a line that occurs once in both.
type anchor struct{ before, after int }

// diffLines compares only the stretches between anchors, because package lcs gives up after about a hundred
// differences and calls all the lines that remain changed.
func diffLines(before, after []string) []lineDiff {
	var diffs []lineDiff
	var from anchor
	for _, to := range append(longestInOrder(anchors(before, after)), anchor{len(before), len(after)}) {
		if old, fixed := before[from.before:to.before], after[from.after:to.after]; !slices.Equal(old, fixed) {
			for _, d := range lcs.DiffLines(old, fixed) {
				diffs = append(diffs, lineDiff{
					Start: from.before + d.Start, End: from.before + d.End,
					ReplStart: from.after + d.ReplStart, ReplEnd: from.after + d.ReplEnd,
				})
			}
		}
		from = anchor{to.before + 1, to.after + 1}
	}
	return diffs
}

func anchors(before, after []string) []anchor {
	inBefore, inAfter := solePositions(before), solePositions(after)
	var found []anchor
	for i, line := range before {
		if j, ok := inAfter[line]; ok && j >= 0 && inBefore[line] >= 0 {
			found = append(found, anchor{i, j})
		}
	}
	return found
}

// solePositions gives the index of each line, or -1 for a line that is repeated.
func solePositions(lines []string) map[string]int {
	positions := make(map[string]int, len(lines))
	for i, line := range lines {
		if _, repeated := positions[line]; repeated {
			i = -1
		}
		positions[line] = i
	}
	return positions
}

// longestInOrder returns the longest subsequence of anchors that is in order in both versions.
func longestInOrder(all []anchor) []anchor {
	var ends []int // ends[n] is the anchor that ends the best subsequence of length n+1
	previous := make([]int, len(all))
	for i, a := range all {
		n := sort.Search(len(ends), func(n int) bool { return all[ends[n]].after > a.after })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	longest := make([]anchor, len(ends))
	for n := len(ends) - 1; n >= 0; n-- {
		longest[n] = all[ends[n]]
		if n > 0 {
			ends[n-1] = previous[ends[n]]
		}
	}
	return longest
}
