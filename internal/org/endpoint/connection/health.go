package connection

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// sameFailureFor is how long a failure that repeats is not stored again. It spares a write
// for each call of an outage.
const sameFailureFor = time.Minute

// noteCall updates the endpoint's last failure from the outcome of an attempt at a call. A
// tool that turns down one call, as for an id that it does not know, shows that the server works.
func (c *Conn) noteCall(ctx context.Context, toolName string, err error) error {
	if err != nil {
		failure, ok := errors.AsType[*tool.Failure](err)
		switch {
		case !ok:
			return nil // nothing was sent
		case failure.Kind == tool.SignedOut:
			return nil // the login shows it
		case c.record.Auth.PerPerson:
			return nil // it may be this person's alone, and its text is not for others
		case failure.Kind != tool.Refused || failure.AccessRefused:
			return c.noteFailedCall(ctx, fmt.Errorf("%s: %w", toolName, failure))
		}
	}
	if !c.serverFailing.Load() {
		return nil
	}
	return c.noteSuccess(ctx)
}

func (c *Conn) noteFailedCall(ctx context.Context, cause error) error {
	failure := record.Failure{In: endpoint.Calling, Err: cause, OfServer: true}
	last, err := c.record.ReadReport(c.pool.DB.Read(context.WithoutCancel(ctx)))
	if err != nil {
		return err
	}
	if last.Error == failure.Text() && time.Since(last.FailedAt) < sameFailureFor {
		return nil
	}
	return c.noteFailure(ctx, failure)
}

// noteFailedDiscovery is noteFailure for a discovery or a test, whose error was at that stage.
// That one admin's own login is missing or refused says nothing of the endpoint.
func (c *Conn) noteFailedDiscovery(ctx context.Context, stage tool.Stage, failure record.Failure) error {
	if c.record.Auth.PerPerson && stage == tool.StageSignIn {
		return nil
	}
	return c.noteFailure(ctx, failure)
}

func (c *Conn) noteFailure(ctx context.Context, failure record.Failure) error {
	return c.note(ctx, func(tx *db.Tx) error { return c.record.SetFailure(tx, failure) })
}

func (c *Conn) noteSuccess(ctx context.Context) error { return c.note(ctx, c.record.ClearFailure) }

// note writes what an attempt has shown of the endpoint's health. It shows nothing if the
// caller gave up on it, or if the endpoint has been changed since.
func (c *Conn) note(ctx context.Context, write func(*db.Tx) error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil
	}
	return c.pool.DB.Write(context.WithoutCancel(ctx), c.record.Lock(), func(tx *db.Tx) error {
		current, err := c.record.IsCurrent(tx.Reader)
		if err != nil || !current {
			return err
		}
		return write(tx)
	})
}

// isOfServer reports whether a call would have met the same error as discover did. For an
// http endpoint it would not, as discovery reads only the document.
func (c *Conn) isOfServer(discoveryErr error) bool {
	stage := failedStage(discoveryErr)
	return c.record.Kind != endpoint.HTTP && stage != "" && stage != tool.StageDiscovery
}
