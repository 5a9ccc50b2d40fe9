package fixes

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	gitBase85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	// lineLengths spells the number of bytes on a line, from one.
	lineLengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

// writeBinaryPatch writes both versions whole, so that the patch can also be reversed.
func writeBinaryPatch(out *bytes.Buffer, change Change) {
	fmt.Fprintf(out, "index %x..%x\nGIT binary patch\n", blobID(change.Before), blobID(change.After))
	writeLiteral(out, change.After)
	writeLiteral(out, change.Before)
}

func blobID(content []byte) [sha1.Size]byte {
	return sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...))
}

func writeLiteral(out *bytes.Buffer, content []byte) {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write(content) // a buffer cannot fail
	packer.Close()
	fmt.Fprintf(out, "literal %d\n", len(content))
	for line := range slices.Chunk(packed.Bytes(), len(lineLengths)) {
		out.WriteByte(lineLengths[len(line)-1])
		for group := range slices.Chunk(line, 4) {
			var padded [4]byte
			copy(padded[:], group)
			value := binary.BigEndian.Uint32(padded[:])
			var digits [5]byte
			for i := range slices.Backward(digits[:]) {
				digits[i], value = gitBase85[value%85], value/85
			}
			out.Write(digits[:])
		}
		out.WriteByte('\n')
	}
	out.WriteByte('\n')
}
