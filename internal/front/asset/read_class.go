package asset

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/replint/replint/internal/base/lazy"
)

const (
	classSuffix          = "_C"
	generatedClassSuffix = "GeneratedClass"
	blueprintSuffix      = "Blueprint"
	replicatedProperty   = 0x20
)

// isRig reports whether a class belongs to Control Rig, whose graphs are for its own machine and call no game code.
func isRig(class string) bool {
	return strings.HasPrefix(class, "ControlRig") || strings.HasPrefix(class, "RigVM")
}

// readClasses returns the package's Blueprints. A level or a sequence can hold several.
func (f *file) readClasses() (classes []*Class) {
	generated := map[string]object{}
	for o := range f.eachExport {
		if kind := f.classNameOf(o); strings.HasSuffix(kind, generatedClassSuffix) && !isRig(kind) {
			generated[strings.TrimSuffix(f.nameOf(o), classSuffix)] = o
		}
	}
	for o, e := range f.eachExport {
		kind := f.classNameOf(o)
		if e.class > 0 || strings.HasPrefix(kind, nodePrefix) || isRig(kind) ||
			!strings.HasSuffix(kind, blueprintSuffix) && generated[f.nameOf(o)] == 0 {
			continue
		}
		if t := f.tagsOf(o); t.has("ParentClass") || t.has("GeneratedClass") {
			classes = append(classes, f.readClass(o, t))
		}
	}
	f.check(len(generated) == 0 || len(classes) > 0, "a class has no Blueprint")
	return classes
}

func (f *file) readClass(blueprint object, t tags) *Class {
	generated := t.object("GeneratedClass")
	c := &Class{
		Ref:   Ref{f.asset.Package, cmp.Or(f.nameOf(generated), f.nameOf(blueprint)+classSuffix)},
		Asset: f.asset, Kind: classKind(f.classNameOf(blueprint), t), blueprint: blueprint,
		Parent:    f.ref(cmp.Or(t.object("ParentClass"), f.export(generated).super)),
		Variables: f.readVariables(t.structs("NewVariables")),
	}
	c.Functions, c.Handlers = f.readFunctions(t)
	for _, implemented := range t.structs("ImplementedInterfaces") {
		if ref := implemented.ref("Interface"); !ref.IsZero() {
			c.Interfaces = append(c.Interfaces, ref)
		}
	}
	for _, o := range t.objects("Timelines") {
		timeline := f.tagsOf(o)
		c.Timelines = append(c.Timelines, Timeline{
			Name:     cmp.Or(timeline.text("VariableName"), strings.TrimSuffix(f.nameOf(o), "_Template")),
			AutoPlay: timeline.isTrue("bAutoPlay"), Loops: timeline.isTrue("bLoop"), Replicated: timeline.isTrue("bReplicated"),
		})
	}
	defaults := f.defaultObject(generated)
	c.Defaults, c.Components = f.tagsOf(defaults).properties(), f.readComponents(t, defaults)
	return c
}

func (f *file) defaultObject(class object) object {
	for o, e := range f.eachExport {
		if e.class == class && e.flags&defaultObjectFlag != 0 {
			return o
		}
	}
	return 0
}

var kindsByType = map[string]ClassKind{
	"BPTYPE_LevelScript": LevelClass, "BPTYPE_Interface": InterfaceClass,
	"BPTYPE_MacroLibrary": MacroLibrary, "BPTYPE_FunctionLibrary": FunctionLibrary,
}

func classKind(blueprintClass string, t tags) ClassKind {
	if kind, ok := kindsByType[t.text("BlueprintType")]; ok {
		return kind
	}
	switch {
	case blueprintClass == "LevelScriptBlueprint":
		return LevelClass
	case strings.HasSuffix(blueprintClass, "WidgetBlueprint") || t.has("WidgetTree"):
		return WidgetClass
	case strings.HasSuffix(blueprintClass, "AnimBlueprint"):
		return AnimClass
	case t.has("SimpleConstructionScript"):
		return ActorClass
	}
	return ObjectClass
}

func (f *file) readVariables(stored []tags) (variables []Variable) {
	for _, t := range stored {
		v := Variable{
			Name: t.text("VarName"), GUID: t.guid("VarGuid"), Flags: uint64(t.number("PropertyFlags")),
			Notify: t.text("RepNotifyFunc"), Default: t.text("DefaultValue"),
		}
		if f.has(pinsInNodes) {
			v.Type = decode(t, "VarType", "StructProperty", (*cursor).pinType)
		}
		if v.Replicated = v.Flags&replicatedProperty != 0; v.Replicated {
			v.Condition = cmp.Or(t.text("ReplicationCondition"), "COND_None")
		}
		variables = append(variables, v)
	}
	return variables
}

