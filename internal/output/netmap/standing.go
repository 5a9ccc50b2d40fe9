package netmap

import (
	"github.com/replint/replint/internal/analysis/program"
	"github.com/replint/replint/internal/analysis/sym"
)

// Standing is how instances of a class reach clients, apart from its members.
type Standing struct {
	Kind       Kind
	Replicates Answer
	Why        string
	Relevancy  string // of an actor
	// Everywhere is set if every client has the actor, and OwnerOnly if none but its owner has the object.
	Everywhere, OwnerOnly bool
}

// DescribeStanding says whether instances of c are sent, and to whom.
func DescribeStanding(a *program.Program, c *sym.Class) Standing {
	s := Standing{Kind: kindOf(c), OwnerOnly: receiversOf(a, c).ownerOnly}
	s.Replicates, s.Why = replicates(a, c)
	if s.Kind == Object && s.Replicates == Maybe {
		holdings := findHoldings(a)
		if holder := senderOf(a, c, holdings); holder != nil {
			s.Replicates, s.Why = Yes, "sent with "+holder.Name
		}
	}
	if s.Kind == Actor {
		s.Relevancy = relevancy(a, c)
		s.Everywhere = s.Relevancy == "always"
	}
	return s
}
