package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/registration"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/reference"
)

// Each of these sets an experiment up for the findings of some rules: where it starts, who runs it and what it supposes.

// startAt aims the experiment at an instruction, from the outermost call that runs it directly.
func (x *experiment) startAt(about lint.About) {
	if about.Instr == nil {
		return
	}
	for _, n := range slices.Concat([]*ir.Instr{about.Instr}, about.Calls) {
		if n.Op == ir.OpClosure && n != about.Instr {
			break
		}
		if x.waypoints, x.entry = slices.Insert(x.waypoints, 0, n), n.Block.Entry(); n.InClosure() {
			break
		}
	}
	x.class = x.entry.Func.Function.Class
	if about.Class.Derives(x.class) {
		x.class = about.Class
	}
}

const alreadyReplicated = "The object replicates, is relevant to every client, and has been sent before."

func (x *experiment) runOnServer(about lint.About) {
	x.startAt(about)
	x.machines, x.watched, x.premises = x.among(reference.Servers), about.Field, []string{alreadyReplicated}
	x.chooseHost(about)
	isPushed := func(c *sym.Class) bool { return registration.Of(x.program).Replication(c, about.Field).Push }
	if f := about.Field; f.Replicated() && !isPushed(f.Class) {
		// The registration that matters may be a subclass's.
		subclasses := f.Class.Descendants()
		if i := slices.IndexFunc(subclasses, isPushed); i >= 0 && !isPushed(x.class) {
			if x.watchedIn = subclasses[i]; x.watchedIn.Derives(x.class) {
				x.class = x.watchedIn
			}
			x.premises = append(x.premises, "It is an instance of "+x.watchedIn.Name+".")
		}
	}
}

// chooseHost runs a player's code on a listen host, which is then the owner, unless only the owner would miss the change.
func (x *experiment) chooseHost(about lint.About) {
	if about.Instr == nil || len(x.among(reference.ListenHost)) == 0 {
		return
	}
	onlyHost := func(n *ir.Instr) bool {
		return x.machinesOf.Reach(n).Possible&reference.Servers == reference.ListenHost
	}
	if slices.ContainsFunc(x.waypoints, onlyHost) {
		x.machines = []reference.Machines{reference.ListenHost}
		x.premises = append(x.premises, "The server is a listen host, which runs this for its own player. A dedicated server does not get here this way.")
		x.hostOwns = about.Field.Replicated() &&
			registration.Of(x.program).Replication(about.Field.Class, about.Field).Condition.Sends(reference.Connection{Simulated: true})
	}
}

func (x *experiment) runWhileDormant(about lint.About) {
	x.runOnServer(about)
	x.dormant = true
	if flushes := x.callersFlushes(); len(flushes) > 0 {
		x.unproven = []string{"No caller's flush covers the change. The run leaves out the callers, which can flush at " +
			strings.Join(flushes, ", ") + ". Where one of those covers it, clients get the change."}
	} else if flush := x.otherFlush(); flush != nil {
		x.premises = append(x.premises, "The run ends before any other flush, such as that at "+flush.Span().Brief()+
			", which would send the change. If clients need it only from then on, they miss nothing.")
	}
}

// otherFlush returns a flush of its own object by another method of the class, or nil.
func (x *experiment) otherFlush() *ir.Instr {
	if x.entry == nil || x.class == nil {
		return nil
	}
	for _, f := range x.program.Bodies(x.class.Methods()) {
		for _, n := range f.Instrs {
			if n.Effect() == reference.Flushes && n.Receiver().IsThis() && f != x.entry.Func {
				return n
			}
		}
	}
	return nil
}

// callersFlushes returns the places of the nearest few flushes in the functions that lead to the entry.
func (x *experiment) callersFlushes() (places notes) {
	const mostCallers, mostShown = 50, 3
	if x.entry == nil {
		return nil
	}
	for caller := range x.program.Above(x.entry.Func.Function, mostCallers, func(*ir.Instr) bool { return true }) {
		for _, n := range x.program.Body(caller).Instrs {
			if n.Effect() == reference.Flushes && len(places) < mostShown {
				places.add(n.Span().Brief())
			}
		}
	}
	return places
}

