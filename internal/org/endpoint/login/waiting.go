package login

import (
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Reconnected job says that the calls which wait for an endpoint's login should be
// tried again. The package that holds such calls handles it. Its JSON form is stored.
type Reconnected struct {
	EndpointID string `json:"endpoint_id"`
}

// Kind implements river.JobArgs.
func (Reconnected) Kind() string { return "endpoint_reconnected" }

// waitersLock orders a write that makes a call wait and one that wakes the waiting calls.
// Whichever commits second sees what the first did, so no call is left waiting.
func waitersLock(endpointID string) db.Lock { return db.KeyLock("login", endpointID) }

// WakeCalls has the calls that wait for an endpoint's login tried again once tx commits.
func (s *Service) WakeCalls(tx *db.Tx, endpointID string) {
	tx.BeforeCommit(waitersLock(endpointID), func() error { return s.addReconnected(tx, endpointID) })
}

// Await must be part of the write that makes a call wait for an endpoint's login. An admin
// may have signed in since the call failed, and then nothing else would wake it.
func (s *Service) Await(tx *db.Tx, endpointID string) {
	tx.BeforeCommit(waitersLock(endpointID), func() error {
		l, err := s.read(tx.Reader, endpointID)
		if err != nil || !l.connected() {
			return err
		}
		return s.addReconnected(tx, endpointID)
	})
}

func (s *Service) addReconnected(tx *db.Tx, endpointID string) error {
	return s.Jobs.Add(tx, pool.Interactive, Reconnected{EndpointID: endpointID})
}
