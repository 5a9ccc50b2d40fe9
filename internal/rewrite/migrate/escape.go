package migrate

import (
	"slices"
	"strings"

	"github.com/replint/replint/cppparse"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/base/lazy"
	"github.com/replint/replint/internal/front/cpp"
	"github.com/replint/replint/reference"
)

// escapes says whether code needs the field itself and not its value: certainly, as an obstacle, or perhaps, as
// something to review.
func escapes(info *cpp.Info, place cppparse.Expr, result reference.Result) (obstacle, review string) {
	const bound = "a reference is bound to the field"
	copied := result == reference.ResultCopy
	switch parent := info.Parent(place).(type) {
	case *cppparse.Unary:
		if parent.Op == "&" {
			return "the field's address is taken", ""
		}
		if parent.Op == "*" && copied && !info.TypeOf(place).IsPointer() && isKept(info, parent) {
			return dangles, ""
		}
	case *cppparse.Binary:
		if (parent.Op == "<<" || parent.Op == ">>") && parent.Y == place && !isNumber(info, parent.X) {
			return "the field is serialised", ""
		}
	case *cppparse.Cast:
		if parent.Type.Ref {
			return bound, ""
		}
	case *cppparse.Var:
		return binding(parent.Type, copied)
	case *cppparse.Assign:
		if copied && isView(info.TypeOf(parent.Target).Name) {
			return dangles, ""
		}
	case *cppparse.Return:
		if lambda := lambdaAround(info, parent); lambda != nil && returnsReference(info, lambda) {
			return bound, ""
		}
		if returned := info.Function.Result(); returned.Ref && (copied || !returned.Const) && !inLambda(info, parent) {
			return bound, ""
		} else if copied && isView(returned.Name) {
			return dangles, ""
		}
	case *cppparse.List:
		if v, ok := info.Parent(parent).(*cppparse.Var); ok {
			if strings.HasPrefix(v.Type.Name, "TGuardValue") && parent.Items[0] == place {
				return bound, ""
			}
			isReference := func(f *sym.Field) bool { return f.Type().Ref }
			if class := info.Declared(v).Type.Class; class != nil && class.InProject() && slices.ContainsFunc(class.Fields(), isReference) {
				return "", "Check that " + class.Name + " does not keep a reference to this."
			}
			if constructors := info.Declared(v).Type.Class.Overloads(v.Type.Name); !v.Type.Ref && !isView(v.Type.Name) {
				return argument(constructors, slices.Index(parent.Items, place))
			}
			return binding(v.Type, copied)
		}
	case *cppparse.Call:
		if copied && makesView(parent) && isKept(info, parent) {
			return dangles, ""
		}
		return passed(info, parent, place)
	}
	return "", ""
}

func binding(t cppparse.Type, copied bool) (obstacle, review string) {
	switch {
	case t.Ref && !t.Const:
		return "a reference is bound to the field", ""
	case copied && isView(t.Name):
		return dangles, ""
	case t.Ref && copied:
		return "", "The reference now holds a copy, and misses later changes."
	}
	return "", ""
}

func isView(typeName string) bool {
	return strings.HasSuffix(typeName, "View") || strings.HasSuffix(typeName, "_view")
}

const (
	byReference = "the field is passed by reference"
	dangles     = "a pointer into the getter's result would dangle"
)

// The engine's functions are not all known, but those with out-arguments tend to say so in their names.
var (
	fillsArgument = lazy.Regexp(`^(Get(Float|Double|Int|Bool|String|Vector|Rotator)$|(Net)?Serialize|` +
		`Lex(From|Try)|Value$|Bool$|Tie$|Ref$|TGuardValue|SA_(VALUE|ATTRIBUTE))`)
	mayFillArgument = lazy.Regexp(`^(Get|Try|Find|Read|Parse|Load|Calc|Compute|Fill|MoveTemp|Break|Deproject)`)
	onlyActs        = lazy.Regexp(`^(Set|Add|Draw|Log|Print|Play|Spawn|Apply|Send|Broadcast|On|Post|Pre)`)
)

