package walkthrough

import (
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
)

// callText words a call of a helper. One that a deed has just named is only said to run.
func (s *survey) callText(f *frame, e *entrance, named bool) string {
	fn := e.into.entry.Func.Function
	text := "calls " + quoted(e.instr, fn.Declared().Name)
	if named {
		text = "runs " + fn.Symbol()
	}
	var remarks []string
	if !fn.InBlueprint() && slices.ContainsFunc(f.deeds, func(d *deed) bool { return d.instr == e.instr && d.kind == callsBlueprint }) {
		remarks = append(remarks, "unless a Blueprint overrides it")
	}
	if others := f.overriders[e.instr]; len(others) > 0 {
		remarks = append(remarks, fmt.Sprintf("%s's body, which is overridden in %s", fn.Class.Name, others.few()))
	}
	if class := s.soleOverrides[e.instr]; class != nil && class == fn.Class && !f.receiverOf(e.instr).Derives(class) {
		remarks = append(remarks, "if its object is of class "+class.Name+": the body that this overrides is empty")
	}
	switch may := summary(e.into); {
	case e.open:
	case may != "":
		remarks = append(remarks, "only summed up: it may "+may)
	case e.instr.Function().InBlueprint() && fn.Reflection().Has("CustomThunk"):
		remarks = append(remarks, "a graph runs its custom thunk, which replint does not follow")
	case isEmpty(e.into.entry):
		remarks = append(remarks, "an empty body")
	case e.into.cutShort:
		remarks = append(remarks, "not followed to its end; replint sees no RPC or replicated change in it")
	case slices.ContainsFunc(e.into.entry.Func.Instrs, func(n *ir.Instr) bool { return n.Op == ir.OpCall && s.reached[n]&e.on == 0 }):
		remarks = append(remarks, "replint sees no networked effect in the part of it that runs here")
	default:
		remarks = append(remarks, "replint sees no networked effect in it")
	}
	if len(remarks) > 0 {
		text += " (" + strings.Join(remarks, "; ") + ")"
	}
	return text
}

type possibility struct {
	kind   kind
	format string
}

// possibilities words the kinds that a summary names. Every other kind counts as callsKnown, so a helper that does anything has a summary.
var possibilities = []possibility{
	{setsReplicated, "change replicated %s"}, {setsEngines, "change the engine's replicated %s"},
	{sends, "call the RPC %s"}, {undeclared, "change or send anything through %s, whose header is missing"},
	{broadcasts, "fire %s"}, {callsBlueprint, "call the Blueprint event %s"},
	{schedules, "have %s run later"}, {setsMember, "change unreplicated %s"}, {overridden, "run an override of %s"},
	{changesMovement, "change the movement setting %s"},
	{binds, "bind %s"}, {passesLambda, "run %s"}, {marksDirty, "mark %s dirty"}, {callsKnown, "call %s"}, {callsEngine, "use %s"}, {setsUnknown, "set %s"},
	{unread, "run %s, which replint cannot read"},
}

func summary(f *frame) string {
	const mostKinds = 4
	byKind := map[kind]names{}
	for _, d := range f.prospects() {
		k := d.kind
		if !slices.ContainsFunc(possibilities, func(p possibility) bool { return p.kind == k }) {
			k = callsKnown
		}
		list := byKind[k]
		list.add(d.name)
		byKind[k] = list
	}
	var parts []string
	for _, p := range possibilities {
		if list := byKind[p.kind]; len(list) > 0 {
			parts = append(parts, fmt.Sprintf(p.format, list.list(3, "or")))
		}
	}
	if len(parts) > mostKinds || len(parts) > 0 && f.cutShort {
		parts = append(parts[:min(len(parts), mostKinds)], "and do more besides")
	}
	return strings.Join(parts, "; ")
}

// idle says what there is to say of a step with nothing in its outline.
func (s *survey) idle(st *step) string {
	var calls names
	skips := false
	for _, n := range st.root.entry.Func.Instrs {
		if n.Block.Entry() != st.root.entry || n.Op == ir.OpReturn || n.Op == ir.OpParam {
			continue
		}
		if skips = skips || s.reached[n] == 0; n.Op == ir.OpCall && s.reached[n] != 0 {
			calls.add(n.Call.Name)
		}
	}
	text := "replint sees it change nothing"
	switch {
	case isEmpty(st.root.entry):
		return "its body does nothing, beyond any logging"
	case skips:
		text += " on these machines, with the values that it gets here"
	}
	if len(calls) > 0 {
		text += " (its calls: " + calls.String() + ")"
	}
	return text
}

func isEmpty(entry *ir.Block) bool {
	return !slices.ContainsFunc(entry.Func.Instrs, func(n *ir.Instr) bool {
		return n.Block.Entry() == entry && n.Op != ir.OpParam && (n.Op != ir.OpReturn || len(n.Args) > 0)
	})
}
