package rules

import (
	"slices"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lifecycle"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/reference"
)

// judge gives a finding with no severity for a write that is not to be reported.
func (w propertyWrite) judge(p *lint.Pass, uses *propertyUses) diag.Finding {
	switch {
	case w.machine == 0 && !w.Instr.Function().Class.Is("UUserWidget"):
		return diag.Finding{}
	case !w.repeatsServersStep(uses) && w.predicts(p) && !machines.Of(p.Program).OutrunsItsRPC(w.Instr, w.field):
		return diag.Finding{}
	case w.machine == 0:
		return w.finding(diag.Note, "a widget writes it: unless that player is the host, nobody else sees the change")
	case slices.Contains(w.start.Notified(), w.field) || w.phase(p) == reference.PhaseTearDown:
		return diag.Finding{}
	case w.relaysServer(uses) || w.isInNewObject(p) || w.isInLocalClass(p) || w.storesItself(p):
		return diag.Finding{}
	case w.startsIn(sym.Multicast) && w.How == ir.Add && w.fillsWhatIsMissing():
		return diag.Finding{}
	case w.repeatsServersStep(uses):
		f := w.finding(diag.Warning, "a multicast changes it on every machine: "+
			"a client that gets the new value before it runs the multicast applies it twice")
		if call := w.clientsOwnCall(p); call != nil {
			f.Related = []diag.Related{{Span: call.Span(), Message: "clients also call the multicast here, and run it for themselves"}}
		}
		f.Help = "change it on the server only, and move what clients do with the new value into its notify: " +
			"they may not have it yet when the multicast runs"
		return f
	}
	if send := w.missedRequest(p); send != nil {
		f := w.finding(diag.Warning, "is written on a client, which cannot pass the tests before "+send.Called()+
			": that player sees the change, and the server is not asked")
		f.Help = "let clients through to " + send.Called()
		f.Related = []diag.Related{{Span: send.Span(), Message: "no client gets here"}}
		return f
	}
	if origin := w.ownValueAtStart(p, uses); origin != "" {
		f := w.finding(diag.Warning, w.start.Name+" replaces it on clients too, after it has arrived, with "+
			origin+": they disagree with the server until it changes the property again")
		f.Help = "set it only with authority"
		return f
	}
	switch {
	case w.replacesArrivedValue(p, uses):
		newcomer := "a player who joins late or comes into range"
		if startsWithFlag(p, w.start.Class, setting.AlwaysRelevant) {
			newcomer = "a player who joins late"
		}
		f := w.finding(diag.Warning, w.start.Name+" replaces it on clients too, after it has arrived: "+
			newcomer+" sees the starting value until the server changes it again")
		f.Help = "set it only with authority"
		if !w.staysWrong(p, uses) {
			f.Severity = diag.Note
		}
		return f
	case !w.startsIn(sym.Multicast) && (w.onPlayersSide(p) || w.fromWidget() || w.isForLocalPlayer(p)):
		f := w.judgeOnClientAlone(p, uses)
		f.Help = "if the server or other players need it, make the change on the server, through a Server RPC; " +
			"if only this player's machine does, keep it in a member that does not replicate"
		return f
	case !w.addsItem() && w.mirrorsServer(p, uses):
		return diag.Finding{}
	}
	harm := "clients write it too: each player sees"
	if !w.alwaysRuns(p) {
		harm = "clients may write it too: each player who does sees"
	}
	harm += " their own result until the server's next change arrives"
	if w.field.NotifyName() != "" && !registration.Of(p.Program).Replication(w.field.Class, w.field).NotifyAlways {
		harm += ", and " + w.field.NotifyName() + " is skipped if the two are equal"
	}
	f := w.finding(diag.Note, harm)
	if mayRun(p, w.Instr, reference.DedicatedServer) {
		f.Help = "if the server alone should decide it, write it only with authority; if every machine comes to the same value, leave it"
	}
	return f
}

// clientsOwnCall returns a call that clients are proven to make of the multicast in which the write starts, or nil.
func (w propertyWrite) clientsOwnCall(p *lint.Pass) *ir.Instr {
	for _, call := range rpcCalls(p, w.start.RPC()) {
		if machines.Of(p.Program).ReachAmong(call, reference.Clients).Proven != 0 {
			return call
		}
	}
	return nil
}

