package reference

import "sync"

// ArchiveFacts describes the archive that a serializer is given. The caller must not change them.
type ArchiveFacts struct {
	Confidence Confidence
	// Loading gives, for each method that asks for the direction, its result while the archive is read.
	Loading map[string]bool
	// Readers are the archives whose operator<< may write its right operand.
	Readers []string
}

var archiveFacts = sync.OnceValue(func() *ArchiveFacts { return new(load[ArchiveFacts]("archives.toml")) })

// AboutArchives returns the facts about the archive that a serializer is given.
func AboutArchives() *ArchiveFacts { return archiveFacts() }
