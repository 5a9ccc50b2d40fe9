package reference

import (
	"slices"
	"testing"
)

func TestAutoRegistrationIsListed(t *testing.T) {
	listed := func(c *BehaviourChange) bool {
		return c.ID == "auto-registration" && c.Since == AutoRegistrationSince()
	}
	if !slices.ContainsFunc(BehaviourChanges(), listed) {
		t.Error("the data and AutoRegistrationSince disagree")
	}
}

func TestBadBehaviourChangesAreRejected(t *testing.T) {
	for rows, want := range map[string]string{
		`{id = "a", since = "5.9"}`: "a release after the oldest",
		`{id = "a", since = "5.1"}`: "needs a summary and advice",
		`{id = "a"}, {id = "a"}`:    "declared twice",
	} {
		_, err := buildBehaviourChanges(decoded[behaviourFile](t, "changes = ["+rows+"]"))
		wantError(t, err, want)
	}
}
