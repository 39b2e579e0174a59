package endpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Failure is the last thing that went wrong with an endpoint, for as long as
// nothing has shown that it works again. Its JSON form is stored.
type Failure struct {
	Error    string    `json:"error"               doc:"Its last failure. Empty once what failed has worked again."`
	FailedIn Activity  `json:"failed_in,omitzero"  enum:"discovery,test,call,sign_in"`
	FailedAt time.Time `json:"failed_at,omitzero"`
}

// An Activity is something that an endpoint can fail in.
type Activity string

// The activities.
const (
	Discovering Activity = "discovery"
	Testing     Activity = "test"
	Calling     Activity = "call"
	SigningIn   Activity = "sign_in"
)

const (
	maxFailureChars = 2000
	// sameFailureFor spares a write for each call of an outage.
	sameFailureFor = time.Minute
)

// reportFailure stores an endpoint's last failure. It is of the server if a call
// that works would show that it is over, which is not so of a document or a list of tools.
func reportFailure(tx *db.Tx, id string, in Activity, failure error, ofServer bool) error {
	return setFailure(tx, id, Failure{Error: failureText(failure), FailedIn: in, FailedAt: db.Now()}, ofServer)
}

func failureText(failure error) string { return fmt.Sprintf("%.*s", maxFailureChars, failure.Error()) }

func clearFailure(tx *db.Tx, id string) error { return setFailure(tx, id, Failure{}, false) }

func setFailure(tx *db.Tx, id string, failure Failure, ofServer bool) error {
	if _, err := tx.Exec(`UPDATE endpoints SET server_failing = $2 WHERE id = $1`, id, ofServer); err != nil {
		return err
	}
	return amendReport(tx, id, func(report *Report) { report.Failure = failure })
}

func serverFailing(reader db.Reader, id string) (bool, error) {
	return db.Column[bool](reader.Row(`SELECT server_failing FROM endpoints WHERE id = $1`, id))
}

// clearByDiscovery ends a failure once the tools have been discovered. Importing a
// document says nothing of the server that it describes.
func (r record) clearByDiscovery(tx *db.Tx) error {
	if failing, err := serverFailing(tx.Reader, r.id); err != nil || failing && r.Kind == HTTP {
		return err
	}
	return clearFailure(tx, r.id)
}

// note applies a change of the endpoint's standing, unless the caller has given up
// on the attempt or the endpoint has been changed since.
func (c *connection) note(ctx context.Context, change func(*db.Tx) error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil
	}
	return c.service.DB.Write(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		unchanged, err := db.Column[bool](tx.Row(`SELECT EXISTS (SELECT 1 FROM endpoints WHERE id = $1 AND revision = $2)`, c.id, c.revision))
		if err != nil || !unchanged {
			return err
		}
		return change(tx)
	})
}

// isOfServer reports whether an error of discover would have been a call's too.
func (c *connection) isOfServer(err error) bool {
	diagnosis, ok := errors.AsType[*tool.StageError](err)
	return ok && c.Kind != HTTP && diagnosis.Stage != tool.StageDiscovery
}

// noteFailedDiscovery reports an error of discover, and returns it for the user to read.
func (c *connection) noteFailedDiscovery(ctx context.Context, err error) error {
	failure := asFault(err)
	if _, ok := errors.AsType[*fault.Error](failure); !ok {
		return failure // it is Toolroom's own
	}
	return cmp.Or(c.note(ctx, func(tx *db.Tx) error { return reportFailure(tx, c.id, Discovering, failure, c.isOfServer(err)) }), failure)
}

// noteCall reports what an attempt at a call says of the endpoint. A tool that
// turns down one call, as for an id that it does not know, shows that the server works.
func (c *connection) noteCall(ctx context.Context, name string, err error) error {
	failure, failed := errors.AsType[*tool.Failure](err)
	switch {
	case err != nil && !failed: // nothing was sent
		return nil
	case failed && failure.Kind == tool.SignedOut: // the login says so
		return nil
	case failed && (failure.Kind != tool.Refused || failure.Barred):
		return c.noteFailedCall(ctx, fmt.Errorf("%s: %w", name, failure))
	case c.serverFailing.Load():
		return c.note(ctx, func(tx *db.Tx) error { return clearFailure(tx, c.id) })
	default:
		return nil
	}
}

func (c *connection) noteFailedCall(ctx context.Context, failure error) error {
	last, err := readReport(c.service.DB.Read(context.WithoutCancel(ctx)), c.id)
	if err != nil || last.Error == failureText(failure) && time.Since(last.FailedAt) < sameFailureFor {
		return err
	}
	return c.note(ctx, func(tx *db.Tx) error { return reportFailure(tx, c.id, Calling, failure, true) })
}
