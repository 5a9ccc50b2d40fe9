package reference

import (
	"slices"
	"strings"
	"sync"
)

// EffectKind is what an engine call does in the game.
type EffectKind uint8

// The kinds. Those from EffectSound to EffectInterface are felt only on the machine that makes the call.
const (
	EffectUnlisted EffectKind = iota
	EffectSound
	EffectParticles
	EffectAnimation
	EffectMaterial
	EffectMesh
	EffectVisibility
	EffectCollision
	EffectInterface
	EffectInput      // reads keys, the mouse or the viewport
	EffectShared     // changes something that the engine replicates
	EffectEnding     // destroys an actor, now or later
	EffectDiagnostic // is for developers alone
)

var effectKindNames = strings.Fields(`unlisted sound particles animation material mesh visibility collision interface input
	shared ending diagnostic`)

func (k EffectKind) String() string { return effectKindNames[k] }

// UnmarshalText implements encoding.TextUnmarshaler.
func (k *EffectKind) UnmarshalText(text []byte) error { return parseEnum(k, effectKindNames, text) }

// Carrier is what may take a server's local effect to clients.
type Carrier uint8

// The carriers.
const (
	NoCarrier Carrier = iota
	ReplicatedComponent
)

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Carrier) UnmarshalText(text []byte) error {
	return parseEnum(c, []string{"none", "component"}, text)
}

// GameEffect describes the engine functions of one name.
type GameEffect struct {
	Kind EffectKind
	// On holds the classes of which the receiver must be one. It is empty if the name is enough.
	On []string
	// Plugin holds the classes that declare it, if those are a plugin's, whose source a project may hold.
	Plugin []string
	// Asset is the position, from 1, of the argument that says what is played, or 0.
	Asset   int
	Carrier Carrier
	// Adds is set if a second call adds to the first, as a second sound does.
	Adds       bool
	Confidence Confidence
}

// MovementFacts describes the prediction of a character's movement.
type MovementFacts struct {
	// Settings holds the members that the owner and the server both simulate with, and that do not replicate.
	Settings []string
	// Turning holds the members of a pawn or its movement component that say how it turns, and that do not replicate.
	Turning []string
	// AISettings holds the members of a pawn that hand it to an AI.
	AISettings []string `toml:"ai_settings"`
	Confidence Confidence
}

// AnimationFacts names the methods that run on every machine which plays an animation.
type AnimationFacts struct {
	Classes, Events []string
	Confidence      Confidence
}

type effectData struct {
	Effects []struct {
		GameEffect
		Names string
	}
	Passages  []passageGroup
	Movement  MovementFacts
	Animation AnimationFacts
}

var effectFile = sync.OnceValue(func() effectData { return load[effectData]("effects.toml") })

var gameEffects = sync.OnceValue(func() map[string]GameEffect {
	var wrong problems
	byName := map[string]GameEffect{}
	for _, group := range effectFile().Effects {
		for name := range strings.FieldsSeq(group.Names) {
			wrong.addIf(byName[name].Kind != EffectUnlisted, name, "is listed twice")
			byName[name] = group.GameEffect
		}
	}
	return valid(byName, wrong.err())
})

// LookupGameEffect returns what the engine functions with a name do in the game: the zero GameEffect if that is unknown.
func LookupGameEffect(name string) GameEffect { return gameEffects()[name] }

// IsPluginEffect reports whether a class's method is a plugin's way in to a GameEffect, which then stands for its code.
func IsPluginEffect(class, method string) bool {
	return slices.Contains(gameEffects()[method].Plugin, class)
}

// GameEffectNames returns the names of the engine functions with one of some kinds of effect, sorted.
func GameEffectNames(kinds ...EffectKind) (names []string) {
	for name, effect := range gameEffects() {
		if slices.Contains(kinds, effect.Kind) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// AboutMovement returns the facts, which the caller must not change.
func AboutMovement() MovementFacts { return effectFile().Movement }

// AboutAnimation returns the facts, which the caller must not change.
func AboutAnimation() AnimationFacts { return effectFile().Animation }
