package reference

import (
	"strings"
	"sync"
)

// CallEffect is what an engine function does, as far as replication is concerned.
type CallEffect uint8

// The effects. Those up to Modifies apply to a container or struct that is the receiver.
const (
	NoEffect CallEffect = iota
	Adds
	AddsUnique
	Removes
	Resets
	Resizes
	Reorders
	Modifies
	MarksItem
	MarksArray
	ForcesCompare
	Flushes
	SetsDormancy
	AddsSubobject
	RemovesSubobject
	DestroysSubobject
	TearsOffSubobject
	SendsSubobject
	Binds     // every call adds another binding
	BindsOnce // replaces or skips an equal binding
	BindsInput
	Unbinds
	Defers // runs a function later: timers, tasks, delegates made for someone else
	SpawnsActor
	CreatesWidget
	CreatesObject
	Destroys
	Asserts
)

var callEffectNames = strings.Fields(`none add add-unique remove reset resize reorder modify mark-item mark-array force-compare
	flush set-dormancy add-subobject remove-subobject destroy-subobject tear-off-subobject send-subobject bind bind-once
	bind-input unbind defer spawn-actor create-widget create-object destroy assert`)

// UnmarshalText implements encoding.TextUnmarshaler.
func (e *CallEffect) UnmarshalText(text []byte) error { return parseEnum(e, callEffectNames, text) }

// Yield is how a function's result relates to its receiver or argument.
type Yield uint8

// The kinds of result.
const (
	YieldsOther          Yield = iota
	YieldsElement              // a reference to an element
	YieldsElementPointer       // a pointer to one, or null
	YieldsCopy                 // a copy of one
	YieldsIndex                // the index of the one added
	YieldsIterator
	YieldsPointer  // the raw pointer in a smart one
	YieldsArgument // its first argument
	YieldsValidity // whether its argument, or else its receiver, is not null
)

var yieldNames = strings.Fields("other element element-pointer copy index iterator pointer argument validity")

// UnmarshalText implements encoding.TextUnmarshaler.
func (y *Yield) UnmarshalText(text []byte) error { return parseEnum(y, yieldNames, text) }

// Call describes the engine functions of one name.
type Call struct {
	Effect CallEffect
	Yields Yield
	Writes []int // the positions of out-arguments
}

type callData struct {
	Calls []struct {
		Call
		Names string
	}
}

var calls = sync.OnceValue(func() map[string]Call {
	byName := map[string]Call{}
	for _, group := range load[callData]("calls.toml").Calls {
		for name := range strings.FieldsSeq(group.Names) {
			byName[name] = group.Call
		}
	}
	return byName
})

// LookupCall returns what is known of the engine functions with a name: the zero Call if nothing.
func LookupCall(name string) Call { return calls()[name] }
