package exchange

import (
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// What Claude demands, through whichever API it is reached.
const (
	claudeMaxProperty   = 64
	claudeMaxImageBytes = 3_750_000 // 5 MB in base64
	claudeMaxImageSide  = 8000

	// A request with more images than claudeFewImages has a lower limit on each.
	claudeFewImages     = 20
	claudeManyImageSide = 2000
)

// IsClaude reports whether a model's id names Claude, as it does behind a gateway.
func IsClaude(model string) bool { return strings.Contains(strings.ToLower(model), "claude") }

// Prepare is llm.Prepare for a model of this server, which it adds to target.
func (s *Server) Prepare(req llm.Request, target llm.Target) *llm.Wire {
	target.Origin = s.Origin(req.Model)
	if !s.claude && !IsClaude(req.Model) {
		return llm.Prepare(req, target)
	}
	target.LegalProperty = func(name string) bool { return llm.Spelled(name, claudeMaxProperty, "_.-") }
	wire := llm.Prepare(req, target)
	s.fitImages(wire)
	return wire
}

// fitImages scales down the images that Claude would refuse.
func (s *Server) fitImages(wire *llm.Wire) {
	var images []*llm.Part
	collect := func(parts *[]llm.Part) {
		if !slices.ContainsFunc(*parts, llm.Part.IsImage) {
			return
		}
		*parts = slices.Clone(*parts) // they were the request's
		for i, part := range *parts {
			if part.IsImage() {
				images = append(images, &(*parts)[i])
			}
		}
	}
	for i := range wire.Turns {
		turn := &wire.Turns[i]
		collect(&turn.Parts)
		for j := range turn.Calls {
			collect(&turn.Calls[j].Result)
		}
	}
	side := claudeMaxImageSide
	if len(images) > claudeFewImages {
		side = claudeManyImageSide
	}
	for _, image := range images {
		*image = s.scaler.fit(*image, side, claudeMaxImageBytes)
	}
}
