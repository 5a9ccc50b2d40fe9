package reference

import "sync"

// MachineFacts lists the engine's names that bear on where and how often code runs.
type MachineFacts struct {
	// Serializers are the methods that read and write a struct for the network, and Archives the types that they are given.
	Serializers, Archives []string
	// CallableSpecifiers let a Blueprint, the console or the editor call a UFUNCTION.
	CallableSpecifiers []string `toml:"callable_specifiers"`
	// AuthoredSpecifiers let an asset or a settings file give a UPROPERTY its value.
	AuthoredSpecifiers []string `toml:"authored_specifiers"`
	// PlayEvents come only once an actor is in play.
	PlayEvents []string `toml:"play_events"`
	// Worlds are the getter and the globals that are null only where no game runs.
	Worlds []string
	// TickSwitches turn a tick on or off, or slow it.
	TickSwitches []string `toml:"tick_switches"`
	// PredictingClasses run on a client ahead of the server by design.
	PredictingClasses []string `toml:"predicting_classes"`
	// AnimNotifies are the classes whose hooks an animation calls.
	AnimNotifies []string `toml:"anim_notifies"`
	// ControlLocks can keep a player from using a widget.
	ControlLocks []string `toml:"control_locks"`
	// EmptinessTests are true of a value that nothing has been put in.
	EmptinessTests []string `toml:"emptiness_tests"`
	// PlayerSetUp gives a player input or UI.
	PlayerSetUp []string `toml:"player_set_up"`
	// AxisBindings run their handler on every frame. RepeatingTriggers are the input events that can.
	AxisBindings      []string `toml:"axis_bindings"`
	RepeatingTriggers []string `toml:"repeating_triggers"`
	// FiredTrigger is the event that the OneShotTriggers, which are classes, fire once for each press.
	FiredTrigger    string   `toml:"fired_trigger"`
	OneShotTriggers []string `toml:"one_shot_triggers"`
	// LoopingTimer sets a timer that repeats if its only truth value says so.
	LoopingTimer string `toml:"looping_timer"`
	// SoleInvokers fire a delegate that holds one listener at most.
	SoleInvokers []string `toml:"sole_invokers"`
	// ReleaseTriggers holds the events with which an action ends.
	ReleaseTriggers []string `toml:"release_triggers"`
	// Roles and NetModes are enumerators, in the order of their values.
	Roles    []string
	NetModes []string `toml:"net_modes"`
}

var machineFacts = sync.OnceValue(func() *MachineFacts { return new(load[MachineFacts]("machines.toml")) })

// AboutMachines returns the lists, which the caller must not change.
func AboutMachines() *MachineFacts { return machineFacts() }
