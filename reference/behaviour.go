package reference

// AutoRegistrationSince returns the first release that, by default, replicates a property which
// GetLifetimeReplicatedProps leaves out.
func AutoRegistrationSince() Version { return Version{5, 6} }
