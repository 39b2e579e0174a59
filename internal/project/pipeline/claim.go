package pipeline

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Claim takes an assignment for its node's claim time, or renews the claim. Of two people
// who claim one at once, one is refused.
func (s *Service) Claim(ctx context.Context, c Contributor, id string) error {
	return s.changeOpen(ctx, c, id, func(tx *db.Tx, a *assignment) error { return s.claim(tx, c, a) })
}

// claim begins or renews a claim. It drops the draft of an earlier holder.
func (s *Service) claim(tx *db.Tx, c Contributor, a *assignment) error {
	t, err := s.loadTask(tx.Reader, c.ProjectID, a.taskID)
	if err != nil {
		return err
	}
	if a.holder != c.id {
		a.holder = c.id
		a.answer = Answer{}
	}
	a.expiresAt = db.Now().Add(t.version.Node(a.node).ClaimTime())
	return nil
}

// ClaimNext claims the oldest available assignment whose id comes after the given one,
// and returns its id, or the empty string if there is none. When others are quicker, it
// goes on to the next.
func (s *Service) ClaimNext(ctx context.Context, c Contributor, filter QueueFilter, after string) (string, error) {
	for {
		candidates, err := c.queue(s.DB.Read(ctx), filter, Available, db.Page{Limit: 8, Cursor: after})
		if err != nil || candidates == nil {
			return "", err
		}
		for _, candidate := range candidates {
			err := s.changeOpen(ctx, c, candidate.id, func(tx *db.Tx, a *assignment) error {
				if a.isClaimed() {
					return fault.Conflict("another request of yours has claimed it")
				}
				return s.claim(tx, c, a)
			})
			if !fault.Is(err, fault.KindConflict) {
				return candidate.id, err
			}
		}
	}
}

// SaveDraft keeps the holder's unfinished answer, without validating it, and renews the claim.
func (s *Service) SaveDraft(ctx context.Context, c Contributor, id string, draft Answer) error {
	return s.changeClaimed(ctx, c, id, func(tx *db.Tx, a *assignment) error {
		a.answer = draft
		return s.claim(tx, c, a)
	})
}

// Release gives an assignment back, and drops its draft.
func (s *Service) Release(ctx context.Context, c Contributor, id string) error {
	return s.changeOpen(ctx, c, id, func(_ *db.Tx, a *assignment) error {
		if a.holder != c.id {
			return fault.Conflict("you do not hold this assignment")
		}
		a.holder = ""
		a.expiresAt = time.UnixMilli(0)
		a.answer = Answer{}
		return nil
	})
}

// hasClaim reports whether someone holds a task's open assignment now.
func hasClaim(r db.Reader, t *task) (bool, error) {
	return db.Column[bool](r.Row(`SELECT EXISTS (SELECT 1 FROM assignments WHERE id = $1 AND expires_at > $2)`, t.Assignment, db.Time(new(db.Now()))))
}
