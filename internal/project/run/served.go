package run

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file is for prompts that are served as models, whose callers keep the conversation.

// A Serving is the run of one request.
type Serving struct {
	prompt.Prepared
	Variables prompt.Variables
	Metadata  jsontext.Value
	History   string // identifies the caller's conversation, for FindAnswer
}

// Serve queues the run that prepare describes, unless the key has one already.
func (s *Service) Serve(ctx context.Context, scope auth.Scope, key Key, prepare func() (Serving, error)) (id string, created bool, err error) {
	return s.startOnce(ctx, scope, key, pool.Interactive, func() (Draft, error) {
		serving, err := prepare()
		if err != nil {
			return Draft{}, err
		}
		return s.draft(ctx, scope, outset{
			Summary:  Summary{Metadata: serving.Metadata, Served: true},
			prepared: serving.Prepared, variables: serving.Variables, history: serving.History,
		})
	})
}

// Work is what was done for a served request.
type Work struct {
	Summary
	Turns []loop.Turn
}

// Work returns a served run as it was when it completed. It leaves the input unread,
// which in each run of a conversation repeats all the earlier ones.
func (s *Service) Work(ctx context.Context, scope auth.Scope, id string) (Work, error) {
	run, err := open(s.DB.Read(ctx), scope, id)
	if err != nil {
		return Work{}, err
	}
	if run.Served {
		entries, err := entriesAfter(s.DB.Read(ctx), id, 1)
		if err != nil {
			return Work{}, err
		}
		run.conversation.AddInput()
		for _, e := range entries {
			if run.apply(e); e.Status == Completed {
				return Work{Summary: run.Summary, Turns: run.conversation.Exchanges[0].Turns}, nil
			}
		}
	}
	return Work{}, fault.NotFound("chat completion", id)
}

// FindAnswer returns the id of the served run that gave an answer after
// a history. If there are several, any could be another user's, and it returns none.
func (s *Service) FindAnswer(ctx context.Context, scope auth.Scope, history, answer string) (string, error) {
	ids, err := s.DB.Read(ctx).Strings(`SELECT id FROM runs WHERE answer_digest = $1 AND project_id = $2 LIMIT 2`,
		s.answerDigest(history, answer), scope.ProjectID)
	if len(ids) != 1 {
		return "", err
	}
	return ids[0], err
}

// indexAnswer is part of each write that leaves a run inactive. It takes in runs that
// used no tools too, so that their callers are never given the rounds of another.
func (s *Service) indexAnswer(tx *db.Tx, run *state) error {
	if !run.Served || run.Status != Completed || run.StopReason == loop.StopToolCalls || len(run.conversation.Exchanges) > 1 {
		return nil
	}
	_, err := tx.Exec(`UPDATE runs SET answer_digest = $2 WHERE id = $1`, run.ID, s.answerDigest(run.history, run.Output))
	return err
}

// answerDigest takes only an answer's last line, as a stream has the texts of
// earlier turns before it.
func (s *Service) answerDigest(history, answer string) string {
	answer = strings.TrimSpace(answer)
	return s.Vault.Digest([]byte(history + strings.TrimSpace(answer[strings.LastIndexByte(answer, '\n')+1:])))
}
