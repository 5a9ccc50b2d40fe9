// Package source holds users' files: their bytes, their text, and positions in both.
package source

import (
	"path/filepath"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// File is one immutable version of a file. Offsets everywhere refer to Text; RawOffset maps them to Raw.
type File struct {
	Path     string // absolute
	Raw      []byte // as stored; never modified
	Text     string // valid UTF-8, without a byte order mark, line endings untouched
	Encoding Encoding
	Node     *Node // set if the file stands for a place in a Blueprint

	bom        int
	linesOnce  sync.Once
	lineStarts []int32
}

// New decodes raw, which the caller must not modify afterwards.
func New(path string, raw []byte) *File {
	f := &File{Path: path, Raw: raw}
	f.Encoding, f.bom = detect(raw)
	if f.Encoding == UTF8 {
		f.shareBytes()
		return f
	}
	body := raw[f.bom:]
	var text strings.Builder
	text.Grow(len(body))
	for r := range f.Encoding.characters(body) {
		text.WriteRune(r)
	}
	f.Text = text.String()
	return f
}

// shareBytes makes Text a view of Raw, which halves the memory that a large project needs.
func (f *File) shareBytes() {
	body := f.Raw[f.bom:]
	f.Text = unsafe.String(unsafe.SliceData(body), len(body))
}

// Span is a half-open range of a file's text.
type Span struct {
	File       *File
	Start, End int
}

// Span returns the range of the text from start up to end.
func (f *File) Span(start, end int) Span { return Span{f, start, end} }

// Text returns what the span covers.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// From returns the position of the span's first character.
func (s Span) From() Position { return s.File.Position(s.Start) }

// To returns the position just after the span.
func (s Span) To() Position { return s.File.Position(s.End) }

// Cite says where the span starts, in a file of the given name: "Gun.cpp:12". An asset has no lines, so a place in one is
// "BP_Gun.uasset (EventGraph > Fire)".
func (s Span) Cite(name string) string {
	if s.Node() == nil {
		return name + ":" + strconv.Itoa(s.From().Line)
	}
	if way := s.Node().String(); way != "" {
		return name + " (" + way + ")"
	}
	return name
}

// Brief cites the span without its file's folder.
func (s Span) Brief() string { return s.Cite(filepath.Base(s.File.Path)) }

// Position is a place as people count: from 1, with columns in code points.
type Position struct {
	Line, Column int
}

// lines returns where each line starts. LF, CRLF and a lone CR all end a line.
func (f *File) lines() []int32 {
	f.linesOnce.Do(func() {
		starts := make([]int32, 1, len(f.Text)/32+1)
		end := 0
		for line := range strings.Lines(f.Text) {
			start := end
			end += len(line)
			for inner := strings.TrimSuffix(line, "\r\n"); strings.IndexByte(inner, '\r') >= 0; {
				size := strings.IndexByte(inner, '\r') + 1
				inner, start = inner[size:], start+size
				starts = append(starts, int32(start))
			}
			if strings.HasSuffix(line, "\n") {
				starts = append(starts, int32(end))
			}
		}
		f.lineStarts = starts
	})
	return f.lineStarts
}

// LineCount returns the number of lines, counting the empty one after a final line ending.
func (f *File) LineCount() int { return len(f.lines()) }

// Position converts an offset.
func (f *File) Position(offset int) Position {
	line := f.LineAt(offset)
	return Position{line, utf8.RuneCountInString(f.Text[f.lines()[line-1]:offset]) + 1}
}

// LineAt returns the number of the line that holds an offset.
func (f *File) LineAt(offset int) int {
	starts := f.lines()
	return sort.Search(len(starts), func(i int) bool { return int(starts[i]) > offset })
}

// Line returns a line without its ending. A number outside the file gives an empty span at the nearest end.
func (f *File) Line(number int) Span {
	starts := f.lines()
	if number < 1 {
		return f.Span(0, 0)
	}
	if number > len(starts) {
		return f.Span(len(f.Text), len(f.Text))
	}
	start, end := int(starts[number-1]), len(f.Text)
	if number < len(starts) {
		end = int(starts[number])
	}
	return f.Span(start, start+len(strings.TrimRight(f.Text[start:end], "\r\n")))
}

// UTF16Column returns the number of UTF-16 code units on the line before offset.
func (f *File) UTF16Column(offset int) int {
	units := 0
	for _, r := range f.Text[f.Line(f.Position(offset).Line).Start:offset] {
		units += utf16.RuneLen(r)
	}
	return units
}

// UTF16Offset is the inverse of UTF16Column. A column past the end of the line gives the end of the line.
func (f *File) UTF16Offset(line, units int) int {
	span := f.Line(line)
	for i, r := range span.Text() {
		if units <= 0 {
			return span.Start + i
		}
		units -= utf16.RuneLen(r)
	}
	return span.End
}

// Indent returns the white space that starts the line holding offset.
func (f *File) Indent(offset int) string {
	line := f.Line(f.Position(offset).Line).Text()
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Newline returns the line ending in use at offset, which matters in files with mixed endings.
func (f *File) Newline(offset int) string {
	for line := f.Position(offset).Line; line >= 1; line-- {
		if line < f.LineCount() {
			return f.Text[f.Line(line).End:f.lines()[line]]
		}
	}
	return "\n"
}
