package engine

import (
	"context"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file finds a served run by what it said. The caller of a served prompt keeps the
// conversation, and sends an earlier reply back with no id.

// FindByOutput returns the id of the served run that gave an output after a history (see
// Params.History), or nothing. If there are several, any could be another user's, so it
// returns none of them.
func (s *Service) FindByOutput(ctx context.Context, scope auth.Scope, history, output string) (string, error) {
	ids, err := s.DB.Read(ctx).Strings(`SELECT id FROM runs WHERE answer_digest = $1 AND project_id = $2 LIMIT 2`,
		s.outputDigest(history, output), scope.ProjectID)
	if err != nil || len(ids) != 1 {
		return "", err
	}
	return ids[0], nil
}

// indexOutput is part of each write that leaves a run inactive. It takes in runs that
// used no tools too, so that their callers are never given the rounds of another run.
func (s *Service) indexOutput(tx *db.Tx, state *journal.State) error {
	if !state.Served || state.Status != run.Completed {
		return nil
	}
	if state.StopReason == loop.StopToolCalls {
		return nil // the ids of its calls name the run
	}
	if len(state.Conversation.Exchanges) > 1 {
		return nil // it has been continued, and its caller never saw this output
	}
	_, err := tx.Exec(`UPDATE runs SET answer_digest = $2 WHERE id = $1`, state.ID, s.outputDigest(state.History, state.Output))
	return err
}

// outputDigest takes only an output's last line, as a stream has the texts of earlier
// turns before it. Digests are stored, so this must not change.
func (s *Service) outputDigest(history, output string) string {
	output = strings.TrimSpace(output)
	lastLine := output[strings.LastIndexByte(output, '\n')+1:]
	return s.Vault.Digest([]byte(history + strings.TrimSpace(lastLine)))
}
