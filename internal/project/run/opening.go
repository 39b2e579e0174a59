package run

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An opening is one wait of a call. Answers go to openings, so that a late approval
// of a held write cannot pass for that of a second try, once its outcome is unknown.
type opening struct {
	runID, callID string
	number        int64
	at            time.Time
}

func (o opening) id() string { return fmt.Sprintf("%s.%s.%d", o.runID, o.callID, o.number) }

func parseOpening(id string) (opening, error) {
	if parts := strings.Split(id, "."); len(parts) == 3 {
		if number, err := strconv.ParseInt(parts[2], 10, 64); err == nil {
			return opening{runID: parts[0], callID: parts[1], number: number}, nil
		}
	}
	return opening{}, fault.NotFound("open call", id)
}

// find returns the opening's call unless that wait is over, and fills in its time.
func (o *opening) find(r db.Reader, run *state) (loop.Call, error) {
	call, err := run.call(o.callID)
	if err != nil {
		return call, fault.NotFound("open call", o.id())
	}
	if err := call.MustBeOpen(); err != nil {
		return call, err
	}
	err = r.Row(`SELECT opened_at FROM open_calls WHERE run_id = $1 AND call_id = $2 AND number = $3`, o.runID, o.callID, o.number).Scan(db.Time(&o.at))
	if db.NoRows(err) {
		return call, fault.Conflict("call %s has moved on since, and is now %s; look at it again", call.ID, call.Status)
	}
	return call, err
}

// An OpenCallDetail is all that a person needs to answer a call.
type OpenCallDetail struct {
	OpenCall
	Tool         prompt.Function  `json:"tool"                   doc:"As the model knows it. Edited arguments must pass its parameters."`
	Request      *tool.Preview    `json:"request,omitzero"       doc:"What an approval sends. Absent if a person supplies the response."`
	RequestError string           `json:"request_error,omitzero" doc:"Why nothing would be sent, in place of request."`
	Messages     []prompt.Message `json:"messages"               doc:"The conversation as the model sees it."`
}

// OpenCall returns a call of the inbox, as it would be with the arguments if there are any.
func (s *Service) OpenCall(ctx context.Context, scope auth.Scope, id string, edited prompt.Arguments) (detail OpenCallDetail, err error) {
	o, err := parseOpening(id)
	if err != nil {
		return detail, err
	}
	run, err := load(s.DB.Read(ctx), scope, o.runID)
	if err != nil {
		return detail, err
	}
	call, err := o.find(s.DB.Read(ctx), run)
	if err == nil {
		err = run.plan.CheckEdit(call.Name, jsontext.Value(call.Arguments), jsontext.Value(edited))
	}
	if err == nil {
		err = call.Edit(jsontext.Value(edited), s.Prompts.Schema(run.plan, call.Name))
	}
	if err != nil {
		return detail, err
	}
	detail = OpenCallDetail{OpenCall: run.openCall(o, call), Tool: run.plan.Function(call.Name), Messages: run.view().Messages}
	if call.Status == loop.NeedsResponse {
		return detail, nil
	}
	detail.Request, err = s.Prompts.Preview(ctx, scope, run.plan, call.Name, tool.Call{ID: call.IdempotencyKey(), Arguments: jsontext.Value(call.Arguments)})
	if err != nil {
		detail.RequestError = err.Error()
	}
	return detail, nil
}
