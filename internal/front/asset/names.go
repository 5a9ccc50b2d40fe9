package asset

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// foldedHash takes eight bytes at a time, without the bit in which the two cases of an ASCII letter differ.
func foldedHash(text []byte) (hash uint64, isASCII bool) {
	const caseBits, highBits, multiplier = 0x2020202020202020, 0x8080808080808080, 0x9E3779B97F4A7C15
	var all uint64
	hash = uint64(len(text)) * multiplier
	for len(text) > 0 {
		var word uint64
		if len(text) >= 8 {
			word, text = binary.LittleEndian.Uint64(text), text[8:]
		} else {
			for _, b := range text {
				word = word<<8 | uint64(b)
			}
			text = nil
		}
		high, low := bits.Mul64(hash^(word|caseBits), multiplier)
		hash, all = high^low, all|word
	}
	return hash, all&highBits == 0
}

func hashName(name string) uint64 {
	hash, isASCII := foldedHash([]byte(name))
	if !isASCII {
		hash, _ = foldedHash([]byte(strings.ToLower(name)))
	}
	return hash
}

func (s rawString) hash() uint64 {
	if hash, isASCII := foldedHash(s.data); isASCII && !s.wide {
		return hash
	}
	return hashName(s.String())
}

// internTable keeps recent names by their hashes. Most names are in many packages.
type internTable [1 << 12]string

func (t *internTable) spell(s rawString) string {
	if len(s.data) == 0 {
		return ""
	}
	hash, isASCII := foldedHash(s.data)
	if !isASCII || s.wide {
		return s.String()
	}
	known := &t[hash%uint64(len(t))]
	if *known != string(s.data) {
		*known = string(s.data)
	}
	return *known
}

// nameIndex leads from the hash of a name to the classes whose files have it. The entries of each bucket lie together.
type nameIndex struct {
	starts  []int32 // by bucket, with one more for the end
	entries []nameEntry
}

type nameEntry struct {
	hash  uint32
	class int32
}

const nameBuckets = 1 << 12

func indexNames(classes []*Class) nameIndex {
	starts := make([]int32, nameBuckets+1)
	for _, c := range classes {
		for _, hash := range c.Asset.names {
			starts[hash%nameBuckets+1]++
		}
	}
	for i := range nameBuckets {
		starts[i+1] += starts[i]
	}
	entries, next := make([]nameEntry, starts[nameBuckets]), slices.Clone(starts)
	for i, c := range classes {
		for _, hash := range c.Asset.names {
			entries[next[hash%nameBuckets]] = nameEntry{hash, int32(i)}
			next[hash%nameBuckets]++
		}
	}
	return nameIndex{starts, entries}
}

// find returns, in order, the places of the classes that have any of some names.
func (x nameIndex) find(hashes []uint32) (classes []int32) {
	for _, hash := range hashes {
		for _, entry := range x.entries[x.starts[hash%nameBuckets]:x.starts[hash%nameBuckets+1]] {
			if entry.hash == hash {
				classes = append(classes, entry.class)
			}
		}
	}
	slices.Sort(classes)
	return slices.Compact(classes)
}
