package rules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/taint"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "rpc-unvalidated", Category: lint.Machines, Severity: diag.Warning, Lane: lint.CallsLane,
		Summary: "A Server RPC takes an argument on trust",
		Details: `A client chooses the arguments of a Server RPC, and a modified client can send anything. An unchecked index
lets one player crash the server. An unchecked amount of damage, or class to spawn, lets them win as they please. A _Validate
that only returns true checks nothing, and neither does a test for null or for the sign alone.

Those three are warnings. So is a number with which a cheater plainly gains: it is added to a member or taken from it, replaces
an amount that the server keeps, or becomes damage or a movement setting such as the speed. Any other number that goes into
replicated state is a note, as is one that picks among choices or that the client sends on every frame. So is code that no shipping
build has, and the RPC of a plain object that does not route its calls: the game never sends it, but a modified client may.

With ` + "`trust-clients = true`" + ` in replint.toml, all but the index are notes. ` + "`replint map`" + ` lists what every argument reaches.`,
		Silent: []string{
			"The argument is clamped, or tested on the way or in `_Validate`, however loosely.",
			"`_Validate` rejects every call.",
			"The argument only selects among the server's own values, or goes through a function that may limit it.",
			"The value is a member of a struct that is not sent: it has no `UPROPERTY`, or is `NotReplicated`.",
			"No client can own the actor, as with a game state, so the server accepts the RPC from none.",
			"The index is an enumerator or a flag.",
			"What reaches replicated state is a flag, an enumerator, an object or a struct.",
		},
		Bad: `
void AHero::ServerDrop_Implementation(int32 Slot)
{
	Items.RemoveAt(Slot);
}`,
		Good: `
void AHero::ServerDrop_Implementation(int32 Slot)
{
	if (Items.IsValidIndex(Slot))
	{
		Items.RemoveAt(Slot);
	}
}`,
		Run: whenNetworked(rpcUnvalidated),
	})
}

// wideNumbers are the types whose range is far larger than a game means to allow.
var wideNumbers = []string{"int", "int32", "int64", "uint32", "float", "double"}

// trustedArgument is an argument with one place that it reaches unchecked.
type trustedArgument struct {
	taint.Argument
	sink taint.Sink
	gain gain
}

func rpcUnvalidated(p *lint.Pass) {
	if !p.Program.WantsAny(func(n *ir.Instr) bool { return len(n.Function().Params()) > 0 }) { // the only way in for an argument
		return
	}
	var bodies []*sym.Function
	owners := sync.OnceValue(func() ownerGivers { return findOwnerGivers(p) })
	for _, rpc := range setting.Of(p.Program).RPCs() {
		if body := rpc.Declaration.Implementation(nil); rpc.Direction == sym.ToServer && body.HasBody() && len(body.Params()) > 0 {
			bodies = append(append(bodies, body), body.Overrides()...)
		}
	}
	reported := map[[2]string]bool{}
	for _, f := range p.Program.Bodies(bodies) {
		if engine := f.Function.Class.EngineBase(); engine != nil && engine.Ownership == reference.OwnershipNone {
			mayOwn := func(c *sym.Class) bool { return owners().mayOwn(c, true) }
			if !mayOwn(f.Function.Class) && !slices.ContainsFunc(f.Function.Class.Descendants(), mayOwn) {
				continue
			}
		}
		for _, trusted := range trustedArguments(p, f.Function) {
			// An override that calls its parent reaches the same places.
			if key := [2]string{f.Function.Declared().ID(), trusted.Param.Name + trusted.sink.Instr.Function().ID()}; !reported[key] {
				reported[key] = true
				reportUnvalidated(p, f.Function, trusted)
			}
		}
	}
}

