package lower

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// editorCall lowers a method of the engine's editor of a fast array to the change and the mark that it makes on that array.
func (l *lowerer) editorCall(c *invocation) (result operand, ok bool) {
	array := c.holder.EditedArray()
	if array == nil || reference.EditorEffect(c.Name) == reference.NoEffect {
		return operand{}, false
	}
	effect, serializer := reference.EditorEffect(c.Name), editedBy(c.before.value.Bare(), array.Class)
	l.arguments(c)
	items := serializer.Select(array.Items.Name, array.Items)
	mark := &ir.Call{Name: "MarkArrayDirty", Effect: reference.MarksArray, Class: array.Class, Receiver: serializer, Discarded: true}
	if how, changes := containerStores[effect]; changes && items != nil {
		c.Class, c.Effect, c.Receiver, c.Refs = nil, effect, items, nil
		l.emit(c.expr, ir.Instr{Op: ir.OpStore, How: how, Path: items, Call: c.Call, Args: c.args})
	}
	var args []*ir.Instr
	if effect == reference.MarksItem && len(c.args) == 1 {
		item := c.Ref(0)
		if c.known.Effect != reference.MarksItem { // it takes an index, and hands the item out
			item = items.Index(c.args[0])
			result.path = item
		}
		mark.Name, mark.Effect, mark.Refs, args = "MarkItemDirty", effect, []*ir.Path{item}, c.args
	}
	if n := l.emit(c.expr, ir.Instr{Op: ir.OpCall, Call: mark, Args: args}); result.path == nil {
		result.value = n
	}
	return result, true
}

// editedBy returns the fast array that an editor was made from, by its constructor or by a method of the array, or nil.
func editedBy(editor *ir.Instr, array *sym.Class) *ir.Path {
	switch {
	case !editor.Is(ir.OpCall):
		return nil
	case editor.Callee() == nil:
		return editor.Call.Ref(0)
	case editor.Callee().Class == array:
		return editor.Receiver()
	}
	return nil
}
