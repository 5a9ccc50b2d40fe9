package project

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/front/asset"
)

// content is a Content folder, and what decides whether its assets are reported on.
type content struct {
	place
	owned bool
}

// Asset says whose an asset is, and whether findings in it were asked for.
func (p *Project) Asset(path string) File {
	if p.asset == nil {
		return File{Path: path}
	}
	return p.asset(path)
}

// assetsOf returns Project.Asset. It keeps no more of the discovery than it needs.
func (d *discovery) assetsOf(p *Project, g *group) func(string) File {
	var contents []content
	for _, u := range slices.Concat(g.members, g.context) {
		for _, at := range u.places {
			if at.folder.content != "" {
				contents = append(contents, content{at, slices.Contains(g.members, u)})
			}
		}
	}
	scopes, includeThirdParty, cfg := d.scopes, d.IncludeThirdParty, p.Config
	return func(path string) File {
		i := slices.IndexFunc(contents, func(c content) bool { return within(c.folder.content, path) })
		if i < 0 {
			return File{Path: path}
		}
		at := contents[i]
		from, excluded := at.vendor, false
		for step := range stepsTo(at.folder.path, path) {
			from, excluded = from.at(step, cfg, ""), excluded || cfg.Excludes(step)
		}
		asks := func(s *scope) bool {
			return s.covers(at.folder, path) && (from.path == "" || includeThirdParty || within(from.path, s.path))
		}
		return File{Path: path, ThirdParty: from.path != "", Reported: at.owned && !excluded && slices.ContainsFunc(scopes, asks)}
	}
}

// countBlueprints counts the project's Blueprints in each PATH that holds some, and reports whether any does. Reading them here
// would hold up the C++, so that is done only for a project or a PATH that has nothing else to report on.
func (d *discovery) countBlueprints(p *Project, g *group, hasCpp bool) (found bool) {
	for _, s := range d.scopes {
		if hasCpp && s.reported > 0 || !slices.ContainsFunc(g.members, s.reachesContent) {
			continue
		}
		asked := func(path string) bool { return within(s.path, path) && p.Asset(path).Reported }
		if slices.ContainsFunc(p.Blueprints().Classes(), func(c *asset.Class) bool { return asked(c.Asset.Path) }) {
			s.reported, found = s.reported+1, true
			continue
		}
		for _, unread := range p.Blueprints().Census().Unread {
			if s.unread == nil && asked(unread.Path) {
				s.unread = unread
			}
		}
		s.inContent = true
	}
	return found
}

// reachesContent reports whether PATH holds one of a unit's Content folders, or lies in one.
func (s *scope) reachesContent(u *unit) bool {
	return slices.ContainsFunc(u.places, func(at place) bool {
		return at.folder.content != "" && (within(s.path, at.folder.content) || within(at.folder.content, s.path))
	})
}

// stepsTo yields the folders between dir and a path below it, and then the path.
func stepsTo(dir, path string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for end := len(dir) + 1; end < len(path); end++ {
			if strings.ContainsRune(`/\`, rune(path[end])) && !yield(path[:end]) {
				return
			}
		}
		yield(path)
	}
}
