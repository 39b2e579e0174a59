package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/toolroom-dev/toolroom/internal/api"
)

// replyGrace is for the replies that are being written when the work has stopped.
const replyGrace = 2 * time.Second

// Serve works on runs and answers requests until ctx is done. Then it lets the
// attempts in flight end, and leaves the rest for the next start.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	if err := a.queue.Start(context.WithoutCancel(ctx)); err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler:           api.New(a.Config),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(a.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()

	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	a.Runs.Drain()
	err = errors.Join(err, a.queue.Stop())

	replying, cancel := context.WithTimeout(context.WithoutCancel(ctx), replyGrace)
	defer cancel()
	if server.Shutdown(replying) != nil {
		err = errors.Join(err, server.Close())
	}
	return err
}
