package reference

import (
	"fmt"
	"slices"
	"strings"
)

// Condition is a lifetime condition: which connections receive a property or subobject.
type Condition uint8

// The lifetime conditions.
const (
	CondNone Condition = iota
	CondInitialOnly
	CondOwnerOnly
	CondSkipOwner
	CondSimulatedOnly
	CondAutonomousOnly
	CondSimulatedOrPhysics
	CondInitialOrOwner
	CondCustom
	CondReplayOrOwner
	CondReplayOnly
	CondSimulatedOnlyNoReplay
	CondSimulatedOrPhysicsNoReplay
	CondSkipReplay
	CondDynamic
	CondNever
	CondNetGroup
)

var conditionNames = []string{
	"None", "InitialOnly", "OwnerOnly", "SkipOwner", "SimulatedOnly", "AutonomousOnly", "SimulatedOrPhysics",
	"InitialOrOwner", "Custom", "ReplayOrOwner", "ReplayOnly", "SimulatedOnlyNoReplay", "SimulatedOrPhysicsNoReplay",
	"SkipReplay", "Dynamic", "Never", "NetGroup",
}

// String returns the engine's spelling, such as COND_OwnerOnly.
func (c Condition) String() string { return "COND_" + conditionNames[c] }

// ParseCondition is the inverse of String.
func ParseCondition(name string) (Condition, bool) {
	short, prefixed := strings.CutPrefix(name, "COND_")
	i := slices.Index(conditionNames, short)
	return Condition(max(i, 0)), prefixed && i >= 0
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Condition) UnmarshalText(text []byte) error {
	parsed, ok := ParseCondition(string(text))
	if !ok {
		return fmt.Errorf("unknown lifetime condition %q", text)
	}
	*c = parsed
	return nil
}

// Connection is what the engine knows of one receiver when it decides what to send.
type Connection struct {
	Initial   bool // the first bunch of a newly opened channel
	Owner     bool // the actor's owning connection
	Simulated bool // the actor is a simulated proxy there
	Physics   bool // the actor replicates physics
	Replay    bool // a replay recording
	InGroup   bool // a member of one of the subobject's net groups
}

// Sends reports whether the condition lets data through to a connection. Custom and Dynamic do until they are
// changed at run time.
func (c Condition) Sends(to Connection) bool {
	switch c {
	case CondInitialOnly:
		return to.Initial
	case CondOwnerOnly:
		return to.Owner
	case CondSkipOwner:
		return !to.Owner
	case CondSimulatedOnly:
		return to.Simulated
	case CondAutonomousOnly:
		return !to.Simulated
	case CondSimulatedOrPhysics:
		return to.Simulated || to.Physics
	case CondInitialOrOwner:
		return to.Initial || to.Owner
	case CondReplayOrOwner:
		return to.Replay || to.Owner
	case CondReplayOnly:
		return to.Replay
	case CondSimulatedOnlyNoReplay:
		return to.Simulated && !to.Replay
	case CondSimulatedOrPhysicsNoReplay:
		return (to.Simulated || to.Physics) && !to.Replay
	case CondSkipReplay:
		return !to.Replay
	case CondNever:
		return false
	case CondNetGroup:
		return to.InGroup
	default:
		return true
	}
}