// repeatsServersStep reports whether a multicast has clients count, toggle or append as the server has. That is never prediction.
func (w propertyWrite) repeatsServersStep(uses *propertyUses) bool {
	return w.machine != 0 && w.startsIn(sym.Multicast) && w.buildsOnOldValue(uses)
}

func (w propertyWrite) finding(severity diag.Severity, harm string) diag.Finding {
	return diag.Finding{Severity: severity, Message: w.field.Name + " is replicated but " + harm}
}

func (w propertyWrite) judgeOnClientAlone(p *lint.Pass, uses *propertyUses) diag.Finding {
	use := uses.of(w.field)
	if use.sentToServer {
		return diag.Finding{}
	}
	unaware := "the server and other players do not"
	if w.goesToOwnerAlone(p) {
		unaware = "the server does not"
	}
	harm := ": that player sees the change, and " + unaware
	meantToBeLocal := use.playersOwn || w.predicts(p) || w.extrapolates(p, uses) || w.concernsNobodyElse(p, uses) ||
		w.onlyPlayerReads(p)
	if w.throughBlueprint() {
		meantToBeLocal = meantToBeLocal || !w.fromInput() || w.inputMayNeverArrive(p) || !othersWaitFor(p, w.field)
	}
	if !meantToBeLocal && (w.fromPlayer() || w.buildsOnOldValue(uses)) {
		f := w.finding(diag.Warning, "is written on a client"+harm)
		if read := w.serversRead(p); read != nil {
			f.Related = []diag.Related{{Span: read.Span(), Message: "the server reads its own value here"}}
		}
		return f
	}
	if !w.onPlayersSide(p) {
		harm += ", unless the server makes the same change"
	}
	if !w.testsOnlyMachine(p) {
		return w.finding(diag.Note, "is written on a client, if one passes the tests on the way"+harm)
	}
	return w.finding(diag.Note, "is written on a client"+harm)
}

// serversRead returns a read of the part that is written which a dedicated server is proven to make, or nil. To hand out a
// reference is not to read.
func (w propertyWrite) serversRead(p *lint.Pass) *ir.Instr {
	part := w.Path.Part()
	for _, read := range usage.Of(p.Program).Reads(w.field) {
		usesPart := read.Op == ir.OpLoad && read.Path.In(part) != nil || read.Receiver().In(part) != nil && !read.Call.Discarded
		if part != nil && usesPart && machines.Of(p.Program).ReachAmong(read, reference.DedicatedServer).Proven != 0 {
			return read
		}
	}
	return nil
}

// missedRequest returns a call, in a function on the route, of a Server RPC that would have the server make this very write, if
// no machine can get to that call, or the two sides have each other's part. Otherwise it is nil.
func (w propertyWrite) missedRequest(p *lint.Pass) *ir.Instr {
	leadsHere := p.Program.May(func(n *ir.Instr) bool { return n == w.Instr }, program.Targets)
	for _, step := range w.path() {
		for _, send := range step.Func().Instrs {
			if !sendsServerRPC(send) || guardsAdmit(p, send, reference.Clients) {
				continue
			}
			misplaced := !guardsAdmit(p, send, reference.Servers) || !guardsAdmit(p, step, reference.Servers)
			if misplaced && leadsHere(program.Remote(send)) {
				return send
			}
		}
	}
	return nil
}

func (w propertyWrite) goesToOwnerAlone(p *lint.Pass) bool {
	class := w.field.Class
	condition := registration.Of(p.Program).Replication(class, w.field).Condition
	return class.Is("APlayerController") || startsWithFlag(p, class, setting.OwnerOnly) ||
		!condition.Sends(reference.Connection{Initial: true, Simulated: true})
}

// concernsNobodyElse reports whether a plain value goes to no other player, and no server is seen to read it.
func (w propertyWrite) concernsNobodyElse(p *lint.Pass, uses *propertyUses) bool {
	if !w.goesToOwnerAlone(p) || w.buildsOnOldValue(uses) {
		return false
	}
	return usage.Of(p.Program).ReadOn(w.field).Proven&reference.DedicatedServer == 0
}

