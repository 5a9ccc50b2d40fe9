package netmap

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/replint/replint/internal/analysis/access"
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/machines"
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/base/source"
	"github.com/replint/replint/internal/output/report"
	"github.com/replint/replint/reference"
)

// Site is a line that writes a property or calls an RPC.
type Site struct {
	Function string `json:"function"`
	Location
	// Machines certainly get there. Possibly holds the others that may, by way of a caller that is not known.
	Machines Machines `json:"machines"`
	Possibly Machines `json:"possibly"`
}

// Where names the machines that run the site, such as "server, perhaps owning client".
func (s Site) Where() string {
	switch {
	case s.Machines|s.Possibly == 0:
		return "no machine"
	case s.Possibly == 0:
		return s.Machines.String()
	case s.Machines != 0:
		return s.Machines.String() + ", perhaps " + s.Possibly.String()
	case reference.Machines(s.Possibly) == reference.AllMachines:
		return "machine unknown"
	}
	return "at most " + s.Possibly.String()
}

// DescribeSite says where an instruction is and which machines run it.
func DescribeSite(a *program.Program, n *ir.Instr) Site {
	return DescribeWrite(a, access.Write{Instr: n})
}

// DescribeWrite is DescribeSite for a change, which a callee may keep some of those machines from.
func DescribeWrite(a *program.Program, w access.Write) Site {
	n, reach := w.Instr, machines.Of(a).ReachOfWrite(w)
	return Site{n.Function().Symbol(), locate(a, n.Span()), Machines(reach.Proven), Machines(reach.Possible &^ reach.Proven)}
}

func sitesOf(a *program.Program, instrs []*ir.Instr) []Site {
	sites := []Site{}
	for _, n := range instrs {
		sites = append(sites, DescribeSite(a, n))
	}
	return inOrder(sites)
}

func inOrder(sites []Site) []Site {
	slices.SortStableFunc(sites, func(x, y Site) int { return cmp.Or(cmp.Compare(x.File, y.File), x.Line-y.Line) })
	return slices.Compact(sites)
}

func locate(a *program.Program, span source.Span) Location {
	return Location{report.RelativePath(a.Project.Root, span.File.Path), span.From().Line}
}

// Machines is a set of kinds of machine, stored as a list of names.
type Machines reference.Machines

var storedMachines = []string{"dedicated-server", "listen-host", "owning-client", "other-client"}

// String names the machines as briefly as it can.
func (m Machines) String() string {
	set := reference.Machines(m)
	if set == reference.AllMachines {
		return "every machine"
	}
	var names []string
	for _, group := range []struct {
		machines reference.Machines
		name     string
	}{{reference.Servers, "server"}, {reference.Clients, "clients"}} {
		if part := set & group.machines; part == group.machines {
			names = append(names, group.name)
		} else if part != 0 {
			names = append(names, part.String())
		}
	}
	return strings.Join(names, " and ")
}

// MarshalJSON implements json.Marshaler.
func (m Machines) MarshalJSON() ([]byte, error) {
	names := []string{}
	for i, name := range storedMachines {
		if m&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return json.Marshal(names)
}

// UnmarshalJSON implements json.Unmarshaler.
func (m *Machines) UnmarshalJSON(text []byte) error {
	var names []string
	if err := json.Unmarshal(text, &names); err != nil {
		return err
	}
	*m = 0
	for _, name := range names {
		i := slices.Index(storedMachines, name)
		if i < 0 {
			return fmt.Errorf("unknown machine %q", name)
		}
		*m |= 1 << i
	}
	return nil
}
