package walkthrough

import (
	"strings"

	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/model/replay"
	"github.com/replint/replint/internal/output/netmap"
)

func (s *survey) trustedArguments() (trusted names) {
	for _, st := range s.toldSteps() {
		if st.rpc == nil || st.rpc.Direction != sym.ToServer || replay.IsUnowned(st.class) || st.hops > 1 || !st.crosses {
			continue
		}
		var unchecked, tested, remarks names
		arguments := netmap.DescribeRPC(s.p, st.class, st.rpc).Arguments
		for _, argument := range arguments {
			if argument.Checked {
				tested.add(argument.Name)
			} else if len(argument.Reaches) > 0 {
				unchecked.add(argument.Name)
			}
		}
		if len(unchecked) > 0 {
			remarks.addf("replint sees no check that covers every use of %s", unchecked)
		}
		if len(tested) > 0 {
			remarks.addf("some test involves %s, which may be no real check", tested)
		}
		if len(remarks) > 0 {
			trusted.addf("every argument of %s (%s)", st.name, strings.Join(remarks, "; "))
		} else if len(arguments) > 0 {
			trusted.add("every argument of " + st.name)
		}
	}
	return trusted
}

// adviseOnArguments names what to check in a Server RPC that is the method itself.
func (a *adviser) adviseOnArguments() {
	rpc := a.fn.RPC()
	if rpc == nil || rpc.Direction != sym.ToServer || replay.IsUnowned(a.class) || isUnrouted(a.p, a.class) || a.reports("rpc-unvalidated") {
		return
	}
	var used names
	described := netmap.DescribeRPC(a.p, a.class, rpc)
	for i, argument := range described.Arguments {
		if len(argument.Reaches) > 0 && rpc.Declaration.Params()[i].Type.Name != "bool" { // an honest client sends either value
			used.add(argument.Name)
		}
	}
	if len(used) > 0 && described.Validation != netmap.CheckedValidation {
		a.checks.addf("If a modified client must not call %s at will, or with any %s, make sure that the server refuses such a call. "+
			"replint cannot tell whether any tests above are enough.", a.steps[0].name, used.either())
	}
}
