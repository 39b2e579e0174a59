// Package tool owns what every tool is, whatever executes it: a name, a schema that arguments
// are validated against, and the rules for trying a call again.
//
// A [Tool] joins a [Schema], a [Policy] and a [Backend]. The loop validates a call's arguments
// with the first, makes an attempt with the last, and asks the policy whether a [Failure] is
// worth another. An endpoint lists its tools as a [Catalog], whose schemas have been through
// [RepairSchema]. The backends are in the packages below this one.
package tool

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// A Tool is something that a model may call.
type Tool struct {
	Name        string
	Description string
	Endpoint    string // where it was discovered; empty for a prompt's own tool
	Schema      *Schema
	Strict      bool // ask the provider to enforce the schema too
	Policy
	Backend Backend // nil if a person supplies the response

	// InOrder marks a tool that keeps state between a run's calls. Each call
	// starts only once the earlier ones have their results.
	InOrder bool
	// RunsPrograms marks an InOrder tool whose calls are programs, and so come with a Program.
	RunsPrograms bool
	// Reserve, if set, waits for what an attempt needs of the tool's own. It
	// comes before the attempt takes a shared slot or its timeout starts.
	Reserve func(context.Context) (release func(), err error)
}

// A Backend executes calls. It is safe for concurrent use.
type Backend interface {
	// Call makes one attempt, with arguments that have passed the tool's schema.
	// An error that is not a *Failure counts as a Refused one. Neither the
	// result nor the error holds a secret.
	Call(ctx context.Context, call Call) (Result, error)
}

// BackendFunc makes a Backend of a function.
type BackendFunc func(context.Context, Call) (Result, error)

// Call implements Backend.
func (f BackendFunc) Call(ctx context.Context, call Call) (Result, error) { return f(ctx, call) }

// A Call is one use of a tool. Every attempt at it has the same ID, which is its idempotency key.
type Call struct {
	ID        string
	Arguments jsontext.Value // a JSON object
	// Follows is, for an InOrder tool, the ID of the run's last call that was
	// sent to it, by any process. It is empty for the first.
	Follows string
	// Program is set in a run's call to a tool that RunsPrograms.
	Program *Program
	// WantsNative asks for the Result's Native, if the backend has one.
	WantsNative bool
	// OnProgress, if set, may be called from any goroutine until Call returns.
	OnProgress func(Progress)
}

// NewCallID returns a random ID for a call.
func NewCallID() string { return "call_" + rand.Text() }

// CallIDFromSeed returns an ID of the same form that is always the same for a seed. A write that is
// made again under such an ID has the same idempotency key.
func CallIDFromSeed(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return "call_" + base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(sum[:16])
}

// Progress is a backend's report on a call in flight. Total is 0 if unknown.
type Progress struct {
	Done    float64 `json:"done"`
	Total   float64 `json:"total,omitzero"`
	Message string  `json:"message,omitzero"`
}

// A Result is a backend's answer.
type Result struct {
	Text string // valid UTF-8
	Media
	// ProgramText, if set, is what a program gets in place of Text. A model is better served by
	// a label for a file in base64, or by prose beside the data, but a program needs just the data.
	ProgramText  string
	programFiles [][]byte // that ProgramText may have in base64
	// Native is set only on request, and only if it says more than Text.
	Native Native
}

// Media are the parts of a result that are not text, and that a model can read all the same.
type Media struct {
	Images []Image `json:"images,omitzero"`
	PDFs   []PDF   `json:"pdfs,omitzero"`
}

// A PDF is a document in a result.
type PDF struct {
	Data []byte `json:"data"`
}

// An Image is a picture in a result: a PNG, JPEG, GIF or WebP.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// A Failure is an attempt that gave no result. Its message is for the model.
type Failure struct {
	Kind          FailureKind
	Message       string
	RetryAfter    time.Duration // how long the backend asked us to wait, or 0
	Rejected      bool          // the backend said that the fault is the request's, as with a 404
	AccessRefused bool          // the address, the credentials or the session were refused, as they would be for any call
}

func (f *Failure) Error() string { return f.Message }

// HadNoEffect reports whether the attempt is known to have changed nothing.
func (f *Failure) HadNoEffect() bool { return f.Kind == NotTaken || f.Kind == SignedOut || f.Rejected }

// A FailureKind says what is known about a failed attempt's effect.
type FailureKind int

// The kinds of Failure.
const (
	Refused    FailureKind = iota // another attempt would fail the same way
	NotTaken                      // it never left, or was turned away for now, so it had no effect
	Faulted                       // the backend answered with a fault that may pass
	Unanswered                    // it was sent, and nobody knows what came of it
	SignedOut                     // it had no effect, and will fail until an admin signs in again
)
