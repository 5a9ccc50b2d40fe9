package blueprint

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/internal/front/project"
)

// class is the origin of a Blueprint's symbol.
type class struct {
	front  *FrontEnd
	stored *asset.Class
	symbol *sym.Class
	span   source.Span
	rank   int // among the classes, by path
}

func (f *FrontEnd) declare(stored *asset.Class, file project.File) *class {
	c := &class{front: f, stored: stored, rank: len(f.classes), span: source.InAsset(file.Path, source.Node{})}
	c.symbol = f.table.AddBlueprint(&sym.Class{
		Name: stored.Name, Origin: c, OwnReflection: &sym.Reflection{}, ReflectsMethods: true,
		File: &sym.File{File: file, Source: c.span.File, Origin: c},
	})
	return c
}

// kindBases are what a Blueprint derives from, whatever lies between.
var kindBases = map[asset.ClassKind]string{
	asset.ActorClass: "AActor", asset.LevelClass: "ALevelScriptActor", asset.WidgetClass: "UUserWidget",
	asset.AnimClass: "UAnimInstance", asset.ObjectClass: "UObject",
}

func (c *class) link() {
	f := c.front
	parent := f.classOf(c.stored.Parent)
	if c.symbol.SetParent(parent); parent == nil {
		c.symbol.AddBase(f.classOf(c.stored.Native))
		c.symbol.AddBase(f.table.EngineClass(kindBases[c.stored.Kind]))
	}
	for _, ref := range c.stored.Interfaces {
		c.symbol.AddBase(f.classOf(ref))
	}
}

func (c *class) Span() source.Span           { return c.span }
func (c *class) Understood() bool            { return true }
func (c *class) MembersKnown() bool          { return true }
func (c *class) HasSources() bool            { return true }
func (c *class) HasTrait(string) bool        { return false }
func (c *class) DeltaSerialised() *sym.Field { return nil }

func (c *class) at(node source.Node) source.Span { return source.InAsset(c.stored.Asset.Path, node) }

// DeclareMembers decodes no graph.
func (c *class) DeclareMembers(members sym.Members) {
	for _, v := range c.stored.Variables {
		members.AddField(&sym.Field{Name: v.Name, Origin: &variable{c, v.Name, v.Type}, OwnReflection: c.specifiersOf(v)})
	}
	for _, part := range c.stored.Components {
		if part.Origin == asset.Added {
			pointer := asset.Type{Category: "object", Object: part.Class}
			members.AddField(&sym.Field{Name: part.Name, Origin: &variable{c, part.Name, pointer}, OwnReflection: specifiers("Instanced")})
		}
	}
	c.declareMethods(members)
}

// The engine's flags of a property.
const (
	editable           = 0x1
	fixedOnAnyInstance = 0x10000
)

func (c *class) specifiersOf(v asset.Variable) *sym.Reflection {
	r := specifiers("BlueprintReadWrite")
	if _, stored := c.stored.Defaults.Get(v.Name); stored || v.Flags&(editable|fixedOnAnyInstance) == editable {
		r = specifiers("BlueprintReadWrite", "EditAnywhere")
	}
	if v.Type.Category == dispatcher && !c.front.AllInSight() {
		r = specifiers("BlueprintCallable")
	}
	if !v.Replicated {
		return r
	}
	r.Specifiers = append(r.Specifiers, sym.Specifier{Name: "Replicated", Value: v.Condition})
	if v.Notify != "" && v.Notify != "None" {
		r.Specifiers = append(r.Specifiers, sym.Specifier{Name: "ReplicatedUsing", Value: v.Notify})
	}
	return r
}

func specifiers(names ...string) *sym.Reflection {
	r := &sym.Reflection{}
	for _, name := range names {
		r.Specifiers = append(r.Specifiers, sym.Specifier{Name: name})
	}
	return r
}

// variable is the origin of a field.
type variable struct {
	class  *class
	name   string
	stored asset.Type
}

func (v *variable) Span() source.Span { return v.class.at(source.Node{Title: v.name, ID: v.name}) }
func (v *variable) Type() sym.Type    { return v.class.typeOf(v.stored) }
func (v *variable) Conditional() bool { return false }

// findField looks a variable up as the engine does: in any case, by its GUID, and through redirects.
func (f *FrontEnd) findField(in *sym.Class, m asset.Member) *sym.Field {
	if field := in.Field(m.Name); field != nil {
		return field
	}
	for at := range in.Family() {
		name := f.currentName(at, asset.PropertyRedirect, m)
		if i := slices.IndexFunc(at.Fields(), func(field *sym.Field) bool { return strings.EqualFold(field.Name, name) }); i >= 0 {
			return at.Fields()[i]
		}
	}
	return nil
}

// findMethod is findField for the declaration of a function.
func (f *FrontEnd) findMethod(in *sym.Class, m asset.Member) *sym.Function {
	for at := range in.Family() {
		if at.Engine != nil {
			continue
		}
		for _, fn := range at.MethodsFold(f.currentName(at, asset.FunctionRedirect, m)) {
			if fn.Reflection() != nil || at.InBlueprint() {
				return fn
			}
		}
	}
	return nil
}

// currentName returns what a member is called today, if a class declares it.
func (f *FrontEnd) currentName(in *sym.Class, kind asset.RedirectKind, m asset.Member) string {
	c, isBlueprint := in.Origin.(*class)
	switch {
	case !isBlueprint && in.InProject() && in.File.Module != nil:
		m.Owner = asset.Ref{Package: "/Script/" + in.File.Module.Name, Name: in.Name[1:]}
		return f.library.Renamed(kind, m).Name
	case !isBlueprint || m.GUID == asset.GUID{}:
		return m.Name
	}
	if i := slices.IndexFunc(c.stored.Variables, func(v asset.Variable) bool { return v.GUID == m.GUID }); i >= 0 {
		return c.stored.Variables[i].Name
	}
	sameGUID := func(fn *asset.Function) bool { return fn.GUID == m.GUID }
	if i := slices.IndexFunc(c.stored.Functions, sameGUID); i >= 0 && c.stored.Function(m.Name) == nil {
		return c.stored.Functions[i].Name
	}
	return m.Name
}

// ParentName returns the name of a Blueprint's parent, also when that class is unknown.
func ParentName(c *sym.Class) string {
	if c.Parent != nil {
		return c.Parent.Name
	}
	return c.Origin.(*class).stored.Parent.Name
}
