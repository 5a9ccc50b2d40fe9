package rules

import (
	"slices"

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
		Name: "effect-on-server-only", Category: lint.Machines, Severity: diag.Warning,
		Summary: "Something that players should see, hear or bump into happens only on the server",
		Details: `Sounds, particles, montages, materials, meshes and collision settings do not replicate, and neither do a delegate's
broadcasts. In code that only the server runs, they work for the host of a listen server and for nobody else.

This is a warning for a sound, a particle effect, a montage, a material or a skeletal mesh; for an actor that is hidden
while clients keep its collision; and for an event that a widget listens to. Other collision changes are notes, since they
matter only where a client's character runs into the actor. So are changes that a component sends once it replicates, which
a Blueprint may switch on.`,
		Silent: []string{
			"Clients use the same asset, or change the same component, somewhere else.",
			"The server also sends an RPC, or writes a property with a notify, that has an effect of the same kind or runs a Blueprint's.",
			"The component replicates, and the change is one that it sends.",
			"The actor does not replicate, or is destroyed straight after the change.",
			"The collision is a trigger's, or is set as the actor begins play.",
			"What would be a note only repeats the constructor's setting, which nothing changes.",
			"A test of local control shows that the effect is meant for the host.",
		},
		Bad: `
void AGolem::ServerRoar_Implementation()
{
	PlayAnimMontage(Roar);
}`,
		Good: `
void AGolem::ServerRoar_Implementation()
{
	MulticastRoar(); // which plays the montage
}`,
		Run: whenNetworked(effectOnServerOnly),
	})
}

const (
	multicastHelp = "play it from a multicast, or from the notify of a property that changes with it"
	notifyHelp    = "replicate the state, and apply it in a notify that the server calls too"
)

// missedEffects says, for each kind that is reported, what the call does and what comes of it.
var missedEffects = map[reference.EffectKind]struct{ does, harm, help string }{
	reference.EffectSound:      {"plays a sound", "clients hear nothing", multicastHelp},
	reference.EffectParticles:  {"changes a visual effect", "clients do not see it", multicastHelp},
	reference.EffectAnimation:  {"plays an animation", "clients do not see it", multicastHelp},
	reference.EffectMaterial:   {"changes a material", "clients keep the old look", notifyHelp},
	reference.EffectMesh:       {"changes a mesh", "clients keep the old one", notifyHelp},
	reference.EffectVisibility: {"changes a component's visibility", "clients keep the old look", notifyHelp},
	reference.EffectCollision:  {"changes collision", "clients still collide as before, and are corrected where that changes their movement", notifyHelp},
}

type serverEffects struct {
	*lint.Pass
	// handsOver reports whether a function has clients run something that may have a kind of effect.
	handsOver func(reference.EffectKind) func(*sym.Function) bool
	inDamage  func(*sym.Function) bool
}

func effectOnServerOnly(p *lint.Pass) {
	s := serverEffects{Pass: p}
	s.handsOver = dataflow.Memo(s.findHandovers)
	s.inDamage = p.Program.OnlyFrom(
		func(fn *sym.Function) bool { return fn.Name == "TakeDamage" && fn.OverridesForeign() },
		func(fn *sym.Function) bool { return machines.Of(p.Program).Start(fn).Outside })
	var kinds []reference.EffectKind
	for kind := range missedEffects {
		kinds = append(kinds, kind)
	}
	functions := slices.DeleteFunc(p.Program.MentionsInCpp(reference.GameEffectNames(kinds...)...), func(fn *sym.Function) bool {
		return !p.Program.Wants(fn) || fn.IsConstructor() || fn.IsNotify() || !s.isInNetworkedActor(fn)
	})
	seen := oncePerFunction{}
	for _, f := range p.Program.Bodies(functions) {
		for _, n := range f.Instrs {
			if slices.Contains(kinds, effect.Engine(n).Kind) {
				s.checkEffect(n, seen)
			}
		}
	}
	s.checkEvents()
}

func (s serverEffects) isInNetworkedActor(fn *sym.Function) bool {
	return fn.Class.Is("AActor", "UActorComponent") && setting.Of(s.Program).MeantToReplicate(fn.Class) ||
		machines.Of(s.Program).Presence(fn) == reference.Servers
}

// serversOwn returns the route to an instruction that a server runs on behalf of everyone, and no client does.
func (s serverEffects) serversOwn(n *ir.Instr) (route, bool) {
	if mayRun(s.Pass, n, reference.Clients) {
		if !s.inDamage(n.Function()) || machines.Of(s.Program).ReachAmong(n, reference.Clients).Proven != 0 { // see assume.DamageOnServer
			return route{}, false
		}
	}
	r := routeTo(s.Pass, n, reference.Servers)
	server := reference.DedicatedServer
	if !s.Project.Topology.HasDedicated() {
		server = reference.ListenHost
	}
	return r, mayRun(s.Pass, n, server) && !r.fromPlayer() && admitsAll(s.Pass, n, r.calls, reference.DedicatedServer)
}

