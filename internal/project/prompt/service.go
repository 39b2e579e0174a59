package prompt

import (
	"context"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Service keeps the prompts and tools of projects, and prepares them to run.
type Service struct {
	DB        *db.DB
	Vault     *vault.Vault
	Endpoints *endpoint.Service
	Schemas   *tool.Compiler
	Sender    httptool.Sender
	History   History
	Limits    Limits

	offline  bool
	supposed endpoint.Supposed // when offline
}

// Offline returns a Service that prepares prompts for recorded runs. They need the
// schemas of their tools, but no secret, and no endpoint that is on or within reach.
func (s *Service) Offline() *Service {
	offline := *s
	offline.offline = true
	return &offline
}

// Limits bound a prompt.
type Limits struct {
	ToolTimeout      time.Duration // for a tool that states none
	MaxToolTimeout   time.Duration
	MaxVariableBytes int // of all that is inserted into one prompt
}

// admit checks a document from outside, and returns it without its credentials.
func (s *Service) admit(ctx context.Context, scope auth.Scope, doc Document) (Pinned, error) {
	if err := doc.check(); err != nil {
		return Pinned{}, err
	}
	if schema := doc.Settings.ResponseFormat.Schema; schema != nil {
		if _, err := s.Schemas.Compile(schema); err != nil {
			return Pinned{}, fault.Invalid("settings.response_format.schema", "%v", err)
		}
	}
	if err := s.checkTools(doc.Tools); err != nil {
		return Pinned{}, err
	}
	doc.Tools = slices.Clone(doc.Tools)
	linked := linkedTools{}
	for i, t := range doc.Tools {
		t, err := s.captureCredentials(ctx, scope, t)
		if err == nil && t.Link != "" {
			t, err = s.link(ctx, scope, t, linked)
		}
		if err != nil {
			return Pinned{}, fault.At("tools", i, err)
		}
		doc.Tools[i] = t
	}
	return Pinned{Document: doc, Linked: linked}, nil
}

func (s *Service) checkTools(tools []Tool) error {
	seen := map[string]bool{}
	for i, t := range tools {
		var err error
		switch {
		case seen[t.Name()]:
			err = fault.Invalid(t.nameField(), "the prompt has another tool named %q", t.Name())
		case !t.isBareLink():
			err = s.checkTool(t)
		}
		if err != nil {
			return fault.At("tools", i, err)
		}
		seen[t.Name()] = true
	}
	return nil
}
