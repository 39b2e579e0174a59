package engine

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Key says which requests to start a run are repeats of each other. With neither Given
// nor Unique, none is. A key lasts for as long as its run.
type Key struct {
	Given   string // the caller's idempotency key
	Request any    // its JSON form must be the same in each repeat
	Unique  bool   // the request can only be meant once, and so is its own key

	// Find, if it is set, stands in for a key. It is called under Lock, in the write that would
	// create the run, and returns the id of one that the request is to get instead, or nothing.
	Find func(db.Reader) (runID string, err error)
	Lock db.Lock

	// OnCreate, if it is set, is part of the write that creates the run.
	OnCreate func(tx *db.Tx, runID string) error
}

// A storedKey is a Key as a run's row has it: a digest of the key, and one of the request.
// Both are nil if there is no key.
type storedKey struct{ key, digest *string }

// storedKeyOf gives each runner keys of its own, as it may not see the runs of others.
func (s *Service) storedKeyOf(scope auth.Scope, k Key) (storedKey, error) {
	if k.Given == "" && !k.Unique {
		return storedKey{}, nil
	}
	if len(scope.Variables) > 0 { // owners share their keys, and their tokens may be for different tenants
		k.Request = []any{scope.Variables, k.Request}
	}
	digest, err := s.DigestRequest(k.Request)
	if err != nil {
		return storedKey{}, err
	}
	key := s.Vault.Digest([]byte(scope.RunnerID + cmp.Or(k.Given, digest)))
	return storedKey{key: &key, digest: &digest}, nil
}

// DigestRequest returns a keyed digest of a request's JSON form. The order of an object's
// members makes no difference to it.
func (s *Service) DigestRequest(request any) (string, error) {
	text, err := json.Marshal(request, json.Deterministic(true), jsontext.ReorderRawObjects(true))
	return s.Vault.Digest(text), err
}

// findRun returns the id of the run that has the key, or nothing. It refuses a key that
// came with another request.
func (k storedKey) findRun(r db.Reader, scope auth.Scope) (string, error) {
	if k.key == nil {
		return "", nil
	}
	var id, digest string
	err := r.Row(`SELECT id, request_digest FROM runs WHERE project_id = $1 AND idempotency_key = $2`, scope.ProjectID, k.key).Scan(&id, &digest)
	switch {
	case db.NoRows(err):
		return "", nil
	case err != nil:
		return "", err
	case digest != *k.digest:
		return "", fault.Invalid("Idempotency-Key", "was used for a different request, which started %s", id)
	default:
		return id, nil
	}
}

// lock returns the lock of the write that stores a new run under the key. Nobody else knows
// of the run yet, so all that the write can have in common with another is the key.
func (k storedKey) lock(scope auth.Scope, runID string) db.Lock {
	if k.key == nil {
		return db.RunLock(runID)
	}
	return db.KeyLock("run request", scope.ProjectID+" "+*k.key)
}
