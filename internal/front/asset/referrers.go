package asset

import (
	"slices"
	"strings"
)

// OnlyUsedWith reports whether a Blueprint or a level, given by its path, leads back to levels that use a package, and to no other
// level or data. One that nothing refers to does not count, and neither does any while a file that may refer to it is unknown.
func (l *Library) OnlyUsedWith(path, pkg string) bool {
	if l = l.ready(); l.census.Presence != Whole {
		return false
	}
	files := slices.Clone(l.levels)
	for _, c := range l.classes {
		if !c.Asset.HasActors {
			files = append(files, c.Asset)
		}
	}
	start := slices.IndexFunc(files, func(a *Asset) bool { return a.Path == path })
	if start < 0 {
		return false
	}
	reached, inLevel := []*Asset{files[start]}, false
	for i := 0; i < len(reached); i++ {
		used := reached[i]
		if used.HasActors && used.MayMention(pkg) {
			inLevel = true
			continue
		}
		if used.HasActors || l.inData[strings.ToLower(used.Package)] {
			return false
		}
		names := l.renames.hashes([]string{used.Package})
		users := slices.DeleteFunc(slices.Clone(files), func(a *Asset) bool { return a == used || !a.hasName(names) })
		if len(users) == 0 {
			return false
		}
		reached = append(reached, slices.DeleteFunc(users, func(a *Asset) bool { return slices.Contains(reached, a) })...)
	}
	return inLevel && !l.mayBePlacedApart(reached)
}

// mayBePlacedApart reports whether an external actor, whose level is not known, may refer to one of some files.
func (l *Library) mayBePlacedApart(files []*Asset) bool {
	actors, unread := l.actorFiles()
	return len(unread) > 0 || slices.ContainsFunc(files, func(used *Asset) bool {
		names := l.renames.hashes([]string{used.Package})
		return !used.HasActors && slices.ContainsFunc(actors, func(a *Asset) bool { return a.hasName(names) })
	})
}
