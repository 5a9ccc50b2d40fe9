// Package netmap describes what replicates to whom: each networked class with its properties, RPCs and subobjects.
// It writes that map as text or JSON, reads it back, and compares two maps.
package netmap

import (
	"fmt"

	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/front/asset"
)

// Version is the format of the JSON that this release writes. Fields may be added without changing it.
const Version = 1

// Map is the replication of one or more projects.
type Map struct {
	Version  int       `json:"version"`
	Projects []Project `json:"projects"`
}

// Project is the networked classes of one project, sorted by name.
type Project struct {
	Name         string    `json:"name"`
	Root         string    `json:"root"` // relative to the working directory
	Engine       string    `json:"engine"`
	EngineSource string    `json:"engine_source"`
	Settings     []Setting `json:"settings"`
	Blueprints   Sight     `json:"blueprints,omitempty"`
	Classes      []Class   `json:"classes"`
}

// Setting is an engine switch that the map depends on.
type Setting struct {
	Name string `json:"name"`
	On   bool   `json:"on"`
}

func settingsOf(p diag.Project) []Setting {
	settings := []Setting{}
	for _, s := range p.Settings {
		settings = append(settings, Setting{s.Name, s.On})
	}
	return settings
}

// Location is a line of a file, named from its project's root. It is zero for what the engine declares.
type Location struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// String leaves out the line of an asset, which has none.
func (l Location) String() string {
	if asset.IsPackage(l.File) {
		return l.File
	}
	return fmt.Sprintf("%s:%d", l.File, l.Line)
}

// Kind is what sort of object a class makes.
type Kind string

// The kinds of class.
const (
	Actor     Kind = "actor"
	Component Kind = "component"
	Object    Kind = "object"
)

// Answer is a yes or no that the source may leave open.
type Answer string

// The answers.
const (
	Yes   Answer = "yes"
	No    Answer = "no"
	Maybe Answer = "maybe"
)

// Class is one networked class. Its lists include what it inherits, its own members first.
type Class struct {
	Name   string `json:"name"`
	Parent string `json:"parent"`
	Kind   Kind   `json:"kind"`
	Asset  string `json:"asset,omitempty"` // of a Blueprint, from the project's root
	Location
	Replicates Answer `json:"replicates"`
	Why        string `json:"why"`
	// Dormancy, Relevancy and UpdateFrequency are an actor's defaults, and empty for anything else.
	Dormancy        string      `json:"dormancy,omitempty"`
	Relevancy       string      `json:"relevancy,omitempty"`
	UpdateFrequency string      `json:"update_frequency,omitempty"`
	Properties      []Property  `json:"properties"`
	RPCs            []RPC       `json:"rpcs"`
	Subobjects      []Subobject `json:"subobjects"`
}

// Push says whether a property waits to be marked dirty.
type Push string

// The states of push model.
const (
	Polled       Push = "no"
	Pushed       Push = "yes"
	PushInactive Push = "inactive" // registered push-based in a project that has push model off
	PushUnknown  Push = "unknown"  // its registration could not be read
)

// Property is one replicated property, as instances of one class send it.
type Property struct {
	Name       string `json:"name"`
	DeclaredIn string `json:"declared_in"`
	Engine     bool   `json:"engine,omitempty"` // declared by the engine, whose writes are not listed
	Type       string `json:"type"`
	Location
	// Condition is the one in effect, whatever the source asks for. It is empty if it could not be worked out.
	Condition    string   `json:"condition"`
	Registered   bool     `json:"registered"`
	Audience     Audience `json:"audience"`
	Notify       string   `json:"notify,omitempty"`
	NotifyAlways bool     `json:"notify_always,omitempty"`
	Push         Push     `json:"push"`
	Blueprint    bool     `json:"blueprint_writable,omitempty"`
	Writers      []Site   `json:"writers"`
	Escapes      []Escape `json:"escapes,omitempty"`
	// Notes explain an audience that the condition alone does not.
	Notes []string `json:"notes,omitempty"`
}

// Direction is an RPC's specifier.
type Direction string

// The directions.
const (
	ToServer  Direction = "Server"
	ToClient  Direction = "Client"
	Multicast Direction = "NetMulticast"
	Remote    Direction = "Remote"
)

// RPC is one remote function, as instances of one class route it.
type RPC struct {
	Name       string `json:"name"`
	DeclaredIn string `json:"declared_in"`
	Parameters string `json:"parameters"`
	Location
	Direction Direction `json:"direction"`
	Reliable  bool      `json:"reliable"`
	// Validated is set by WithValidation, whatever the validator does.
	Validated  bool       `json:"validated"`
	Validation Validation `json:"validation,omitempty"`
	// Arguments is only given for an RPC that a client can send.
	Arguments []Argument `json:"arguments,omitempty"`
	// Route says who can send it and who then runs it, such as "owning client → server".
	Route string `json:"route"`
	// Reaches holds the machines that a call can arrive at over the network.
	Reaches   Machines `json:"reaches"`
	Blueprint bool     `json:"blueprint_callable,omitempty"`
	Callers   []Site   `json:"callers"`
}

// Carrier is how a subobject comes to be sent.
type Carrier string

// The carriers.
const (
	AsComponent    Carrier = "component"
	AsAttributeSet Carrier = "attribute set"
	InList         Carrier = "registered list"
	InOverride     Carrier = "ReplicateSubobjects"
)

// Subobject is a component or object that travels with a class.
type Subobject struct {
	Name  string `json:"name"`
	Class string `json:"class"` // empty if unknown
	Location
	Via       Carrier `json:"via"`
	Condition string  `json:"condition,omitempty"`
	Note      string  `json:"note,omitempty"`
}
