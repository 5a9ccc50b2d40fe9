package driver

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/project"
)

// Bundled SDKs are often half of a project's files, and seldom in a folder named ThirdParty. Nothing in them
// replicates, so they are recognised by what they lack and left unparsed.

// smallestLibrary is how many files a folder must hold for the absence of every sign to mean something.
const smallestLibrary = 30

// worthReadingTwice is the size from which a file with no sign is not held while its neighbours are looked at.
const worthReadingTwice = 4 << 10

// unrealSigns are in the order of how many source files show them.
var unrealSigns = []string{"Super::", "FString", "CoreMinimal", "UPROPERTY", ".generated.h", "FLifetimeProperty", "_GAMEPLAY_TAG"}

// looksUnreal first tries where a header has its includes, since a search for an absent sign reads the whole file.
func looksUnreal(text string) bool {
	const includes = 1 << 10
	return strings.Contains(text[:min(len(text), includes)], "CoreMinimal") ||
		slices.ContainsFunc(unrealSigns, func(sign string) bool { return strings.Contains(text, sign) })
}

func hasDirective(text string) bool {
	return strings.Contains(text, "#include") || strings.Contains(text, "#pragma") || strings.Contains(text, "#if")
}

// findLibraries flags the files below each folder in which many files show no sign of Unreal and none does.
// It is a sign for a file to be named like an Unreal header, to define the project's methods, or to be first-party by
// configuration. It returns the libraries that would otherwise have been reported on.
func findLibraries(p *project.Project, files []parsedFile) (leftOut []diag.LeftOut) {
	type folder struct {
		path   string
		listed bool
		files  int
		unreal bool
		parent *folder
	}
	folders, stems := map[string]*folder{}, map[string]bool{}
	var folderAt func(path string) *folder
	folderAt = func(path string) *folder {
		if folders[path] == nil {
			folders[path] = &folder{path: path}
			if parent := filepath.Dir(path); parent != path {
				folders[path].parent = folderAt(parent)
			}
		}
		return folders[path]
	}
	for i := range files {
		if files[i].unreal {
			stems[source.Stem(files[i].path)] = true
		}
	}
	homes := make([]*folder, len(files))
	for i, f := range files {
		path := f.path
		if path == "" {
			continue
		}
		namesake := filepath.Ext(path) == ".cpp" && stems[source.Stem(path)]
		unreal := f.unreal || namesake || f.definesMethods || p.Config.FirstParty(path)
		homes[i] = folderAt(path[:strings.LastIndexByte(path, filepath.Separator)])
		for at := homes[i]; at != nil; at = at.parent {
			at.files, at.unreal = at.files+1, at.unreal || unreal
		}
	}
	for i := range files {
		var top *folder // the innermost that holds all of the library
		for at := homes[i]; at != nil && !at.unreal; at = at.parent {
			if top == nil || at.files > top.files {
				top = at
			}
		}
		// Without a directive it may be no C++ at all, which parsing will tell the user.
		files[i].library = top != nil && top.files >= smallestLibrary && files[i].hasDirective
		if files[i].library && p.Files[i].Reported && !top.listed {
			top.listed = true
			leftOut = append(leftOut, diag.LeftOut{Path: top.path, Reason: fmt.Sprintf(
				"taken for a bundled library, as none of its %d files shows a sign of Unreal; list it under first-party to check it",
				top.files)})
		}
	}
	return leftOut
}

// qualifiersIn returns the hash of each name before a "::", so that a file need not be held to know whose methods it may define.
func qualifiersIn(text string) (hashes []uint32) {
	seen := map[uint32]bool{}
	for {
		before, after, found := strings.Cut(text, "::")
		if !found {
			return hashes
		}
		before, text = strings.TrimRight(before, " \t"), after
		if hash := cppparse.Hash(before[len(strings.TrimRightFunc(before, inIdentifier)):]); !seen[hash] {
			seen[hash], hashes = true, append(hashes, hash)
		}
	}
}

func inIdentifier(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// reclaim finds the files of supposed libraries that define methods of the project's classes, and reports whether any do.
func (d *Driver) reclaim(u *Unit, overlay source.Overlay, files []parsedFile, macros *cppparse.Macros) bool {
	if !slices.ContainsFunc(files, func(f parsedFile) bool { return f.library }) {
		return false
	}
	classes := map[uint32][]*cppparse.Class{}
	for _, f := range files {
		for i := 0; f.unreal && f.syntax != nil && i < len(f.syntax.Classes); i++ {
			hash := cppparse.Hash(f.syntax.Classes[i].Name)
			classes[hash] = append(classes[hash], f.syntax.Classes[i])
		}
	}
	isMethod := func(def *cppparse.Function) bool {
		return def.Owner != "" && slices.ContainsFunc(classes[cppparse.Hash(def.Owner)], func(c *cppparse.Class) bool {
			// An RPC is defined under its declared name with a suffix.
			return slices.ContainsFunc(c.Methods, func(m *cppparse.Function) bool {
				return m.Body == nil && strings.HasPrefix(def.Name, m.Name)
			})
		})
	}
	parallel.Each(d.workers, u.Project.Files, func(i int, f project.File) {
		file := &files[i]
		if !file.library || !slices.ContainsFunc(file.qualifiers, func(hash uint32) bool { return classes[hash] != nil }) {
			return
		}
		u.guard(f.Path, func() {
			text, err := overlay.Read(f.Path)
			// Reading it as the project's own is what reports the error.
			file.definesMethods = err != nil || slices.ContainsFunc(cppparse.Parse(f.Path, text.Text, macros).Functions, isMethod)
		})
	})
	return slices.ContainsFunc(files, func(f parsedFile) bool { return f.library && f.definesMethods })
}
