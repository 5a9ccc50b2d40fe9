package replay

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/replint/replint/internal/model/sim"
	"github.com/replint/replint/reference"
)

// stage is one path being played on the model.
type stage struct {
	*experiment
	path        *path
	world       *sim.World
	players     []*player
	owner       sim.Machine
	conditional bool // it matters which client owns the actor
	recorded    bool // some property is only for replays
	sent        []sentCall
	notified    map[sim.Machine]int
	setup       sim.Settings
	writers     map[member][]sim.Machine
	assumptions notes
	unknowns    notes
	open        notes // what the run leaves open about the method as a whole
	withheld    notes
	handling    bool // the model is in the middle of delivering something

	rows  []*draft
	shown int // events up to here have rows, or need none
	err   error
}

// sentCall is an RPC on its way. The model carries its position in stage.sent as its argument.
type sentCall struct {
	effect
	from sim.Machine
}

// exposure is a change to the project's settings that brings out a latent defect.
type exposure uint8

const (
	asConfigured exposure = iota
	pushModelOn
	autoRegistrationOff
)

func (e exposure) String() string {
	return [...]string{"", "push model switched on", "auto-registration off, as up to Unreal 5.5"}[e]
}

func (x *experiment) settings(p *path, e exposure) sim.Settings {
	project := x.program.Project
	return sim.Settings{
		Engine: project.Engine.Version, Iris: project.Settings.Iris.On, Listen: p.machine == reference.ListenHost,
		PushModel:          project.Settings.PushModel() || e == pushModelOn,
		NoAutoRegistration: !project.Settings.AutoRegistration.On || e == autoRegistrationOff,
	}
}

// perform plays one path from start to finish.
func (x *experiment) perform(p *path, e exposure) (*Timeline, error) {
	s := &stage{experiment: x, path: p, setup: x.settings(p, e), notified: map[sim.Machine]int{}, writers: map[member][]sim.Machine{}}
	s.world = sim.New(s.setup)
	runner := s.prepare()
	if s.err != nil {
		return nil, s.err
	}
	s.world.Handler = s.handle
	switch {
	case x.kind == deliverTwice:
		s.deliver()
	case x.onJoining:
		s.showState("before")
	default:
		s.showState("before")
		if x.serverFirst {
			s.play(sim.Server, s.onServer(p.effects))
			s.settle()
			s.showState("meanwhile")
			s.doubtArrivals()
		}
		s.play(runner, p.effects)
		s.start(true)
		s.settle()
		s.showState("settled")
	}
	early := s.faults(false)
	joiner := s.world.Join("late joiner")
	if s.settle(); x.onJoining {
		runner = joiner
		s.play(runner, p.effects)
		s.settle()
	}
	s.showState("in the end")
	faults := s.faults(true)
	for i := 0; len(faults) == 0 && i < len(early); i++ {
		early[i].text += ", until another player joins" // sending a fast array to a newcomer gives new items their IDs
	}
	if len(faults) == 0 {
		faults = early
	}
	return s.timeline(runner, faults, e), s.err
}

func (s *stage) check(err error) { s.err = cmp.Or(s.err, err) }

// prepare lets everything that the path finds in place replicate, and returns the machine that runs the path.
func (s *stage) prepare() (runner sim.Machine) {
	s.gather(slices.Concat(s.path.effects, s.path.again))
	if s.kind == deliverTwice {
		s.player(objectAt(s.this(), nil)).holding(s.trigger()).notifies = true
	}
	for _, p := range s.players {
		s.declare(p) // to learn whether any registration has a condition
	}
	if s.unowned && !slices.ContainsFunc(s.players, func(p *player) bool { return !s.hasNoOwner(p) }) {
		if client := s.world.Join("client"); s.path.machine&reference.Clients != 0 {
			runner = client
		}
	} else if s.kind != deliverTwice && (!s.hostOwns || s.path.machine != reference.ListenHost) && (s.conditional || s.path.machine&reference.Clients != 0 && !s.onJoining) {
		s.owner = s.world.Join("owning client")
		if other := s.world.Join("other client"); s.path.machine == reference.OtherClient {
			runner = other
		} else if s.path.machine == reference.OwningClient {
			runner = s.owner
		}
	} else {
		s.world.Join("client")
	}
	if s.recorded {
		s.world.JoinReplay("replay")
	}
	for _, subobjects := range []bool{false, true} {
		for _, p := range s.players {
			if subobjects == (p.holder != nil) && s.err == nil {
				if s.check(s.build(p)); s.err == nil {
					s.fill(p)
				}
			}
		}
	}
	if s.err == nil {
		s.start(false)
		s.check(s.world.Settle())
	}
	s.shown = len(s.world.Events())
	return runner
}

func (s *stage) start(fresh bool) {
	for _, p := range s.players {
		if p.fresh == fresh && p.holder == nil && !p.started {
			p.started = true
			s.world.Start(p.model)
		}
	}
}

func (s *stage) settle() {
	s.check(s.world.Settle())
	s.showEvents()
}

// handle runs the user's code where the model says that it runs.
func (s *stage) handle(e sim.Event) {
	defer func(was bool) { s.handling = was }(s.handling)
	s.handling = true
	switch {
	case e.Kind == sim.Executed:
		if i, err := strconv.Atoi(e.Args[0].String()); err == nil && (s.sent[i].from != e.Machine || s.sentAs != nil) {
			s.play(e.Machine, s.received(s.sent[i], e.Machine))
		}
	case e.Kind == sim.Notified && s.notified[e.Machine] == 0:
		s.notified[e.Machine]++
		s.play(e.Machine, s.path.effects)
	case e.Kind == sim.Notified:
		s.play(e.Machine, s.path.again)
	}
}

// received returns what a call does on a machine that it reaches.
func (s *stage) received(call sentCall, m sim.Machine) []effect {
	if call.onOwner != nil && m == s.owner {
		return *call.onOwner
	}
	return call.remote
}

// deliver changes a notify's property twice, so that a connected client runs it twice and a late joiner once.
func (s *stage) deliver() {
	p, name := s.player(objectAt(s.this(), nil)), s.trigger().name
	for _, value := range []string{"first", "second"} {
		s.addRow("").say(sim.Server, member{}, name+" = "+value)
		s.check(s.world.Write(sim.Server, p.model.Property(name), sim.Text(value)))
		s.world.ForceNetUpdate(sim.Server, p.model)
		s.settle()
	}
}

// doubt notes an assumption without which the run could end otherwise.
func (s *stage) doubt(sentence string) {
	s.assumptions.add(sentence)
	s.unknowns.add(sentence)
}