// trustedArguments returns the gravest use of each argument that is worth a warning, or else the first number that becomes state.
func trustedArguments(p *lint.Pass, body *sym.Function) []trustedArgument {
	var grave, stored []trustedArgument
	if body.RPC() == nil {
		return nil
	}
	for _, arg := range taint.Of(p.Program).Arguments(body.RPC(), body.Class) {
		open := slices.DeleteFunc(arg.Sinks, func(s taint.Sink) bool { return s.Checked || !s.Chosen || !canAbuse(arg.TypeAt(s), s) })
		if len(open) == 0 {
			continue
		}
		worst := slices.MinFunc(open, func(a, b taint.Sink) int { return int(a.Kind) - int(b.Kind) })
		if worst.Kind < taint.ReplicatedState {
			grave = append(grave, trustedArgument{Argument: arg, sink: worst})
		} else if sink, gain := firstGain(p, body.RPC(), open); gain.harm != "" {
			grave = append(grave, trustedArgument{arg, sink, gain})
		} else if worst.Kind == taint.ReplicatedState {
			stored = append(stored, trustedArgument{Argument: arg, sink: worst})
		}
	}
	if len(grave) > 0 {
		return grave
	}
	return stored[:min(1, len(stored))]
}

// canAbuse reports whether a type has values that do harm at a sink.
func canAbuse(t sym.Type, s taint.Sink) bool {
	switch s.Kind {
	case taint.Index:
		return t.IsInteger() && t.Name != "bool" || t.Name == "FName" || t.IsText()
	case taint.SpawnedClass:
		return true
	case taint.Damage, taint.ReplicatedState, taint.ServerState:
		return slices.Contains(wideNumbers, t.Name) && (s.Kind == taint.Damage || s.Part == "")
	default:
		return false
	}
}

func reportUnvalidated(p *lint.Pass, body *sym.Function, trusted trustedArgument) {
	sink, name := trusted.sink, trusted.Param.Name
	if params := body.Params(); trusted.Param.Index < len(params) {
		name = params[trusted.Param.Index].Name
	}
	f := diag.Finding{Severity: diag.Warning, Subject: name}
	if sink.Part != "" {
		name += "." + sink.Part
	}
	var harm string
	switch sink.Kind {
	case taint.Index:
		harm = "indexes " + sink.Target + " unchecked: a modified client can crash the server"
		f.Help = "return early unless " + sink.Target + " has such an element"
		if sink.Grown {
			harm = "indexes " + sink.Target + ", which is resized to fit: with a negative or huge value a modified client still crashes the server"
			f.Help = "return early if it is negative or above a fixed limit"
		}
	case taint.SpawnedClass:
		harm = "is the class that the server spawns, unchecked: a modified client can spawn any class that fits the type"
		f.Help = "choose the class on the server, or test it against those that this player may have"
	case taint.Damage:
		harm = "is the amount given to " + sink.Target + ", with no upper limit on the way: a modified client chooses that amount"
		f.Help = "work the amount out on the server, or limit it there at both ends: a negative amount can heal"
	default:
		harm, f.Related = trusted.gain.harm, trusted.gain.evidence
		f.Help = "work the value out on the server, or check its range at both ends in the implementation or in _Validate"
		if trusted.gain.repeats {
			f.Help += "; a call that passes can still be repeated, so if this is a command for developers, refuse it from " +
				"other players or compile it out of shipping builds"
		} else if harm == "" {
			f.Severity, harm = diag.Note, "reaches "+sink.Target+" unchecked: the server replicates whatever a modified client sends"
		}
	}
	machine := firstMachine(machines.Of(p.Program).Enters(body).Proven & reference.Servers)
	r := route{instr: sink.Instr, machine: machine, calls: sink.Calls, start: body}
	if sink.Kind != taint.Index && p.Program.Config.TrustClients() || !r.ships(p) {
		f.Severity = diag.Note
	}
	f.Message = fmt.Sprintf("%s of %s %s", name, body.Declared().Name, harm)
	if body.Class.RunsRPCsInPlace() {
		f.Severity = diag.Note
		f.Message += ", if it can send this RPC at all: its class does not route RPCs, so the game's own calls are not sent"
	}
	r.report(p, sink.Field, f)
}

// ships reports whether a shipping build that can be a server compiles all of the route.
func (r route) ships(p *lint.Pass) bool {
	builds := reference.ShippingGameBuild | reference.ShippingServerBuild
	for _, step := range r.path() {
		if !step.Function().InBlueprint() {
			builds &= p.Program.BuildsAt(step.Function().File, step.Span())
		}
	}
	return builds != 0
}
