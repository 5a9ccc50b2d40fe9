package cpp

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// Parsing costs far more than reading. The queries here look at what stands next to a name, only to rule functions out.

// MentionsMember is Mentions for a member of a class. It leaves out the functions that can only mean something else by
// the name: their own header, or a member of their own, unrelated class.
func (ix *Index) MentionsMember(class *sym.Class, name string) []*sym.Function {
	macros := ix.MacrosSpelling(name)
	return slices.DeleteFunc(ix.Mentions(name), func(fn *sym.Function) bool {
		uses := usesOf(fn, name, macros)
		if uses.hidden || uses.qualified {
			return false
		}
		return !uses.spelt || class != nil && !fn.Class.Related(class)
	})
}

// nameUses sums up the uses of a name in a function's text.
type nameUses struct {
	name                string
	hidden              bool // the text cannot tell
	spelt, qualified    bool
	changed, ofAnyOwner bool
}

// usesOf keeps its answers, since an editor asks again after every key. The macros are those that spell the name.
func usesOf(fn *sym.Function, name string, macros []string) nameUses {
	origin := functionOrigin(fn)
	origin.usesLock.Lock()
	defer origin.usesLock.Unlock()
	for _, known := range origin.uses {
		if known.name == name {
			return known
		}
	}
	uses := nameUses{name: name, hidden: isLong(fn) || fn.Generated() || Mentions(fn, macros...)}
	if uses.hidden {
		return uses
	}
	text := FileOf(fn.File).Span(cppparse.Pos{Start: DefOf(fn).NamePos.End, End: DefOf(fn).Body.End}).Text()
	// Once it may change anybody's, a further use says nothing more.
	for at := indexWord(text, name, 0); at >= 0 && !uses.ofAnyOwner; at = indexWord(text, name, at+len(name)) {
		use := newNameUse(text[:at], text[at+len(name):])
		qualified, changes := use.qualified(), !use.onlyReads()
		uses.spelt, uses.qualified = true, uses.qualified || qualified
		uses.changed, uses.ofAnyOwner = uses.changed || changes, uses.ofAnyOwner || changes && qualified
	}
	origin.uses = append(origin.uses, uses)
	return uses
}

// MayChange returns the functions that may change a field of some name, or hand it to something that does: those that
// can mean any object's, and by class those that can only mean their own.
func (ix *Index) MayChange(name string) (anyObject []*sym.Function, ownObject map[*sym.Class][]*sym.Function) {
	macros := ix.MacrosSpelling(name)
	ownObject = map[*sym.Class][]*sym.Function{}
	for _, fn := range ix.Mentions(name) {
		if uses := usesOf(fn, name, macros); uses.hidden || uses.ofAnyOwner {
			anyObject = append(anyObject, fn)
		} else if uses.changed {
			ownObject[fn.Class] = append(ownObject[fn.Class], fn)
		}
	}
	return anyObject, ownObject
}

// isLong reports whether lowering a function once costs less than searching its text for each of its names.
func isLong(fn *sym.Function) bool {
	const longestSearch = 64 << 10 // bytes
	return DefOf(fn).Body.End-DefOf(fn).NamePos.End > longestSearch
}

// nameUse is the text of a function on either side of a name.
type nameUse struct {
	before, after string
	// uncommented is before without the line comments that it may end in.
	uncommented string
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' }

func newNameUse(before, after string) nameUse {
	u := nameUse{before: strings.TrimRightFunc(before, isSpace), after: strings.TrimLeftFunc(after, isSpace)}
	for u.uncommented = u.before; strings.Contains(before[len(u.uncommented):], "\n"); {
		line := strings.LastIndexByte(u.uncommented, '\n') + 1
		comment := strings.Index(u.uncommented[line:], "//")
		if comment < 0 {
			break
		}
		before = u.uncommented[:line+comment]
		u.uncommented = strings.TrimRightFunc(before, isSpace)
	}
	return u
}

// indexWord returns the next place, at or after from, where a name is not part of a longer word, or -1.
func indexWord(text, name string, from int) int {
	for {
		found := strings.Index(text[from:], name)
		if found < 0 {
			return -1
		}
		start, end := from+found, from+found+len(name)
		if (start == 0 || !isWordByte(text[start-1])) && (end == len(text) || !isWordByte(text[end])) {
			return start
		}
		from = end
	}
}

func isWordByte(b byte) bool {
	isLetter := 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
	return isLetter || b == '_' || '0' <= b && b <= '9'
}

func (u *nameUse) follows(texts ...string) bool {
	return endsInAny(u.before, texts) || len(u.uncommented) < len(u.before) && endsInAny(u.uncommented, texts)
}

func endsInAny(text string, ends []string) bool {
	return text != "" && slices.ContainsFunc(ends, func(end string) bool {
		return end[len(end)-1] == text[len(text)-1] && strings.HasSuffix(text, end)
	})
}

func (u *nameUse) precedes(texts ...string) bool {
	return u.after != "" && slices.ContainsFunc(texts, func(text string) bool { return text[0] == u.after[0] && strings.HasPrefix(u.after, text) })
}

// qualified reports whether the name can belong to another class. A macro may put its argument after an arrow, and a
// comment may hide one.
func (u *nameUse) qualified() bool {
	if u.follows(".", "->", "::", "*/", "template") && !u.follows("Super::") {
		return true
	}
	return u.follows(",", "(") && u.precedes(",", ")") && u.inMacroCall()
}

// inMacroCall reports whether the innermost open bracket follows a name in capitals.
func (u *nameUse) inMacroCall() bool {
	const furthest = 400 // bytes
	depth := 0
	for i := len(u.before) - 1; i >= max(0, len(u.before)-furthest); i-- {
		switch u.before[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth < 0 {
				end := len(strings.TrimRight(u.before[:i], " \t"))
				start := end
				for start > 0 && isWordByte(u.before[start-1]) {
					start--
				}
				name := u.before[start:end]
				return name != "" && name == strings.ToUpper(name) && !strings.HasPrefix(name, "UE_")
			}
		}
	}
	return true
}

// onlyReads reports whether the name is certainly just tested, computed with, or followed as a pointer.
func (u *nameUse) onlyReads() bool {
	switch {
	case u.precedes("->", ".Num()", ".IsValid(", ".IsValidIndex(", ".IsEmpty()", ".Contains(", ".ToString()"):
		return true
	case u.follows("++", "--", ".", "->", "::", "*/"), u.follows("&") && !u.follows("&&"):
		return false // an increment or an address may be taken before the object
	case u.precedes(")") && len(u.uncommented) < len(u.before):
		return false
	}
	return u.precedes("==", "!=", "<=", ">=", "< ", "> ", "&&", "||", "?", "+ ", "- ", "* ", "/ ") ||
		u.precedes(")") && u.follows("if (", "if(", "IsValid(", "!", "&&", "||", "==", "!=")
}
