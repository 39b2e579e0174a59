package adapter

import (
	"hash/maphash"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// suspicionLasts is how long something is left out that may not have caused a refusal at all.
const suspicionLasts = time.Hour

// A Feature is an optional part of a request that some accounts or servers refuse.
// Nothing tells beforehand which ones do, so it is sent until it has been refused.
// Features are compared by address: declare each once, in a package variable.
type Feature struct {
	Rejection *regexp.Regexp // matches the provider's message when it refuses the feature

	// Suspect marks a feature whose rules are too many to know every wording of a refusal.
	// It is also left out, for a while, after a refusal that nothing else explains.
	Suspect bool
}

// The features that several APIs have.
var (
	// Streaming is refused, for some of OpenAI's models, to an organisation that is not verified.
	Streaming = &Feature{Rejection: regexp.MustCompile(`(?i)verified to stream`)}
	// SingleCalls asks for one call at most. Without it, the loop still runs only one.
	SingleCalls = &Feature{Rejection: regexp.MustCompile(`(?i)parallel[_ ]tool[_ ](calls|use)`)}
	// CacheKey is OpenAI's prompt_cache_key.
	CacheKey = &Feature{Rejection: regexp.MustCompile(`prompt_cache_key`)}
)

// A CacheMark is the cache_control of a tool or of a piece of a message. The zero value marks nothing.
type CacheMark struct {
	Type string `json:"type"`
}

// Breakpoint returns the mark that has Claude cache a request up to it, for five minutes.
func Breakpoint() CacheMark { return CacheMark{Type: "ephemeral"} }

type modelFeature struct {
	model   string
	feature *Feature
}

// A modelPDF is one PDF in the result of one call. A refusal may be about that file alone,
// which is perhaps damaged or too long, so it is not held against the model's other PDFs.
type modelPDF struct {
	model, callID, url string
	digest             uint64
}

func (s *Server) modelPDF(model, callID string, pdf llm.Part) modelPDF {
	return modelPDF{model, callID, pdf.URL, maphash.Bytes(s.seed, pdf.Data)}
}

// Use reports whether a request to model may use feature, which it may until the server
// has refused it. If so, Use appends it to used, which becomes the Request's Features.
func (s *Server) Use(model string, feature *Feature, used *[]*Feature) bool {
	if s.isRefused(modelFeature{model, feature}) {
		return false
	}
	*used = append(*used, feature)
	return true
}

// isRefused reports whether a modelFeature or a modelPDF is to be left out.
func (s *Server) isRefused(thing any) bool {
	until, found := s.refused.Load(thing)
	return found && !hasPassed(until.(time.Time))
}

// hasPassed takes the zero time for one that never comes.
func hasPassed(t time.Time) bool { return !t.IsZero() && time.Now().After(t) }

// suspect leaves a thing out for a while, and forgets the suspicions that have ended.
func (s *Server) suspect(thing any) {
	for other, until := range s.refused.Range {
		if hasPassed(until.(time.Time)) {
			s.refused.CompareAndDelete(other, until)
		}
	}
	s.refused.Store(thing, time.Now().Add(suspicionLasts))
}

var (
	mentionsImages = regexp.MustCompile(`(?i)\b(images?|image_url|multi-?modal|mmproj|vision)\b`)
	mentionsPDFs   = regexp.MustCompile(`(?i)\b(pdfs?|documents?|files?|file_data|input_file)\b|content(\[\])?[. ](part )?type`)
	mentionsAmount = regexp.MustCompile(`(?i)too (many|large|long)|at most|up to|more than|exceed|maximum|limit`)
)

// amend marks a failure as Amended if the next attempt can avoid it, by leaving out a
// feature or some of the files in tools' results. The message must be the provider's.
// What the message names goes first, and then whatever else may be the cause.
func (s *Server) amend(failure *llm.Error, wire *llm.Wire, req Request) {
	namesImages := mentionsImages.MatchString(failure.Message)
	namesPDFs := mentionsPDFs.MatchString(failure.Message)
	failure.Amended = s.dropNamedFeature(failure, wire, req) ||
		namesPDFs && s.dropNewestPDFs(failure, wire) ||
		namesImages && dropImages(failure, wire) ||
		s.dropSuspectFeature(failure, wire, req) ||
		s.dropNewestPDFs(failure, wire) ||
		dropImages(failure, wire)
}

func (s *Server) dropNamedFeature(failure *llm.Error, wire *llm.Wire, req Request) bool {
	for _, feature := range req.Features {
		if failure.Kind == llm.BadRequest && feature.Rejection.MatchString(failure.Message) {
			s.refused.Store(modelFeature{wire.Model, feature}, time.Time{})
			return true
		}
	}
	return false
}

func (s *Server) dropSuspectFeature(failure *llm.Error, wire *llm.Wire, req Request) bool {
	for _, feature := range req.Features {
		if failure.Kind == llm.BadRequest && feature.Suspect {
			s.suspect(modelFeature{wire.Model, feature})
			return true
		}
	}
	return false
}

// dropNewestPDFs leaves out the PDFs of the last round that has any, as the provider may have taken the earlier ones.
func (s *Server) dropNewestPDFs(failure *llm.Error, wire *llm.Wire) bool {
	turns := wire.Turns
	switch {
	case isOverWindow(failure):
		// Nobody knows a PDF's tokens beforehand, so one that has just come may be too long by itself.
		turns = turns[max(0, len(turns)-1):]
	case !mayBeCausedByFiles(failure, mentionsPDFs):
		return false
	}
	for _, turn := range slices.Backward(turns) {
		dropped := false
		for _, call := range turn.Calls {
			for _, part := range call.Result {
				if part.IsPDF() {
					s.suspect(s.modelPDF(wire.Model, call.ID, part))
					dropped = true
				}
			}
		}
		if dropped {
			return true
		}
	}
	return false
}

// dropImages lowers the limit on images, which then holds for the rest of the run. That is no
// answer to a full context window, for which the caller has better ways to make room.
func dropImages(failure *llm.Error, wire *llm.Wire) bool {
	if wire.ImagesSent == 0 || isOverWindow(failure) || !mayBeCausedByFiles(failure, mentionsImages) {
		return false
	}
	limit := 0
	if failure.Kind == llm.TooLong || mentionsAmount.MatchString(failure.Message) {
		limit = wire.ImagesSent / 2
	}
	failure.ImageLimit = &limit
	return true
}

// isOverWindow reports whether a request had too many tokens, rather than too many bytes.
func isOverWindow(failure *llm.Error) bool {
	return failure.Kind == llm.TooLong && failure.Status != http.StatusRequestEntityTooLarge
}

// mayBeCausedByFiles reports whether the request might succeed with fewer files of the
// kind that mention matches.
func mayBeCausedByFiles(failure *llm.Error, mention *regexp.Regexp) bool {
	switch failure.Status {
	case 0, http.StatusNotFound, http.StatusInternalServerError, http.StatusNotImplemented:
		// A server that crashes on a file, or has no route for one, says so.
		return mention.MatchString(failure.Message)
	default:
		// Many a server for text alone says only that content must be a string.
		return failure.Kind == llm.BadRequest || failure.Kind == llm.TooLong
	}
}
