package scoring

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const maxCommentBytes = 16 << 10

// Feedback is a score that a person or an application gives a run.
type Feedback struct {
	Name    string  `json:"name"`
	Value   *Number `json:"value" required:"true" doc:"A number, or true (1) or false (0)."`
	Comment string  `json:"comment,omitzero" doc:"Up to 16 KiB."`
}

// A Number is written as one, or as true for 1 or false for 0.
type Number float64

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case 't':
		*n = 1
	case 'f':
		*n = 0
	default:
		if json.Unmarshal(data, (*float64)(n)) != nil {
			return fault.Invalid("", "must be a number, true or false")
		}
	}
	return nil
}

func (f Feedback) validate() error {
	if err := document.ValidateName("name", f.Name); err != nil {
		return err
	}
	switch {
	case f.Value == nil:
		return fault.Invalid("value", "is required: a number, true or false")
	case !isStorable(float64(*f.Value)):
		return fault.Invalid("value", "must be between %g and %g", -maxValue, maxValue)
	case len(f.Comment) > maxCommentBytes:
		return fault.Invalid("comment", "is longer than the limit of %d bytes", maxCommentBytes)
	default:
		return nil
	}
}

// Give stores the caller's score of a run, in place of their earlier one of that name. The
// source is FromPerson or FromApplication.
func (s *Service) Give(ctx context.Context, scope auth.Scope, runID string, source Source, f Feedback) (RunScore, error) {
	if err := f.validate(); err != nil {
		return RunScore{}, err
	}
	given := RunScore{
		Name: f.Name, Source: source, Status: Scored, Value: (*float64)(f.Value), GivenBy: scope.CallerID,
		Notes: Notes{GivenByName: scope.CallerName, Comment: f.Comment},
	}
	err := s.Runs.DB.Write(ctx, db.RunLock(runID), func(tx *db.Tx) error {
		if err := mayGive(tx.Reader, scope, runID, f.Name); err != nil {
			return err
		}
		_, err := put(tx, scope, runID, &given, 0)
		return err
	})
	return given, err
}

func mayGive(r db.Reader, scope auth.Scope, runID, name string) error {
	subject, err := journal.Open(r, scope, runID)
	if err != nil {
		return err
	}
	if subject.SideRun != "" {
		return fault.Conflict("a side run takes no score; this one works for the run %s", subject.OfRun)
	}
	others, err := db.Column[int](r.Row(`SELECT count(*) FROM scores WHERE run_id = $1 AND given_by = $2 AND name <> $3`, runID, scope.CallerID, name))
	if err != nil {
		return err
	}
	if others >= score.MaxScores {
		return fault.Conflict("you have given this run %d scores, which is the limit", score.MaxScores)
	}
	return nil
}

// Withdraw removes the score of a name that the caller has given a run.
func (s *Service) Withdraw(ctx context.Context, scope auth.Scope, runID, name string) error {
	return s.Runs.DB.Write(ctx, db.RunLock(runID), func(tx *db.Tx) error {
		if _, err := journal.ReadStatus(tx.Reader, scope, runID); err != nil {
			return err
		}
		return tx.ExecOr(fault.New(fault.KindNotFound, "you have given this run no score %q", name),
			`DELETE FROM scores WHERE run_id = $1 AND name = $2 AND given_by = $3 AND given_by <> ''`, runID, name, scope.CallerID)
	})
}
