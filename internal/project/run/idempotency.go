package run

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Key says which requests are repeats of each other.
type Key struct {
	Given   string // the caller's idempotency key, if any
	Request any    // whose JSON form must be the same in each
	Unique  bool   // the request can only be meant once, and so is its own key

	created func(tx *db.Tx, runID string) error // if set, it is part of the write that creates the run
}

// A requestKey is an idempotency key and a digest of the request that came with
// it. Both are nil if there was no key. Each runner has keys of its own.
type requestKey struct{ key, digest *string }

func (s *Service) requestKey(scope auth.Scope, k Key) (requestKey, error) {
	if k.Given == "" && !k.Unique {
		return requestKey{}, nil
	}
	digest, err := s.requestDigest(k.Request)
	return requestKey{key: new(s.Vault.Digest([]byte(scope.RunnerID + cmp.Or(k.Given, digest)))), digest: &digest}, err
}

func (s *Service) requestDigest(request any) (string, error) {
	text, err := json.Marshal(request, json.Deterministic(true), jsontext.ReorderRawObjects(true))
	return s.Vault.Digest(text), err
}

// find returns the id of the run that has the key, or nothing.
func (k requestKey) find(r db.Reader, scope auth.Scope) (string, error) {
	if k.key == nil {
		return "", nil
	}
	var id, digest string
	err := r.Row(`SELECT id, request_digest FROM runs WHERE project_id = $1 AND idempotency_key = $2`, scope.ProjectID, k.key).Scan(&id, &digest)
	switch {
	case db.NoRows(err):
		return "", nil
	case err == nil && digest != *k.digest:
		return "", fault.Invalid("Idempotency-Key", "was used for a different request, which started %s", id)
	default:
		return id, err
	}
}
