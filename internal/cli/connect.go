package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
)

// serverFlags name a running server.
type serverFlags struct {
	server, token string
}

func (f *serverFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.server, "server", "", "the `URL` of a Toolroom server to do the work")
	flags.StringVar(&f.token, "token", "", "an API `TOKEN` of that server; better given as TOOLROOM_TOKEN")
}

// client returns a client of the server, for a project or, given "", the default one.
func (f *serverFlags) client(p Process, project string) (*client.Client, error) {
	if _, err := egress.ParseURL(f.server); err != nil {
		return nil, fault.Invalid("--server", "%v", err)
	}
	token := cmp.Or(f.token, p.Getenv("TOOLROOM_ADMIN_TOKEN"))
	if token == "" {
		return nil, fault.Invalid("--token", "is required with --server; set TOOLROOM_TOKEN")
	}
	// A redirect would turn a POST into a GET, and could take the token elsewhere.
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client.Client{BaseURL: f.server, Token: token, Project: project, HTTP: &http.Client{CheckRedirect: noRedirects}}, nil
}

// connectFlags say where a command's work is done: on a server, or in this process.
type connectFlags struct {
	installFlags
	serverFlags
	project string
}

func (f *connectFlags) register(flags *pflag.FlagSet) {
	f.serverFlags.register(flags)
	flags.StringVar(&f.project, "project", "", "the project's `NAME`, if it is not default")
	flags.StringVar(&f.dataDir, "data", "", "a data `DIR` to use and keep the run in; by default nothing is kept")
	f.installFlags.register(flags)
}

// keepsRuns reports whether a run outlives the command.
func (f *connectFlags) keepsRuns() bool { return f.server != "" || f.dataDir != "" }

// withClient calls use with a client of the server or, if there is none, of an
// install in this process, whose options adjust may change.
func (f *connectFlags) withClient(ctx context.Context, p Process, adjust func(*app.Options) error, use func(*client.Client) error) error {
	if f.server != "" {
		api, err := f.client(p, f.project)
		if err != nil {
			return err
		}
		return use(api)
	}
	opts, err := f.options(p, true, slog.LevelWarn)
	if err != nil {
		return err
	}
	if err := adjust(&opts); err != nil {
		return err
	}
	return withOwnInstall(ctx, opts, f.project, use)
}

// withOwnInstall serves an install on loopback for as long as use runs. With no data
// folder in opts, the install is in a temporary one.
func withOwnInstall(ctx context.Context, opts app.Options, project string, use func(*client.Client) error) (err error) {
	if opts.DataDir == "" {
		if opts.DataDir, err = os.MkdirTemp("", "toolroom-"); err != nil {
			return err
		}
		defer os.RemoveAll(opts.DataDir)
	}
	opts.AdminToken = rand.Text()
	opts.Grace = time.Second
	opts.OneCommand = true
	install, err := app.Open(ctx, opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, install.Close()) }()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}

	// The install outlasts an interrupt, so that use can cancel what it has started.
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	served := make(chan error, 1)
	go func() { served <- install.Serve(serving, listener) }()
	direct := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	err = use(&client.Client{BaseURL: "http://" + listener.Addr().String(), Token: opts.AdminToken, Project: project, HTTP: direct})
	stop()
	return errors.Join(err, <-served)
}
