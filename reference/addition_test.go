package reference

import (
	"slices"
	"testing"
)

func TestLookupAdditions(t *testing.T) {
	var got []string
	for _, added := range LookupAdditions("AddReplicatedSubObject") {
		got = append(got, added.Owner+" "+added.Since.String())
	}
	if want := []string{"AActor 5.1", "UActorComponent 5.1"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !slices.IsSortedFunc(Additions(), func(a, b *Addition) int { return a.Since.Compare(b.Since) }) {
		t.Error("Additions is not sorted")
	}
}

func TestBadAdditionsAreRejected(t *testing.T) {
	for row, want := range map[string]string{
		`names = ["F"], since = "4.27"`:     "a release after the oldest",
		`names = ["F"], since = "5.1"`:      "has no advice",
		`names = ["F"], owners = ["ANone"]`: "unknown owner",
		`names = ["F", "F"]`:                "declared twice",
	} {
		_, err := buildAdditions(decoded[additionFile](t, "additions = [{"+row+"}]"))
		wantError(t, err, want)
	}
}
