package cpp

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/project"
)

// File is a C++ file with its outline.
type File struct {
	*sym.File
	Syntax *cppparse.File
	// WritesThisClass reports whether the file gives ThisClass to a macro or a call as its first argument.
	WritesThisClass func() bool

	enumerators []enumerator // nil until they are needed
}

// NewFile joins a file with its text and its outline.
func NewFile(file project.File, text *source.File, syntax *cppparse.File) *File {
	f := &File{Syntax: syntax}
	f.WritesThisClass = sync.OnceValue(func() bool { return strings.Contains(f.Source.Text, "(ThisClass,") })
	f.File = &sym.File{File: file, Source: text, Origin: f}
	return f
}

// FileOf returns the C++ file behind a symbol's file, or nil if there is none.
func FileOf(file *sym.File) *File {
	if file == nil {
		return nil
	}
	f, _ := file.Origin.(*File)
	return f
}

// Understood reports whether the file was outlined without a problem.
func (f *File) Understood() bool { return len(f.Syntax.Problems) == 0 }

// Span converts a range of the file's syntax.
func (f *File) Span(at cppparse.Node) source.Span {
	return f.Source.Span(int(at.Range().Start), int(at.Range().End))
}

// InConditional reports whether code lies inside an #if other than an include guard.
func (f *File) InConditional(at cppparse.Pos) bool {
	return slices.ContainsFunc(f.Syntax.Conditionals, func(c cppparse.Conditional) bool {
		guard := len(c.Arms) == 1 && c.Arms[0].State == cppparse.Compiled && strings.Contains(c.Arms[0].Directive, "ifndef")
		return !guard && c.Arms[0].Head.To(c.End).Contains(int(at.Start))
	})
}

// includes reports whether the file is another, or directly includes one of that name.
func (f *File) includes(other *sym.File) bool {
	return f.File == other || slices.ContainsFunc(f.Syntax.Includes, func(include cppparse.Include) bool {
		return strings.EqualFold(filepath.Base(include.Name), filepath.Base(other.Path))
	})
}

// keepsLocal reports whether no other file can name something that this one declares outside a class.
func (f *File) keepsLocal(p cppparse.Placement, static bool) bool {
	return (static || p.Unnamed) && !f.IsHeader()
}
