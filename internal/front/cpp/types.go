package cpp

import (
	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
)

// Resolve looks up a written type's names from inside a class and a file. Either may be nil.
func (ix *Index) Resolve(written cppparse.Type, in *sym.Class, from *sym.File) sym.Type {
	return ix.resolveAt(written, site{class: in, file: from})
}

func (ix *Index) resolveAt(written cppparse.Type, at site) sym.Type {
	const deepestAlias = 4
	return ix.resolve(written, at, deepestAlias)
}

func (ix *Index) resolve(written cppparse.Type, at site, aliases int) sym.Type {
	in, from := at.class, at.file
	t := sym.Type{Name: written.Name}
	switch {
	case written.Name == "ThisClass" && in != nil:
		t = sym.TypeOf(in)
	case written.Name == "Super" && in != nil:
		t = sym.TypeOf(in.Parent)
	default:
		if t.Class = ix.classAt(written.Qualifier, written.Name, at); t.Class != nil {
			break
		}
		// Nested aliases such as ElementType repeat with different meanings, so only a unique or local one is followed.
		if candidates := ix.aliases[written.Name]; aliases > 0 && len(candidates) > 0 && len(written.Args) == 0 {
			fileOf := func(v *variable) *sym.File { return v.file.File }
			if alias := sym.Nearest(candidates, from, fileOf); len(candidates) == 1 || alias.file.File == from {
				t = ix.resolve(alias.decl.Type(), site{in, alias.decl.Namespace, alias.file.File}, aliases-1)
			}
		}
	}
	for _, arg := range written.Args {
		t.Args = append(t.Args, ix.resolve(arg, at, aliases))
	}
	t.Pointers, t.Const, t.Ref = t.Pointers+written.Pointers, t.Const || written.Const, t.Ref || written.Ref
	return t
}
