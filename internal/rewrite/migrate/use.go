package migrate

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/parallel"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/rewrite/edit"
	"github.com/replint/replint/reference"
)

// Options say what to look for. The target is the project's engine version.
type Options struct {
	Support
	// Migrating adds the changes that are no deprecations, and what a deprecation pragma hides but cannot make build.
	Migrating bool
	// Wanted, unless nil, allows uses to be left out in the files for which it is false.
	Wanted func(*sym.File) bool
}

// Use is one use of an API that is not current at the target.
type Use struct {
	Site
	Change      *reference.Change
	Replacement *reference.Replacement
	Fix         *diag.Fix // nil if the change must be made by hand
	// Obstacle says why this use has no fix although others of the API do.
	Obstacle string

	plan plan
}

// plan is a rewrite fitted to one site.
type plan struct {
	edits  []diag.Edit
	safety reference.Safety
	reason string // what to review if it is unsafe, and the obstacle if it is manual
}

func manual(obstacle string) plan { return plan{reason: obstacle} }

// doubt makes a safe plan unsafe.
func (p plan) doubt(review string) plan {
	if p.safety == reference.Safe {
		p.safety, p.reason = reference.Unsafe, review
	}
	return p
}

type rewriter struct {
	*finder
	Options
	macros map[string]bool // defined in code that is read
}

// Uses returns the uses of old APIs in the reported files.
func Uses(ix *cpp.Index, opts Options) []Use {
	r, target := &rewriter{finder: newFinder(ix, opts.Wanted), Options: opts}, ix.Project.Engine.Version
	changes := slices.DeleteFunc(reference.Changes(), func(change *reference.Change) bool {
		return change.StatusAt(target) == reference.StatusCurrent || change.Scope == reference.ScopeMigration && !opts.Migrating
	})
	sites := make([][]Site, len(changes))
	parallel.Each(ix.Workers, changes, func(i int, change *reference.Change) { sites[i] = r.sites(change) })
	var uses []Use
	for i, change := range changes {
		for _, site := range sites[i] {
			u := Use{Site: site, Change: change, Replacement: change.ReplacementAt(target)}
			switch {
			case u.isCompatibilityMacro(), underMisfire(site, opts.Support):
				continue
			case !deprecationsOff(site):
				u.plan = r.rewrite(u)
			case opts.Migrating && change.StatusAt(target) == reference.StatusGone:
				u.plan = manual("deprecation warnings are switched off here, which cannot make it build")
			default:
				continue
			}
			uses = append(uses, u)
		}
	}
	uses = onePerPlace(uses)
	r.makeFixes(uses)
	return uses
}

func (r *rewriter) sites(c *reference.Change) []Site {
	a := api{c.Form, c.Owner, c.Name, c.Member, c.Overload}
	switch c.Form {
	case reference.FormOverride:
		return r.overrides(a)
	case reference.FormType:
		return r.typeNames(a)
	case reference.FormInclude:
		return r.includes(c.Name)
	case reference.FormMovedType:
		return r.movedTypes(c)
	case reference.FormTargetProperty:
		return r.targetProperties(c.Name)
	case reference.FormGuard:
		return r.guards(c.Name)
	}
	return r.inBodies(a)
}

func (r *rewriter) rewrite(u Use) plan {
	if u.Macro != nil {
		return manual("make the change in the macro " + u.Macro.Name)
	}
	switch replace := u.Replacement.Replace; {
	case u.Change.Form == reference.FormField && replace.Safety == reference.Manual:
		return r.field(u)
	case replace.Safety == reference.Manual:
		return plan{}
	}
	switch u.Change.Form {
	case reference.FormCall, reference.FormMacro, reference.FormMemberName:
		return r.call(u, u.Replacement.Replace, u.expr.(*cppparse.Call))
	case reference.FormOverride:
		return r.override(u)
	case reference.FormEnumerator:
		return r.enumerator(u)
	case reference.FormMovedType:
		return r.movedType(u)
	case reference.FormTargetProperty:
		return r.targetProperty(u)
	}
	return r.replace(u, u.Replacement.Replace, u.Span.End, "")
}

