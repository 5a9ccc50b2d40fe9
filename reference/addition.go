package reference

import (
	"fmt"
	"slices"
	"sync"
)

// Addition is an API that some supported releases lack.
type Addition struct {
	Form        Form   // FormCall covers overrides too
	Owner, Name string // as in Change
	Since       Version
	Advice      string // what code for an older release can do
	// Confidence covers the claim that the release before Since lacks the API.
	Confidence Confidence
}

// Additions returns every addition, oldest first.
func Additions() []*Addition { return slices.Clone(additions()) }

// LookupAdditions returns the additions with that Name, of any owner.
func LookupAdditions(name string) []*Addition { return additionsByName()[name] }

type additionFile struct {
	Additions []struct {
		Form          Form
		Owners, Names []string
		Since         Version
		Advice        string
		Confidence    Confidence
	}
}

var (
	additions       = sync.OnceValue(func() []*Addition { return valid(buildAdditions(load[additionFile]("additions.toml"))) })
	additionsByName = sync.OnceValue(func() map[string][]*Addition {
		return groupBy(additions(), func(a *Addition) string { return a.Name })
	})
)

func buildAdditions(file additionFile) ([]*Addition, error) {
	var found problems
	var all []*Addition
	for _, row := range file.Additions {
		entry := fmt.Sprint(row.Names)
		found.addIf(!released(row.Since) || !Oldest().Before(row.Since), entry, "needs a release after the oldest")
		found.addIf(row.Advice == "", entry, "has no advice")
		for _, owner := range row.Owners {
			found.addIf(LookupClass(owner) == nil, entry, "has an unknown owner")
		}
		if len(row.Owners) == 0 {
			row.Owners = []string{""}
		}
		for _, owner := range row.Owners {
			for _, name := range row.Names {
				all = append(all, &Addition{row.Form, owner, name, row.Since, row.Advice, row.Confidence})
			}
		}
	}
	checkNames(&found, "additions", all, func(a *Addition) string { return a.Owner + "::" + a.Name })
	slices.SortStableFunc(all, func(a, b *Addition) int { return a.Since.Compare(b.Since) })
	return all, found.err()
}
