package asset

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/replint/replint/internal/front/asset/assettest"
)

func TestClassKinds(t *testing.T) {
	for written, want := range map[assettest.Kind]ClassKind{
		assettest.Actor: ActorClass, assettest.Plain: ObjectClass, assettest.Widget: WidgetClass, assettest.Anim: AnimClass,
		assettest.Level: LevelClass, assettest.Interface: InterfaceClass,
		assettest.MacroLibrary: MacroLibrary, assettest.FunctionLibrary: FunctionLibrary,
	} {
		equal(t, alone(t, &pkg{Kind: written, Parent: actor}).Kind, want)
	}
}

func TestInheritance(t *testing.T) {
	base := &pkg{Parent: door, Defaults: on, Components: []assettest.Component{{Name: "Health", Class: health, Values: on}}}
	base.EventGraph().CustomEvent("Open", assettest.Server, assettest.Reliable)
	middle := &pkg{Parent: "/Game/Base.Base_C", Native: actor}
	middle.EventGraph().CustomEvent("Open")
	leaf := &pkg{Parent: "/Game/Middle.Middle_C", Components: []assettest.Component{
		{Name: "Health", Class: health, Origin: assettest.Inherited, Values: values{"bReplicates": false}},
	}}
	leaf.EventGraph().Event("Open")
	l := game(content(t, map[string]*pkg{"Base": base, "Middle": middle, "Leaf": leaf}))
	for name, componentIsOn := range map[string]string{"Base": "true", "Middle": "true", "Leaf": "false"} {
		c := classOf(t, l, name)
		own, _ := c.Default("bReplicates")
		part, _ := c.ComponentDefault("health", "bReplicates")
		equal(t, []string{own.Value, part.Value}, []string{"true", componentIsOn})
		equal(t, c.Native, doorRef)
		equal(t, c.Function("Open").Flags, Net|Server|Reliable)
		equal(t, c.Function("Open").Inherited, name != "Base")
	}
}

func TestParentsOutOfSight(t *testing.T) {
	l := game(content(t, map[string]*pkg{
		"Bought": {Parent: "/Marketplace/Door.Door_C", Native: door, Thumbnail: 100_000},
		"A":      {Parent: "/Game/B.B_C"},
		"B":      {Parent: "/Game/A.A_C"},
	}))
	equal(t, classOf(t, l, "Bought").Native, doorRef)
	equal(t, len(classOf(t, l, "A").Lineage()), 2)
	equal(t, classOf(t, l, "A").Native, Ref{})
}

func TestRedirects(t *testing.T) {
	p := &pkg{Parent: "/Script/Template.Gate", Interfaces: []string{"/Script/Game.Ping", "/Script/Other.Portal", "/Game/Old/I.I_C"}}
	g := p.EventGraph()
	g.Call("Squeak")
	g.Get("/Script/Template.Gate.Tilt")
	g.Call(actor + ".Squeak")
	l := game(content(t, map[string]*pkg{
		"New/BP": p, "Between": {MovedTo: "/Game/New/BP"}, "First": {MovedTo: "/Game/Between"},
		"Child": {Parent: "/Game/First.First_C"}, "New/I": {Kind: assettest.Interface, Parent: actor},
	}),
		Redirect{Kind: PackageRedirect, Old: "/Script/Template", New: "/Script/Game"},
		Redirect{Kind: PackageRedirect, Old: "/Game/Old/", New: "/Game/New/", Substring: true},
		Redirect{Old: "Gate", New: "Portal"}, Redirect{Old: "/Script/Game.Portal", New: door},
		Redirect{Old: "Ping", New: "Pong"}, Redirect{Old: "Pong", New: "Ping"},
		Redirect{Kind: FunctionRedirect, Old: "Gate.Squeak", New: "Gate.Creak"},
		Redirect{Kind: PropertyRedirect, Old: door + ".Tilt", New: "Angle"},
	)
	c := classOf(t, l, "New/BP")
	equal(t, c.Parent, doorRef)
	equal(t, fmt.Sprint(c.Interfaces), "[/Script/Game.Ping /Script/Other.Portal /Game/New/I.I_C]")
	equal(t, classOf(t, l, "Child").Super == c, true)
	equal(t, wiring(graphsOf(t, c)), "EventGraph\nCreak:\nAngle:\nSqueak:\n")
	equal(t, l.Renamed(FunctionRedirect, Member{Name: "squeak", Owner: doorRef}).Name, "Creak")
	equal(t, c.Asset.MayMention("Creak") && c.Asset.MayMention("Door"), true)
	equal(t, l.Census().Presence, Whole)
}

func TestNaming(t *testing.T) {
	l := game(content(t, map[string]*pkg{"A": everything(assettest.Format{}), "B": {Parent: actor}, "Table": {Names: []string{"Creak"}}}))
	for identifier, want := range map[string]int{"CREAK": 1, "Door": 1, "체력": 1, "CLÉS_2": 1, "Actor": 2, "Slam": 0, "Cre": 0} {
		if got := len(l.Naming(identifier)); got != want {
			t.Errorf("%d classes may mention %s, want %d", got, identifier, want)
		}
	}
}

