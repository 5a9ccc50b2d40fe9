package checklist

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/diag"
	"github.com/replint/replint/internal/output/netmap"
	"github.com/replint/replint/reference"
)

var switchOn = map[netmap.Kind]string{
	netmap.Actor:     "set bReplicates = true in the constructor, or tick Replicates in the Blueprint",
	netmap.Component: "call SetIsReplicatedByDefault(true) in the constructor, or tick Component Replicates in the Blueprint",
	netmap.Object:    "have its actor or component call AddReplicatedSubObject, with " + setting.SubobjectListFlag + " on",
}

func (q *inquiry) replicates() Step {
	s := Step{Question: "Does the " + string(q.standing.Kind) + " replicate?"}
	if s.at(setting.Of(q.p).Replicates(q.class).Instr, ""); len(s.Places) == 0 && q.class.InProject() {
		s.Places = []diag.Related{{Span: q.class.Span()}}
	}
	advice := switchOn[q.standing.Kind]
	if q.class.Is("UAttributeSet") {
		advice = "create it in the constructor of the actor that has the ability system component, or add it to that on the server"
	}
	if setting.Of(q.p).OptsOut(q.class) {
		advice = "if it is meant to replicate, switch that back on here"
	}
	switch {
	case q.standing.Replicates == netmap.Yes:
		return s.is(Holds, q.standing.Why, "")
	case q.standing.Replicates == netmap.Maybe:
		return s.is(Unclear, q.class.Name+" may not replicate ("+q.standing.Why+")", advice)
	case q.staysOff():
		return s.is(Blocks, q.standing.Why, q.adviseOnConfined())
	default:
		return s.is(Blocks, q.class.Name+" does not replicate ("+q.standing.Why+")", advice)
	}
}

// staysOff reports whether the engine keeps the class off the network. Most other questions then have no meaning.
func (q *inquiry) staysOff() bool { return q.standing.Replicates == netmap.No && isConfined(q.class) }

func isConfined(c *sym.Class) bool {
	engine := c.EngineBase()
	return engine != nil && slices.Contains(
		[]reference.Presence{reference.PresenceServer, reference.PresenceLocal, reference.PresenceEach}, engine.Presence)
}

func (q *inquiry) adviseOnConfined() string {
	if kind := q.class.LocalKind(); kind != nil {
		return kind.Advice(!q.needsOwner, q.needsOwner)
	}
	return "if other machines need the member, move it to a class that replicates"
}

// actors returns the class itself if it is an actor, or else the actors whose C++ creates it.
func (q *inquiry) actors() (actors []*sym.Class) {
	if q.standing.Kind == netmap.Actor {
		return []*sym.Class{q.class}
	}
	for _, n := range setting.Of(q.p).Creations(q.class) {
		if c := n.Function().Class; c.Is("AActor") && n.Function().IsConstructor() && !slices.Contains(actors, c) {
			actors = append(actors, c)
		}
	}
	return actors
}

func (q *inquiry) actorReplicates() Step {
	if q.standing.Kind == netmap.Actor {
		return Step{}
	}
	s, actors := Step{Question: "Does its actor replicate?"}, q.actors()
	if len(actors) == 0 {
		return s.is(Varies, "no actor's constructor creates it, so its actor is not known", "")
	}
	s = s.is(Holds, "each actor whose constructor creates it does", "")
	for _, actor := range actors {
		standing := netmap.DescribeStanding(q.p, actor)
		s.Places = append(s.Places, diag.Related{Span: actor.Span(), Message: actor.Name + ": " + standing.Why})
		if standing.Replicates == netmap.No {
			s = s.is(Breaks, "it is part of "+actor.Name+", which does not replicate", switchOn[netmap.Actor])
		} else if standing.Replicates == netmap.Maybe && s.Standing == Holds {
			s = s.is(Unclear, "it is part of "+actor.Name+", which may not replicate", switchOn[netmap.Actor])
		}
	}
	return s
}

