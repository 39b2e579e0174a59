package prompt

import (
	"context"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/auth"
	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/endpoint"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/tool"
	"github.com/toolroom-dev/toolroom/internal/tool/httptool"
	"github.com/toolroom-dev/toolroom/internal/vault"
)

// A Service keeps the prompts and tools of projects, and prepares them to run.
type Service struct {
	DB        *db.DB
	Vault     *vault.Vault
	Endpoints *endpoint.Service
	Schemas   *tool.Compiler
	Sender    httptool.Sender
	Limits    Limits

	offline bool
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

// linkedTools are the project tools that a document links, by name.
type linkedTools map[string]Tool

// admit checks a document from outside, and returns it without its credentials.
func (s *Service) admit(ctx context.Context, scope auth.Scope, doc Document) (Document, linkedTools, error) {
	if err := doc.check(); err != nil {
		return doc, nil, err
	}
	if schema := doc.Settings.ResponseFormat.Schema; schema != nil {
		if _, err := s.Schemas.Compile(schema); err != nil {
			return doc, nil, fault.Invalid("settings.response_format.schema", "%v", err)
		}
	}
	linked, err := s.checkTools(ctx, scope, doc.Tools)
	if err != nil {
		return doc, nil, err
	}
	doc.Tools = slices.Clone(doc.Tools)
	for i, t := range doc.Tools {
		if doc.Tools[i], err = s.captureCredentials(ctx, scope, t); err != nil {
			return doc, nil, fault.At("tools", i, err)
		}
	}
	return doc, linked, nil
}

func (s *Service) checkTools(ctx context.Context, scope auth.Scope, tools []Tool) (linkedTools, error) {
	linked, seen := linkedTools{}, map[string]bool{}
	for i, t := range tools {
		var err error
		switch {
		case seen[t.Name()]:
			err = fault.Invalid(t.nameField(), "the prompt has another tool named %q", t.Name())
		case t.Link != "":
			linked[t.Link], err = s.follow(ctx, scope, t.Link)
		default:
			err = s.checkTool(t)
		}
		if err != nil {
			return nil, fault.At("tools", i, err)
		}
		seen[t.Name()] = true
	}
	return linked, nil
}

func (s *Service) follow(ctx context.Context, scope auth.Scope, link string) (Tool, error) {
	saved, err := s.Tool(ctx, scope, link)
	if fault.Is(err, fault.KindNotFound) || err == nil && saved.Name != link {
		return Tool{}, fault.Invalid("link", "there is no tool named %q in this project", link)
	}
	return saved.tool(), err
}