func (s serverEffects) checkEffect(n *ir.Instr, seen oncePerFunction) {
	known := effect.Engine(n)
	r, serverAlone := s.serversOwn(n)
	if !serverAlone || known.Asset == 0 && !s.changesClientsObject(r) {
		return
	}
	if s.isHandedOver(r, known.Kind) || s.clientsDoTheSame(n) {
		return
	}
	missed := missedEffects[known.Kind]
	f := diag.Finding{
		Severity: diag.Warning, Subject: n.Called(), Help: missed.help,
		Message: n.Called() + " " + missed.does + " only on the server: " + missed.harm,
	}
	if class := n.Function().Class; machines.PresenceOf(class)&reference.Clients == 0 {
		f.Help += ". Put that on an actor which clients have, such as the one that it concerns: " + class.Name + " exists only on the server"
	} else if class.Is("APlayerController") && missed.help == multicastHelp {
		f.Help = "if it is for this player, play it on their own machine, as from a Client RPC; if for everyone, from a multicast " +
			"of an actor which all clients have"
	} else if missed.help == multicastHelp && isDestroyedAfter(n) && n.AlwaysLeadsTo(effect.DestroysItself) {
		f.Help = "play it from a reliable multicast, called before the actor is destroyed here: an unreliable one, or a notify, would not arrive"
	} else if missed.help == multicastHelp && effect.Of(s.Program).DestructionCanFollow(n) {
		f.Help = "play it from a multicast. " + effect.BeforeDestruction
	}
	if known.Carrier != reference.NoCarrier || known.Kind == reference.EffectCollision && !leavesUnseenObstacle(n) {
		if s.restatesDefault(n) {
			return
		}
		f.Severity = diag.Note
	}
	subject := known.Kind.String()
	if asset := effect.Of(s.Program).Subject(n); asset != nil && known.Asset > 0 {
		subject = asset.Name
	}
	if seen.first(n, subject) {
		r.report(s.Pass, nil, f)
	}
}

// restatesDefault reports whether a constructor gives a component the same constants by the same setter, and nothing gives it others.
func (s serverEffects) restatesDefault(n *ir.Instr) (constructed bool) {
	effects := effect.Of(s.Program)
	for _, other := range effects.Alike(n) {
		if other.Called() != n.Called() {
			continue
		}
		if !slices.EqualFunc(other.Args, n.Args, ir.SameConstant) {
			return false
		}
		inOwnConstructor := other.Function().IsConstructor() && n.Function().Class.Derives(other.Function().Class)
		constructed = constructed || inOwnConstructor && other.Receiver().Alike(n.Receiver())
	}
	return constructed
}

// changesClientsObject reports whether an effect changes a lasting part of its own actor, of which clients need to know.
func (s serverEffects) changesClientsObject(r route) bool {
	n := r.instr
	object := s.Program.Place(n.Receiver())
	if !object.RootIs(ir.This) && !object.RootValue().Receiver().IsThis() || !setting.Of(s.Program).MeantToReplicate(n.Function().Class) {
		return false
	}
	if effect.Engine(n).Kind == reference.EffectCollision && (isTrigger(n) || r.phase(s.Pass) == reference.PhaseSetUp) {
		return false
	}
	return !isDestroyedAfter(n) && !effect.Of(s.Program).IsCarriedByComponent(n)
}

func isDestroyedAfter(n *ir.Instr) bool { return n.Reaches(effect.DestroysItself, nil) }

// leavesUnseenObstacle reports whether a call switches off all the collision of an actor that is hidden with it, and that has
// no shape which would make it a mere trigger.
func leavesUnseenObstacle(n *ir.Instr) bool {
	isShape := func(f *sym.Field) bool { return f.InProject() && f.Type().Object().Is("UShapeComponent") }
	for class := range n.Function().Class.Lineage() {
		if slices.ContainsFunc(class.Fields(), isShape) {
			return false
		}
	}
	return n.Receiver().IsThis() && n.Arg(0).IsZero() && slices.ContainsFunc(n.Block.Instrs, func(other *ir.Instr) bool {
		return other.Called() == "SetActorHiddenInGame" && other.Receiver().IsThis() && !other.Arg(0).IsZero()
	})
}

func (s serverEffects) clientsDoTheSame(n *ir.Instr) bool {
	effects := effect.Of(s.Program)
	others := effects.Alike(n)
	if asset := effects.Subject(n); asset != nil && effect.Engine(n).Asset > 0 {
		others = access.Of(s.Program).Reads(asset)
	}
	return slices.ContainsFunc(others, func(other *ir.Instr) bool {
		return machines.Of(s.Program).ClientsInPlay(other) && (other.Func() != n.Func() || !s.inDamage(n.Function()))
	})
}

func (s serverEffects) isHandedOver(r route, kind reference.EffectKind) bool {
	handsOver := s.handsOver(kind)
	return handsOver(r.instr.Function()) || slices.ContainsFunc(r.calls, func(call *ir.Instr) bool {
		return call.Op != ir.OpClosure && handsOver(call.Function())
	})
}

func (s serverEffects) findHandovers(kind reference.EffectKind) func(*sym.Function) bool {
	mayHave := s.Program.May(func(n *ir.Instr) bool {
		runsBlueprint := n.Callee() != nil && n.Callee().Reflection().Has("BlueprintImplementableEvent", "BlueprintNativeEvent")
		return effect.Engine(n).Kind == kind || runsBlueprint || n.Op == ir.OpUnknown
	}, program.LeadsTo)
	return s.Program.May(func(n *ir.Instr) bool {
		if rpc := n.RPC(); rpc != nil {
			return rpc.Direction != sym.ToServer && (program.Remote(n) == nil || mayHave(program.Remote(n)))
		}
		_, property := n.Path.Property()
		return n.Op == ir.OpStore && property.Notify() != nil && mayHave(property.Notify())
	}, program.Targets)
}
