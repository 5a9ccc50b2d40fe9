// Package lint is the contract between the rules and the driver that runs them.
package lint

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/base/suggest"
)

// Category groups rules in the manual.
type Category uint8

// The categories, in the manual's order.
const (
	Core Category = iota
	Setup
	Notifies
	Machines
	Abilities
	Build
	Housekeeping
)

func (c Category) String() string {
	return [...]string{
		"Core", "Setup and serialization", "Notifies and dormancy", "Who runs this line",
		"Abilities, movement and versions", "What the build would reject", "Housekeeping",
	}[c]
}

// Rule is one check with its documentation. The texts are Markdown that also reads well unrendered.
type Rule struct {
	Name     string
	Category Category
	Severity diag.Severity // the highest that it reports

	Summary   string   // one line, without a full stop
	Details   string   // what goes wrong, and which severity applies when; the first paragraph stands alone
	Silent    []string // look-alikes that are not reported
	Bad, Good string   // C++
	Fix       string   // what the fix does and when it is safe; empty if the rule offers none
	// NoModel says why the behavioural model cannot show the consequence. Without it, the tests demand that it does.
	NoModel string
	// BreaksBuild is set if a finding matters wherever the code is compiled, even if no game runs it.
	BreaksBuild bool
	// Convention is set if users want the rule kept even where no player would notice.
	Convention bool

	// Lane is set for a rule that asks other analyses than most of its category.
	Lane Lane

	// Run is nil for a rule that the driver itself reports.
	Run func(*Pass)
}

// Lane is a group of rules that ask the same analyses, and so run one after another. Lanes run side by side, and share only
// symbols, bodies and callers. They are the same for any number of jobs, so the output is too.
type Lane uint8

// The lanes, in the order in which they start: the longest first.
const (
	MachinesLane     Lane = iota + 1 // who runs a write or an effect
	MarksLane                        // the verdicts on obligations
	DeclarationsLane                 // how classes are set up
	CallsLane                        // where RPCs are sent from, and what they lead to
	VersionsLane                     // the engine's names, which need no analysis
)

// RunsIn returns the rule's lane.
func (r *Rule) RunsIn() Lane {
	switch {
	case r.Lane != 0:
		return r.Lane
	case r.Category == Machines:
		return MachinesLane
	}
	return DeclarationsLane
}

// ConcernsPlayers reports whether the rule's findings matter only for what they do to a game.
func (r *Rule) ConcernsPlayers() bool {
	return !r.BreaksBuild && !r.Convention && r.Category != Build && r.Category != Housekeeping
}

var registry []*Rule

// Register adds a rule. Package rules calls it for each of its rules as it loads.
func Register(r *Rule) {
	at, found := slices.BinarySearchFunc(registry, r.Name, func(other *Rule, name string) int { return strings.Compare(other.Name, name) })
	if found {
		panic("two rules are named " + r.Name)
	}
	registry = slices.Insert(registry, at, r)
}

// Rules returns the registered rules, sorted by name.
func Rules() []*Rule { return slices.Clone(registry) }

// Names returns the names of the registered rules, sorted.
func Names() (names []string) {
	for _, r := range registry {
		names = append(names, r.Name)
	}
	return names
}

// Find returns the rule with a name, or an error that suggests one.
func Find(name string) (*Rule, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return registry[i], nil
	}
	return nil, fmt.Errorf("unknown rule %q%s", name, suggest.Hint(name, Names()))
}

// Describe returns the rule as reports list it.
func (r *Rule) Describe() diag.Rule {
	known, ok := descriptions.Load(r)
	if !ok {
		known, _ = descriptions.LoadOrStore(r, r.describe())
	}
	return known.(diag.Rule)
}

var descriptions sync.Map // *Rule to diag.Rule

func (r *Rule) describe() diag.Rule {
	first, _, _ := strings.Cut(r.Details, "\n\n")
	return diag.Rule{
		Name: r.Name, Category: r.Category.String(), Severity: r.Severity, Summary: r.Summary,
		Details: strings.Join(strings.Fields(first), " "), Page: r.Page,
	}
}

// Page returns the rule's page of the manual.
func (r *Rule) Page() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n\n%s. Highest severity: %s.\n\n%s\n", r.Name, r.Summary, r.Severity, strings.TrimSpace(r.Details))
	fmt.Fprintf(&page, "\n## Example\n\n```cpp\n%s\n```\n\nWrite instead:\n\n```cpp\n%s\n```\n",
		strings.Trim(r.Bad, "\n"), strings.Trim(r.Good, "\n"))
	if len(r.Silent) > 0 {
		fmt.Fprintf(&page, "\n## Not reported\n\n- %s\n", strings.Join(r.Silent, "\n- "))
	}
	if r.Fix != "" {
		fmt.Fprintf(&page, "\n## Fix\n\n%s\n", strings.TrimSpace(r.Fix))
	}
	if r.NoModel != "" {
		fmt.Fprintf(&page, "\n## Not shown on the model\n\n%s\n", strings.TrimSpace(r.NoModel))
	}
	return page.String()
}