// spawned is asked only where the C++ creates the object in play.
func (q *inquiry) spawned() Step {
	s := Step{Question: "Does the server create it?"}
	var byClients, unclear []*ir.Instr
	made := slices.DeleteFunc(slices.Clone(setting.Of(q.p).Creations(q.class)), func(n *ir.Instr) bool {
		return n.Function().IsConstructor()
	})
	for _, n := range made {
		if reach := machines.Of(q.p).Reach(n); reach.Proven&reference.Clients != 0 {
			byClients = append(byClients, n)
		} else if reach.Possible&reference.Clients != 0 {
			unclear = append(unclear, n)
		}
	}
	switch {
	case len(made) == 0:
		return Step{}
	case len(byClients) > 0 && slices.ContainsFunc(made, func(n *ir.Instr) bool {
		return !slices.Contains(byClients, n) && machines.Of(q.p).Reach(n).Possible&reference.Servers != 0
	}):
		made = byClients
		s = s.is(Varies, "code that the server can run creates some, but one that a client creates here is connected to no other machine", "")
	case len(byClients) > 0:
		made = byClients
		s = s.is(Limits, "a client creates one for itself, and that copy is connected to no other machine", "create it only with authority")
	case len(unclear) > 0:
		made, s = unclear, s.is(Varies, "it is not known who runs the code that creates it", "")
	default:
		s = s.is(Holds, "only the server runs the code that creates it", "")
	}
	for _, n := range made {
		q.site(&s, n)
	}
	return s
}

// adviseOnOwnerOnly offers to widen the relevancy only where the project has narrowed it.
func adviseOnOwnerOnly(c *sym.Class) string {
	if engine := c.EngineBase(); c.Is("AActor") && engine.Relevancy != reference.RelevancyOwner {
		return "if other players need it, switch off bOnlyRelevantToOwner (Only Relevant to Owner in a Blueprint's defaults)"
	}
	return "keep what other players need on the player state or the pawn"
}

func (q *inquiry) relevant() Step {
	s := Step{Question: "Is it relevant to every client?"}
	if q.standing.OwnerOnly {
		return s.is(Limits, "only its owner's client has a "+q.class.Name, adviseOnOwnerOnly(q.class))
	}
	actors := q.actors()
	if len(actors) == 0 {
		return s.is(Varies, "it is relevant where its actor is", "")
	}
	s = s.is(Holds, "it is always relevant", "")
	for _, actor := range actors {
		switch standing := netmap.DescribeStanding(q.p, actor); {
		case standing.OwnerOnly && len(actors) == 1:
			return s.is(Limits, "only its owner's client has a "+actor.Name, adviseOnOwnerOnly(actor))
		case !standing.Everywhere:
			const meaning = "; a client gets updates only while the actor is relevant to it"
			s = s.is(Varies, "the relevancy of "+actor.Name+" is: "+standing.Relevancy+meaning, "")
		}
	}
	return s
}

func (q *inquiry) owned() Step {
	s, actors := Step{Question: "Does a client own it?"}, q.actors()
	ownership := func(want reference.Ownership) bool {
		return len(actors) > 0 && !slices.ContainsFunc(actors, func(c *sym.Class) bool {
			return c.EngineBase() == nil || c.EngineBase().Ownership != want
		})
	}
	ofPlayer := func(c *sym.Class) bool {
		return c.Is("APawn", "APlayerController", "APlayerState", "AOnlineBeaconClient")
	}
	var givers []*ir.Instr
	for _, n := range q.p.Calls(reference.Authority().Ownership.Setter) {
		if c := n.Call.Class; c.InProject() && slices.ContainsFunc(actors, func(actor *sym.Class) bool { return actor.Related(c) }) {
			givers = append(givers, n)
			q.site(&s, n)
		}
	}
	const advice = "go through the player's controller, pawn or player state, or have the server call SetOwner"
	switch {
	case len(actors) == 0:
		return s.is(Varies, "it is owned by whoever owns its actor", "")
	case !slices.ContainsFunc(actors, func(c *sym.Class) bool { return !ofPlayer(c) }):
		s.Places = nil
		return s.is(Holds, "a player's own "+actors[0].Name+" is; another player's, an AI's or an unpossessed pawn is not", "")
	case len(givers) > 0:
		return s.is(Varies, "only after the server has given it an owner that belongs to a player", "")
	case ownership(reference.OwnershipNone):
		return s.is(Blocks, "no client owns "+actors[0].Name, "move it to the player's controller, pawn or player state")
	}
	actor := actors[slices.IndexFunc(actors, func(c *sym.Class) bool { return !ofPlayer(c) })]
	return s.is(Unclear, "that is up to what spawns the "+actor.Name+", or calls SetOwner on it", advice)
}