// onlyPlayerReads reports whether a property is read by more than its writers, and only the player's own machine can run its readers.
func (w propertyWrite) onlyPlayerReads(p *lint.Pass) bool {
	if w.field.NotifyName() != "" || w.field.Type().Class.IsFastArray() {
		return false
	}
	uses, who := usage.Of(p.Program), machines.Of(p.Program)
	others := func(read *ir.Instr) bool {
		return read.Function().Class.Is("UUserWidget") || who.MayRun(read, reference.AllMachines&^reference.Players) != 0
	}
	consumes := func(read *ir.Instr) bool {
		return !slices.ContainsFunc(uses.Writes(w.field), func(write access.Write) bool { return write.Instr.Func() == read.Func() })
	}
	reads := uses.Reads(w.field)
	return slices.ContainsFunc(reads, consumes) && !slices.ContainsFunc(reads, others) && !uses.HiddenReads(w.field)
}

func (w propertyWrite) fromWidget() bool { return w.start.Class.Is("UUserWidget") }

// isForLocalPlayer reports whether a test of local control is on the route, so that the server does not follow it for a remote player.
func (w propertyWrite) isForLocalPlayer(p *lint.Pass) bool {
	return slices.ContainsFunc(w.path(), func(step *ir.Instr) bool {
		return !guardsAdmit(p, step, reference.DedicatedServer|reference.OtherClient)
	})
}

// relaysServer recognises a client that assigns what follows from something it was just sent. See assume.ClientMirrorsServer.
func (w propertyWrite) relaysServer(uses *propertyUses) bool {
	sent := w.startsIn(sym.ToClient) || w.start.IsNotify() && !w.fromInput()
	return sent && !w.buildsOnOldValue(uses)
}

// followsFirstValues reports whether the write is part of its own object's start-up on every machine, after values have arrived.
func (w propertyWrite) followsFirstValues(p *lint.Pass) bool {
	if w.start.Name != reference.Authority().AfterFirstValues || w.fromInput() {
		return false
	}
	owner, _ := w.Path.Property()
	sentToOthers := registration.Of(p.Program).Replication(w.field.Class, w.field).Condition.Sends(reference.Connection{Simulated: true})
	if !owner.IsThis() || !sentToOthers || machines.Of(p.Program).Presence(w.start)&reference.OtherClient == 0 {
		return false
	}
	for i, step := range w.path() {
		if i > 0 && !step.Receiver().IsThis() || !guardsAdmit(p, step, reference.Servers) {
			return false
		}
	}
	return true
}

// replacesArrivedValue reports whether a client's start-up always discards a value that the server may have changed by then.
func (w propertyWrite) replacesArrivedValue(p *lint.Pass, uses *propertyUses) bool {
	if w.How != ir.Assign && w.How != ir.Reset || !w.followsFirstValues(p) {
		return false
	}
	// A value that is worked out from others that have arrived is likely to be the server's.
	derived := w.Inner != nil || w.Instr.Stored().DependsOn(func(v *ir.Instr) bool {
		_, property := p.Program.Source(v).Property()
		if property == w.field || property != nil && uses.changedInPlay(property) {
			return true
		}
		return v.Callee() != nil && p.Program.Source(v) == nil
	})
	return !derived && !w.passesItself(p) && w.alwaysRuns(p) && uses.changedInPlay(w.field)
}

// passesItself reports whether a call on the route is given the property, as in SetStack(Stack).
func (w propertyWrite) passesItself(p *lint.Pass) bool {
	return slices.ContainsFunc(w.calls, func(call *ir.Instr) bool {
		isProperty := func(path *ir.Path) bool { return path.In(w.field) != nil }
		return call.Call != nil && slices.ContainsFunc(call.Call.Refs, isProperty) ||
			slices.ContainsFunc(call.Args, func(arg *ir.Instr) bool { return isProperty(p.Program.Source(arg)) })
	})
}

// isInNewObject reports whether the route goes into an object that the client has just made, and so has authority over.
func (w propertyWrite) isInNewObject(p *lint.Pass) bool {
	settings := setting.Of(p.Program)
	for _, call := range w.calls {
		if call.Op == ir.OpCall && call.Receiver() == nil {
			return call.Arg(0) != nil && settings.IsNew(call.Arg(0)) // as for an interface's event
		}
		if !p.Program.Place(call.Receiver()).RootIs(ir.This) {
			return call.Receiver() != nil && settings.InNewObject(call.Receiver(), call)
		}
	}
	return false
}

