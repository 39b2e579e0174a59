package adapter

import (
	"net/http"
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A Feature is an optional part of a request that some accounts or servers refuse.
// Nothing tells beforehand which ones do, so it is sent until it has been refused.
// Features are compared by address: declare each once, in a package variable.
type Feature struct {
	Rejection *regexp.Regexp // matches the provider's message when it refuses the feature
}

// Streaming is refused, for some of OpenAI's models, to an organisation that is not verified.
var Streaming = &Feature{Rejection: regexp.MustCompile(`(?i)verified to stream`)}

type modelFeature struct {
	model   string
	feature *Feature
}

// Use reports whether a request to model may use feature, which it may until the server
// has refused it. If so, Use appends it to used, which becomes the Request's Features.
func (s *Server) Use(model string, feature *Feature, used *[]*Feature) bool {
	if _, refused := s.refused.Load(modelFeature{model, feature}); refused {
		return false
	}
	*used = append(*used, feature)
	return true
}

var (
	mentionsImages = regexp.MustCompile(`(?i)\b(images?|image_url|multi-?modal|mmproj|vision)\b`)
	mentionsAmount = regexp.MustCompile(`(?i)too (many|large|long)|at most|up to|more than|exceed|maximum|limit`)
)

// amend marks a failure as Amended if the next attempt can avoid it, by leaving out a
// feature or some of the images in tools' results. The message must be the provider's.
func (s *Server) amend(failure *llm.Error, wire *llm.Wire, req Request) {
	for _, feature := range req.Features {
		if failure.Kind == llm.BadRequest && feature.Rejection.MatchString(failure.Message) {
			s.refused.Store(modelFeature{wire.Model, feature}, true)
			failure.Amended = true
			return
		}
	}
	if wire.ImagesSent == 0 || !mayBeCausedByImages(failure) {
		return
	}
	limit := 0
	if failure.Kind == llm.TooLong || mentionsAmount.MatchString(failure.Message) {
		limit = wire.ImagesSent / 2
	}
	failure.Amended = true
	failure.ImageLimit = &limit
}

// mayBeCausedByImages reports whether the request might succeed with fewer images.
func mayBeCausedByImages(failure *llm.Error) bool {
	switch failure.Status {
	case 0, http.StatusNotFound, http.StatusInternalServerError, http.StatusNotImplemented:
		// A server that crashes on an image, or has no route for one, says so.
		return mentionsImages.MatchString(failure.Message)
	default:
		// Many a server for text alone says only that content must be a string.
		return failure.Kind == llm.BadRequest || failure.Kind == llm.TooLong
	}
}