// Replicates answers whether instances of a class are sent.
func Replicates(p *program.Program, c *sym.Class) Step { return about(p, c).replicates() }

// Routes answers whether instances of a class can carry RPCs.
func Routes(p *program.Program, c *sym.Class) Step {
	return (&rpcInquiry{inquiry: about(p, c)}).routed()
}

// Owned answers whether a client owns instances of a class.
func Owned(p *program.Program, c *sym.Class) Step { return about(p, c).owned() }

func about(p *program.Program, c *sym.Class) *inquiry {
	return &inquiry{p: p, class: c, standing: netmap.DescribeStanding(p, c)}
}

// Carriers reports whether only an owner has the instances of a class, as for a part of a player controller. Known is false for a
// part whose actors are out of sight.
func Carriers(p *program.Program, c *sym.Class) (ownerOnly, known bool) {
	q := about(p, c)
	actors := q.actors()
	shared := func(actor *sym.Class) bool { return !netmap.DescribeStanding(p, actor).OwnerOnly }
	ownerOnly = q.standing.OwnerOnly || len(actors) > 0 && !slices.ContainsFunc(actors, shared) || ControllerCast(p, c) != nil
	return ownerOnly, ownerOnly || len(actors) > 0
}

// ControllerCast returns the cast by which a component is taken for a player controller's, or nil. This is assume.ControllersPart.
func ControllerCast(p *program.Program, c *sym.Class) (first *ir.Instr) {
	if !c.Is("UActorComponent") || len(about(p, c).actors()) > 0 {
		return nil
	}
	for _, relative := range slices.Concat(slices.Collect(c.Lineage()), c.Descendants()) {
		for _, fn := range relative.Methods() {
			body := p.Body(fn)
			if body == nil {
				continue
			}
			for _, n := range body.Instrs {
				actor, to := machines.Origin(n), n.Type().Object()
				switch {
				case actor.Called() != reference.Authority().Ownership.Getter || !actor.Receiver().IsThis():
				case n.Op == ir.OpConvert && n.Nullable && !to.Is("AController") || to.Is("APawn", "APlayerState", "AAIController"):
					return nil
				case first == nil && to.Is("APlayerController") && c.Derives(relative):
					first = n
				}
			}
		}
	}
	return first
}

// ClientsSpawn returns a call with which a client makes an actor for itself that may be of a class, or hold it, or nil.
func ClientsSpawn(p *program.Program, c *sym.Class) (possible *ir.Instr) {
	for _, actor := range about(p, c).actors() {
		root := actor
		for root.Parent.InProject() {
			root = root.Parent
		}
		if !root.InProject() {
			continue
		}
		for _, n := range setting.Of(p).Creations(root) {
			made, exact := setting.Created(n)
			fits := n.Effect() == reference.SpawnsActor && (made.Derives(actor) || !exact && actor.Derives(made))
			switch reach := machines.Of(p).Reach(n); {
			case !fits:
			case reach.Proven&reference.Clients != 0:
				return n
			case possible == nil && reach.Possible&reference.Clients != 0 && reach.Possible&reference.DedicatedServer == 0:
				possible = n // it is written for players' machines
			}
		}
	}
	return possible
}