// isInLocalClass reports whether the route shows that the write is in an object whose class switches replication off.
func (w propertyWrite) isInLocalClass(p *lint.Pass) bool {
	owner, _ := w.Path.Property()
	if !owner.IsThis() {
		return false
	}
	class := w.Instr.Function().Class
	for _, call := range w.calls {
		if !call.Receiver().IsThis() {
			break
		}
		if caller := call.Function().Class; caller.Derives(class) {
			class = caller
		}
	}
	return setting.Of(p.Program).OptsOut(class)
}

// storesItself reports whether the route hands the property's own value down to the assignment, which then changes nothing.
func (w propertyWrite) storesItself(p *lint.Pass) bool {
	leaves := func(call *ir.Instr) bool { return !call.Receiver().IsThis() }
	isProperty := func(path *ir.Path) bool { return path.LastField() == w.field && path.Parent.IsThis() }
	if w.How != ir.Assign || !w.Instr.Stored().Is(ir.OpParam) || !isProperty(w.Path) || slices.ContainsFunc(w.calls, leaves) {
		return false
	}
	return isProperty(p.Program.Source(ir.Along(w.calls).Value(w.Instr.Stored())))
}

// fillsWhatIsMissing reports whether a test of the property itself decides if the write happens.
func (w propertyWrite) fillsWhatIsMissing() bool {
	reads := func(v *ir.Instr) bool { return v.Path.In(w.field) != nil || v.Receiver().In(w.field) != nil }
	for edge := range w.Instr.Guards() {
		if edge.Cond().DependsOn(reads) {
			return true
		}
	}
	return false
}

// extrapolates is the guess assume.TickExtrapolates.
func (w propertyWrite) extrapolates(p *lint.Pass, uses *propertyUses) bool {
	return w.phase(p) == reference.PhaseFrame && uses.stores(w.Path).byServerAlone
}

// buildsOnOldValue reports whether the result depends on what the property held before the function ran.
func (w propertyWrite) buildsOnOldValue(uses *propertyUses) bool {
	if w.How != ir.Accumulate && w.How != ir.Toggle && w.How != ir.Add {
		return false
	}
	return !uses.stores(w.Path).replacedBefore(w.Instr)
}

// mirrorsServer recognises a client that stores what the server stores too, with no notify lost by it. See
// assume.ClientMirrorsServer.
func (w propertyWrite) mirrorsServer(p *lint.Pass, uses *propertyUses) bool {
	var value *ir.Instr
	if w.Inner == nil {
		value = w.Instr.Arg(0)
	}
	switch constant := value.Is(ir.OpConst); {
	case w.phase(p) == reference.PhaseSetUp && w.start.Name != reference.Authority().AfterFirstValues:
		return true // what arrives replaces it
	case w.buildsOnOldValue(uses):
		return w.phase(p) == reference.PhaseSetUp && w.fillsWhatIsMissing()
	case w.phase(p) == reference.PhaseSetUp:
		return constant || w.How != ir.Assign || p.Program.Source(value).Member() != nil
	default:
		return (constant || w.start.RPC() != nil || w.isWorkedOutAlike(p)) && !w.losesNotify(p)
	}
}

// isWorkedOutAlike reports whether the server is proven to make the same assignment, of nothing that differs between machines.
func (w propertyWrite) isWorkedOutAlike(p *lint.Pass) bool {
	if w.How != ir.Assign || w.Inner != nil || machinesOwn(p, w.Instr.Stored(), w.calls) != "" {
		return false
	}
	isOldValue := func(v *ir.Instr) bool { return p.Program.Source(v).In(w.field) != nil }
	if w.Instr.Stored().DependsOn(isOldValue) || w.passesItself(p) {
		return false
	}
	return !slices.ContainsFunc(w.path(), func(step *ir.Instr) bool {
		return machines.Of(p.Program).ReachAmong(step, reference.Servers).Proven == 0
	})
}

// losesNotify reports whether a client that holds the server's value early goes without some of the work of the property's notify.
func (w propertyWrite) losesNotify(p *lint.Pass) bool {
	if w.field.NotifyName() == "" || registration.Of(p.Program).Replication(w.field.Class, w.field).NotifyAlways {
		return false
	}
	notify, notifies := w.field.Notify(), lifecycle.Of(p.Program)
	if !notify.HasBody() {
		return true
	}
	work := notifies.Work(notify)
	return work.Partial || slices.ContainsFunc(work.Effects, func(effect program.Reached) bool {
		return !notifies.MayDo(notifies.StandsIn(notify, []program.Reached{effect}))(w.Instr.Function())
	})
}
