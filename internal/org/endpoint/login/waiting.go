package login

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Reconnected job says that the calls which wait for an endpoint's login should be
// tried again. The package that holds such calls handles it. Its JSON form is stored.
type Reconnected struct {
	EndpointID string `json:"endpoint_id"`
	Owner      Owner  `json:"owner,omitzero"` // if it is someone, only the runs that act for them are meant
}

// Kind implements river.JobArgs.
func (Reconnected) Kind() string { return "endpoint_reconnected" }

// waitersLock orders a write that makes a call wait and one that wakes the waiting calls.
// Whichever commits second sees what the first did, so no call is left waiting.
func waitersLock(endpointID string) db.Lock { return db.KeyLock("login", endpointID) }

// WakeCalls has all the calls that wait for a login to an endpoint tried again once tx commits.
func (s *Service) WakeCalls(tx *db.Tx, endpointID string) {
	s.wake(tx, Reconnected{EndpointID: endpointID})
}

func (s *Service) wake(tx *db.Tx, job Reconnected) {
	tx.BeforeCommit(waitersLock(job.EndpointID), func() error { return s.Jobs.Add(tx, pool.Interactive, job) })
}

// WakeRemoved ends the wait of the calls that act for a member who has been removed.
func (s *Service) WakeRemoved(ctx context.Context, orgID, memberID string) error {
	return s.DB.Write(ctx, db.OrgLock(orgID), func(tx *db.Tx) error {
		records, err := s.Records.All(tx.Reader, orgID)
		for _, r := range records {
			if r.Auth.PerPerson {
				s.wake(tx, Reconnected{EndpointID: r.ID, Owner: Owner{Principal: auth.Principal{MemberID: memberID}}})
			}
		}
		return err
	})
}

// Await must be part of the write that makes a call wait for a login to an endpoint, in a run
// that has this scope. What it waits for may have happened since the call failed, and then
// nothing else would wake it.
func (s *Service) Await(tx *db.Tx, scope auth.Scope, endpointID string) {
	job := Reconnected{EndpointID: endpointID, Owner: OwnerIn(scope)}
	tx.BeforeCommit(waitersLock(endpointID), func() error {
		waits, err := s.mustWait(tx.Reader, scope.OrgID, endpointID, job.Owner)
		if err != nil || waits {
			return err
		}
		return s.Jobs.Add(tx, pool.Interactive, job)
	})
}

// mustWait reports whether a call that acts for o still lacks a login which may yet come.
func (s *Service) mustWait(reader db.Reader, orgID, endpointID string, o Owner) (bool, error) {
	r, err := s.Records.Find(reader, orgID, endpointID)
	switch {
	case fault.Is(err, fault.KindNotFound):
		return false, nil
	case err != nil:
		return false, err
	case !r.Auth.PerPerson:
		l, err := s.read(reader, endpointID)
		return r.Auth.Type == endpoint.OAuth && !l.connected(), err
	}
	if _, err := s.Serial(reader, r, o); fault.Is(err, fault.KindConflict) {
		return false, nil
	}
	l, _, err := s.readOwn(reader, endpointID, o)
	return !l.connected(), err
}
