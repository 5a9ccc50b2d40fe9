package program

import (
	"slices"

	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
)

// assetReader is a front end for Blueprints.
type assetReader interface {
	AllInSight() bool
	CallsUnseen(*sym.Function) bool
	GraphsChanging(*sym.Field) []*sym.Function
}

// AssetsInSight reports whether every Blueprint of the game was read, so that what none of them does is not done by any.
// It is false for a checkout with no assets or only some, and for a plugin on its own.
func (p *Program) AssetsInSight() bool {
	return slices.ContainsFunc(p.fronts, func(front FrontEnd) bool {
		assets, ok := front.(assetReader)
		return ok && assets.AllInSight()
	})
}

// BlueprintsMayCall reports whether a Blueprint may call a function in some way that is not among its Callers.
func (p *Program) BlueprintsMayCall(fn *sym.Function) bool {
	declared := fn.Declared()
	if !declared.OwnReflection.Has("BlueprintCallable", "BlueprintPure") {
		return false
	}
	return !p.AssetsInSight() || slices.ContainsFunc(p.fronts, func(front FrontEnd) bool {
		assets, ok := front.(assetReader)
		return ok && assets.CallsUnseen(declared)
	})
}

// GraphsChanging returns the Blueprint functions that may change a field.
func (p *Program) GraphsChanging(field *sym.Field) []*sym.Function {
	for _, front := range p.fronts {
		if assets, ok := front.(assetReader); ok {
			return assets.GraphsChanging(field)
		}
	}
	return nil
}

// CallsInCpp is Calls for a question that is not about Blueprints.
func (p *Program) CallsInCpp(names ...string) []*ir.Instr {
	return callsIn(p.Bodies(p.MentionsInCpp(names...)), names)
}

// MentionsInCpp is Mentions for a question that is not about Blueprints, and so need not decode any.
func (p *Program) MentionsInCpp(identifiers ...string) []*sym.Function {
	return p.gather(func(front FrontEnd) []*sym.Function {
		if _, readsAssets := front.(assetReader); readsAssets {
			return nil
		}
		return front.Mentions(identifiers...)
	})
}
