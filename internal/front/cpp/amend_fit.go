package cpp

import (
	"reflect"
	"slices"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// fits reports whether a new version of a file leaves every name of a type or a macro its meaning, in every file.
func (ix *Index) fits(old, f *File) bool {
	if old.File.File != f.File.File {
		return false
	}
	if old.Syntax == f.Syntax {
		return true
	}
	before, after := old.Syntax, f.Syntax
	sameText := func(a, b cppparse.Define) bool { return old.Span(a).Text() == f.Span(b).Text() }
	if old.OfEngine || !slices.EqualFunc(before.Defines, after.Defines, sameText) || !slices.Equal(before.Usings, after.Usings) {
		return false
	}
	return slices.EqualFunc(before.Classes, after.Classes, sameHead) && slices.EqualFunc(before.Aliases, after.Aliases, sameAlias) &&
		slices.Equal(ix.undeclaredOwners(before, old), ix.undeclaredOwners(after, old))
}

func sameHead(a, b *cppparse.Class) bool {
	sameName := a.Name == b.Name && a.Placement == b.Placement && classScope(a) == classScope(b)
	return sameName && reflect.DeepEqual(a.Bases, b.Bases) && reflect.DeepEqual(a.Specialises, b.Specialises)
}

func sameAlias(a, b *cppparse.Variable) bool {
	return a.Name == b.Name && a.Placement == b.Placement && reflect.DeepEqual(a.Type(), b.Type())
}

// undeclaredOwners lists the qualifiers from which addDefinitions may make a class.
func (ix *Index) undeclaredOwners(syntax *cppparse.File, f *File) (owners []cppparse.Placement) {
	for _, def := range syntax.Functions {
		if c := ix.ownerOf(def.Placement, f); c == nil && sym.NamesUnrealClass(def.Owner) || c != nil && c.Undeclared {
			owners = append(owners, def.Placement)
		}
	}
	return slices.Compact(owners)
}

func sameOutsideBodies(old, f *File) bool {
	before, after := old.Syntax, f.Syntax
	// A class holds positions.
	if len(before.Classes)+len(after.Classes)+len(before.Problems)+len(after.Problems) > 0 {
		return false
	}
	if len(before.Functions) != len(after.Functions) {
		return false
	}
	var oldEnd, newEnd int32
	for i, def := range before.Functions {
		was, is := def.Body, after.Functions[i].Body
		if was.Start < oldEnd || is.Start < newEnd || old.Source.Text[oldEnd:was.Start] != f.Source.Text[newEnd:is.Start] {
			return false
		}
		oldEnd, newEnd = was.End, is.End
	}
	return old.Source.Text[oldEnd:] == f.Source.Text[newEnd:]
}
