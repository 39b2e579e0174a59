package scoring

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/project/score"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file scores the runs that a prompt's monitor has sampled.
//
// A job may come twice, and the jobs of a continued run in any order. So each score keeps the seq
// of the answer that it is for, and only a later answer replaces it. A judge is stored in the same
// write as its pending score, which makes it the only one for that answer.

// monitorPrograms is how many of its interpreters a process lends to monitors at once.
const monitorPrograms = 1

var errBusy = fault.Overloaded("it was passed over, as batch work has taken half of the queue (--max-queued-runs)")

func (s *Service) workOnMonitor(ctx context.Context, j engine.MonitorJob) error {
	if j.JudgeRunID != "" {
		return s.recordVerdict(ctx, j)
	}
	subject, monitor, err := s.subjectOf(ctx, j)
	if fault.Is(err, fault.KindNotFound) { // retention has removed the run
		return nil
	}
	if err != nil {
		return err
	}
	var failures []error
	for _, definition := range monitor.Scores {
		failures = append(failures, s.scoreAnswer(ctx, j, definition, subject))
	}
	return errors.Join(failures...)
}

// subjectOf returns a job's run as it was when it answered, and the monitor that it started with.
func (s *Service) subjectOf(ctx context.Context, j engine.MonitorJob) (Subject, *score.Monitor, error) {
	state, err := journal.LoadAsOf(s.Runs.DB.Read(ctx), j.Scope(), j.RunID, j.Seq)
	if err != nil {
		return Subject{}, nil, err
	}
	var origin run.Origin
	err = json.Unmarshal(state.Origin, &origin)
	return Subject{Run: state.View(), Variables: origin.Variables}, origin.Document.Monitor, err
}

// scoreAnswer stores one score of a job's run, or starts its judge. An error that it returns is
// the server's own, and the job is then tried again.
func (s *Service) scoreAnswer(ctx context.Context, j engine.MonitorJob, definition score.Score, subject Subject) error {
	if done, err := isScored(s.Runs.DB.Read(ctx), j, definition.Name); done || err != nil {
		return err
	}
	var (
		value   score.Value
		judge   engine.Prepared
		failure error
	)
	if definition.Judge != nil {
		params := engine.Params{Priority: pool.Batch, Purpose: run.Purpose{SideRun: run.Judge, OfRun: j.RunID}}
		judge, failure = s.PrepareJudge(ctx, j.Scope(), definition, subject, params)
	} else {
		value, failure = s.computeSparingly(ctx, j, definition, subject)
	}
	if err := ownError(ctx, failure); err != nil {
		return err
	}
	return s.Runs.DB.Write(ctx, db.RunLock(j.RunID), func(tx *db.Tx) error {
		if done, err := isScored(tx.Reader, j, definition.Name); done || err != nil {
			return err
		}
		result := pendingScore(definition)
		if definition.Judge != nil && failure == nil {
			return s.startJudge(tx, j, result, judge)
		}
		result.settle(value, failure)
		_, err := put(tx, j.Scope(), j.RunID, &result, j.Seq)
		return err
	})
}

// ownError returns a failure that says nothing about the score, or else nil.
func ownError(ctx context.Context, failure error) error {
	if _, isFault := errors.AsType[*fault.Error](failure); isFault && !db.Unavailable(failure) {
		return ctx.Err() // the fault may only be that of being interrupted
	}
	return failure
}

// isScored reports whether the run has a score of that name for the job's answer, or for a later one.
func isScored(r db.Reader, j engine.MonitorJob, name string) (bool, error) {
	return db.Column[bool](r.Row(`
		SELECT EXISTS (SELECT 1 FROM scores WHERE run_id = $1 AND name = $2 AND given_by = '' AND seq >= $3)`, j.RunID, name, j.Seq))
}

// isBusy reports whether monitors must add no more slow work. They count toward the limit on
// unfinished batch runs, so they leave half of that to users.
func (s *Service) isBusy() bool { return s.Runs.Jobs.Backlog(pool.Batch) > s.Runs.MaxQueued/2 }

// computeSparingly is Compute, but leaves the queue and the interpreters to users' runs.
func (s *Service) computeSparingly(ctx context.Context, j engine.MonitorJob, definition score.Score, subject Subject) (score.Value, error) {
	if definition.Code != "" {
		if s.isBusy() {
			return score.Value{}, errBusy
		}
		select {
		case s.monitorSlots <- struct{}{}:
			defer func() { <-s.monitorSlots }()
		case <-ctx.Done():
			return score.Value{}, ctx.Err()
		}
	}
	return s.Compute(ctx, j.Scope(), definition, subject)
}

// startJudge stores a judge's run with its pending score, or else why there is no room for it.
func (s *Service) startJudge(tx *db.Tx, j engine.MonitorJob, result RunScore, judge engine.Prepared) error {
	if s.isBusy() {
		result.settle(score.Value{}, errBusy)
	} else {
		result.JudgeRunID = judge.ID()
	}
	stored, err := put(tx, j.Scope(), j.RunID, &result, j.Seq)
	if err != nil || !stored || result.Status != Pending {
		return err
	}
	return s.Runs.Begin(tx, judge)
}

// recordVerdict gives a score what its judge has come to, unless a later answer has another judge
// by now. A value is final, but an error gives way if someone retries the judge's run.
func (s *Service) recordVerdict(ctx context.Context, j engine.MonitorJob) error {
	return s.Runs.DB.Write(ctx, db.RunLock(j.RunID), func(tx *db.Tx) error {
		var result RunScore
		var seq int64
		err := tx.Row(`SELECT `+scoreColumns+`, seq FROM scores WHERE run_id = $1 AND judge_run_id = $2 AND status <> 'scored'`,
			j.RunID, j.JudgeRunID).Scan(append(result.fields(), &seq)...)
		if db.NoRows(err) {
			return nil
		}
		if err != nil {
			return err
		}
		judge, _, err := engine.Snapshot(tx.Reader, j.Scope(), j.JudgeRunID) // in the write, so that an older job cannot undo a newer
		switch {
		case fault.Is(err, fault.KindNotFound):
			result.settle(score.Value{}, errors.New("the judge's run was removed before its verdict was read"))
		case err != nil:
			return err
		case judge.Status.Active(): // it has been retried, and will have another job
			return nil
		default:
			result.settle(ReadVerdict(judge))
		}
		_, err = put(tx, j.Scope(), j.RunID, &result, seq)
		return err
	})
}
