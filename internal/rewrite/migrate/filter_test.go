package migrate

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/internal/front/project"
	"github.com/replint/replint/reference"
)

func TestFilterKeepsOnlyFunctionsThatCanReachTheOwner(t *testing.T) {
	const code = `
using FLinkPtr = UNetConnection*;
struct FLobby { TArray<TWeakObjectPtr<UNetConnection>> Links; int32 State; void Own() { State = 1; } };
UNetConnection* FindLink();
class ULink : public UNetConnection { void Bare() { Log(State); } };
void Parameter(UNetConnection* Link) { Log(Link->State); }
void Alias(FLinkPtr Link) { Log(Link->State); }
void ThroughField(FLobby& Lobby) { Log(Lobby.Links[0] -> State); }
void ThroughEngine(AActor* Actor) { auto Link = Actor->GetNetConnection(); Log(Link->State); }
void Local(UNetConnection* Link) { int32 State = 0; }
void Unrelated(FLobby& Lobby) { Log(Lobby.State); }
`
	macros := cppparse.NewMacros(cppparse.Target{Major: 5, Minor: 8}, nil)
	file := cpp.NewFile(
		project.File{Path: "Links.cpp", Reported: true},
		source.New("Links.cpp", []byte(code)), cppparse.Parse("Links.cpp", code, macros),
	)
	ix := cpp.New(&project.Project{}, []*cpp.File{file}, macros, nil)
	var kept []string
	for _, fn := range newFilter(ix, nil).candidates(api{form: reference.FormField, owner: "UNetConnection", name: "State"}) {
		kept = append(kept, fn.Name)
	}
	if diff := cmp.Diff([]string{"Bare", "Parameter", "Alias", "ThroughField", "ThroughEngine"}, kept); diff != "" {
		t.Error(diff)
	}
}
