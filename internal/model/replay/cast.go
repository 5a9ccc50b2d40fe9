package replay

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/setting"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

// player is an object on the stage.
type player struct {
	object
	holdings []*holding
	rpcs     []sim.RPC
	holder   *player // whose subobject it is, if the path says
	listed   bool    // only the path can list it
	started  bool
	asleep   bool
	model    *sim.Object
}

// holding is a property of a player, with the parts that the path names.
type holding struct {
	property
	fields   []sim.Field
	notifies bool
	removed  []*term
	elements []*term                 // at the start, by identity; nil is a spare
	current  map[sim.Machine][]*term // as each machine's own code has changed them
}

var rpcKinds = map[sym.Direction]sim.RPCKind{
	sym.ToServer: sim.ServerRPC, sym.ToClient: sim.ClientRPC, sym.Multicast: sim.MulticastRPC, sym.Remote: sim.RemoteRPC,
}

// gather finds the objects, properties and elements that effects need.
func (s *stage) gather(effects []effect) {
	for _, e := range effects {
		switch {
		case e.kind == narrates, e.kind >= forcesCompare && e.kind <= setsDormancy:
		case e.kind == callsRPC:
			p, rpc := s.player(e.object), sim.RPC{Name: e.rpc.Declaration.Name, Kind: rpcKinds[e.rpc.Direction], Reliable: e.rpc.Reliable}
			if !slices.Contains(p.rpcs, rpc) {
				p.rpcs = append(p.rpcs, rpc)
			}
			s.conditional = true
			s.gather(e.onAnyReceiver())
		case e.kind < listsSubobject:
			s.player(e.object).holding(e.property).include(e)
		}
		if e.subobject.key != nil {
			holder, sub := s.player(e.object), s.player(e.subobject)
			if sub.name = e.subobject.name; sub.holder == nil && holder != sub && holder.holder == nil && !s.holds(sub) {
				sub.holder, sub.listed = holder, e.kind <= listsSubobject
			}
			s.conditional = s.conditional || e.condition != reference.CondNone
		}
	}
}

func (s *stage) holds(p *player) bool {
	return slices.ContainsFunc(s.players, func(other *player) bool { return other.holder == p })
}

func (s *stage) player(o object) *player {
	i := slices.IndexFunc(s.players, func(p *player) bool { return p.key == o.key })
	if i < 0 {
		i, s.players = len(s.players), append(s.players, &player{object: o})
	}
	p := s.players[i]
	if o.key.IsThis() {
		p.fresh = s.beforeReplication
	}
	for _, class := range []*sym.Class{o.class, s.class} {
		if class.IsObject() && (p.class == nil || class.Derives(p.class)) && (class == o.class || o.key.IsThis()) {
			p.class = class
		}
	}
	if s.watched != nil && p.class == s.watched.Class && s.watchedIn != nil {
		p.class = s.watchedIn
	}
	return p
}

func (p *player) holding(of property) *holding {
	i := slices.IndexFunc(p.holdings, func(h *holding) bool { return h.name == of.name })
	if i < 0 {
		h := &holding{property: of, current: map[sim.Machine][]*term{}}
		if of.isArray() && !of.local {
			h.elements = []*term{nil}
		}
		i, p.holdings = len(p.holdings), append(p.holdings, h)
	}
	return p.holdings[i]
}

// include makes room for what an effect names. One element is always left over, so that no removal empties the array.
func (h *holding) include(e effect) {
	if e.field != "" && !slices.ContainsFunc(h.fields, func(f sim.Field) bool { return f.Name == e.field }) {
		if len(h.fields) == 0 && e.unsent {
			h.fields = append(h.fields, sim.Field{Name: "others"})
		}
		h.fields = append(h.fields, sim.Field{Name: e.field, Local: e.unsent})
	}
	named := e.element != nil && !isAdded(e.element) && !slices.Contains(h.elements, e.element)
	switch {
	case !h.isArray() || h.local:
	case named:
		h.elements = slices.Insert(h.elements, slices.Index(h.elements, nil), e.element)
	case e.how == ir.Reorder && len(h.elements) < 2, e.removes() && (e.element == nil || slices.Contains(h.removed, e.element)):
		h.elements = append(h.elements, nil)
	}
	if e.removes() {
		h.removed = append(h.removed, e.element)
	}
}

