package blueprint

import (
	"iter"
	"slices"
	"sync"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/front/asset"
	"github.com/replint/replint/reference"
)

const (
	// binderName is no name that a user can give.
	binderName = "(event bindings)"

	authorityOnly = "BlueprintAuthorityOnly"
	cosmetic      = "BlueprintCosmetic"
)

// role is what a method's body is made from.
type role uint8

const (
	graph       role = iota // an event or a function
	handler                 // one output of an input event or a component's event
	constructor             // the defaults
	binder                  // the list of handlers
)

// method is the origin of a function.
type method struct {
	class  *class
	symbol *sym.Function
	role   role
	stored *asset.Function // nil for a constructor or a binder
	output string          // of a handler
	// overridden gives the signature, since pins do not keep the order of C++ parameters.
	overridden *sym.Function
	span       source.Span

	once sync.Once
	body *ir.Func
	// names holds, sorted, the identifiers in the body.
	names []string
}

func (c *class) declareMethods(members sym.Members) {
	add := func(fn *sym.Function, m *method) {
		m.class, m.symbol, m.span = c, fn, c.span
		if m.stored != nil {
			m.span = c.at(source.Node{Graph: m.stored.Graph, Event: m.event(), ID: m.stored.GUID.String()})
		}
		fn.File, fn.Origin, fn.InClassBody = c.symbol.File, m, true
		members.AddMethod(fn)
	}
	add(&sym.Function{Name: c.symbol.Name, Defined: true}, &method{role: constructor})
	for _, stored := range c.stored.Functions {
		if !stored.Disabled && stored.Name != "" && len(members.Methods(stored.Name)) == 0 {
			c.declareFunction(stored, add)
		}
	}
	for _, stored := range c.stored.Handlers {
		for _, output := range stored.Outputs {
			m := &method{role: handler, stored: stored, output: output}
			add(&sym.Function{Name: m.event(), Defined: true, Access: sym.Private}, m)
		}
	}
	if len(c.stored.Handlers) > 0 {
		hook := c.hookAmong("BeginPlay", "NativeConstruct")
		add(&sym.Function{Name: binderName, Defined: true, Override: true, Hook: hook}, &method{role: binder})
	}
}

// event returns the name by which users know the method.
func (m *method) event() string {
	switch {
	case m.role != handler:
		return m.stored.Name
	case m.stored.Kind == asset.BoundEvent:
		return m.stored.Name + " (" + m.stored.Source + ")"
	case m.output == thenPin:
		return "Input " + m.stored.Name
	}
	return "Input " + m.stored.Name + " (" + m.output + ")"
}

func (c *class) declareFunction(stored *asset.Function, add func(*sym.Function, *method)) {
	m := &method{stored: stored, overridden: c.inherited(stored.Name)}
	fn := &sym.Function{
		Name: stored.Name, Defined: c.stored.Kind != asset.InterfaceClass, Virtual: true,
		Static: stored.Flags.Has(asset.Static) || c.stored.Kind == asset.FunctionLibrary,
	}
	hook := c.hookAmong(reference.AboutBlueprints().Events[stored.Name]...)
	switch declared := m.overridden; {
	case declared != nil:
		fn.Name, fn.Override, fn.Hook = bodyName(declared), true, declared.Hook
	case stored.Flags.IsRPC():
		add(&sym.Function{Name: stored.Name, OwnReflection: functionSpecifiers(stored.Flags)}, &method{stored: stored})
		fn.Name += sym.ImplementationSuffix
	case stored.Kind == asset.Event || !stored.Overrides.IsZero() || hook != "" && stored.Kind == asset.FunctionEntry:
		fn.Override, fn.Hook = true, hook
	default:
		fn.OwnReflection = functionSpecifiers(stored.Flags)
	}
	add(fn, m)
}

// inherited returns the project's declaration of a function that the class can override, or nil.
func (c *class) inherited(name string) *sym.Function {
	for _, base := range c.symbol.Bases {
		found := c.front.findMethod(base, asset.Member{Name: name})
		if found.InBlueprint() || found.Reflection().Has("BlueprintImplementableEvent", "BlueprintNativeEvent") {
			return found.Declared()
		}
	}
	return nil
}

// bodyName returns the name of the methods that run when a declared function is called.
func bodyName(declared *sym.Function) string {
	if declared.RPC() != nil || declared.OwnReflection.Has("BlueprintNativeEvent") {
		return declared.Name + sym.ImplementationSuffix
	}
	return declared.Name
}

// hookAmong returns the first of some virtual functions that the engine calls on the class, or "".
func (c *class) hookAmong(names ...string) string {
	for _, name := range names {
		if slices.ContainsFunc(reference.LookupHooks(name), func(hook reference.Hook) bool { return c.symbol.Is(hook.Class) }) {
			return name
		}
	}
	return ""
}

func functionSpecifiers(flags asset.FunctionFlags) *sym.Reflection {
	names := []string{"BlueprintCallable"}
	add := func(wanted bool, name string) {
		if wanted {
			names = append(names, name)
		}
	}
	add(flags.Has(asset.AuthorityOnly), authorityOnly)
	add(flags.Has(asset.Cosmetic), cosmetic)
	if flags.IsRPC() {
		add(flags.Has(asset.Server), "Server")
		add(flags.Has(asset.Client), "Client")
		add(flags.Has(asset.Multicast), "NetMulticast")
		add(flags.Has(asset.Reliable), "Reliable")
	}
	return specifiers(names...)
}

func (m *method) Span() source.Span     { return m.span }
func (m *method) DeclSpan() source.Span { return m.span }

// Signature has the first of a function's results as its result. The others are not followed.
func (m *method) Signature() (result sym.Type, params []*sym.Param) {
	if m.overridden != nil {
		return m.overridden.Result(), m.overridden.Params()
	}
	if result.Name = "void"; m.stored == nil {
		return result, nil
	}
	if len(m.stored.Results) > 0 {
		result = m.class.typeOf(m.stored.Results[0].Type)
	}
	for i, param := range m.stored.Params {
		t := m.class.typeOf(param.Type)
		t.Ref, t.Const = param.Type.Reference, param.Type.Reference && (param.Type.Const || m.stored.Kind != asset.FunctionEntry)
		params = append(params, &sym.Param{Name: param.Name, Type: t, Index: i})
	}
	return result, params
}

func (m *method) DeclaredParams() iter.Seq2[*sym.Param, source.Span] {
	return func(yield func(*sym.Param, source.Span) bool) {
		for _, param := range m.symbol.Params() {
			if !yield(param, m.span) {
				return
			}
		}
	}
}

// lowered returns the method once it has its body.
func (m *method) lowered() *method {
	m.once.Do(func() {
		if m.symbol.Defined {
			m.body = lower(m)
			m.names = namesIn(m.body)
		}
	})
	return m
}
