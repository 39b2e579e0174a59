package run_test

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestASlowToolHoldsUpNoModelCall(t *testing.T) {
	t.Parallel()
	in := Start(t, func(o *app.Options) { o.Limits.MaxGenerations, o.Limits.MaxToolCalls = 1, 1 })
	backend := StartBackend(t)
	in.Model(Calls("call {}"), Says("Quick."), Says("Slow."))
	slow := in.Begin(Tools(HTTPTool("call", "get", backend.URL+"/held")))
	<-backend.Held

	in.Run().Has("output", "Quick.")
	backend.Release()
	in.Rest(slow).Has("output", "Slow.")
}
