package reference

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

type changeFile struct{ Changes []changeRow }

// changeRow stands for a change for each of its names in each of its forms. It holds its first replacement itself.
type changeRow struct {
	Forms                    []Form
	Names                    []string
	Owner, Member            string
	Overload                 Overload
	Scope                    Scope
	Deprecated, Gone, Silent Version
	Private                  bool
	Header                   string
	ProvidedBy               []string
	Note                     string
	Confidence               Confidence
	Replacement
	Later []Replacement
}

// buildChanges expands the rows. readers holds the const methods of field types.
func buildChanges(file changeFile, readers map[string][]string) (all []*Change) {
	for _, row := range file.Changes {
		for _, name := range row.Names {
			for _, form := range row.Forms {
				change := row.change(name, form)
				if form == FormMemberName && row.Member == "" {
					all = append(all, forEachPrivateProperty(change, all)...)
					continue
				}
				change.Readers = readers[fieldType(change.Owner, name)]
				all = append(all, &change)
			}
		}
	}
	return all
}

// checkChanges validates the rows. Only the tests do, since every run would wait for it.
func checkChanges(file changeFile, readers map[string][]string) error {
	var found problems
	for _, row := range file.Changes {
		found.addIf(len(row.Names) == 0 || len(row.Forms) == 0, "change of "+row.Owner, "needs names and forms")
	}
	all := buildChanges(file, readers)
	checkNames(&found, "changes", all, func(c *Change) string { return fmt.Sprint(c.API(), " as ", c.Form, c.Overload) })
	for _, change := range all {
		change.validate(&found)
	}
	return found.err()
}

func (row changeRow) change(name string, form Form) Change {
	return Change{
		Form: form, Name: name, Owner: row.Owner, Member: row.Member, Overload: row.Overload, Scope: row.Scope,
		Deprecated: row.Deprecated, Gone: row.Gone, Silent: row.Silent, Private: row.Private,
		Header: row.Header, ProvidedBy: row.ProvidedBy, Note: row.Note, Confidence: row.Confidence,
		Replacements: append([]Replacement{row.Replacement}, row.Later...),
	}
}

// forEachPrivateProperty applies a macro's change to every replicated property that earlier changes make private.
func forEachPrivateProperty(pattern Change, earlier []*Change) []*Change {
	var all []*Change
	for _, field := range earlier {
		owner := LookupClass(field.Owner)
		named := func(p Property) bool { return p.Name == field.Name }
		if !field.Private || owner == nil || !slices.ContainsFunc(owner.Properties, named) {
			continue
		}
		change := pattern
		change.Owner, change.Member, change.Gone = field.Owner, field.Name, field.Gone
		change.Replacements = slices.Clone(pattern.Replacements)
		for i := range change.Replacements {
			r := &change.Replacements[i]
			r.Replace.Text = strings.ReplaceAll(r.Replace.Text, "{owner}", field.Owner)
			r.Advice = strings.ReplaceAll(r.Advice, "{owner}", field.Owner)
		}
		all = append(all, &change)
	}
	return all
}

// fieldType returns the type of a field that an engine class declares, or "".
func fieldType(owner, name string) string {
	if class := LookupClass(owner); class != nil {
		for _, member := range class.Members {
			if member.Name == name && !member.Method {
				return member.Type
			}
		}
	}
	return ""
}

func (c *Change) validate(found *problems) {
	name := c.API()
	check := func(wrong bool, what string) { found.addIf(wrong, name, what) }
	check(c.Owner != "" && c.Form != FormEnumerator && LookupClass(c.Owner) == nil, "has an unknown owner")
	check(c.Form == FormField && fieldType(c.Owner, c.Name) == "", "is not a field of its owner")
	check(c.Form == FormMemberName && fieldType(c.Owner, c.Member) == "", "names no field of its owner")
	check((c.Form == FormMacro || c.Form == FormMemberName) && LookupMacro(c.Name) == nil, "is not a known macro")
	check(c.Form == FormMovedType && (c.Header == "" || c.Replacements[0].Include == ""), "needs both headers")
	check(c.Private && c.Gone.IsZero(), "is private with no version")

	inConstructor := c.Scope == ScopeConstructor || c.Scope == ScopeConstructorStyle
	check(inConstructor != (c.StatusAt(Latest()) == StatusCurrent), "needs either versions or a constructor scope")
	check(!c.Silent.IsZero() && c.Note == "", "does not say what silently stops working")
	for _, v := range []Version{c.Deprecated, c.Gone, c.Silent} {
		check(!released(v), "names an unknown release")
		check(!v.IsZero() && v.Before(c.Deprecated), "stops working before it is deprecated")
		check(!v.IsZero() && c.ReplacementAt(v) == nil, "changes before it has a replacement")
	}
	for i, replacement := range c.Replacements {
		check(!released(replacement.Since), "names an unknown release")
		check(i > 0 && !c.Replacements[i-1].Since.Before(replacement.Since), "has replacements out of order")
		c.validateReplacement(replacement, check)
	}
}

func (c *Change) validateReplacement(r Replacement, check func(wrong bool, what string)) {
	check(r.Advice == "", "has no advice")
	forFields := slices.AppendSeq([]Rewrite{r.Read, r.Write, r.ConstructorWrite, r.MemberWrite, r.MutableUse}, maps.Values(r.Methods))
	for _, rewrite := range forFields {
		check(rewrite != Rewrite{} && (c.Form != FormField || r.Replace != Rewrite{}), "has a rewrite that is never used")
	}
	for _, rewrite := range append(forFields, r.Replace) {
		edits := rewrite.Text != "" || rewrite.Delete
		check(c.Form != FormMovedType && edits == (rewrite.Safety == Manual), "needs an edit and a safety together")
		check((rewrite.Safety == Unsafe) == (rewrite.Review == ""), "needs a review note exactly where it is unsafe")
		check(rewrite.Safety == Safe && c.Confidence == Unverified, "is unverified but has a safe rewrite")
	}
	allow := func(allowed *regexp.Regexp, rewrites ...Rewrite) {
		for _, rewrite := range rewrites {
			for _, name := range placeholder.FindAllString(rewrite.Text, -1) {
				check(allowed == nil || !allowed.MatchString(name), "cannot fill in "+name)
			}
		}
	}
	allow(nil, r.Read, r.MemberWrite, r.MutableUse)
	allow(regexp.MustCompile(`^\{value\}$`), r.Write, r.ConstructorWrite)
	allow(regexp.MustCompile(`^\{(args|\d)\}$`), slices.AppendSeq([]Rewrite{r.Replace}, maps.Values(r.Methods))...)
}
