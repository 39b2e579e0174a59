package run

import (
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// How release 0.1 worded the failures of a call, whose kind it did not store.
var (
	unsentOrAnswered = regexp.MustCompile(`^(the request could not be sent|HTTP \d{3})`)
	gatewayTimeout   = regexp.MustCompile(`^HTTP (504|524)`)
)

// UpgradeRetries gives a person each write that release 0.1 was about to send again,
// under retry, after an attempt that got no answer.
func (s *Service) UpgradeRetries(tx *db.Tx) error {
	runs, err := findAll(tx.Reader, `status IN ('queued', 'running')`)
	if err != nil {
		return err
	}
	for _, r := range runs {
		if err := s.upgradeRetriesOf(tx, r); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) upgradeRetriesOf(tx *db.Tx, r scopedID) error {
	run, err := open(tx.Reader, r.scope, r.id)
	if err != nil {
		return err
	}
	entries, err := entriesAfter(tx.Reader, r.id, 0)
	if err != nil {
		return err
	}
	unanswered := map[string]string{} // the error of such an attempt, by the call's id
	for _, e := range entries {
		run.apply(e)
		for _, call := range e.Calls {
			if call.Status == loop.Pending && gotNoAnswer(call.Error) {
				unanswered[call.ID] = call.Error
			}
		}
	}
	var doubted []loop.Call
	for _, call := range run.openRound() {
		policy, isWrite := run.plan.WritePolicy(call.Name)
		if isWrite && !policy.Idempotent && call.Status == loop.Pending && unanswered[call.ID] != "" {
			call.Status, call.Error = loop.OutcomeUnknown, unanswered[call.ID]
			doubted = append(doubted, call)
		}
	}
	if doubted == nil {
		return nil
	}
	return s.append(tx, run, entry{Calls: doubted})
}

func gotNoAnswer(failure string) bool {
	return failure != "" && (!unsentOrAnswered.MatchString(failure) || gatewayTimeout.MatchString(failure))
}
