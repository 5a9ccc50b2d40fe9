package flow

import (
	"slices"
	"strings"

	"github.com/replint/replint/internal/index"
	"github.com/replint/replint/reference"
)

// markerSet is the functions from which a mark may be reached, found by name so that nothing else need be parsed.
type markerSet struct {
	functions map[*index.Function]bool
	names     map[string]bool
}

type markerKey struct {
	kind  DutyKind
	field *index.Field
}

func (a *Analysis) markers(duty Duty) *markerSet {
	key := markerKey{kind: duty.Kind}
	switch duty.Kind {
	case MarkProperty:
		key.field = duty.Field
	case Flush, FlushFirst:
		key.kind = Flush
	default:
		key.kind = MarkArrayOrItem
	}
	if known := a.markerSets[key]; known != nil {
		return known
	}
	set := &markerSet{map[*index.Function]bool{}, map[string]bool{}}
	a.markerSets[key] = set
	const deepestHelper = 5
	layer := a.directMarkers(key)
	for range deepestHelper {
		var names []string
		for _, fn := range layer {
			if set.functions[fn] = true; !set.names[fn.Name] {
				set.names[fn.Name] = true
				names = append(names, strings.TrimPrefix(fn.Name, "~"), fn.Declared().Name)
			}
		}
		layer = slices.DeleteFunc(a.Index.Mentions(names...), func(fn *index.Function) bool { return set.functions[fn] })
	}
	return set
}

func (a *Analysis) directMarkers(key markerKey) []*index.Function {
	switch key.kind {
	case Flush:
		return a.Index.Mentions("FlushNetDormancy", "ForceNetUpdate", "SetNetDormancy")
	case MarkArrayOrItem:
		return a.Index.Mentions("MarkItemDirty", "MarkArrayDirty")
	}
	general, named := []string{"ForcePropertyCompare"}, []string{}
	for _, f := range a.config.DirtyFunctions() {
		general = append(general, unqualified(f.Name))
	}
	for _, macro := range reference.Macros() {
		switch {
		case macro.Kind != reference.MacroMarkDirty && macro.Kind != reference.MacroAssignAndMark:
		case macro.Arg(reference.ArgProperty) < 0:
			general = append(general, macro.Name)
		default:
			named = append(named, macro.Name)
		}
	}
	marking := map[*index.Function]bool{}
	for _, fn := range a.Index.Mentions(named...) {
		marking[fn] = true
	}
	naming := slices.DeleteFunc(a.Index.Mentions(key.field.Name), func(fn *index.Function) bool { return !marking[fn] })
	return append(naming, a.Index.Mentions(general...)...)
}

func unqualified(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }
