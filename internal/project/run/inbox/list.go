package inbox

import (
	"strconv"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Page is some of the open calls, oldest first, with the count of all.
type Page struct {
	Items      []OpenCall `json:"items"`
	NextCursor *string    `json:"next_cursor" doc:"Pass this as cursor for the next page. It is null on the last."`
	Summary
}

// An OpenCall is a call that waits for a person.
type OpenCall struct {
	ID        string     `json:"id" doc:"Of this wait. A call that comes to wait again gets another."`
	Call      run.Call   `json:"call"`
	RunID     string     `json:"run_id"`
	RunStatus run.Status `json:"run_status" enum:"queued,running,waiting,completed,failed,cancelled"`
	Prompt    string     `json:"prompt" doc:"The prompt's name, if it has one."`
	OpenedAt  time.Time  `json:"opened_at"`
	Arrival   int64      `json:"arrival" doc:"Its place in the order of arrival, as as_of counts it."`
	run.ToolsetUse
	run.Purpose
}

// List returns a page of a project's open calls. None of them has arrived later than
// the page's AsOf.
func List(r db.Reader, scope auth.Scope, filter Filter, page db.Page) (Page, error) {
	after, err := page.Number(0)
	if err != nil {
		return Page{}, err
	}
	summary, err := Count(r, scope, filter)
	if err != nil {
		return Page{}, err
	}
	items, err := filter.items(r, scope, after, summary.AsOf, page.Limit)
	if err != nil {
		return Page{}, err
	}
	list := db.Paged(page, items, func(it item) string { return strconv.FormatInt(it.Arrival, 10) })
	result := Page{NextCursor: list.NextCursor, Summary: summary}
	state := &journal.State{}
	for _, it := range list.Items {
		if state.ID != it.RunID {
			if state, err = journal.Load(r, scope, it.RunID); err != nil {
				return Page{}, err
			}
		}
		call, _ := state.Call(it.CallID)
		if call.Status.Open() { // or else it has just been answered
			result.Items = append(result.Items, it.view(state, call))
		}
	}
	return result, nil
}

func (it item) view(state *journal.State, call loop.Call) OpenCall {
	return OpenCall{
		ID: it.String(), Call: state.ViewCall(call), OpenedAt: it.openedAt, Arrival: it.Arrival,
		RunID: state.ID, RunStatus: state.Status, Prompt: state.Prompt, ToolsetUse: state.ToolsetUse, Purpose: state.Purpose,
	}
}
