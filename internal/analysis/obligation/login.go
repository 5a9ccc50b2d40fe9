package obligation

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/reference"
)

// isJoining reports whether a path is stored in the controller that a login hook is handed, or in its player state, before
// that has first replicated.
func (a *Analysis) isJoining(fn *sym.Function, path *ir.Path) bool {
	login, ok := reference.LookupLogin(fn.Name)
	if !ok || !fn.Class.Is("AGameModeBase") {
		return false
	}
	object := a.p.Place(path).Object()
	if controller := holderOfPlayerState(object.Pointer()); controller != nil {
		object = controller
	} else if !login.Controller {
		return false
	}
	param := object.Pointer().Local()
	return param != nil && param.Param == 0 && len(param.Stores) == 0
}

// holderOfPlayerState returns the object whose PlayerState a pointer is, read directly or through an engine getter, or nil.
func holderOfPlayerState(pointer *ir.Path) *ir.Path {
	const member = "PlayerState"
	switch call := pointer.RootValue(); {
	case pointer.Is(ir.Field) && pointer.Name == member:
		return pointer.Parent
	case pointer.Is(ir.Result) && call.Is(ir.OpCall) && call.Callee() == nil:
		if getter := call.Call.Class.EngineMethod(call.Called()); getter != nil && getter.Returns == member {
			return call.Receiver()
		}
	}
	return nil
}