func (x *experiment) storeSubobject(about lint.About) {
	x.runOnServer(about)
	x.storesSubobject = true
	x.premises = append(x.premises, "No code outside this run puts the stored object on a subobject list.")
}

func (x *experiment) changeOwn(about lint.About) {
	x.changeField(lint.About{})
	x.fields, x.asConstructed = about.Class.OwnReplicatedFields(), true
	x.premises = []string{"The object replicates only if the project switches that on."}
	if about.Class.Is("AActor") {
		x.premises = append(x.premises, "The server spawns it. A client does have one that it loads with a level or spawns itself, but gets no change to that.")
	}
	uses := usage.Of(x.program)
	isStill := func(f *sym.Field) bool { write, _ := uses.ServerWrite(f); return write == nil }
	if written := slices.DeleteFunc(slices.Clone(x.fields), isStill); len(written) > 0 {
		x.fields = written
	} else {
		x.unproven = []string{"The server changes this in play, which no code in sight does."}
	}
}

// runOnClient declines code that the server runs at about the same time, as in a tick: the order would be a guess.
func (x *experiment) runOnClient(about lint.About) {
	if x.startAt(about); x.entry == nil {
		return
	}
	x.chooseClient(about)
	x.supposeSameStart(about)
	start := x.entry.Func.Function
	shared := x.machinesOf.Enters(start).Proven & reference.DedicatedServer
	for _, n := range x.waypoints {
		shared &= x.machinesOf.Passes(n)
	}
	switch x.watched = about.Field; {
	case slices.ContainsFunc(about.Calls, machines.BindsInput):
	case start.RPC() != nil && start.RPC().Direction == sym.Multicast:
		x.serverFirst = true
		x.premises = append(x.premises,
			"The server's new value reaches the client before the multicast runs there. The engine promises no order.")
	case shared == 0:
	case start.Name == reference.Authority().AfterFirstValues:
		x.onJoining, x.machines, x.unproven = true, x.among(reference.OtherClient), nil
		x.premises = []string{"The machines that were there ran this earlier, and the server has changed the property since."}
	default:
		x.entry = nil
	}
}

// supposeSameStart owns up to the other assignments by which a client may have left the server's value before the run begins.
func (x *experiment) supposeSameStart(about lint.About) {
	if about.Field == nil {
		return
	}
	writes := usage.Of(x.program).Writes(about.Field)
	var part *sym.Field
	var store *ir.Instr
	for _, w := range writes {
		if w.Instr == about.Instr && w.How == ir.Assign {
			part, store = w.Path.Part(), w.Store()
		}
	}
	for _, w := range writes {
		if part != nil && w.Path.Part() == part && w.Instr != about.Instr && !ir.SameConstant(w.Store().Stored(), store.Stored()) && x.machinesOf.ClientsInPlay(w.Instr) {
			premise := fmt.Sprintf("All machines start with the same %s. Clients can also write it elsewhere (%s), so they may differ already",
				part.Name, w.Instr.Span().Brief())
			if value := store.Stored(); value.Is(ir.OpConst) && (value.IsZero() || part.Type().Name == "bool") {
				x.unproven = append(x.unproven, premise+", and this line may only put back what the server holds.")
			} else {
				x.premises = append(x.premises, premise+".")
			}
			return
		}
	}
}

func (x *experiment) chooseClient(about lint.About) {
	x.machines, x.premises = x.among(x.machinesOf.Reach(about.Instr).Proven&reference.Clients), []string{alreadyReplicated}
	if len(x.machines) == 0 {
		x.machines, x.premises = x.among(reference.Clients), append(x.premises, "A client runs this code, and the server does not.")
	}
}

func (x *experiment) callFromWrongSide(about lint.About) {
	if x.startAt(about); x.entry == nil {
		return
	}
	if x.chooseClient(about); about.Instr.RPC().Direction == sym.ToServer {
		x.machines = x.among(reference.OtherClient)
	}
}

func (x *experiment) callUnowned(about lint.About) {
	if x.startAt(about); x.entry == nil {
		return
	}
	x.unowned, x.machines, x.premises = true, x.among(reference.Clients), []string{alreadyReplicated, "No client owns it."}
	if about.Instr.RPC().Direction == sym.ToClient {
		x.machines = x.among(reference.Servers)
	}
}

