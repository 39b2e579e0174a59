package repair

import (
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// These patterns read the errors that release 0.1 stored for a call's attempts. Elsewhere
// nothing is recognised by the text of a message. Here that is sound, and the only way:
// 0.1 stored no kind of failure, and the wording of a released version cannot change.
var (
	unsentOrAnswered = regexp.MustCompile(`^(the request could not be sent|HTTP \d{3})`)
	gatewayTimeout   = regexp.MustCompile(`^HTTP (504|524)`)
)

// gotNoAnswer reports whether an error of release 0.1 is that of an attempt which was
// sent, and may have taken effect.
func gotNoAnswer(failure string) bool {
	if failure == "" {
		return false
	}
	return gatewayTimeout.MatchString(failure) || !unsentOrAnswered.MatchString(failure)
}

// UpgradeRetries leaves to a person each write that release 0.1 was about to send again,
// under its tool's retry policy, after an attempt that got no answer. It is a step of
// the upgrade, and runs once, before any worker.
func UpgradeRetries(tx *db.Tx, runs *engine.Service) error {
	active, err := findAll(tx.Reader, `status IN ('queued', 'running')`)
	if err != nil {
		return err
	}
	for _, r := range active {
		if err := upgradeRetries(tx, runs, r); err != nil {
			return err
		}
	}
	return nil
}

func upgradeRetries(tx *db.Tx, runs *engine.Service, r scopedID) error {
	state, err := journal.Open(tx.Reader, r.scope, r.id)
	if err != nil {
		return err
	}
	entries, err := journal.EntriesAfter(tx.Reader, r.id, 0)
	if err != nil {
		return err
	}
	// The state has only a call's last error, and any of its attempts counts.
	unanswered := map[string]string{} // the error of such an attempt, by the call's id
	for _, e := range entries {
		state.Apply(e)
		for _, call := range e.Calls {
			if call.Status == loop.Pending && gotNoAnswer(call.Error) {
				unanswered[call.ID] = call.Error
			}
		}
	}
	var unknown []loop.Call
	for _, call := range state.LastRound() {
		if call.Status != loop.Pending || unanswered[call.ID] == "" {
			continue
		}
		policy, isWrite := state.Plan.WritePolicy(call.Name)
		if isWrite && !policy.Idempotent {
			call.Status = loop.OutcomeUnknown
			call.Error = unanswered[call.ID]
			unknown = append(unknown, call)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	return runs.Append(tx, state, journal.Entry{Calls: unknown})
}
