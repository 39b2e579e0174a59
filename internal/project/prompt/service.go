package prompt

import (
	"context"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/catalog"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/connection"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Service keeps the prompts and tools of projects, and prepares them to run. Its
// exported fields must all be set. It is safe for concurrent use.
type Service struct {
	DB          *db.DB
	Vault       *vault.Vault
	Catalog     *catalog.Service
	Connections *connection.Pool
	Schemas     *tool.Compiler
	Sender      httptool.Sender
	History     History
	Scores      ScoreVerifier
	Limits      Limits

	offline bool            // see Offline
	overlay catalog.Overlay // tools that an offline Service takes endpoints to have, in place of their stored ones
}

// A ScoreVerifier finds the faults of scores that depend on the install, such as a judge whose
// model is unknown. Its faults are under the field scores.
type ScoreVerifier interface {
	Verify(ctx context.Context, scope auth.Scope, scores []score.Score, variables []string) error
}

// Offline returns a Service that prepares prompts for runs whose calls are answered from a
// recording. Such a run needs the schemas of its tools. It needs no secret, and its
// endpoints may be switched off or unreachable.
func (s *Service) Offline() *Service {
	offline := *s
	offline.offline = true
	return &offline
}

// Limits are the operator's bounds on a prompt.
type Limits struct {
	ToolTimeout      time.Duration // for a tool that states none
	MaxToolTimeout   time.Duration
	MaxVariableBytes int // of all that is inserted into one prompt
}

func (l Limits) allowTimeout(milliseconds int) bool {
	return milliseconds >= 1 && int64(milliseconds) <= l.MaxToolTimeout.Milliseconds()
}

// admit validates a document from outside, moves its credentials into secrets, and looks
// up the project tools that it links. The caller's document is not changed.
func (s *Service) admit(ctx context.Context, scope auth.Scope, doc Document) (Pinned, error) {
	if err := doc.validate(); err != nil {
		return Pinned{}, err
	}
	if err := s.validateFormat(doc.Settings.ResponseFormat); err != nil {
		return Pinned{}, err
	}
	return s.admitTools(ctx, scope, doc)
}

// admitTools is the part of admit that concerns the document's own tools.
func (s *Service) admitTools(ctx context.Context, scope auth.Scope, doc Document) (Pinned, error) {
	if err := s.validateTools(doc.Tools); err != nil {
		return Pinned{}, err
	}
	doc.Tools = slices.Clone(doc.Tools)
	linked := LinkedTools{}
	for i, t := range doc.Tools {
		t, err := s.captureCredentials(ctx, scope, t)
		if err != nil {
			return Pinned{}, fault.At("tools", i, err)
		}
		if t.Link != "" {
			if t, err = s.link(ctx, scope, t, linked); err != nil {
				return Pinned{}, fault.At("tools", i, err)
			}
		}
		doc.Tools[i] = t
	}
	return Pinned{Document: doc, Linked: linked}, nil
}

func (s *Service) validateFormat(format ResponseFormat) error {
	if format.Schema == nil {
		return nil
	}
	if _, err := s.Schemas.Compile(format.Schema); err != nil {
		return fault.Invalid("settings.response_format.schema", "%v", err)
	}
	return nil
}

// validateTools reports the first fault of a document's tools, such as a name that two of
// them have.
func (s *Service) validateTools(tools []Tool) error {
	seen := map[string]bool{}
	for i, t := range tools {
		var err error
		switch {
		case seen[t.Name()]:
			err = fault.Invalid(t.nameField(), "the prompt has another tool named %q", t.Name())
		case !t.isBareLink():
			err = s.validateTool(t)
		}
		if err != nil {
			return fault.At("tools", i, err)
		}
		seen[t.Name()] = true
	}
	return nil
}
