package scoring

import (
	"math"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// maxValue bounds a stored value on either side of 0, so that no sum or square of values overflows.
const maxValue = 1e15

// A Source is what has given a score.
type Source string

// The sources. The first two give theirs through the API, and the others are definitions.
const (
	FromPerson      Source = "person"
	FromApplication Source = "application"
	FromJudge       Source = "judge"
	FromCEL         Source = "cel"
	FromCode        Source = "code"
)

// A Status says whether a score has a value.
type Status string

// The statuses. Only a monitor's score has one of the last two.
const (
	Scored  Status = "scored"
	Pending Status = "pending" // its judge has yet to answer
	Errored Status = "error"
)

// A RunScore is one score of one run.
type RunScore struct {
	Name    string   `json:"name"`
	Source  Source   `json:"source" enum:"person,application,judge,cel,code"`
	Status  Status   `json:"status" enum:"scored,pending,error" doc:"It is pending while a monitor's judge is at work."`
	Value   *float64 `json:"value"  doc:"Null unless it is scored."`
	GivenBy string   `json:"given_by,omitzero" doc:"The id of the person or the token."`
	Notes
	JudgeRunID string    `json:"judge_run_id,omitzero" doc:"Of a run, which may have been removed since."`
	ScoredAt   time.Time `json:"scored_at"`
}

// Notes are the texts that go with a score. Their JSON form is stored.
type Notes struct {
	GivenByName string `json:"given_by_name,omitzero"`
	Comment     string `json:"comment,omitzero"  doc:"The person's or the application's."`
	Question    string `json:"question,omitzero" doc:"That the judge was asked."`
	Model       string `json:"model,omitzero"    doc:"The judge's."`
	Reason      string `json:"reason,omitzero"   doc:"The judge's, or the code's."`
	Error       string `json:"error,omitzero"    doc:"Why a monitor's score has no value."`
}

// pendingScore returns the score of a definition, before it has a value.
func pendingScore(definition score.Score) RunScore {
	s := RunScore{Name: definition.Name, Source: FromCEL, Status: Pending}
	switch {
	case definition.Judge != nil:
		s.Source = FromJudge
		s.Question = definition.Judge.Question
		s.Model = definition.Judge.Model
	case definition.Code != "":
		s.Source = FromCode
	}
	return s
}

// settle gives a definition's score its value, or else the error that says why it has none.
func (s *RunScore) settle(value score.Value, failure error) {
	if failure != nil {
		s.Status = Errored
		s.Error = failure.Error()
		return
	}
	s.Status = Scored
	s.Value = &value.Number
	s.Reason = value.Reason
	s.Error = ""
}

// isStorable is false of NaN too.
func isStorable(value float64) bool { return math.Abs(value) <= maxValue }

// Record keeps the value that a score's definition has given a run, in place of any earlier
// one. judgeRunID is empty unless a judge gave it. It does nothing if the run has been removed.
// It takes the run's lock.
func Record(tx *db.Tx, scope auth.Scope, runID string, definition score.Score, value score.Value, judgeRunID string) error {
	if err := tx.Lock(db.RunLock(runID)); err != nil {
		return err
	}
	s := pendingScore(definition)
	s.JudgeRunID = judgeRunID
	s.settle(value, nil)
	_, err := put(tx, scope, runID, &s, 0)
	return err
}

// put stores a score in place of its giver's earlier one, and sets its time. It reports
// false if the run has been removed. The write must hold the run's lock, which keeps retention
// away. seq is that of the entry which completed the run, if the score is a monitor's.
func put(tx *db.Tx, scope auth.Scope, runID string, s *RunScore, seq int64) (stored bool, err error) {
	if err := tx.MustHold(db.RunLock(runID)); err != nil {
		return false, err
	}
	s.ScoredAt = db.Now()
	changed, err := tx.Exec(`
		INSERT INTO scores (org_id, project_id, run_id, prompt_name, prompt_version, batch_id,
			name, given_by, source, status, value, notes, judge_run_id, seq, scored_at)
		SELECT org_id, project_id, id, prompt_name, prompt_version, batch_id,
			$3, $4, $5, $6, CAST($7 AS DOUBLE PRECISION), $8, $9, CAST($10 AS BIGINT), CAST($11 AS BIGINT)
		FROM runs WHERE id = $1 AND project_id = $2 AND NOT removing
		ON CONFLICT (run_id, name, given_by) DO UPDATE SET
			source = excluded.source, status = excluded.status, value = excluded.value, notes = excluded.notes,
			judge_run_id = excluded.judge_run_id, seq = excluded.seq, scored_at = excluded.scored_at`,
		runID, scope.ProjectID, s.Name, s.GivenBy, s.Source, s.Status, s.Value, db.JSON(&s.Notes), s.JudgeRunID, seq, db.Time(&s.ScoredAt))
	return changed > 0, err
}

const scoreColumns = `name, source, status, value, given_by, notes, judge_run_id, scored_at`

// fields returns the fields that scoreColumns are scanned to.
func (s *RunScore) fields() []any {
	return []any{&s.Name, &s.Source, &s.Status, &s.Value, &s.GivenBy, db.JSON(&s.Notes), &s.JudgeRunID, db.Time(&s.ScoredAt)}
}

func scanScore(row db.Row) (s RunScore, err error) {
	err = row.Scan(s.fields()...)
	return s, err
}

// OfRun returns a page of a run's scores, by name, with a definition's before people's. A runner
// gets its own and the definitions', as other people's comments are not meant for it.
func OfRun(r db.Reader, scope auth.Scope, runID string, page db.Page) (db.List[RunScore], error) {
	if _, err := journal.ReadStatus(r, scope, runID); err != nil {
		return db.List[RunScore]{}, err
	}
	query := db.Select(`SELECT `+scoreColumns+` FROM scores WHERE run_id = $1`, runID).
		If(scope.RunnerID != "", "given_by IN ('', ?)", scope.RunnerID)
	scores, err := db.Fetch(r, scanScore, query.Ascending(`name || '/' || given_by`, page)) // no name has a slash
	return db.Paged(page, scores, func(s RunScore) string { return s.Name + "/" + s.GivenBy }), err
}

// A Filter narrows the scores that are summed up.
type Filter struct {
	Prompt string    `query:"prompt" doc:"A prompt's name."`
	Batch  string    `query:"batch"  doc:"The id of a check, or of a pipeline's batch."`
	Since  time.Time `query:"since"  doc:"Scores given at or after this time."`
}

// narrow adds the filter to a query, in which table is the name of the scores.
func (f Filter) narrow(query *db.Query, table string) *db.Query {
	return query.
		If(f.Prompt != "", table+".prompt_name = ?", f.Prompt).
		If(f.Batch != "", table+".batch_id = ?", f.Batch).
		If(!f.Since.IsZero(), table+".scored_at >= ?", db.Time(&f.Since))
}
