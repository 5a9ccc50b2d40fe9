package reference

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// wantError fails unless err mentions want.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one that says %q", err, want)
	}
}

func decoded[T any](t *testing.T, text string) T {
	t.Helper()
	value, err := decode[T]([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestClassesInheritDefaults(t *testing.T) {
	for _, want := range []Class{
		{Name: "UObject"},
		{Name: "ACharacter", Parent: "APawn", Replicates: true, ReplicatesMovement: true,
			UpdateFrequency: 100, Ownership: OwnershipPlayer, Networkable: true},
		{Name: "AGameState", Parent: "AGameStateBase", Replicates: true, Relevancy: RelevancyAlways,
			UpdateFrequency: 10, Ownership: OwnershipNone, Networkable: true, NeverPlaced: true},
		{Name: "APlayerController", Parent: "AController", Replicates: true, Relevancy: RelevancyOwner, UpdateFrequency: 100,
			Presence: PresenceServerAndOwner, Ownership: OwnershipPlayer, Networkable: true, NeverPlaced: true},
		{Name: "UAbilitySystemComponent", Parent: "UGameplayTasksComponent", Replicates: true, Networkable: true},
		{Name: "UBTTask_MoveTo", Parent: "UBTTask_BlackboardBase", Presence: PresenceServer},
		{Name: "UCommonActivatableWidget", Parent: "UCommonUserWidget", Presence: PresenceLocal},
	} {
		ignore := cmpopts.IgnoreFields(Class{}, "Properties", "Notifies", "Members", "Sources", "Confidence")
		if diff := cmp.Diff(&want, LookupClass(want.Name), ignore); diff != "" {
			t.Errorf("%s (-want +got):\n%s", want.Name, diff)
		}
	}
	if LookupClass("AMyActor") != nil {
		t.Error("found a class that the engine lacks")
	}
	if !slices.IsSortedFunc(Classes(), func(a, b *Class) int { return strings.Compare(a.Name, b.Name) }) {
		t.Error("Classes is not sorted")
	}
}

func TestClassesListOnlyTheirOwnMembers(t *testing.T) {
	movement := Property{"ReplicatedMovement", CondSimulatedOrPhysics, true, true, "OnRep_ReplicatedMovement", Confirmed}
	if !slices.Contains(LookupClass("AActor").Properties, movement) {
		t.Errorf("AActor lacks %+v", movement)
	}
	state := Member{Name: "GetPlayerState", Type: "APlayerState*", Method: true, Templated: true, Returns: "PlayerState"}
	if !slices.Contains(LookupClass("APawn").Members, state) {
		t.Errorf("APawn lacks %+v", state)
	}
	c := LookupClass("ADefaultPawn")
	if len(c.Properties)+len(c.Notifies)+len(c.Members)+len(c.Sources) != 0 || c.Confidence != Unverified {
		t.Errorf("ADefaultPawn took its parent's lists or confidence: %+v", c)
	}
}

func TestAbilitySpecsAreDescribed(t *testing.T) {
	spec := LookupClass("FGameplayAbilitySpec")
	for _, m := range spec.Members {
		if !m.Method && m.Sending == SendingUnknown {
			t.Errorf("nothing says whether %s is sent", m.Name)
		}
	}
	if spec.field("Level").Sending != Sent || spec.field("InputPressed").Sending != Unsent {
		t.Error("Level is sent, and InputPressed is not")
	}
	for _, m := range LookupClass("UAbilitySystemComponent").Members {
		if m.Type == "FGameplayAbilitySpec*" && m.Returns != "ActivatableAbilities.Items[]" {
			t.Errorf("%s returns %q", m.Name, m.Returns)
		}
	}
}

func TestWhatUnreal55HasAndLacks(t *testing.T) {
	release := Version{5, 5}
	for _, c := range Changes() {
		if c.Owner == "APlayerState" && c.StatusAt(release) != StatusGone {
			t.Errorf("%s is not gone by %s", c.API(), release)
		}
	}
	for _, m := range Macros() {
		if m.Fast && m.Kind != MacroReset && release.Before(m.Since) {
			t.Errorf("%s lacks %s", release, m.Name)
		}
	}
}

func TestLookupFunction(t *testing.T) {
	for name, want := range map[string]*Member{
		"Cast":                          {Name: "Cast", Type: "UObject*", Method: true, Templated: true},
		"UGameplayStatics::GetGameMode": {Name: "UGameplayStatics::GetGameMode", Type: "AGameModeBase*", Method: true},
		"GetGameMode":                   nil,
	} {
		if diff := cmp.Diff(want, LookupFunction(name)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestBadClassesAreRejected(t *testing.T) {
	const one = `classes = [{names = ["A"]}]`
	for _, c := range []struct{ classes, replicated, members, want string }{
		{classes: `classes = [{names = ["A"], parent = "B"}]`, want: "parent B is not declared"},
		{classes: `classes = [{names = ["A"], parent = "B"}, {names = ["B"], parent = "A"}]`, want: "parent B is not declared"},
		{classes: `classes = [{names = ["A"], parent = "A"}]`, want: "parent A is not declared"},
		{classes: `classes = [{names = ["A", "A"]}]`, want: "declared twice"},
		{classes: `classes = [{parent = "A"}]`, want: "no name"},
		{classes: `classes = [{names = ["A"], replicates = true}]`, want: "does not support networking"},
		{classes: one, members: `classes.B = ["int X"]`, want: "B: has members"},
		{classes: one, members: `classes.A = ["int X", "float X"]`, want: "X is declared twice"},
		{classes: one, members: `classes.A = ["int X", "int F() -> Y"]`, want: "F: returns no known field"},
		{classes: one, members: `classes.A = ["int X", "int F() -> X[]"]`, want: "F: returns no known field"},
		{classes: one, members: `classes.A = ["int X", "int F() -> X.X"]`, want: "F: returns no known field"},
		{classes: one, replicated: `A.sent = ["X"]`, want: "X: is not a field"},
		{classes: one, replicated: `B.properties = []`, want: "B: has replicated members"},
		{classes: one, replicated: `A.properties = [{name = "X"}]`, want: "not a field"},
		{classes: one, replicated: `A.notifies = [{name = "OnRep_X", doeswork = true}]`, want: "work together"},
	} {
		built, err := buildClasses(decoded[classFile](t, c.classes), decoded[replicatedFile](t, c.replicated),
			decoded[memberFile](t, c.members).Classes)
		wantError(t, errors.Join(err, checkClasses(built)), c.want)
	}
	if err := checkClasses(classes()); err != nil {
		t.Error(err)
	}
	_, err := buildFunctions([]Member{{Name: "X", Type: "int"}})
	wantError(t, err, "not a function")
}

func TestDecodingIsStrict(t *testing.T) {
	for text, want := range map[string]string{
		`classes = [{replicate = true}]`:    "replicate",
		`classes = [{presence = "moon"}]`:   `"moon" is not one of`,
		`classes = [{confidence = "sure"}]`: `"sure" is not one of`,
	} {
		_, err := decode[classFile]([]byte(text))
		wantError(t, err, want)
	}
	for _, declaration := range []string{"Score", "AActor *Owner", "int X<>", "void F(int)", "int ", "int X -> Y"} {
		wantError(t, new(Member).UnmarshalText([]byte(declaration)), "is not a declaration")
	}
}
