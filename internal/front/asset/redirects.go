package asset

import (
	"cmp"
	"strings"
)

// RedirectKind is what a Redirect renames.
type RedirectKind uint8

// The kinds of redirect.
const (
	TypeRedirect RedirectKind = iota // a class, struct, enum or other object
	FunctionRedirect
	PropertyRedirect
	PackageRedirect
)

// Redirect is a rename that an ini file declares. Packages keep old names until they are saved again.
type Redirect struct {
	Kind      RedirectKind
	Old, New  string // in full, as /Script/Game.Door.Open, or without the leading parts, as Door.Open
	Substring bool   // for packages: Old is replaced wherever it occurs
}

// objectPath is a name in a redirect. An empty part matches anything, or stays as it was.
type objectPath struct{ pkg, outer, name string }

func parsePath(text string) (p objectPath) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r == '.' || r == ':' })
	if len(parts) > 0 && strings.HasPrefix(parts[0], "/") {
		p.pkg, parts = parts[0], parts[1:]
	}
	if len(parts) > 0 {
		p.name = parts[len(parts)-1]
	}
	if len(parts) > 1 {
		p.outer = parts[len(parts)-2]
	}
	return p
}

type rename struct {
	kind     RedirectKind
	from, to objectPath
}

// renames are a project's redirects. They do not change once the scan has added the redirector assets.
type renames struct {
	byName   map[string][]rename // by the old name, in lower case
	packages []Redirect
	former   map[string][]string // old names by new ones, in lower case
}

func newRenames(redirects []Redirect) *renames {
	r := &renames{byName: map[string][]rename{}, former: map[string][]string{}}
	for _, redirect := range redirects {
		if redirect.Kind == PackageRedirect {
			r.packages = append(r.packages, redirect)
		} else {
			r.add(rename{redirect.Kind, parsePath(redirect.Old), parsePath(redirect.New)})
		}
	}
	return r
}

func (r *renames) add(n rename) {
	old, current := strings.ToLower(n.from.name), strings.ToLower(n.to.name)
	r.byName[old], r.former[current] = append(r.byName[old], n), append(r.former[current], old)
}

func matches(pattern, name string) bool { return pattern == "" || strings.EqualFold(pattern, name) }

// follow applies step until nothing changes. Renames that form a loop cancel out.
func follow[T comparable](start T, step func(T) T) T {
	current := start
	for range maxChain {
		next := step(current)
		if next == current {
			return current
		}
		current = next
	}
	return start
}

func (r *renames) object(ref Ref) Ref {
	return follow(ref, func(at Ref) Ref {
		for _, n := range r.byName[strings.ToLower(at.Name)] {
			if n.kind == TypeRedirect && matches(n.from.pkg, at.Package) {
				if next := (Ref{cmp.Or(n.to.pkg, at.Package), cmp.Or(n.to.name, at.Name)}); next != at {
					return next
				}
			}
		}
		return Ref{r.pkg(at.Package), at.Name}
	})
}

func (r *renames) pkg(name string) string {
	for _, p := range r.packages {
		if strings.EqualFold(name, p.Old) {
			return p.New
		}
		// A new name that contains the old one must not be renamed again.
		if p.Substring && (!strings.Contains(p.New, p.Old) || !strings.Contains(name, p.New)) && strings.Contains(name, p.Old) {
			return strings.Replace(name, p.Old, p.New, 1)
		}
	}
	return name
}

func (r *renames) member(kind RedirectKind, m Member) Member {
	return follow(m, func(at Member) Member {
		for _, n := range r.byName[strings.ToLower(at.Name)] {
			if n.kind != kind {
				continue
			}
			// A redirect can name the class by its old name or its new one.
			owner := r.object(Ref{cmp.Or(n.from.pkg, at.Owner.Package), n.from.outer})
			if !matches(owner.Name, at.Owner.Name) {
				continue
			}
			if at.Name = cmp.Or(n.to.name, at.Name); n.to.outer != "" {
				at.Owner = r.object(Ref{cmp.Or(n.to.pkg, at.Owner.Package), n.to.outer})
			}
			break
		}
		return at
	})
}

// hashes returns the entries of a name table that can stand for one of the identifiers.
func (r *renames) hashes(identifiers []string) (hashes []uint32) {
	var names []string
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	for _, identifier := range identifiers {
		add(strings.ToLower(identifier))
	}
	for i := 0; i < len(names); i++ {
		for _, old := range r.former[names[i]] {
			add(old)
		}
		hashes = append(hashes, uint32(hashName(names[i])))
		// The table holds Slot_2 as Slot.
		if stem, numbered := strings.CutSuffix(strings.TrimRight(names[i], "0123456789"), "_"); numbered {
			hashes = append(hashes, uint32(hashName(stem)))
		}
	}
	return hashes
}

// readRedirectors returns the renames in a package that a moved asset has left behind.
func (f *file) readRedirectors() (found []rename) {
	for o := range f.eachExport {
		if f.classNameOf(o) != redirectorClass {
			continue
		}
		_, c := f.body(o)
		from, to := f.storedRef(o), f.storedRef(c.object())
		c.end("a redirector")
		if to.IsZero() {
			continue
		}
		// Not every redirector of a Blueprint comes with one for its class.
		for _, suffix := range []string{"", classSuffix} {
			found = append(found, rename{
				TypeRedirect, objectPath{pkg: from.Package, name: from.Name + suffix}, objectPath{pkg: to.Package, name: to.Name + suffix},
			})
		}
	}
	return found
}
