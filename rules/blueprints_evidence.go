package rules

import (
	"fmt"
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/effect"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// In a Blueprint, replication is a box that costs nothing to tick, so the flag alone shows no intent. A finding there is a
// warning only when another machine is seen to miss something.

// throughBlueprint reports whether a route starts in a Blueprint or passes through one.
func (r route) throughBlueprint() bool {
	return slices.ContainsFunc(r.path(), func(step *ir.Instr) bool { return step.Function().InBlueprint() })
}

// inputMayNeverArrive reports whether a route starts at an input event of an actor that nothing is seen to give input to.
func (r route) inputMayNeverArrive(p *lint.Pass) bool {
	return r.fromInput() && r.start.InBlueprint() && setting.Of(p.Program).MayLackInput(r.start.Class)
}

// othersWaitFor reports whether a property is sent, and has a notify or a reader on the server or another player's machine.
func othersWaitFor(p *lint.Pass, field *sym.Field) bool {
	if field.InBlueprint() && !setting.Of(p.Program).ReplicatesUnlessPlaced(field.Class).On() {
		return false
	}
	return field.NotifyName() != "" || usage.Of(p.Program).ReadOn(field).Proven&(reference.DedicatedServer|reference.OtherClient) != 0
}

// isAlsoRequested reports whether the server sends a multicast at a client's request. The input that runs it locally may then
// be bound to that request too, in another graph or in C++.
func isAlsoRequested(p *lint.Pass, multicast *sym.RPC) bool {
	return slices.ContainsFunc(rpcCalls(p, multicast), func(n *ir.Instr) bool {
		r := routeTo(p, n, reference.Servers)
		return r.machine != 0 && r.startsIn(sym.ToServer) && mayBeSent(p, r.start.RPC())
	})
}

func mayBeSent(p *lint.Pass, rpc *sym.RPC) bool {
	return len(p.Program.Senders(rpc)) > 0 || p.Program.BlueprintsMayCall(rpc.Declaration)
}

// widgetAsksServer reports whether a widget's Server event is called, and does what only the server can do for everyone.
func widgetAsksServer(p *lint.Pass, rpc *sym.RPC) bool {
	if rpc.Direction != sym.ToServer || !rpc.Declaration.Class.Is("UUserWidget") || len(rpcCalls(p, rpc)) == 0 {
		return false
	}
	body := p.Program.Body(rpc.Declaration.Implementation(nil))
	return body != nil && slices.ContainsFunc(body.Instrs, func(n *ir.Instr) bool {
		onItself := n.Receiver().IsThis() || n.Path.Member() != nil
		return !onItself && effect.Of(p.Program).At(n).Has(effect.Shared|effect.ToClients)
	})
}

// checkUnreplicatedBlueprint reads the files of external actors only for a warning.
func checkUnreplicatedBlueprint(p *lint.Pass, c *sym.Class) {
	settings := setting.Of(p.Program)
	enabling := settings.ReplicatesUnlessPlaced(c)
	if enabling.On() {
		return
	}
	fields := slices.DeleteFunc(c.OwnReplicatedFields(), func(field *sym.Field) bool { return !clientsMiss(p, field) })
	rpcs := slices.DeleteFunc(c.OwnRPCs(), func(rpc *sym.RPC) bool { return !failsToCross(p, rpc) })
	f := diag.Finding{Severity: diag.Note, Span: c.Span(), Symbol: c.Name, Help: "tick Replicates, or Component Replicates, in the class defaults"}
	if len(fields)+len(rpcs) == 0 {
		fields, rpcs = c.OwnReplicatedFields(), c.OwnRPCs()
		f.Help = "no graph in sight shows that another machine misses these: if none does, they need not be replicated; otherwise " + f.Help
	} else if enabling.By == setting.ByNothing && p.Program.AssetsInSight() {
		if settings.ReplicatesWithBlueprints(c).On() {
			return
		}
		if settings.Blueprints(c).Complete {
			f.Severity = diag.Warning
		}
	}
	consequence := "calls of " + listOf(rpcNames(rpcs)) + " reach no other machine"
	if len(fields) > 0 {
		consequence = "clients never receive " + listOf(fieldNames(fields))
	}
	f.Message = fmt.Sprintf("%s does not replicate by default: unless another asset or some code switches it on, %s", c.Name, consequence)
	if f.Severity == diag.Warning {
		f.Message = fmt.Sprintf("nothing switches replication on for %s: %s", c.Name, consequence)
	}
	if enabling.By == setting.ByNothing && enabling.Instr != nil {
		f.Related = []diag.Related{{Span: enabling.Instr.Span(), Message: "switched off in " + setting.Place(enabling.Instr) + ", which may be meant"}}
	}
	if made := madeOnClients(p, c); made != nil {
		warnOfSecondCopy(&f, made)
	}
	p.Report(lint.About{Class: c}, f)
}

// clientsMiss reports whether clients are proven to read a variable that the server changes for them.
func clientsMiss(p *lint.Pass, field *sym.Field) bool {
	return stakeIn(p, field).certain && slices.ContainsFunc(usage.Of(p.Program).Writes(field), func(w access.Write) bool {
		return isServersAlone(p, w.Instr, field.Class)
	})
}

// failsToCross reports whether one side is proven to send an actor's event that has work for the other.
func failsToCross(p *lint.Pass, rpc *sym.RPC) bool {
	class, work := rpc.Declaration.Class, effect.Of(p.Program).Does(rpc.Declaration.Implementation(nil))
	switch {
	case !class.Is("AActor"):
		return false // a component that both sides build carries RPCs as it is
	case rpc.Direction == sym.ToServer:
		proven, _ := senderRoute(p, rpc)
		return proven.machine != 0 && proven.fromPlayer() && work.Has(effect.Shared|effect.ToClients)
	}
	return work.Has(effect.Presentation|effect.Interface|effect.Collision) &&
		slices.ContainsFunc(rpcCalls(p, rpc), func(n *ir.Instr) bool { return isServersAlone(p, n, class) })
}

// isServersAlone reports whether the server runs an instruction, and no client does in its own copy of a class that does not
// replicate. Each machine has authority over its copy of such an actor, so the actor's own tests keep no client out.
func isServersAlone(p *lint.Pass, n *ir.Instr, class *sym.Class) bool {
	r, alone := onlyOnServer(p, n)
	if !alone || !class.Is("AActor") {
		return alone
	}
	return !r.start.Class.Related(class) ||
		r.start.RPC() == nil && machines.Of(p.Program).MayEnter(r.start, reference.Clients) == 0
}
