package cpp

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// mentionTable maps the hash of an identifier to the positions of the bodies that spell it, or of the classes that declare it, as
// buckets in one array.
type mentionTable struct {
	starts  []int32
	entries []mention
}

type mention struct {
	hash uint32
	item int32
}

func (t *mentionTable) bucket(hash uint32) int { return int(hash % uint32(len(t.starts)-2)) }

// PrepareMentions does at once what the first question about mentions would wait for.
func (ix *Index) PrepareMentions() {
	ix.mentions()
	ix.MacrosSpelling("")
}

func (ix *Index) buildMentions() *mentionTable {
	names := make([][]uint32, len(ix.bodies))
	for i, b := range ix.bodies {
		names[i] = b.def.Body.Names()
	}
	return newMentionTable(names)
}

func newMentionTable(items [][]uint32) *mentionTable {
	total := 0
	for _, hashes := range items {
		total += len(hashes)
	}
	t := &mentionTable{starts: make([]int32, 1<<bits.Len(uint(total/16))+3), entries: make([]mention, total)}
	for _, hashes := range items {
		for _, hash := range hashes {
			t.starts[t.bucket(hash)+2]++
		}
	}
	for i := 1; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	// Filling moves each bucket's start to the next one's, which is why counting began one place further on.
	for i, hashes := range items {
		for _, hash := range hashes {
			next := &t.starts[t.bucket(hash)+1]
			t.entries[*next] = mention{hash, int32(i)}
			*next++
		}
	}
	return t
}

// hashesOf yields the hashes of the identifiers, and of the macros that can produce them.
func (ix *Index) hashesOf(identifiers []string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, identifier := range identifiers {
			if !yield(cppparse.Hash(identifier)) {
				return
			}
			for _, macro := range ix.macros.Producing(identifier) {
				if !yield(cppparse.Hash(macro)) {
					return
				}
			}
		}
	}
}

func (t *mentionTable) candidates(hash uint32) []mention {
	bucket := t.bucket(hash)
	return t.entries[t.starts[bucket]:t.starts[bucket+1]]
}

// Mentions returns, in file order and without parsing, the functions that may spell any of the identifiers in their
// header, their body or a macro they use. It can include others.
func (ix *Index) Mentions(identifiers ...string) []*sym.Function {
	found := make([]int32, 0, 64)
	for hash := range ix.hashesOf(identifiers) {
		for _, entry := range ix.mentions().candidates(hash) {
			if entry.hash == hash {
				found = append(found, entry.item)
			}
		}
	}
	slices.Sort(found)
	found = slices.Compact(found)
	functions := make([]*sym.Function, len(found))
	for i, b := range found {
		functions[i] = ix.functionOf(ix.bodies[b])
	}
	return functions
}

// MentionedMoreThan reports whether Mentions would return more functions than limit, without listing them all.
func (ix *Index) MentionedMoreThan(limit int, identifiers ...string) bool {
	for hash := range ix.hashesOf(identifiers) {
		for _, entry := range ix.mentions().candidates(hash) {
			if entry.hash != hash {
				continue
			}
			if limit--; limit < 0 {
				return true
			}
		}
	}
	return false
}

// Mentions reports whether the function is among those that Index.Mentions returns.
func Mentions(fn *sym.Function, identifiers ...string) bool {
	if DefOf(fn) == nil {
		return false
	}
	for hash := range functionOrigin(fn).ix.hashesOf(identifiers) {
		if slices.Contains(DefOf(fn).Body.Names(), hash) {
			return true
		}
	}
	return false
}
