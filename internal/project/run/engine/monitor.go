package engine

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file stores the jobs that monitors need, in the writes that make them necessary.
// Package scoring works on them, so that no run waits for its scores.

// A MonitorJob says that a run which a monitor has sampled has answered, or that a monitor's
// judge has ended. Its JSON form is stored.
type MonitorJob struct {
	OrgID     string `json:"org_id"`
	ProjectID string `json:"project_id"`
	RunID     string `json:"run_id"` // of the run that is scored

	// It has one of these.
	Seq        int64  `json:"seq,omitzero"` // of the entry with which the run answered
	JudgeRunID string `json:"judge_run_id,omitzero"`
}

// Kind implements river.JobArgs.
func (MonitorJob) Kind() string { return "monitor" }

// Scope returns the run's org and project.
func (j MonitorJob) Scope() auth.Scope { return auth.Scope{OrgID: j.OrgID, ProjectID: j.ProjectID} }

// sample says in a run's first entry whether its prompt's monitor is to score it. A monitor is
// about a prompt in use, so it passes over checks and recorded runs.
func (s *Service) sample(first *journal.Entry, p Params, runID string) {
	monitor := p.Prompt.Document.Monitor
	isInUse := p.Recording == nil && !p.Purpose.InCheck() && p.Purpose.SideRun == ""
	if monitor == nil || !isInUse {
		return
	}
	if s.NoMonitors {
		first.Warnings = append(slices.Clip(first.Warnings), "the prompt's monitor scores only the runs that are started on a server")
		return
	}
	first.Monitored = monitor.Samples(runID)
}

// notifyMonitor adds the job that an entry calls for, if any. The state has the entry applied.
//
// A served run that completes by handing calls to its caller does so without a turn. It has
// no answer to score: that comes in the run of the caller's next request.
func (s *Service) notifyMonitor(tx *db.Tx, state *journal.State, e journal.Entry) error {
	hasAnswered := e.Status == run.Completed && e.Turn != nil
	isMonitorsJudge := state.SideRun == run.Judge && !isOwned(state)
	j := MonitorJob{OrgID: state.Scope.OrgID, ProjectID: state.Scope.ProjectID}
	switch {
	case state.Monitored && hasAnswered:
		j.RunID = state.ID
		j.Seq = state.Seq
	case isMonitorsJudge && e.StopsRun():
		j.RunID = state.OfRun
		j.JudgeRunID = state.ID
	default:
		return nil
	}
	return s.Jobs.Add(tx, pool.Batch, j)
}
