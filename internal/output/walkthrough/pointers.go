package walkthrough

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
)

// A pointer is sent as a name for its object, and means something only where that object is.

// sendsPointer reports whether a change may send a pointer to an object that some client lacks.
func (d *deed) sendsPointer() bool {
	changed := d.field.Type()
	if n := d.instr; n.Is(ir.OpStore) {
		if n.How == ir.Remove || n.How == ir.Reset {
			return false
		}
		if value := n.Stored(); n.How == ir.Assign && value != nil {
			if d.frame.argument(value).IsZero() || value.Target().IsThis() && n.Path.RootIs(ir.This) {
				return false
			}
		}
		if part := n.Path.Part(); part != nil {
			changed = part.Type()
		}
	}
	return holdsPointer(changed, map[*sym.Class]bool{})
}

// holdsPointer leaves out classes, which any client can load, and soft pointers, which are sent as paths.
func holdsPointer(t sym.Type, seen map[*sym.Class]bool) bool {
	if t = t.Single(); t.IsPointer() {
		return t.Name != "TSubclassOf" && t.Name != "TSoftObjectPtr" && t.Pointee().Name != "UClass"
	}
	for class := range t.Class.Lineage() {
		if class.InProject() && !seen[class] {
			seen[class] = true
			if slices.ContainsFunc(class.Fields(), func(f *sym.Field) bool { return f.SentInStruct() && holdsPointer(f.Type(), seen) }) {
				return true
			}
		}
	}
	return false
}

// pointerArguments names the parameters by which a call of an RPC may pass an object that its receiver lacks, or is "". The call may be nil.
func pointerArguments(rpc *sym.RPC, call *deed) string {
	var params names
	for i, param := range rpc.Declaration.Params() {
		if call != nil {
			if arg := call.frame.argument(call.instr.Arg(i)); arg == nil || arg.IsZero() || arg.Target().IsThis() && call.instr.Receiver().IsThis() {
				continue
			}
		}
		if holdsPointer(param.Type, map[*sym.Class]bool{}) {
			params.add(param.Name)
		}
	}
	if len(params) == 0 {
		return ""
	}
	return rpc.Declaration.Name + "(" + strings.Join(params, ", ") + ")"
}

// pointers says when the pointers that the steps send arrive, or is "".
func (s *survey) pointers() string {
	var sent names
	if rpc := s.fn.RPC(); rpc != nil {
		sent.add(pointerArguments(rpc, nil))
	}
	for _, d := range s.told(setsReplicated, sends) {
		if d.kind == setsReplicated && s.receivers(d) != 0 && d.sendsPointer() && replay.UnsentObject(s.p, d.field) != d.instr {
			sent.add(d.name)
		} else if d.kind == sends && d.leadsTo != nil && d.leadsTo.crosses {
			sent.add(pointerArguments(d.rpc(), d))
		}
	}
	if len(sent) == 0 {
		return ""
	}
	return "A pointer in " + sent.either() + " does not bring its object along. It arrives if that is an asset, part of the level, or a " +
		"replicated actor or subobject that the receiver has. Otherwise it is null there. replint has not checked which this is."
}
