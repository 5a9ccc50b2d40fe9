package index

import (
	"math/bits"
	"slices"

	"github.com/replint/replint/cppparse"
)

// mentionTable maps the hash of an identifier to the bodies that spell it, as buckets in one array.
type mentionTable struct {
	starts  []int32
	entries []mention
}

type mention struct {
	hash uint32
	body int32
}

func (t *mentionTable) bucket(hash uint32) int { return int(hash % uint32(len(t.starts)-2)) }

func (ix *Index) buildMentions() *mentionTable {
	total := 0
	for _, b := range ix.bodies {
		total += len(b.def.Body.Names())
	}
	t := &mentionTable{starts: make([]int32, 1<<bits.Len(uint(total/16))+3), entries: make([]mention, total)}
	for _, b := range ix.bodies {
		for _, hash := range b.def.Body.Names() {
			t.starts[t.bucket(hash)+2]++
		}
	}
	for i := 1; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	// Filling moves each bucket's start to the next one's, which is why counting began one place further on.
	for i, b := range ix.bodies {
		for _, hash := range b.def.Body.Names() {
			next := &t.starts[t.bucket(hash)+1]
			t.entries[*next] = mention{hash, int32(i)}
			*next++
		}
	}
	return t
}

// Mentions returns, in file order and without parsing, the functions that may spell any of the identifiers in their
// header, their body or a macro they use. It can include others.
func (ix *Index) Mentions(identifiers ...string) []*Function {
	t := ix.mentions()
	var found []int32
	for _, identifier := range identifiers {
		for _, name := range append(ix.macros.Producing(identifier), identifier) {
			hash := cppparse.Hash(name)
			bucket := t.bucket(hash)
			for _, entry := range t.entries[t.starts[bucket]:t.starts[bucket+1]] {
				if entry.hash == hash {
					found = append(found, entry.body)
				}
			}
		}
	}
	slices.Sort(found)
	found = slices.Compact(found)
	functions := make([]*Function, len(found))
	for i, b := range found {
		functions[i] = ix.functionOf(ix.bodies[b])
	}
	return functions
}