func (x *experiment) multicast(about lint.About) {
	if x.startAt(lint.About{Instr: about.Instr}); x.entry == nil {
		return
	}
	x.locals, x.sentAs, x.machines, x.premises = true, x.entry.Func.Function.RPC(), x.among(reference.OtherClient),
		[]string{alreadyReplicated}
}

func (x *experiment) deliverNotify(about lint.About) {
	x.startAt(about)
	x.kind, x.machines = deliverTwice, x.among(reference.Clients)
	x.premises = []string{
		"Both clients receive the property, and tests of its value come out the same each time.",
		"So this happens only if the game can send two such values, or the same one again, and nothing cleans up in between.",
	}
}

func (x *experiment) changeField(about lint.About) {
	x.kind, x.machines, x.premises = changeState, x.among(reference.Servers)[:1], []string{alreadyReplicated}
	if about.Field != nil {
		x.fields, x.builds = []*sym.Field{about.Field}, registration.Of(x.program).LackingBuilds(about.Field)
	}
	if about.Field.InProject() {
		x.premises = append(x.premises, x.otherSources(about.Field)...)
	}
	if x.builds != 0 {
		x.proviso = " in " + x.builds.String()
	} else if about.Field != nil && registration.Of(x.program).Lifetime(about.Field.Class) == nil {
		x.watchesLeaks = true // a module that does not link is no latent defect
		x.proviso = ", supposing that an empty " + registration.LifetimeFunction + " made the module link"
	}
}

// otherSources owns up to what a run that only has the server change a field leaves out of the field's life.
func (x *experiment) otherSources(f *sym.Field) (premises []string) {
	uses := usage.Of(x.program)
	if n := uses.Construction(f); n != nil {
		premises = append(premises, fmt.Sprintf("Every machine starts with what construction gives %s (%s), which is its default here. "+
			"Clients miss only later changes.", f.Name, n.Span().Brief()))
	}
	if route := uses.OtherRoute(f); route.Means != usage.NoMeans {
		premises = append(premises, fmt.Sprintf("The run leaves out that clients also set %s themselves, by way of %s (%s), which can hide this.",
			f.Name, route.Start.Symbol(), route.Write.Span().Brief()))
	}
	if write, proven := uses.ServerWrite(f); !proven && write != nil {
		premises = append(premises, fmt.Sprintf("The server writes %s, as it may at %s. No caller in sight proves that.",
			f.Name, write.Span().Brief()))
	} else if !proven {
		premises = append(premises, "The server changes "+f.Name+" in play, which no code in sight proves. If it never does, nothing is missed.")
	} else if read, proven := uses.ClientRead(f); !proven && f.NotifyName() == "" && read != nil {
		premises = append(premises, fmt.Sprintf("A client reads %s, as one may at %s. No caller in sight proves that.",
			f.Name, read.Span().Brief()))
	} else if !proven && f.NotifyName() == "" {
		premises = append(premises, "Something on a client reads "+f.Name+", which no code in sight proves. If nothing does, no player notices.")
	}
	if f.Type().Referent() != nil {
		premises = append(premises, "Clients have or can load what "+f.Name+" points to. If not, they get null even once it is sent.")
	}
	return premises
}

func (x *experiment) changeInherited(about lint.About) {
	x.changeField(lint.About{})
	x.watchesLeaks = true
	for ancestor := range about.Class.Parent.Lineage() {
		for _, f := range ancestor.Fields() {
			if (f.Replicated() || f.Property != nil) && !slices.ContainsFunc(x.fields,
				func(other *sym.Field) bool { return other.Name == f.Name }) {
				x.fields = append(x.fields, f)
			}
		}
	}
	if !x.program.Project.Settings.AutoRegistration.On || !x.program.Project.Engine.Known {
		return
	}
	// What is lost here is conditions, so the properties that have the strictest come first.
	openness := func(f *sym.Field) int {
		switch r := registration.Of(x.program).Replication(about.Class.Parent, f); {
		case !r.Registered || r.Condition == reference.CondNever:
			return 3
		case r.Condition == reference.CondNone:
			return 2
		case r.Condition.Sends(reference.Connection{Initial: true, Simulated: true}):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(x.fields, func(a, b *sym.Field) int { return openness(a) - openness(b) })
}
