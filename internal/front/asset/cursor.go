package asset

import (
	"encoding/binary"
	"unicode/utf16"
)

// cursor decodes little-endian fields. After its file's first failure, counts, names and objects are zero.
type cursor struct {
	*file
	data []byte
}

func (c *cursor) take(n int) []byte {
	if uint(n) > uint(len(c.data)) {
		c.overrun()
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) overrun() {
	c.data = nil
	c.fail(Damaged, "a value runs past the end of its data")
}

func (c *cursor) skipIf(present bool, n int) {
	if present {
		c.take(n)
	}
}

// end checks that everything was consumed.
func (c *cursor) end(what string) {
	if len(c.data) > 0 {
		c.fail(Damaged, what+" does not end at its size")
	}
}

func (c *cursor) u8() byte {
	if data := c.take(1); len(data) == 1 {
		return data[0]
	}
	return 0
}

func (c *cursor) u32() uint32 {
	data := c.data
	if len(data) < 4 {
		c.overrun()
		return 0
	}
	c.data = data[4:]
	return binary.LittleEndian.Uint32(data)
}

func (c *cursor) u64() uint64 {
	data := c.data
	if len(data) < 8 {
		c.overrun()
		return 0
	}
	c.data = data[8:]
	return binary.LittleEndian.Uint64(data)
}

func (c *cursor) int() int { return int(int32(c.u32())) }

func (c *cursor) guid() GUID {
	low, high := c.u64(), c.u64()
	return GUID{uint32(low), uint32(low >> 32), uint32(high), uint32(high >> 32)}
}

// bool is strict, which catches a lost position early.
func (c *cursor) bool() bool {
	value := c.u32()
	c.check(value <= 1, "a flag is neither 0 nor 1")
	return value == 1
}

// count reads the length of a list whose items take at least itemSize bytes.
func (c *cursor) count(itemSize int) int {
	n := c.int()
	if !c.check(0 <= n && int64(n)*int64(itemSize) <= int64(len(c.data)), "a list is longer than its data") {
		return 0
	}
	return n
}

// rawString is a string as it is stored, without its terminator.
type rawString struct {
	data []byte
	wide bool // UTF-16, not Latin-1
}

func (c *cursor) rawString() rawString {
	length, unit := c.int(), 1
	if length < 0 {
		length, unit = -length, 2
	}
	data := c.take(length * unit)
	if len(data) == 0 || !c.check(data[len(data)-1] == 0, "a string has no terminator") {
		return rawString{}
	}
	return rawString{data[:len(data)-unit], unit == 2}
}

func (s rawString) isASCII() bool {
	var bits byte
	for _, b := range s.data {
		bits |= b
	}
	return !s.wide && bits < 0x80
}

func (s rawString) String() string {
	if s.isASCII() {
		return string(s.data)
	}
	units := make([]uint16, 0, len(s.data))
	for i := 0; i < len(s.data); i++ {
		unit := uint16(s.data[i])
		if s.wide {
			i++
			unit |= uint16(s.data[i]) << 8
		}
		units = append(units, unit)
	}
	return string(utf16.Decode(units))
}

func (c *cursor) string() string { return c.rawString().String() }

func (c *cursor) nameRef() nameRef {
	both := c.u64()
	n := nameRef{int32(both), int32(both >> 32)}
	if !c.check(c.isName(n), noSuchName) {
		return nameRef{}
	}
	return n
}

func (c *cursor) name() string { return c.spell(c.nameRef()) }

func (c *cursor) object() object {
	o := object(c.u32())
	if !c.check(c.isObject(o), noSuchObject) {
		return 0
	}
	return o
}
