package asset

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Mentions is a set of replication settings that an asset changes, by a stored value or by a call of the setter.
type Mentions uint8

// The settings.
const (
	Replicates        Mentions = 1 << iota // is switched on
	Dormancy                               // is given any value
	ReplicateMovement                      // is switched on
	SubobjectList                          // is switched on or off
)

// Has reports whether m holds any of the given settings.
func (m Mentions) Has(settings Mentions) bool { return m&settings != 0 }

// Blueprint is an asset, and what it changes about the classes that were asked for.
type Blueprint struct {
	Path     string // absolute
	Mentions Mentions
}

// Evidence is what assets say about some native classes. Its lists are sorted by path.
type Evidence struct {
	// Descendants come with what they inherit from Blueprint ancestors.
	Descendants []Blueprint
	// Holders have a component of one of the classes or of a descendant, or call a replication setter on one.
	Holders []Blueprint
	// Placed are the levels and actor files in which an instance overrides a setting.
	Placed []Blueprint
	// Complete is true when every asset that could matter was understood. Otherwise Reason says why not.
	Complete bool
	Reason   string
}

// Mentioning returns the first asset that changes any of the given settings.
func (e Evidence) Mentioning(settings Mentions) (Blueprint, bool) {
	for _, blueprint := range slices.Concat(e.Descendants, e.Holders, e.Placed) {
		if blueprint.Mentions.Has(settings) {
			return blueprint, true
		}
	}
	return Blueprint{}, false
}

// Of returns the evidence about native classes, named with their C++ prefix, or about Blueprint classes.
// Packages do not record native ancestry, so pass a class together with its native descendants.
func (l *Library) Of(nativeClasses ...string) Evidence {
	l = l.ready()
	return l.evidence(nativeClasses, l.inExternal())
}

// OfWithoutExternal is Of without the actors that levels keep in files of their own, which can outnumber all other assets.
func (l *Library) OfWithoutExternal(nativeClasses ...string) Evidence {
	return l.ready().evidence(nativeClasses, switches{})
}

func (l *Library) evidence(nativeClasses []string, external switches) Evidence {
	q := question{Library: l, found: l.switches()}
	for _, name := range nativeClasses {
		if strings.HasSuffix(name, classSuffix) {
			q.wanted = append(q.wanted, name)
		} else if len(name) > 1 {
			q.wanted = append(q.wanted, name[1:])
		}
	}
	e := Evidence{Reason: cmp.Or(l.census.Reason, q.found.reason, external.reason)}
	for _, c := range l.classes {
		held, holds := q.changesTo(q.found.inClass[c])
		if q.isWanted(c.Ref) {
			e.Descendants = append(e.Descendants, Blueprint{c.Asset.Path, q.inherited(c) | held})
		} else if holds {
			e.Holders = append(e.Holders, Blueprint{c.Asset.Path, held})
		}
		if e.Reason == "" {
			e.Reason = q.doubt(c)
		}
	}
	for _, level := range slices.Concat(q.found.placed, external.placed) {
		if changed, _ := q.changesTo(level.changes); changed != 0 {
			e.Placed = append(e.Placed, Blueprint{level.path, changed})
		}
	}
	slices.SortFunc(e.Placed, func(a, b Blueprint) int { return cmp.Compare(a.Path, b.Path) })
	e.Complete = e.Reason == ""
	return e
}

// question is one call of Of.
type question struct {
	*Library
	found  switches
	wanted []string
}

func (q question) isWanted(class Ref) bool {
	named := func(class Ref) bool {
		return slices.ContainsFunc(q.wanted, func(name string) bool { return strings.EqualFold(name, class.Name) })
	}
	if class.IsNative() {
		return named(class)
	}
	return slices.ContainsFunc(q.Class(class).Lineage(), func(c *Class) bool { return named(c.Ref) || named(c.Native) })
}

func (q question) changesTo(changes []change) (all Mentions, found bool) {
	for _, c := range changes {
		if q.isWanted(c.class) {
			all, found = all|c.settings, true
		}
	}
	return all, found
}

func (q question) inherited(c *Class) Mentions {
	all := stored(c.Default)
	for _, ancestor := range c.Lineage() {
		all |= q.found.onSelf[ancestor]
	}
	return all
}

// doubt says why a class may switch on the replication of a wanted one, though nothing shows that it does.
func (q question) doubt(c *Class) string {
	if c.Native.IsZero() && stored(c.Default) != 0 {
		return fmt.Sprintf("the parent of %s is unknown", filepath.Base(c.Asset.Path))
	}
	vague := func(s change) bool {
		return s.byCall && s.settings.Has(Replicates) && s.class.IsNative() && !q.isWanted(s.class)
	}
	if slices.ContainsFunc(q.found.inClass[c], vague) && c.Asset.MayMention(q.wanted...) {
		return fmt.Sprintf("%s switches replication on for an object that may be of this class", filepath.Base(c.Asset.Path))
	}
	return ""
}

// ReplicatingSubobject returns the path of a descendant of some native classes that switches replication on for the component
// which C++ makes under a name, or "".
func (l *Library) ReplicatingSubobject(name string, nativeClasses ...string) string {
	for _, c := range l.Classes() {
		derives := slices.ContainsFunc(nativeClasses, func(class string) bool { return strings.EqualFold(class[1:], c.Native.Name) })
		if stored, _ := c.ComponentDefault(name, "bReplicates"); derives && stored.Value == "true" {
			return c.Asset.Path
		}
	}
	return ""
}
