package reference

import (
	"strings"
	"sync"
)

// Passage is how the result of an engine call gets to other machines.
type Passage uint8

// The passages.
const (
	PassageUnlisted  Passage = iota
	PassagePredicted         // a character's movement component sends it with the owner's moves
	PassageView              // the control rotation travels with those moves
	PassagePlacement         // replicated movement or attachment may carry the server's result
	PassageAbilities         // the ability system decides
	PassageAttribute         // an attribute that has arrived is handed to the ability system
	PassageTravel            // clients follow the server to another level
	PassageClientRPC         // it is one of the engine's Client RPCs
	PassageSteering          // it directs an AI
	PassageLocal             // it does not
	PassageCamera            // the server tells the controller's player what to look through
	PassageTearOff           // the actor stops replicating, and clients keep their copies
	PassageLeaving           // the caller leaves its game, and takes nobody along
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Passage) UnmarshalText(text []byte) error {
	return parseEnum(p, strings.Fields("unlisted predicted view placement abilities attribute travel client-rpc steering local camera tear-off leaving"), text)
}

type passageGroup struct {
	Passage    Passage
	Confidence Confidence
	Names      string
	On         []string
}

var passages = sync.OnceValue(func() map[string]passageGroup {
	var wrong problems
	byName := map[string]passageGroup{}
	for _, group := range effectFile().Passages {
		for name := range strings.FieldsSeq(group.Names) {
			wrong.addIf(byName[name].Passage != PassageUnlisted, name, "is listed twice")
			byName[name] = group
		}
	}
	return valid(byName, wrong.err())
})

// LookupPassage returns how the result of the engine functions with a name gets to other machines.
func LookupPassage(name string) Passage { return passages()[name].Passage }

// PassageClasses returns the classes of whose methods LookupPassage speaks for a name, or nil if it speaks of any.
func PassageClasses(name string) []string { return passages()[name].On }
