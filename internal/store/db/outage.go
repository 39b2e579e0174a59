package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const outageRetry = 250 * time.Millisecond

// An Outage is a failure of the database that passes without any change to what
// was asked of it. A write that meets one may have been committed all the same.
type Outage struct {
	Cause string // fit to show to anyone
	err   error
}

func (o *Outage) Error() string { return o.Cause + ": " + o.err.Error() }

// Unavailable reports whether err is an *Outage.
func Unavailable(err error) bool {
	_, ok := errors.AsType[*Outage](err)
	return ok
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

// passingStates are the SQLSTATEs, or their classes, of a server that has no
// connection to give, is stopping or starting, is a standby, or has ended our session.
var passingStates = []string{"08", "53", "57P", "25006", "25P03"}

func outageCause(err error) string {
	const away, full = "the database cannot be reached", "the database's disk is full"
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return map[int]string{
			sqlite3.SQLITE_FULL:     full,
			sqlite3.SQLITE_IOERR:    "the database's disk is full or failing",
			sqlite3.SQLITE_CANTOPEN: "the database's files cannot be opened",
		}[failure.Code()&0xff]
	}
	_, unconnected := errors.AsType[*pgconn.ConnectError](err)
	_, cut := errors.AsType[*net.OpError](err)
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case refused && refusal.Code == "53100":
		return full
	case refused && slices.ContainsFunc(passingStates, func(state string) bool { return strings.HasPrefix(refusal.Code, state) }):
		return away
	case errors.Is(err, context.Canceled):
		return ""
	case unconnected, cut, errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, pgconn.ErrConnClosed),
		errors.Is(err, driver.ErrBadConn), errors.Is(err, sql.ErrConnDone):
		return away
	default:
		return ""
	}
}

type patienceKey struct{}

// Patiently returns a context for work that has been accepted. Until ctx is done,
// its reads and shared writes wait for an outage to pass, in place of failing.
func Patiently(ctx context.Context) context.Context {
	return context.WithValue(ctx, patienceKey{}, ctx)
}

// Persist calls try, and if ctx is patient, again for as long as it meets an outage.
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
