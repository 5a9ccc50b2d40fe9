package source

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func TestEncodingsDecodeAndMapBack(t *testing.T) {
	cases := []struct {
		want    Encoding
		encoder encoding.Encoding
		comment string
	}{
		{UTF8, unicode.UTF8, "체력 😀"},
		{UTF8, unicode.UTF8BOM, "체력"},
		{UTF16LE, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "체력 😀"},
		{UTF16LE, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "체력"},
		{UTF16BE, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "체력"},
		{CP949, codePages[CP949], "서버에서 체력을 바꾼다"},
		{GBK, codePages[GBK], "在服务器上修改生命值"},
		{ShiftJIS, codePages[ShiftJIS], "サーバーで変更可能"}, // the last character ends in a backslash byte
	}
	for _, c := range cases {
		text := "// " + c.comment + "\r\nint Ammo;"
		raw, err := c.encoder.NewEncoder().Bytes([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		f := New("a.h", raw)
		if f.Encoding != c.want || f.Text != text {
			t.Fatalf("%s: read as %s: %q", c.want, f.Encoding, f.Text)
		}
		for _, piece := range []string{"Ammo", c.comment} {
			at := strings.Index(text, piece)
			encoded, err := f.Encode(piece)
			if stored := raw[f.RawOffset(at):f.RawOffset(at+len(piece))]; err != nil || !bytes.Equal(encoded, stored) {
				t.Errorf("%s: %q is stored as %x but encoded as %x (%v)", c.want, piece, stored, encoded, err)
			}
		}
	}
}

func TestStrayBytesAreNeverGuessedAt(t *testing.T) {
	f := New("a.h", []byte("// \xa9 caf\xe9\nint A;"))
	if f.Encoding != Mixed || f.RawOffset(strings.Index(f.Text, "int")) != 10 {
		t.Fatalf("read as %s: %q", f.Encoding, f.Text)
	}
	if _, err := f.Encode("\ufffd"); err == nil {
		t.Error("two different stray bytes were encoded as one")
	}
}

func TestPositions(t *testing.T) {
	f := New("a.h", []byte("\xef\xbb\xbfa\r\n\t😀b\rc\nd"))
	b := strings.Index(f.Text, "b")
	if got := f.Position(b); got != (Position{2, 3}) {
		t.Errorf("Position = %v", got)
	}
	if f.UTF16Column(b) != 3 || f.UTF16Offset(2, 3) != b || f.UTF16Offset(2, 99) != b+1 {
		t.Error("UTF-16 columns do not round-trip")
	}
	if got := f.Newline(0) + f.Newline(b) + f.Newline(len(f.Text)); got != "\r\n\r\n" {
		t.Errorf("line endings = %q", got)
	}
	if f.LineCount() != 4 || f.Line(3).Text() != "c" || f.Indent(b) != "\t" {
		t.Error("lines are split wrongly")
	}
}

func TestOverlay(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.h")
	if f, err := (Overlay{path: []byte("unsaved")}).Read(path); err != nil || f.Text != "unsaved" {
		t.Errorf("overlay not read: %v", err)
	}
	if _, err := Overlay(nil).Read(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	if _, err := Overlay(nil).Read(dir); err == nil || err.Error() != "not a regular file" {
		t.Errorf("folder: %v", err)
	}
}

func TestCitingGivesAnAssetNoLine(t *testing.T) {
	text := &File{Path: filepath.Join("Source", "Gun.cpp"), Text: "a\nb\n"}
	asset := filepath.Join("Content", "BP_Gun.uasset")
	for want, span := range map[string]Span{
		"Gun.cpp:2":                         text.Span(2, 3),
		"BP_Gun.uasset":                     InAsset(asset, Node{}),
		"BP_Gun.uasset (EventGraph > Fire)": InAsset(asset, Node{Graph: "EventGraph", Event: "Fire", Title: "Fire"}),
	} {
		if got := span.Brief(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
