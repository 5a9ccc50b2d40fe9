package index

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
)

// MentionsMember is Mentions for a member of a class. Still without parsing, it leaves out the functions that can only
// mean something else by the name: their own header, or a member of their own, unrelated class.
func (ix *Index) MentionsMember(class *Class, name string) []*Function {
	macros := ix.MacrosSpelling(name)
	return slices.DeleteFunc(ix.Mentions(name), func(fn *Function) bool {
		if fn.Generated() || fn.Mentions(macros...) {
			return false
		}
		related := class == nil || fn.Class.Derives(class) || class.Derives(fn.Class)
		return !fn.mayName(name, related)
	})
}

// mayName reports whether the body spells a name in a way that can reach a member. Any way will do in a related class.
func (fn *Function) mayName(name string, related bool) bool {
	const space = " \t\r\n"
	text := fn.File.Span(cppparse.Pos{Start: fn.Def.NamePos.End, End: fn.Def.Body.End}).Text()
	for at := 0; ; {
		found := strings.Index(text[at:], name)
		if found < 0 {
			return false
		}
		before, after := text[:at+found], text[at+found+len(name):]
		if at += found + len(name); before != "" && isWordByte(before[len(before)-1]) || after != "" && isWordByte(after[0]) {
			continue
		}
		before, after = strings.TrimRight(before, space), strings.TrimLeft(after, space)
		if related || before == "" || after == "" {
			return true
		}
		last := before[len(before)-1]
		// A macro may put its argument after an arrow.
		macroArgument := (last == ',' || last == '(') && (after[0] == ',' || after[0] == ')')
		if macroArgument || strings.IndexByte(".>:/", last) >= 0 && !strings.HasSuffix(before, "Super::") {
			return true
		}
	}
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
