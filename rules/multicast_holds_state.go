package rules

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/dataflow"
	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

func init() {
	lint.Register(&lint.Rule{
		Name: "multicast-holds-state", Category: lint.Machines, Severity: diag.Note,
		Summary: "Lasting state is set only by a multicast",
		Details: `A multicast reaches the clients that have the actor at that moment. A player who joins later, or who is too far away for
the actor to be relevant, never receives it and keeps the default. Besides members, that goes for the visibility
and collision of components. This is a note because it does not matter for state
that is short-lived, or in a game that nobody joins late.`,
		Silent: []string{
			"The member is replicated, or code other than the owner's prediction writes it as well.",
			"The multicast or its sender goes on to destroy the actor, so the state does not last.",
			"Other code on clients, or a timer that the multicast sets, changes the same visibility or collision.",
			"The multicast stores something other than a flag, a number or an enumerator that it is given.",
			"No other function uses the member.",
		},
		Bad: `
void ADoor::MulticastSetOpen_Implementation(bool bNewOpen)
{
	bOpen = bNewOpen;
}`,
		Good: `
UPROPERTY(ReplicatedUsing = OnRep_Open)
bool bOpen;`,
		Run: whenNetworked(multicastHoldsState),
	})
}

func multicastHoldsState(p *lint.Pass) {
	lasting := dataflow.Memo(func(field *sym.Field) bool { return isSetOnlyByMulticast(p, field) })
	for _, rpc := range setting.Of(p.Program).RPCs() {
		if rpc.Direction != sym.Multicast {
			continue
		}
		f := p.Program.Body(rpc.Declaration.Implementation(nil))
		if f == nil {
			continue
		}
		held := slices.IndexFunc(f.Instrs, func(n *ir.Instr) bool {
			return givenMember(n) != nil && guardsAdmit(p, n, reference.Clients) && lasting(givenMember(n))
		})
		if held < 0 {
			held = slices.IndexFunc(f.Instrs, func(n *ir.Instr) bool { return switchesPartForGood(p, n) })
		}
		if held >= 0 && !endsItsActor(p, rpc) {
			reportHeldState(p, f.Instrs[held])
		}
	}
}

func reportHeldState(p *lint.Pass, n *ir.Instr) {
	f, field := diag.Finding{Severity: diag.Note, Help: "replicate it, and apply it in a notify"}, givenMember(n)
	if field != nil {
		f.Subject, f.Message = field.Name, field.Name
	} else {
		f.Subject, f.Message = n.Called(), "the "+effect.Engine(n).Kind.String()+" of "+changedBy(n)
	}
	f.Message += " is set only by multicast: a player who joins or comes into range later keeps the default"
	routeTo(p, n, reference.Clients).report(p, field, f)
}

// switchesPartForGood reports whether an instruction changes a visibility or a collision that clients change in multicasts alone.
func switchesPartForGood(p *lint.Pass, n *ir.Instr) bool {
	kind := effect.Engine(n).Kind
	if kind != reference.EffectVisibility && kind != reference.EffectCollision || !guardsAdmit(p, n, reference.OtherClient) {
		return false
	}
	if isTrigger(n) || effect.Of(p.Program).IsCarriedByComponent(n) {
		return false
	}
	return !slices.ContainsFunc(effect.Of(p.Program).Alike(n), func(other *ir.Instr) bool {
		return (other.InClosure() || !isMulticast(other.Function())) && machines.Of(p.Program).ClientsInPlay(other)
	})
}

func isMulticast(fn *sym.Function) bool {
	return fn.RPC() != nil && fn.RPC().Direction == sym.Multicast
}

// endsItsActor reports whether a multicast, or a function that sends it, goes on to destroy an actor of its class.
func endsItsActor(p *lint.Pass, rpc *sym.RPC) bool {
	class := rpc.Declaration.Class
	ends := p.Program.May(func(n *ir.Instr) bool {
		return effect.Engine(n).Kind == reference.EffectEnding && class.Related(n.Call.Class)
	}, program.LeadsTo)
	return ends(rpc.Declaration.Implementation(nil)) ||
		slices.ContainsFunc(rpcCalls(p, rpc), func(n *ir.Instr) bool { return ends(n.Function()) })
}

// givenMember returns the unreplicated flag, number or enumerator to which an instruction assigns a constant or an argument.
func givenMember(n *ir.Instr) *sym.Field {
	value, field := n.Stored(), n.Path.LastField()
	if !value.Is(ir.OpConst) && !isArgument(value) || !field.InProject() {
		return nil
	}
	t := field.Type()
	isStruct := t.Class != nil || strings.HasPrefix(t.Name, "F") // see assume.EngineNaming
	isPlain := !isStruct && !t.IsPointer() && !t.IsContainer()
	if !isPlain || !n.Path.Parent.IsThis() || field.Replicated() {
		return nil
	}
	return field
}

// isSetOnlyByMulticast reports whether other code reads a member that nothing but multicasts, prediction and constructors can change.
func isSetOnlyByMulticast(p *lint.Pass, field *sym.Field) bool {
	elsewhere := func(n *ir.Instr) bool {
		return !n.Function().IsConstructor() && !isMulticast(n.Function())
	}
	accesses := access.Of(p.Program)
	changes := accesses.Changes(field)
	if len(changes.Unread) > 0 || len(changes.Escapes) > 0 {
		return false
	}
	// What the owner writes ahead of the server reaches nobody else.
	carries := func(w access.Write) bool { return elsewhere(w.Instr) && !machines.Of(p.Program).Predicts(w.Instr, nil) }
	if slices.ContainsFunc(changes.Writes, carries) {
		return false
	}
	return field.Reflection().Has("BlueprintReadOnly") || slices.ContainsFunc(accesses.Reads(field), elsewhere)
}

// isArgument reports whether a value is what its function was given.
func isArgument(v *ir.Instr) bool {
	variable := v.Source().Local()
	return variable != nil && variable.Param >= 0
}
