package machines

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// takerOf returns the call that is given a closure, or nil.
func takerOf(n *ir.Instr) *ir.Call {
	if !n.Is(ir.OpClosure) || n.Closure.Taker == nil {
		return nil
	}
	return n.Closure.Taker.Call
}

// BindsInput reports whether an instruction is a closure that is handed to a player's input.
func BindsInput(closure *ir.Instr) bool {
	call := takerOf(closure)
	if call == nil {
		return false
	}
	// See assume.InputBindingName.
	wrapper := strings.HasPrefix(call.Name, "Bind") && (strings.Contains(call.Name, "Action") || strings.Contains(call.Name, "Input"))
	return wrapper || reference.LookupCall(call.Name).Effect == reference.BindsInput
}

// Schedules reports whether the machine that makes a closure also runs its code: it sets a timer or starts a task.
func Schedules(closure *ir.Instr) bool {
	call := takerOf(closure)
	if call == nil {
		return false
	}
	holder := call.Receiver.LastField().Type().Name
	if local := call.Receiver.Local(); local != nil {
		holder = local.Type.Name
	}
	if call.Scope == "FTimerDelegate" || holder == "FTimerDelegate" {
		return true
	}
	return call.Effect == reference.Defers && !reference.LookupCall(call.Name).Wraps
}

// delegateOf returns the member that holds a closure, or nil.
func delegateOf(closure *ir.Instr) *ir.Path {
	holder := program.HeldIn(closure)
	for holder.Is(ir.Element) {
		holder = holder.Parent
	}
	if !holder.Is(ir.Field) {
		return nil
	}
	return holder
}

// runByEngine returns where a closure's code runs if it is made there, going by the engine's facts alone.
func runByEngine(closure *ir.Instr) Reach {
	switch delegate := delegateOf(closure); {
	case BindsInput(closure):
		return everywhere.within(reference.Players)
	case Schedules(closure):
		return everywhere
	case delegate != nil && (delegate.Field == nil || !delegate.Field.InProject()):
		if event, known := reference.LookupEvent(delegate.Name); event.Elsewhere {
			return Reach{event.Machines, all}
		} else if known {
			return everywhere.within(event.Machines)
		}
	}
	return unproven
}

// runs adds the project's delegates and stored functions to runByEngine: whoever invokes them decides.
func (g *group) runs(closure *ir.Instr) Reach {
	if field := delegateOf(closure).LastField(); field != nil && field.InProject() && !Schedules(closure) {
		return g.invokers(field)
	}
	reach := runByEngine(closure)
	if reach.Proven != 0 && g.isLockedControl(closure) {
		reach.Proven = 0
	}
	return reach
}

// isLockedControl is assume.LockedControl.
func (a *Analysis) isLockedControl(closure *ir.Instr) bool {
	class, control := closure.Function().Class, delegateOf(closure).Member()
	if control == nil || !class.Is("UUserWidget") {
		return false
	}
	locks := reference.AboutMachines().ControlLocks
	return slices.ContainsFunc(a.p.FamilyMentions(class, locks...), func(fn *sym.Function) bool {
		return a.MentionsMachineTest(fn) && slices.ContainsFunc(a.p.Body(fn).Naming(control.Name), func(n *ir.Instr) bool {
			return slices.Contains(locks, n.Called()) && n.Receiver().Member() == control
		})
	})
}

func (g *group) findInvokers(field *sym.Field) (reach Reach) {
	delegate := g.p.Delegate(field)
	for _, n := range delegate.Invocations {
		reach = reach.or(g.unguarded.at(n).Reach)
	}
	if delegate.Escapes || len(delegate.Invocations) == 0 || field.Reflection().Has("BlueprintCallable") {
		reach.Possible = all
	}
	// The invoker may be another actor, with another owner.
	return Reach{eitherClient(reach.Proven), eitherClient(reach.Possible)}
}
