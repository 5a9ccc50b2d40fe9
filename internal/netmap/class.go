package netmap

import (
	"github.com/replint/replint/internal/flow"
	"github.com/replint/replint/internal/index"
	"github.com/replint/replint/reference"
)

func receiversOf(_ *flow.Analysis, c *index.Class) (r receivers) {
	switch {
	case c.Is("APawn", "APlayerController", "UPawnComponent", "UPawnMovementComponent", "UControllerComponent"):
		r.role = autonomousProxy
	case !c.Is("AActor", "UPlayerStateComponent"):
		r.role = eitherProxy
	}
	if engine := c.EngineBase(); engine != nil {
		r.unowned = engine.Ownership == reference.OwnershipNone
		r.ownerOnly = engine.Relevancy == reference.RelevancyOwner || engine.Presence == reference.PresenceServerAndOwner || c.Is("UControllerComponent")
	}
	return r
}