// readFunctions decodes only the nodes at which functions start and return.
func (f *file) readFunctions(blueprint tags) (functions, handlers []*Function) {
	seen, declaringClasses := map[object]bool{}, map[object]bool{}
	for _, g := range f.listGraphs(blueprint) {
		var entry *Function
		var results []Param
		for _, o := range g.nodes {
			class := f.export(o).class
			declares, known := declaringClasses[class]
			if !known {
				declares = mayDeclare(f.nameOf(class))
				declaringClasses[class] = declares
			}
			if !declares || seen[o] || g.Kind == DelegateGraph {
				continue
			}
			seen[o] = true
			switch n := f.readPassingNode(o, g.Name); n.Kind {
			case Event, CustomEvent:
				functions = append(functions, f.function(n, o, g.Name))
			case FunctionEntry:
				entry = f.function(n, o, g.Name)
				entry.GUID, functions = g.GUID, append(functions, entry)
			case Input, BoundEvent:
				if fn := f.function(n, o, g.Name); !n.Disabled {
					fn.Source, fn.Outputs, fn.Overrides = n.Source, wiredOutputs(n.pins), n.Member.Owner
					handlers = append(handlers, fn)
				}
			case FunctionResult:
				results = params(n.pins, false)
			}
		}
		if entry != nil {
			entry.Results = results
		}
	}
	return functions, slices.DeleteFunc(handlers, func(fn *Function) bool { return len(fn.Outputs) == 0 })
}

func wiredOutputs(pins []storedPin) (names []string) {
	for _, p := range pins {
		if p.Output && p.IsExec() && len(p.links) > 0 {
			names = append(names, p.Name)
		}
	}
	return names
}

var declaring = []NodeKind{CustomEvent, FunctionEntry, FunctionResult, Input, BoundEvent}

// mayDeclare reports whether a class of node can be an event, or the entry or result of a function.
func mayDeclare(class string) bool {
	kind, known := kindsByClass[class]
	return slices.Contains(declaring, kind) || !known && strings.Contains(class, "Event")
}

func (f *file) function(n storedNode, o object, graph string) *Function {
	fn := &Function{
		Name: n.Member.Name, GUID: n.GUID, Kind: n.Kind, Graph: graph, Disabled: n.Disabled, entry: o,
		Flags:     FunctionFlags(n.tags.number("FunctionFlags") | n.tags.number("ExtraFlags")),
		Overrides: cmp.Or(n.Member.Owner, n.tags.fields("FunctionReference").ref("MemberParent")),
		Params:    params(n.pins, true),
		Locals:    f.readVariables(n.tags.structs("LocalVariables")),
	}
	if strings.EqualFold(fn.Overrides.Package, f.asset.Package) {
		fn.Overrides = Ref{}
	}
	return fn
}

func params(pins []storedPin, outputs bool) (list []Param) {
	parts := map[pinKey]bool{}
	for _, p := range pins {
		for _, part := range p.parts {
			parts[part] = true
		}
	}
	for _, p := range pins {
		isData := !p.IsExec() && p.Name != "OutputDelegate"
		if isData && p.Output == outputs && !p.Orphaned && !parts[p.key] {
			list = append(list, Param{p.Name, *p.Type})
		}
	}
	return list
}

func (f *file) readComponents(blueprint tags, defaults object) (components []Component) {
	seen := map[object]bool{}
	var add func(name string, template object, origin Origin)
	add = func(name string, template object, origin Origin) {
		if template <= 0 || seen[template] {
			return
		}
		seen[template] = true
		t, class := f.tagsOf(template), f.ref(f.export(template).class)
		components = append(components, Component{cmp.Or(name, f.nameOf(template)), class, origin, t.properties()})
		add("", t.object("ChildActorTemplate"), ByNode)
	}
	tree := f.tagsOf(blueprint.object("SimpleConstructionScript")).objects("RootNodes")
	for i := 0; i < len(tree); i++ {
		if !seen[tree[i]] {
			seen[tree[i]] = true
			node := f.tagsOf(tree[i])
			add(cmp.Or(node.text("InternalVariableName"), node.text("VariableName")), node.object("ComponentTemplate"), Added)
			tree = append(tree, node.objects("ChildNodes")...)
		}
	}
	for _, record := range f.tagsOf(blueprint.object("InheritableComponentHandler")).structs("Records") {
		key := record.fields("ComponentKey")
		add(cmp.Or(key.text("SCSVariableName"), key.text("VariableName")), record.object("ComponentTemplate"), Inherited)
	}
	for o, e := range f.eachExport {
		if e.outer == defaults && defaults != 0 {
			add("", o, Subobject)
		}
	}
	for _, o := range blueprint.objects("ComponentTemplates") {
		add("", o, ByNode)
	}
	return components
}

// nativeClassPath matches the end of a value such as /Script/CoreUObject.Class'/Script/Game.Door'.
var nativeClassPath = lazy.Regexp(`(/Script/\w+)\.(\w+)["']*$`)

// recordedNative returns the C++ ancestor that the editor noted for its asset browser at the last save.
func (f *file) recordedNative() Ref {
	rest := f.view(int64(f.afterExports), int64(f.headerSize-f.afterExports))
	_, value, found := bytes.Cut(rest, []byte("NativeParentClass\x00"))
	if !found {
		return Ref{}
	}
	c := cursor{f, value}
	if match := nativeClassPath().FindStringSubmatch(c.string()); match != nil {
		return f.renames.object(Ref{match[1], match[2]})
	}
	return Ref{}
}
