package driver

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/reference"
)

// Without its declaration a class has no properties and no RPCs, so every rule would pass it in silence.

const lfsPointer = "version https://git-lfs.github.com/spec/"

// reflectedName is the form that Unreal requires of the name of an actor or an object.
var reflectedName = lazy.Regexp(`^[AU][A-Z].*[a-z]`)

// findMissingHeaders lists as not understood each class that has methods in a reported file, and no declaration.
func (u *Unit) findMissingHeaders(files []parsedFile) {
	settled := declaredTypes(files)
	for i := range files {
		file := &files[i]
		if file.syntax == nil || file.library || !u.Project.Files[i].Reported {
			continue
		}
		if strings.HasPrefix(file.source.Text, lfsPointer) {
			u.incomplete = append(u.incomplete, diag.Incomplete{Path: file.path, Line: 1, Reason: "a Git LFS pointer: run git lfs pull"})
		}
		for _, def := range file.syntax.Functions {
			if def.Owner == "" || settled[def.Owner] || reference.LookupClass(def.Owner) != nil {
				continue
			}
			settled[def.Owner] = true
			if cause := whyUndeclared(def.Owner, file, files); cause != "" {
				u.undeclared = append(u.undeclared, def.Owner)
				u.incomplete = append(u.incomplete, diag.Incomplete{
					Path: file.path, Line: file.source.LineAt(int(def.NamePos.Start)),
					Reason: fmt.Sprintf("the class %s is not understood: %s", def.Owner, cause),
				})
			}
		}
	}
}

func declaredTypes(files []parsedFile) map[string]bool {
	declared := map[string]bool{}
	for _, f := range files {
		if f.syntax == nil || f.library {
			continue
		}
		for _, class := range f.syntax.Classes {
			declared[class.Name] = true
		}
		for _, alias := range f.syntax.Aliases {
			declared[alias.Name] = true
		}
	}
	return declared
}

// whyUndeclared returns what is wrong with the header of a qualifier that names no known class. It returns "" for a
// namespace, and for a plain C++ class that an engine macro or a library may declare.
func whyUndeclared(owner string, file *parsedFile, files []parsedFile) string {
	fault := headerFault(owner, file, files)
	if fault == "" && reflectedName().MatchString(owner) && !namedByMacro(owner, file) {
		fault = "no header that was read declares it"
	}
	if fault == "" || isNamespace(owner, files) {
		return ""
	}
	return fault
}

// namedByMacro reports whether a name is the first argument of a macro outside any function, which may declare it.
func namedByMacro(name string, file *parsedFile) bool {
	tokens := slices.DeleteFunc(cppparse.Lex(file.source.Text), func(t cppparse.Token) bool { return t.Kind == cppparse.Comment })
	for i := 2; i < len(tokens); i++ {
		macro := tokens[i-2]
		if tokens[i].Text != name || tokens[i-1].Text != "(" || macro.Text != strings.ToUpper(macro.Text) {
			continue
		}
		inBody := func(def *cppparse.Function) bool { return def.Body != nil && def.Body.Contains(int(macro.Start)) }
		if !slices.ContainsFunc(file.syntax.Functions, inBody) {
			return true
		}
	}
	return false
}

// headerFault describes the included header that is named after the class or after the file, if nothing can be in it.
func headerFault(owner string, file *parsedFile, files []parsedFile) string {
	usualStems := []string{source.Stem(file.path), owner, owner[1:]}
	for _, include := range file.syntax.Includes {
		name := path.Base(strings.ReplaceAll(include.Name, `\`, "/"))
		if !slices.ContainsFunc(usualStems, func(s string) bool { return strings.EqualFold(s, source.Stem(name)) }) {
			continue
		}
		fault := "is missing, excluded or unreadable"
		for _, header := range files {
			if !strings.EqualFold(filepath.Base(header.path), name) {
				continue
			}
			if fault = textFault(header); fault != "" {
				break
			}
		}
		if fault != "" {
			return "its header " + name + " " + fault
		}
	}
	return ""
}

func textFault(header parsedFile) string {
	switch {
	case header.source == nil:
		return ""
	case strings.HasPrefix(header.source.Text, lfsPointer):
		return "is a Git LFS pointer"
	case strings.Trim(header.source.Text, " \t\r\n\x00") == "":
		return "is empty"
	}
	return ""
}

// isNamespace looks at the tokens, since an outline keeps no namespaces.
func isNamespace(name string, files []parsedFile) bool {
	return slices.ContainsFunc(files, func(f parsedFile) bool {
		if f.source == nil || !strings.Contains(f.source.Text, name) || !strings.Contains(f.source.Text, "namespace") {
			return false
		}
		inHead := false
		return slices.ContainsFunc(cppparse.Lex(f.source.Text), func(t cppparse.Token) bool {
			inHead = t.Text == "namespace" || inHead && (t.Kind == cppparse.Identifier || t.Text == "::")
			return inHead && t.Text == name
		})
	})
}
