// Package idempotency owns the Idempotency-Key of API requests: of all the requests
// with one key, one acts, and the others get its result.
//
// A key is taken in the transaction of its request's first write. So after a crash
// either nothing has happened and the key is free, or a repeat finds it taken.
//
// Requests that make a run or a batch do not come here. Their key is stored with what
// they make, and lasts as long.
package idempotency

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// lifetime is how long a key is kept at least.
const lifetime = 7 * 24 * time.Hour

// A Store keeps keys, for all the processes of an install.
type Store struct {
	db       *db.DB
	process  string             // this one's id in the cluster
	inFlight singleflight.Group // has equal requests in this process wait for the first
}

// NewStore returns the Store of the process that has that id in the cluster.
func NewStore(database *db.DB, process string) *Store {
	return &Store{db: database, process: process}
}

// A Request is one with an Idempotency-Key, as far as a Store needs to know it.
type Request struct {
	Key    string // with all that keeps it apart from other callers' and routes' keys
	Digest string // of what the request asks for, which each repeat must match

	// Result is set if it is known before the request acts. It is then stored with
	// the key, and no crash can lose it.
	Result string
	// Sends is set if the request acts outside the database. Its key is then taken first.
	Sends bool
}

// An Action does what a request asks for, and returns a result that is not empty. Its
// writes to the database must use ctx.
type Action func(ctx context.Context) (result string, err error)

// Do returns the result of the first request with req's key, and calls act if req is
// that one. A request that is refused leaves its key free. The action is seen through
// even if ctx is cancelled, as a caller who has hung up may come back for the result.
func (s *Store) Do(ctx context.Context, req Request, act Action) (string, error) {
	ctx = context.WithoutCancel(ctx)
	result, err, _ := s.inFlight.Do(req.Key+req.Digest, func() (any, error) {
		result, err := s.find(ctx, req)
		if result != "" || err != nil {
			return result, err
		}
		c := &claim{Store: s, Request: req}
		result, err = c.run(ctx, act)
		if errors.Is(err, errTaken) {
			return s.findWinner(ctx, req)
		}
		return result, err
	})
	return result.(string), err
}

var (
	errTaken       = errors.New("another request has taken the key")
	errInProgress  = fault.Unavailable("the first request with this Idempotency-Key is still being handled; try again")
	errInterrupted = fault.Conflict("the first request with this Idempotency-Key was interrupted, and may have taken effect; " +
		"see what it has done before you send it with a new key")
)

// find returns the result that is stored with a key, or nothing if the key is free. Do calls
// it when no equal request is in flight in this process. So a key without a result is
// either another living process's, or that of a request which never finished.
func (s *Store) find(ctx context.Context, req Request) (string, error) {
	var digest, result string
	var elsewhere bool
	err := s.db.Read(ctx).Row(`
		SELECT request_digest, result, process <> $2 AND process IN (SELECT id FROM processes)
		FROM idempotency_keys WHERE id = $1`, req.Key, s.process).Scan(&digest, &result, &elsewhere)
	switch {
	case db.NoRows(err):
		return "", nil
	case err != nil:
		return "", err
	case digest != req.Digest:
		return "", fault.Invalid("Idempotency-Key", "was used for a different request")
	case result != "":
		return result, nil
	case elsewhere:
		return "", errInProgress
	default:
		return "", errInterrupted
	}
}

// findWinner is find for a request that has lost the race for its key.
func (s *Store) findWinner(ctx context.Context, req Request) (string, error) {
	result, err := s.find(ctx, req)
	if result == "" && err == nil { // the winner has been refused since
		return "", errInProgress
	}
	return result, err
}

// A claim is one request's hold on its key.
type claim struct {
	*Store
	Request
	taken atomic.Bool // the key's row has been committed, or the request is over
}

// lock is for the writes that touch nothing but the key. The request's own writes take
// the key under their own locks, where its unique row decides between two requests.
func (c *claim) lock() db.Lock { return db.KeyLock("request", c.Key) }

// run calls act under the key, and stores its result. If another request has the key, it
// returns errTaken and has changed nothing.
func (c *claim) run(ctx context.Context, act Action) (string, error) {
	defer c.taken.Store(true) // so that work which outlives the request, and has its context, takes nothing
	if c.Sends {
		if err := c.db.Write(ctx, c.lock(), c.take); err != nil {
			return "", err
		}
	}
	result, err := act(db.WithWriteHook(ctx, c.take))
	if err != nil {
		return "", cmp.Or(c.abandon(ctx, err), err)
	}
	storedWithKey := c.taken.Load() && result == c.Result
	if storedWithKey {
		return result, nil
	}
	err = c.db.Write(ctx, c.lock(), func(tx *db.Tx) error {
		if err := c.take(tx); err != nil {
			return err
		}
		_, err := tx.Exec(`UPDATE idempotency_keys SET result = $2 WHERE id = $1`, c.Key, result)
		return err
	})
	if errors.Is(err, errTaken) {
		return "", err
	}
	return result, nil // the action stands, even if only this caller can be told
}

// take is part of each of the request's writes, until one of them has been committed.
func (c *claim) take(tx *db.Tx) error {
	if c.taken.Load() {
		return nil
	}
	now := db.Now()
	if err := tx.DeleteExpired("idempotency_keys", "id", `created_at < $1`, db.Time(new(now.Add(-lifetime)))); err != nil {
		return err
	}
	tx.AfterCommit(func() { c.taken.Store(true) })
	// The update changes nothing. It makes a row of this same request count as success.
	return tx.ExecOr(errTaken, `
		INSERT INTO idempotency_keys (id, request_digest, process, result, created_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (id) DO UPDATE SET process = $3 WHERE idempotency_keys.process = $3 AND idempotency_keys.request_digest = $2`,
		c.Key, c.Digest, c.process, c.Result, db.Time(&now))
}

// abandon ends the claim of a request that has failed after one of its writes, as when it
// has stored a secret first. A refusal frees the key. Any other failure may have come
// halfway, so the key stays, and tells a repeat that the request was interrupted.
func (c *claim) abandon(ctx context.Context, failure error) error {
	if !c.taken.Load() {
		return nil
	}
	statement := `UPDATE idempotency_keys SET process = '', result = '' WHERE id = $1`
	if _, refused := errors.AsType[*fault.Error](failure); refused {
		statement = `DELETE FROM idempotency_keys WHERE id = $1`
	}
	return c.db.Write(ctx, c.lock(), func(tx *db.Tx) error {
		_, err := tx.Exec(statement, c.Key)
		return err
	})
}