func passed(info *cpp.Info, call *cppparse.Call, place cppparse.Expr) (obstacle, review string) {
	position, name := slices.Index(call.Args, place), call.CalledName()
	switch callee := info.Callee(call); {
	case position < 0:
	case callee != nil:
		return argument([]*sym.Function{callee}, position)
	case takesReference(info, call, position), slices.Contains(reference.LookupCall(name).Writes, position),
		fillsArgument().MatchString(name):
		return byReference, ""
	case len(call.Args) == 1 && yieldsValue(info, call):
	case (mayFillArgument().MatchString(name) || isBareHelperCall(info, call)) && !info.TypeOf(place).IsPointer():
		return "", "Check that " + name + " does not write to this argument."
	}
	return "", ""
}

// isBareHelperCall recognises "FMath::Wind(A, B);". With no object and no result, its arguments are all it can change.
func isBareHelperCall(info *cpp.Info, call *cppparse.Call) bool {
	name, ok := call.Fn.(*cppparse.Name)
	if !ok || name.Scope == "" || name.Scope == "Super" {
		return false
	}
	return !info.Function.Class.Is(name.Scope) && isDiscarded(info, call) && !onlyActs().MatchString(name.Name)
}

// usedAsWrapper reports whether "auto X = Field" is followed by X.Method(), which the accessor's plain result lacks.
func usedAsWrapper(info *cpp.Info, place cppparse.Expr) (used bool) {
	if list, ok := info.Parent(place).(*cppparse.List); ok {
		place = list
	}
	v, ok := info.Parent(place).(*cppparse.Var)
	if !ok || v.Type.Name != "auto" {
		return false
	}
	cppparse.Walk(info.Root, func(n cppparse.Node) bool {
		member, ok := n.(*cppparse.Member)
		used = used || ok && !member.Arrow && info.Local(member.X) == info.Declared(v)
		return !used
	})
	return used
}

func argument(callees []*sym.Function, position int) (obstacle, review string) {
	for _, callee := range callees {
		if params := callee.Params(); position < len(params) && params[position].Type.Ref && !params[position].Type.Const {
			return byReference, ""
		}
	}
	return "", ""
}

// isKept reports whether a pointer or view, which e is, may outlive its statement.
func isKept(info *cpp.Info, e cppparse.Expr) bool {
	place, _ := widest(info, e)
	borrows := func(t cppparse.Type) bool { return t.Pointers > 0 || t.Name == "auto" || isView(t.Name) }
	switch parent := info.Parent(place).(type) {
	case *cppparse.Var:
		return borrows(parent.Type)
	case *cppparse.List:
		v, declares := info.Parent(parent).(*cppparse.Var)
		return declares && (borrows(v.Type) || slices.ContainsFunc(v.Type.Args, borrows))
	case *cppparse.Assign:
		target := info.TypeOf(parent.Target)
		return target.Pointers > 0 || target.Name == "" || isView(target.Name)
	case *cppparse.Return:
		return info.Function.Result().Pointers > 0 || isView(info.Function.Result().Name) || inLambda(info, parent)
	case *cppparse.Call:
		if method, ok := parent.Fn.(*cppparse.Member); ok {
			element := info.TypeOf(method.X).Element()
			return element.Pointers > 0 || isView(element.Name)
		}
		return makesView(parent) && isKept(info, parent)
	}
	return false
}

func makesView(call *cppparse.Call) bool {
	return isView(call.CalledName()) || call.CalledName() == "GetData"
}

func isNumber(info *cpp.Info, e cppparse.Expr) bool {
	_, literal := cppparse.Unparen(e).(*cppparse.Literal)
	return literal || strings.HasPrefix(strings.TrimPrefix(info.TypeOf(e).Name, "u"), "int")
}

// yieldsValue reports whether a call's result is stored or passed on, and so is more than a sign of success.
func yieldsValue(info *cpp.Info, call *cppparse.Call) bool {
	switch parent := info.Parent(call).(type) {
	case *cppparse.Var:
		return parent.Type.Name != "bool"
	case *cppparse.Assign:
		return info.TypeOf(parent.Target).Name != "bool"
	case *cppparse.Call, *cppparse.Member:
		return true
	}
	return false
}
