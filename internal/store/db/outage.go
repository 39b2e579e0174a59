package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// outageRetry is how long Persist waits between two tries.
const outageRetry = 250 * time.Millisecond

// An Outage is a failure of the database that passes without any change to what
// was asked of it. A write that meets one may have been committed all the same.
type Outage struct {
	Cause string // fit to show to anyone
	err   error
}

// Error gives the cause, and what the driver said.
func (o *Outage) Error() string { return o.Cause + ": " + o.err.Error() }

// Unavailable reports whether err is an *Outage.
func Unavailable(err error) bool {
	_, ok := errors.AsType[*Outage](err)
	return ok
}

// IsRefusal reports whether an error says that something cannot be done, as when a run's provider
// has been deleted. An outage of the database says nothing of that.
func IsRefusal(err error) bool {
	_, isFault := errors.AsType[*fault.Error](err)
	return isFault && !Unavailable(err)
}

// Diagnose returns an error of the driver as an *Outage if it is one. It is for
// users of Writer and Tx.SQL: all other errors of this package have been through it.
func Diagnose(err error) error {
	if err == nil || Unavailable(err) {
		return err
	}
	if cause := outageCause(err); cause != "" {
		return &Outage{Cause: cause, err: err}
	}
	return err
}

// The causes that an Outage can have.
const (
	causeUnreachable = "the database cannot be reached"
	causeDiskFull    = "the database's disk is full"
	causeDiskFailing = "the database's disk is full or failing"
	causeNoFiles     = "the database's files cannot be opened"
	causeDeadlock    = "the database has undone a write to let another go on"
)

// outageCause returns the cause of an error that is an outage, and nothing for any other.
func outageCause(err error) string {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return sqliteCause(failure)
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		if cause := postgresCause(refusal); cause != "" {
			return cause
		}
	}
	if isLostConnection(err) {
		return causeUnreachable
	}
	return ""
}

func sqliteCause(failure *sqlite.Error) string {
	switch primaryCode := failure.Code() & 0xff; primaryCode {
	case sqlite3.SQLITE_FULL:
		return causeDiskFull
	case sqlite3.SQLITE_IOERR:
		return causeDiskFailing
	case sqlite3.SQLITE_CANTOPEN:
		return causeNoFiles
	default:
		return ""
	}
}

// postgresCause goes by the SQLSTATE, whose first characters are its class.
func postgresCause(refusal *pgconn.PgError) string {
	inClass := func(class string) bool { return strings.HasPrefix(refusal.Code, class) }
	switch {
	case refusal.Code == "53100":
		return causeDiskFull
	case refusal.Code == "40P01": // Lock's order prevents it, but for rows that no Lock covers
		return causeDeadlock
	case inClass("08"), inClass("53"): // the connection has failed, or the server has none to give
		return causeUnreachable
	case inClass("57P"): // the server is stopping or starting
		return causeUnreachable
	case refusal.Code == "25006", refusal.Code == "25P03": // it is a standby, or has ended our idle transaction
		return causeUnreachable
	default:
		return ""
	}
}

// isLostConnection reports whether a connection could not be made or has broken,
// other than by the caller's own cancelling.
func isLostConnection(err error) bool {
	if errors.Is(err, context.Canceled) {
		return false
	}
	_, unconnected := errors.AsType[*pgconn.ConnectError](err)
	_, cut := errors.AsType[*net.OpError](err)
	closed := errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone)
	return unconnected || cut || closed || errors.Is(err, io.ErrUnexpectedEOF)
}

type patienceKey struct{}

// Patiently returns a context for work that has been accepted. Until ctx is done,
// its reads and steps wait for an outage to pass, in place of failing.
func Patiently(ctx context.Context) context.Context {
	return context.WithValue(ctx, patienceKey{}, ctx)
}

// Persist calls try. If ctx is from Patiently, it calls try again for as long as that
// returns an outage, so try must be safe to repeat after a commit whose reply was lost.
func Persist(ctx context.Context, try func() error) error {
	for {
		err := try()
		if !Unavailable(err) {
			return err
		}
		patience, patient := ctx.Value(patienceKey{}).(context.Context)
		if !patient {
			return err
		}
		select {
		case <-time.After(outageRetry):
		case <-patience.Done():
			return err
		case <-ctx.Done():
			return err
		}
	}
}
