package reference

import (
	"strings"
	"sync"
)

// LocalClass is a family of engine classes whose instances never cross the network.
type LocalClass struct {
	Base string
	// Noun is what a message calls an instance, and Instead where its shared state belongs.
	Noun, Instead string
	// Owned is where its Server and Client RPCs belong.
	Owned      string
	ServerOnly bool `toml:"server_only"`
	// StableName is set if an instance can have a name that both sides share.
	StableName bool `toml:"stable_name"`
}

// Advice says what to do about its replicated members. Shared stands for properties and multicasts, and owned for Server and
// Client RPCs.
func (c *LocalClass) Advice(shared, owned bool) string {
	var moves []string
	if shared {
		moves = append(moves, "have the server share it through "+c.Instead)
	}
	if owned {
		moves = append(moves, "move Server and Client RPCs to "+c.Owned)
	}
	needless := "each machine does this for itself"
	if c.ServerOnly {
		needless = "no other machine needs this"
	}
	return "if " + needless + ", it need not be replicated; otherwise " + strings.Join(moves, ", and ")
}

var localClasses = sync.OnceValue(func() []LocalClass {
	return load[localClassFile]("local-classes.toml").Classes
})

// LocalClasses returns the families of classes that never cross the network. The caller must not change the result.
func LocalClasses() []LocalClass { return localClasses() }

type localClassFile struct{ Classes []LocalClass }
