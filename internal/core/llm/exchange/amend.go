package exchange

import (
	"net/http"
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// An Extra is something in a request that a turn can do without, and that some
// accounts or servers refuse.
type Extra struct {
	Complaint *regexp.Regexp // matches the message of such a refusal
}

type refusedExtra struct {
	model string
	extra *Extra
}

// Streaming is refused, for some of OpenAI's models, to an organisation that is not verified.
var Streaming = &Extra{Complaint: regexp.MustCompile(`(?i)verified to stream`)}

// Offer reports whether a request to model may have extra, which it may until the
// server has refused it. If so, it adds it to the request's extras.
func (s *Server) Offer(model string, extra *Extra, extras *[]*Extra) bool {
	_, refused := s.refused.Load(refusedExtra{model, extra})
	if !refused {
		*extras = append(*extras, extra)
	}
	return !refused
}

var (
	aboutImages = regexp.MustCompile(`(?i)\b(images?|image_url|multi-?modal|mmproj|vision)\b`)
	aboutAmount = regexp.MustCompile(`(?i)too (many|large|long)|at most|up to|more than|exceed|maximum|limit`)
)

// amend marks a failure that the next attempt can avoid.
func (s *Server) amend(failure *llm.Error, wire *llm.Wire, req Request) {
	for _, extra := range req.Extras {
		if blamesRequest(failure) && extra.Complaint.MatchString(failure.Message) {
			s.refused.Store(refusedExtra{wire.Model, extra}, true)
			failure.Amended = true
			return
		}
	}
	if wire.ImagesSent == 0 || !mayBlameImages(failure) {
		return
	}
	failure.Amended, failure.ImageLimit = true, new(0)
	if failure.Status == http.StatusRequestEntityTooLarge || aboutAmount.MatchString(failure.Message) {
		*failure.ImageLimit = wire.ImagesSent / 2
	}
}

func blamesRequest(failure *llm.Error) bool {
	switch failure.Status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity:
		return !failure.Retryable
	}
	return false
}

// mayBlameImages holds for any refusal of the request, since many a server for
// text alone says only that content must be a string. Others fail with a 500, or
// have no route, and then name images.
func mayBlameImages(failure *llm.Error) bool {
	switch failure.Status {
	case 0, http.StatusNotFound, http.StatusInternalServerError, http.StatusNotImplemented:
		return aboutImages.MatchString(failure.Message)
	}
	return blamesRequest(failure)
}
