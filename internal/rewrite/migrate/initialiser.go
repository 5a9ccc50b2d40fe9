package migrate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/front/cpp"
)

// initialisers finds the initial values of members and globals in reported files by the words in them.
type initialisers map[string][]*sym.Function

func newInitialisers(ix *cpp.Index, searched func(*sym.File) bool) initialisers {
	byWord := initialisers{}
	for _, class := range ix.Classes() {
		if class.InProject() && searched(class.File) {
			for _, v := range cpp.ClassDecl(class).Fields {
				byWord.add(ix, v, class, cpp.FileOf(class.File))
			}
		}
	}
	for _, file := range ix.Files {
		for _, v := range file.Syntax.Variables {
			if searched(file.File) {
				byWord.add(ix, v, ix.Class(v.Owner, file.File), file)
			}
		}
	}
	return byWord
}

func (byWord initialisers) add(ix *cpp.Index, v *cppparse.Variable, class *sym.Class, file *cpp.File) {
	if v.Initialiser == nil {
		return
	}
	var fn *sym.Function
	separates := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(file.Span(v.Initialiser).Text(), separates) {
		if unicode.IsDigit(rune(word[0])) || word == "true" || word == "false" || word == "nullptr" {
			continue
		}
		if fn == nil {
			fn = ix.Initialiser(v, class, file)
		}
		if known := byWord[word]; len(known) == 0 || known[len(known)-1] != fn {
			byWord[word] = append(known, fn)
		}
	}
}

func (byWord initialisers) mentioning(words []string) (found []*sym.Function) {
	for _, word := range words {
		for _, fn := range byWord[word] {
			if !slices.Contains(found, fn) {
				found = append(found, fn)
			}
		}
	}
	return found
}