// isCompatibilityMacro recognises a macro that gives an older engine the new API's name, in terms of the old API.
func (u Use) isCompatibilityMacro() bool {
	rewrites := []reference.Rewrite{u.Replacement.Read, u.Replacement.Write, u.Replacement.Replace}
	return u.Macro != nil && slices.ContainsFunc(rewrites, func(r reference.Rewrite) bool { return r.Accessor() == u.Macro.Name })
}

// deprecationsOff reports whether a site lies between the engine's pragmas that silence deprecation warnings.
func deprecationsOff(site Site) bool {
	const disable, enable = "PRAGMA_DISABLE_DEPRECATION_WARNINGS", "PRAGMA_ENABLE_DEPRECATION_WARNINGS"
	if site.File == nil || !strings.Contains(site.File.Source.Text[:site.Span.Start], disable) {
		return false
	}
	depth := 0
	for _, t := range site.File.Syntax.Tokens(cppparse.Pos{End: int32(site.Span.Start)}) {
		if t.Text == disable {
			depth++
		} else if t.Text == enable && depth > 0 {
			depth--
		}
	}
	return depth > 0
}

// onePerPlace merges the uses that a macro makes of one argument, and lets a change for one member win over a change
// of the whole macro.
func onePerPlace(uses []Use) (merged []Use) {
	type place struct {
		file  *cpp.File
		start int
		name  string
	}
	seen := map[place]int{}
	for _, u := range uses {
		at := place{u.File, u.Span.Start, u.Change.Name}
		switch i, repeated := seen[at]; {
		case !repeated || u.File == nil:
			seen[at], merged = len(merged), append(merged, u)
		case merged[i].Change != u.Change:
			if u.Change.Form == reference.FormMemberName {
				merged[i] = u
			}
		case !slices.Equal(merged[i].plan.edits, u.plan.edits):
			merged[i].plan = manual("a macro or an #if uses this code in more than one way")
		}
	}
	return merged
}

// predatesReference reports whether the sources of a project with no known version use an API that was gone before the oldest engine
// that the reference describes. What such an engine has is not known.
func (r *rewriter) predatesReference(uses []Use) bool {
	return !r.Project.Engine.Known && r.Project.Clue.AtLeast.IsZero() && slices.ContainsFunc(uses, func(u Use) bool {
		return u.Change.StatusAt(reference.Oldest()) == reference.StatusGone && !u.Uncertain()
	})
}

func (r *rewriter) makeFixes(uses []Use) {
	ancient := r.predatesReference(uses)
	for i := range uses {
		u := &uses[i]
		p, guarded := u.plan, u.plan.safety != reference.Manual && r.Oldest(u.Site).Before(u.Replacement.Since)
		if guarded && u.Change.Form != reference.FormMovedType {
			p = guard(*u, uses)
		}
		if !r.Project.Engine.Known && !guarded && reference.Oldest().Before(u.Replacement.Since) {
			p = p.doubt("This needs Unreal " + u.Replacement.Since.String() + ", and the project's version is unknown.")
		}
		if ancient {
			p = p.doubt("The sources point to an engine before " + reference.Oldest().String() + ", which may lack the replacement.")
		}
		if p.safety == reference.Manual {
			u.Obstacle = p.reason
			continue
		}
		if module := u.Replacement.Module; module != "" {
			dependency, ok := edit.Dependency(r.Project, u.File, module)
			if p.edits = slices.Concat(p.edits, dependency); !ok {
				p = p.doubt("The module must depend on " + module + ".")
			}
		}
		u.Fix = &diag.Fix{Title: "replace " + u.Change.API(), Edits: p.edits}
		if p.safety == reference.Unsafe {
			u.Fix.Safety, u.Fix.Title = diag.Unsafe, u.Fix.Title+". "+strings.TrimSuffix(p.reason, ".")
		}
	}
}
