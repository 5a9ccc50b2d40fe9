package walkthrough

import (
	"github.com/replint/replint/internal/analysis/ir"
	"github.com/replint/replint/internal/analysis/sym"
	"github.com/replint/replint/internal/output/checklist"
)

// A client has authority over an actor that it spawns, so little of what holds for the server's actors holds for that one.

func (s *survey) clientsSpawn(class *sym.Class) *ir.Instr {
	spawn, known := s.spawns[class]
	if !known && class.InProject() {
		spawn = checklist.ClientsSpawn(s.p, class)
		s.spawns[class] = spawn
	}
	return spawn
}

// ownSpawns says which of the objects in the steps a client may have made for itself.
func (s *survey) ownSpawns() (sentences names) {
	classes := []*sym.Class{s.class}
	for _, d := range s.told(setsReplicated, sends) {
		classes = append(classes, d.holder)
	}
	told := map[*ir.Instr]bool{nil: true}
	for _, class := range classes {
		if spawn := s.clientsSpawn(class); !told[spawn] {
			told[spawn] = true
			sentences.addf("A client can spawn its own %s (%s), which no other machine has. On that one, tests of authority pass, every RPC "+
				"runs on that client alone, and nothing replicates. What follows holds only for one that the server spawns.", class.Name, spawn.Span().Brief())
		}
	}
	return sentences
}
