package sarif

import (
	"strings"
	"unicode"
	"unicode/utf16"
)

var (
	braces   = strings.NewReplacer("{", "{{", "}", "}}")
	brackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// plainText keeps text from being read as a placeholder or a link. Brackets that cannot be part of a link, as in
// Items[0], stay as they are, since some viewers would show the backslashes.
func plainText(text string) string {
	if strings.Contains(text, "](") || strings.LastIndex(text, "[") > strings.LastIndex(text, "]") {
		return linkText(text)
	}
	return braces.Replace(text)
}

func linkText(text string) string { return braces.Replace(brackets.Replace(text)) }

// clipped returns text with doubled braces, in at most limit UTF-16 code units.
func clipped(text string, limit int) string {
	units, fitsWithEllipsis := 0, 0
	for i, r := range text {
		if units < limit {
			fitsWithEllipsis = i
		}
		if units += utf16.RuneLen(r); r == '{' || r == '}' {
			units++
		}
		if units > limit {
			return braces.Replace(text[:fitsWithEllipsis]) + "…"
		}
	}
	return braces.Replace(text)
}

// pascalCase turns push-unmarked into PushUnmarked, the form that SARIF recommends for a rule's name.
func pascalCase(id string) string {
	var name []rune
	for word := range strings.FieldsFuncSeq(id, func(r rune) bool { return r == '-' || r == '_' || r == ' ' }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		name = append(name, letters...)
	}
	if strings.EqualFold(string(name), id) || len(name) == 0 {
		return id + "Rule" // a name must differ from the ID
	}
	return string(name)
}
