package asset

import (
	"cmp"
	"slices"
	"strings"
)

// setting is how assets change one of the Mentions.
type setting struct {
	mention  Mentions
	property string
	setters  []string
	onlyOn   bool // switching it off does not count
}

var settings = []setting{
	{Replicates, "bReplicates", []string{"SetReplicates", "SetIsReplicated"}, true},
	{Dormancy, "NetDormancy", []string{"SetNetDormancy"}, false},
	{ReplicateMovement, "bReplicateMovement", []string{"SetReplicateMovement"}, true},
	{SubobjectList, "bReplicateUsingRegisteredSubObjectList", nil, false},
}

func stored(get func(name string) (Property, bool)) (all Mentions) {
	for _, s := range settings {
		if p, ok := get(s.property); ok && (!s.onlyOn || p.Value == "true") {
			all |= s.mention
		}
	}
	return all
}

// change is an object of some class, and the settings that it is given.
type change struct {
	class    Ref
	settings Mentions
	byCall   bool // the class is only the type of a pin
}

type placement struct {
	path    string
	changes []change
}

// switches are all the places where assets change a setting, other than class defaults.
type switches struct {
	onSelf  map[*Class]Mentions
	inClass map[*Class][]change // components, and the objects of calls
	placed  []placement
	reason  string // why some are unknown
}

// findSwitches decodes only the graphs and actors of the files that name a setting.
func (l *Library) findSwitches() switches {
	var setters []string
	for _, s := range settings {
		setters = append(setters, s.setters...)
	}
	found := switches{onSelf: map[*Class]Mentions{}, inClass: map[*Class][]change{}}
	for _, c := range l.classes {
		found.inClass[c] = componentChanges(c.Components)
	}
	callers := l.Naming(setters...)
	inParallel(callers, func(_ int, c *Class) { _, _ = c.Graphs() }) // the errors are met again below
	for _, c := range callers {
		graphs, err := c.Graphs()
		found.note(err)
		found.addCalls(l, c, slices.DeleteFunc(slices.Clone(graphs), isInMacro))
	}
	found.addPlaced(l, l.levels)
	return found
}

func (l *Library) findExternalSwitches() (found switches) {
	files, unread := l.ActorFiles()
	if len(unread) > 0 {
		found.note(unread[0])
	}
	found.addPlaced(l, files)
	return found
}

func (s *switches) addPlaced(l *Library, files []*Asset) {
	var properties []string
	for _, s := range settings {
		properties = append(properties, s.property)
	}
	hashes := l.renames.hashes(properties)
	files = slices.DeleteFunc(slices.Clone(files), func(a *Asset) bool { return !a.hasName(hashes) })
	inParallel(files, func(_ int, a *Asset) { _, _ = a.Actors() })
	for _, a := range files {
		s.addActors(a)
	}
}

func (s *switches) note(err error) {
	if err != nil {
		s.reason = cmp.Or(s.reason, err.Error())
	}
}

func componentChanges(components []Component) (changes []change) {
	for _, part := range components {
		changes = append(changes, change{class: part.Class, settings: stored(part.Properties.Get)})
	}
	return changes
}

func (s *switches) addActors(a *Asset) {
	actors, err := a.Actors()
	s.note(err)
	var changes []change
	for _, actor := range actors {
		changes = append(changes, change{class: actor.Class, settings: stored(actor.Overrides.Get)})
		changes = append(changes, componentChanges(actor.Components)...)
	}
	s.placed = append(s.placed, placement{a.Path, slices.DeleteFunc(changes, func(c change) bool { return c.settings == 0 })})
}

func isInMacro(g *Graph) bool {
	for g.Outer != nil {
		g = g.Outer
	}
	return g.Kind == MacroGraph
}

// addCalls finds the setter calls in a class's graphs and in the macros that they use.
func (s *switches) addCalls(l *Library, c *Class, graphs []*Graph) {
	for i := 0; i < len(graphs); i++ {
		for _, n := range graphs[i].Nodes {
			body, err := l.Body(n)
			if s.note(err); body != nil && !slices.Contains(graphs, body) {
				graphs = append(graphs, body)
			}
			if changed := settingOf(n); changed != 0 {
				s.addCall(c, n, changed)
			}
		}
	}
}

func (s *switches) addCall(c *Class, n *Node, changed Mentions) {
	self := n.In("self")
	if self == nil || len(self.Links) == 0 {
		s.onSelf[c] |= changed
		return
	}
	for _, source := range self.Links {
		if strings.EqualFold(source.Type.Subcategory, "self") {
			s.onSelf[c] |= changed
		} else {
			s.inClass[c] = append(s.inClass[c], change{cmp.Or(source.Type.Object, n.Member.Owner), changed, true})
		}
	}
}

// settingOf returns the setting that a node changes, if it is wired to run.
func settingOf(n *Node) Mentions {
	isEntered := func(p *Pin) bool { return p.IsExec() && !p.Output && len(p.Links) > 0 }
	if n.Kind != Call || n.Disabled || !slices.ContainsFunc(n.Pins, isEntered) {
		return 0
	}
	isOff := func(p *Pin) bool {
		return p.Type.Category == "bool" && len(p.Links) == 0 && !strings.EqualFold(p.Default, "true")
	}
	for _, s := range settings {
		named := slices.ContainsFunc(s.setters, func(setter string) bool { return strings.EqualFold(setter, n.Member.Name) })
		if named && (!s.onlyOn || !slices.ContainsFunc(n.Pins, isOff)) {
			return s.mention
		}
	}
	return 0
}
