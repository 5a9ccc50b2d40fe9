package reference

import (
	"slices"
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
	Invokes // runs what is bound to a delegate
	Stops   // never returns
)

var callEffectNames = strings.Fields(`none add add-unique remove reset resize reorder modify mark-item mark-array force-compare
	flush set-dormancy add-subobject remove-subobject destroy-subobject tear-off-subobject send-subobject bind bind-once
	bind-input unbind defer spawn-actor create-widget create-object destroy assert invoke stop`)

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
	YieldsPointer         // the raw pointer in a smart one
	YieldsArgument        // its first argument
	YieldsValidity        // whether its argument, or else its receiver, is not null
	YieldsCast            // its argument, or null if that is of another class
	YieldsMoved           // its argument, which is left empty if it is a container
	YieldsTruth           // whether its argument holds
	YieldsContent         // a reference to what its receiver holds
	YieldsContentPointer  // a pointer to that, or null
	YieldsBounded         // one of its arguments, or a number limited by them
	YieldsLength          // how many elements its receiver has
	YieldsEmptiness       // whether its receiver has none
	YieldsIndexValidity   // whether its receiver has an element at the index
	YieldsEquality        // whether its receiver and argument, or its first two arguments, are equal or nearly so
	YieldsPresent         // something that is never null or false for an object that replicates with push model
	YieldsMembership      // whether its receiver holds some element or binding
	YieldsFoundInArgument // a pointer to an element of its first argument, or null
	YieldsReferences      // a tuple of references to its arguments
)

var yieldNames = strings.Fields("other element element-pointer copy index iterator pointer argument validity " +
	"cast moved truth content content-pointer bounded length emptiness index-validity equality present membership " +
	"found-in-argument references")

// UnmarshalText implements encoding.TextUnmarshaler.
func (y *Yield) UnmarshalText(text []byte) error { return parseEnum(y, yieldNames, text) }

// Call describes the engine functions of one name.
type Call struct {
	Effect CallEffect
	Yields Yield
	Writes []int // the positions of out-arguments
	// Wraps is set for a function that only makes a delegate of some code. Whoever is given the delegate runs it.
	Wraps bool
	// Counts is set for a removal that may find nothing to remove, and returns how much it did. Amount is set for an add whose
	// argument says how many elements to add, or is an array of them.
	Counts, Amount bool
	// Appends is set for an add that puts one element at the end.
	Appends bool
	// ReadsOnly is set for a function that changes nothing which replicates, although it is called for an effect.
	ReadsOnly bool `toml:"reads_only"`
	// Finds is set for a function that only looks an object up, so that calling it again gives the same one.
	Finds bool
	// CarriesOn is set for an assertion that only reports its failure.
	CarriesOn bool `toml:"carries_on"`
}

type callData struct {
	Calls []struct {
		Call
		Names string
	}
	MutatorVerbs   []string `toml:"mutator_verbs"`
	ReferringTypes []string `toml:"referring_types"`
	BeforeSpawn    []string `toml:"before_spawn"`
	Unflushing     map[string]string
	Editor         string
	EditorMethods  map[string]CallEffect `toml:"editor_methods"`
}

var callFile = sync.OnceValue(func() callData { return load[callData]("calls.toml") })

var calls = sync.OnceValue(func() map[string]Call {
	byName := map[string]Call{}
	for _, group := range callFile().Calls {
		for name := range strings.FieldsSeq(group.Names) {
			byName[name] = group.Call
		}
	}
	return byName
})

// LookupCall returns what is known of the engine functions with a name: the zero Call if nothing.
func LookupCall(name string) Call { return calls()[name] }

// MutatorVerbs returns how the names of the methods that change an engine struct usually begin.
func MutatorVerbs() []string { return callFile().MutatorVerbs }

// ReferringTypes returns the engine's types whose values refer to what they are made from, and can change it.
func ReferringTypes() []string { return callFile().ReferringTypes }

// CallNames returns the names of the engine functions with one of some effects, sorted.
func CallNames(effects ...CallEffect) (names []string) {
	for name, call := range calls() {
		if slices.Contains(effects, call.Effect) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// PassesArgument reports whether the function's result is its first argument, or stands for it.
func (c Call) PassesArgument() bool {
	return c.Yields == YieldsArgument || c.Yields == YieldsCast || c.Yields == YieldsMoved || c.Yields == YieldsTruth
}

// RunsBeforeSpawn reports whether a member of the spawn parameters holds code that sets the new actor up.
func RunsBeforeSpawn(member string) bool { return slices.Contains(callFile().BeforeSpawn, member) }

// FastArrayEditor returns the name of the engine's template that changes a fast array and marks it in one call.
func FastArrayEditor() string { return callFile().Editor }

// EditorEffect returns what a method of FastArrayEditor does to its array. It is NoEffect for one that does not mark.
func EditorEffect(method string) CallEffect { return callFile().EditorMethods[method] }

// UnflushingSetters returns the engine's setters that are known not to flush, with the property that each changes.
func UnflushingSetters() map[string]string { return callFile().Unflushing }
