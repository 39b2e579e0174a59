package run

import (
	"context"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
)

// A ProviderRequest is what a provider is sent for one turn.
type ProviderRequest struct {
	Model string         `json:"model"`
	Body  jsontext.Value `json:"body"`
}

// Request builds again, from the journal, the request for a run's n-th turn.
func (s *Service) Request(ctx context.Context, scope auth.Scope, id string, n int) (ProviderRequest, error) {
	run, err := open(s.DB.Read(ctx), scope, id)
	if err != nil {
		return ProviderRequest{}, err
	}
	entries, err := entriesAfter(s.DB.Read(ctx), id, 0)
	if err != nil {
		return ProviderRequest{}, err
	}
	var imageLimit *int // the turn may have learnt it
	for _, e := range entries {
		if e.Turn != nil && len(run.turns) == n-1 {
			if e.Kept {
				return ProviderRequest{}, fault.New(fault.KindNotFound, "turn %d was kept from %s, and this run sent no request for it", n, run.ForkedFrom)
			}
			imageLimit = e.Turn.Message.Native.ImageLimit
			break
		}
		run.apply(e)
	}
	if last := run.conversation.LastTurn(); len(run.turns) != n-1 || last != nil && (last.Stop != "" || !last.Settled()) {
		return ProviderRequest{}, fault.NotFound("turn", strconv.Itoa(n))
	}
	l, model, err := s.assemble(ctx, run)
	if err != nil {
		return ProviderRequest{}, err
	}
	req := l.NextRequest(&run.conversation)
	req.ImageLimit = imageLimit
	body, err := model.Preview(req)
	return ProviderRequest{Model: run.Model, Body: body}, err
}
