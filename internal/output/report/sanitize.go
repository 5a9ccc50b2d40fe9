package report

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sanitize makes text safe to print within one line of a terminal or a log. Control characters, line breaks,
// bidirectional controls and invalid bytes become visible escapes such as \x1b.
func Sanitize(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case isUnsafe(r):
			out.WriteString(visible(r))
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

// sanitizeLines is Sanitize for formats that have their own escapes for line breaks.
func sanitizeLines(lines ...string) string {
	var out []string
	for line := range strings.SplitSeq(strings.Join(lines, "\n"), "\n") {
		parts := strings.Split(line, "\r")
		for i, part := range parts {
			parts[i] = Sanitize(part)
		}
		out = append(out, strings.Join(parts, "\r"))
	}
	return strings.Join(out, "\n")
}

// isUnsafe reports whether r can move the cursor, start an escape sequence, end a line or reorder text.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func visible(r rune) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case r < utf8.RuneSelf:
		return fmt.Sprintf(`\x%02x`, r)
	}
	return fmt.Sprintf(`\u%04x`, r)
}

// writeJSONText escapes the unsafe characters that JSON allows in a string, which changes no value.
func (w *writer) writeJSONText(text []byte) {
	written := 0
	for i, r := range string(text) {
		if r > '~' && isUnsafe(r) {
			w.Write(text[written:i])
			w.printf(`\u%04x`, r)
			written = i + utf8.RuneLen(r)
		}
	}
	w.Write(text[written:])
}