func TestLevelsAndPlacedActors(t *testing.T) {
	parts := []assettest.Component{{Name: "Health", Class: health}}
	placed := []assettest.Placed{{Name: "Door_3", Class: door, Values: on, Components: parts}}
	level := &pkg{Kind: assettest.Level, Parent: "/Script/Engine.LevelScriptActor", Actors: placed}
	level.EventGraph().Event("ReceiveBeginPlay")
	l := game(content(t, map[string]*pkg{"Map.umap": level, "__ExternalActors__/Map/A/B": {Actors: placed}, "Texture": {}}))
	equal(t, wiring(graphsOf(t, classOf(t, l, "Map"))), "EventGraph\nReceiveBeginPlay:\n")
	equal(t, l.Census(), Census{Presence: Whole, Files: 2, Blueprints: 1, Levels: 1})
	files, unread := l.ActorFiles()
	equal(t, []int{len(files), len(unread)}, []int{1, 0})
	for _, a := range append(files, l.Levels()[0]) {
		actors, err := a.Actors()
		equal(t, err, nil)
		equal(t, actors, []Actor{{
			"Door_3", doorRef, Properties{{Name: "bReplicates", Value: "true"}},
			[]Component{{Name: "Health", Class: Ref{"/Script/Game", "HealthComponent"}, Origin: Subobject}},
		}})
	}
}

func TestUnreadExternalActorsLeaveOnlySettingsInDoubt(t *testing.T) {
	for want, data := range map[Cause][]byte{
		Pointer: []byte(assettest.Pointer),
		Missing: pkg{Actors: []assettest.Placed{{Class: "/Game/Gone.Gone_C"}}}.Bytes(),
	} {
		dir := content(t, map[string]*pkg{"BP": {Parent: door}})
		assettest.WriteFile(t, filepath.Join(dir, "__externalactors__", "Map", "A.uasset"), data)
		l := game(dir)
		_, unread := l.ActorFiles()
		equal(t, Census{Unread: unread}.ByCause(), map[Cause]int{want: 1})
		equal(t, l.Census().Presence, Whole)
		equal(t, l.Of("ADoor").Complete, false)
	}
}

func TestUnreadAssetsHaveACause(t *testing.T) {
	future := func(change func(*assettest.Format)) []byte {
		format := assettest.Formats()[0]
		change(&format)
		return everything(format).Bytes()
	}
	whole, changedEngine := everything(assettest.Format{}).Bytes(), future(func(f *assettest.Format) { f.Fortnite = 400 })
	for name, test := range map[string]struct {
		data []byte
		want Cause
	}{
		"empty":                       {nil, Damaged},
		"truncated":                   {whole[:len(whole)/2], Damaged},
		"pointer":                     {[]byte(assettest.Pointer), Pointer},
		"without editor data":         {pkg{Parent: door, Cooked: true}.Bytes(), Cooked},
		"without a version":           {future(func(f *assettest.Format) { f.UE4, f.UE5 = 0, 0 }), Cooked},
		"newer layout":                {future(func(f *assettest.Format) { f.Layout-- }), Newer},
		"newer version":               {future(func(f *assettest.Format) { f.UE5++ }), Newer},
		"newer engine, failing check": {changedEngine[:len(changedEngine)-10], Newer},
		"uses missing macros":         {pkg{Refers: []string{"/Game/Gone.Gone.Heal"}}.Bytes(), Missing},
		"uses a missing class":        {pkg{Refers: []string{"/Game/Gone.Gone_C", "/Engine/Sky.Sky_C"}}.Bytes(), Missing},
	} {
		t.Run(name, func(t *testing.T) {
			dir := content(t, map[string]*pkg{"Good": {Parent: door}})
			assettest.WriteFile(t, filepath.Join(dir, "T_Bad.uasset"), test.data)
			census := game(dir).Census()
			equal(t, census.ByCause(), map[Cause]int{test.want: 1})
			equal(t, census.Presence, Partial)
			equal(t, census.Blueprints, 1)
			equal(t, game(dir).Of("ADoor").Reason, census.Unread[0].Error())
		})
	}
}

func TestPresence(t *testing.T) {
	plugin := Mount{"Doors", content(t, map[string]*pkg{"BP": {Parent: door}})}
	equal(t, (*Library)(nil).Census().Presence, Absent)
	equal(t, game("").Census().Presence, Absent)
	equal(t, game(t.TempDir()).Census().Presence, Absent)
	equal(t, NewLibrary([]Mount{{Game, ""}, plugin}, nil).Census().Presence, Partial)
	user := Mount{Game, content(t, map[string]*pkg{"Child": {Parent: "/Doors/BP.BP_C"}})}
	equal(t, NewLibrary([]Mount{user, plugin}, nil).Census().Presence, Whole)
	equal(t, NewLibrary([]Mount{user, {"Doors", ""}}, nil).Census().Presence, Partial)
}

func TestUnreadTextureIsKnownFromItsUsers(t *testing.T) {
	dir := content(t, map[string]*pkg{"Material": {Textures: []string{"/Game/Art/Wall_2"}}})
	assettest.WriteFile(t, filepath.Join(dir, "Art", "Wall_2.uasset"), []byte(assettest.Pointer))
	census := game(dir).Census()
	equal(t, census.Presence, Whole)
	equal(t, census.ByCause(), map[Cause]int{Pointer: 1})

	pkg{Parent: "/Game/Art/Wall_2.Wall_2_C"}.Write(t, filepath.Join(dir, "Child.uasset"))
	equal(t, game(dir).Census().Presence, Partial)
}

func BenchmarkHundredThousandOtherAssets(b *testing.B) {
	dir, texture := b.TempDir(), pkg{Textures: []string{"/Game/A", "/Game/B"}, Refers: []string{door, actor}, Thumbnail: 2000}
	for i := range 60 {
		texture.Names = append(texture.Names, fmt.Sprint("SomePropertyName", i))
	}
	data := texture.Bytes()
	for i := range 100_000 {
		assettest.WriteFile(b, filepath.Join(dir, fmt.Sprint(i/100), fmt.Sprint("T", i, assetExtension)), data)
	}
	for b.Loop() {
		if census := game(dir).Census(); census.Files != 100_000 || census.Presence != Whole {
			b.Fatal(census.Files, census.Reason)
		}
	}
}
