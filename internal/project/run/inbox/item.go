package inbox

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An ItemID names one wait of a call. A call that comes to wait again gets another, so
// that a late approval of a held write cannot pass for that of a second try, once the
// write's outcome is unknown.
type ItemID struct {
	RunID   string
	CallID  string
	Arrival int64 // by the inbox's clock
}

// String returns the id as the API shows it.
func (id ItemID) String() string { return fmt.Sprintf("%s.%s.%d", id.RunID, id.CallID, id.Arrival) }

// ParseID is the inverse of [ItemID.String]. Any other text is not found.
func ParseID(text string) (ItemID, error) {
	parts := strings.Split(text, ".")
	if len(parts) != 3 {
		return ItemID{}, fault.NotFound("open call", text)
	}
	arrival, err := strconv.ParseInt(parts[2], 10, 64)
	if err != nil {
		return ItemID{}, fault.NotFound("open call", text)
	}
	return ItemID{RunID: parts[0], CallID: parts[1], Arrival: arrival}, nil
}

// Find returns the call that an id names in its run's state, and when its wait began.
// If that wait is over, the error is a conflict.
func Find(r db.Reader, state *journal.State, id ItemID) (call loop.Call, openedAt time.Time, err error) {
	call, ok := state.Call(id.CallID)
	if !ok {
		return call, openedAt, fault.NotFound("open call", id.String())
	}
	if err := call.RequireOpen(); err != nil {
		return call, openedAt, err
	}
	err = r.Row(`SELECT opened_at FROM open_calls WHERE run_id = $1 AND call_id = $2 AND number = $3`,
		id.RunID, id.CallID, id.Arrival).Scan(db.Time(&openedAt))
	if db.NoRows(err) {
		return call, openedAt, fault.Conflict("call %s has moved on since, and is now %s; look at it again", call.ID, call.Status)
	}
	return call, openedAt, err
}
