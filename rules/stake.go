package rules

import (
	"github.com/replint/replint/internal/analysis/lint"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/analysis/usage"
	"github.com/replint/replint/reference"
)

// stake is what players lose if a property is not sent.
type stake struct {
	// certain is set if the server changes the property and clients read it, with nothing unknown.
	certain bool
	// spared says why nothing is lost, as a clause, or is empty if something may be.
	spared string
	// route is how clients get the value anyway.
	route usage.Route
	// partial is set if the route leaves out some of the server's values.
	partial bool
}

var meansClauses = map[usage.Means]string{
	usage.ByMulticast: "a multicast sets it on clients",
	usage.ByNotify:    "another property's notify sets it on clients",
	usage.BySameCode:  "clients run the code that sets it",
}

func stakeIn(p *lint.Pass, field *sym.Field) stake {
	uses := usage.Of(p.Program)
	switch {
	case uses.NeverChanges(field):
		return stake{spared: "nothing changes it during play"}
	case !uses.ClientsMayRead(field) && uses.LooksUpAnyName():
		return stake{spared: "no client reads it, unless through reflection"}
	case !uses.ClientsMayRead(field):
		return stake{spared: "no client reads it"}
	}
	if route := uses.OtherRoute(field); route.Means != usage.NoMeans {
		return stake{spared: meansClauses[route.Means], route: route, partial: uses.RoutesOnlyConstants(field)}
	}
	_, read := uses.ClientRead(field)
	return stake{certain: (read || field.NotifyName() != "") && (field.IsAttribute() || serverMayWrite(p, field))}
}

func serverMayWrite(p *lint.Pass, field *sym.Field) bool {
	for _, w := range usage.Of(p.Program).Writes(field) {
		if machines.Of(p.Program).MayRun(w.Instr, reference.Servers) != 0 {
			return true
		}
	}
	return false
}