// build creates a player in the model. What is not an actor gets one to belong to.
func (s *stage) build(p *player) (err error) {
	spec := sim.Spec{Name: cmp.Or(p.name, "object"), Class: s.declare(p), Replicates: true, Owner: s.owner, RoutesRPCs: !s.explores || !p.class.RunsRPCsInPlace()}
	if s.hasNoOwner(p) {
		spec.Owner = sim.Server
	}
	if p.key.IsThis() && p.class != nil || p.name == "holder" && p.class != nil {
		spec.Name = p.class.Name
	}
	if p.fresh && !p.key.IsThis() && p.class != nil {
		spec.Name = "new " + p.class.Name
	} else if p.key.RootIs(ir.Result) && p.class != nil && p.holder == nil {
		spec.Name = "some " + p.class.Name
	}
	if p.holder != nil {
		if p.model, err = s.world.NewSubobject(p.holder.model, spec); err != nil || p.listed {
			return err
		}
		return s.list(p.holder, p, reference.CondNone, true)
	}
	s.doubtStanding(p)
	spec.Replicates = !s.staysOnServer(p) && (!s.asConstructed || setting.Of(s.program).Replicates(p.class).On())
	spec.UseList = s.holds(p) && setting.Of(s.program).MayUseSubobjectList(p.class)
	if !p.class.Is("UActorComponent") {
		spec.Autonomous, spec.Dormancy = p.class.Is("APawn", "APlayerController"), s.dormancy(p)
		p.model, err = s.world.NewActor(spec)
		return err
	}
	actorSpec := sim.Spec{Name: "its actor", Class: &sim.Class{Name: "AActor"}, Replicates: true, Owner: s.owner,
		Autonomous: true, Dormancy: s.dormancy(p)}
	actor, err := s.world.NewActor(actorSpec)
	if err == nil {
		p.model, err = s.world.NewComponent(actor, spec)
	}
	return err
}

// dormancy returns how a player's actor starts. An experiment on some other defect keeps it awake, so that dormancy
// cannot be mistaken for the cause.
func (s *stage) dormancy(p *player) sim.Dormancy {
	known := s.sleepers[p.class]
	if p.fresh || !s.dormant && (known == nil || !known.Certain) {
		return sim.Awake
	}
	p.asleep = true
	s.assumptions.add("The actor has gone dormant.")
	return sim.DormantAll
}

func (s *stage) list(holder, sub *player, condition reference.Condition, byOverride bool) error {
	err := s.world.AddSubobject(holder.model, sub.model, condition)
	if err == nil && byOverride {
		err = s.world.SendInOverride(holder.model, sub.model)
	}
	return err
}

// fill gives a player the state of an object that has been in play for a while.
func (s *stage) fill(p *player) {
	for _, h := range p.holdings {
		whole := p.model.Property(h.name)
		if h.local || h.notifies || p.fresh {
			if h.grows() {
				h.elements = nil
			}
			continue
		}
		if !h.isArray() {
			s.check(s.world.Write(sim.Server, whole, sim.Text("old")))
		}
		for i := range h.elements {
			value := sim.Text("old" + strconv.Itoa(i+1))
			if !h.grows() {
				s.check(s.world.Write(sim.Server, whole.Index(i), value))
				continue
			}
			added, err := s.world.Add(sim.Server, whole, value)
			if s.check(err); h.kind == sim.FastArray && err == nil {
				s.check(s.world.MarkItemDirty(sim.Server, added))
			}
		}
	}
}

// staysOnServer reports whether a player's class exists on servers alone, and nothing switches its replication on.
func (s *stage) staysOnServer(p *player) bool {
	onServers := s.explores && p.class.InProject() && machines.PresenceOf(p.class) == reference.Servers
	return onServers && !setting.Of(s.program).ReplicatesWithBlueprints(p.class).On()
}

// doubtStanding owns up to taking an object to replicate, to be relevant, or to have an owner, where the code does not show it.
func (s *stage) doubtStanding(p *player) {
	if p.class.InProject() && p.class.Is("AActor") && !s.asConstructed {
		if n := setting.Of(s.program).NarrowsToOwner(p.class); n != nil {
			s.doubt(p.class.Name + " is taken to reach every client, though it is made relevant only to its owner in " + setting.Place(n) +
				". Unless that is undone, only its owner's client receives anything, and without an owner none does.")
		}
	}
	if !s.explores && !s.repaired || s.asConstructed || !p.class.InProject() || s.staysOnServer(p) {
		return
	}
	needsSwitch := p.class.Is("AActor") || p.class.Is("UActorComponent") && len(p.holdings) > 0
	if needsSwitch && s.kind != deliverTwice && !setting.Of(s.program).ReplicatesWithBlueprints(p.class).On() {
		s.doubt(p.class.Name + " is taken to replicate, though nothing in sight switches that on. If it does not, nothing is sent.")
	}
	needsOwner := slices.ContainsFunc(p.rpcs, func(rpc sim.RPC) bool { return rpc.Kind != sim.MulticastRPC })
	if needsOwner && !s.hasNoOwner(p) && !p.class.Is("APawn", "APlayerController", "APlayerState") {
		s.assumptions.add("The owning client owns each object whose RPC is called. Without an owner, Server and Client RPCs are not sent.")
	}
}

// IsUnowned reports whether no client can own an instance of a class.
func IsUnowned(c *sym.Class) bool {
	engine := c.EngineBase()
	return engine != nil && engine.Ownership == reference.OwnershipNone && c.Method("GetNetConnection") == nil
}

// WhyInPlace words sym.Class.RunsRPCsInPlace.
func WhyInPlace(c *sym.Class) string {
	if !c.IsPlainObject() {
		return "each machine has its own " + c.Name
	}
	return c.Name + " is a plain UObject that does not override " + reference.Authority().Routing.Callspace
}

// hasNoOwner goes by a player's class, unless the experiment is about the lack of an owner.
func (s *stage) hasNoOwner(p *player) bool {
	if s.explores {
		return IsUnowned(p.class)
	}
	return s.unowned
}
