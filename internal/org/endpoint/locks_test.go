package endpoint_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

// These tests are of writes that overlap, which only those on PostgreSQL do.

func passOn(next http.Handler) http.Handler { return next }

func orgLock(in *Install) db.Lock {
	in.TB.Helper()
	id, err := db.Column[string](in.DB.Read(in.TB.Context()).Row(`SELECT id FROM orgs`))
	if err != nil {
		in.TB.Fatal(err)
	}
	return db.OrgLock(id)
}

func TestOfTwoEndpointsWithOneNameTheSecondIsRefused(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		peer := in.StartPeer()
		endpoint := fmt.Sprintf(`{"name": "e", %s}`, start(t, passOn))

		in.InTurn(orgLock(in),
			func() { in.Do("POST /endpoints", endpoint) },
			func() { peer.Send("POST /endpoints", endpoint).Refused(409, "exists already") })
		in.Get("/endpoints").Has(`items.#(name=="e")#|#`, "1")
	})
}

func TestAnEditDoesNotUndoAnotherThatIsMadeMeanwhile(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		peer := in.StartPeer()
		in.Do("POST /endpoints", `{"name": "e", %s}`, start(t, passOn))

		in.InTurn(orgLock(in),
			func() { in.Do("PATCH /endpoints/e", `{"active": false}`) },
			func() { peer.Send("PATCH /endpoints/e", `{"name": "f"}`).Refused(409, "changed meanwhile") })
		peer.Get("/endpoints/e").Has("active", "false")
	})
}

func TestASignInWakesACallThatHasOnlyJustBegunToWait(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		peer := in.StartPeer()
		issuer := signedIn(t, in, start)
		in.Do("DELETE /endpoints/e/oauth", "")
		in.Model(Calls(`getOrder {"id": 7}`), Says("Done."))
		callback := issuer.SignIn(t, beginSignIn(peer))

		var path string
		in.InTurn(db.KeyLock("login", in.Get("/endpoints/e").Field("id")),
			func() { path = in.Run(Bind("e")).Path() },
			func() { comeBack(peer, callback) })
		in.Await(path, "status", "completed").Has("tool_calls.0.status", "ok")
	})
}

func TestACallDoesNotWaitForASignInThatHasJustEnded(t *testing.T) {
	forEachKind(t, func(t *testing.T, in *Install, start kind) {
		peer := in.StartPeer()
		var holdsNextCall atomic.Bool
		sent, refuse := make(chan struct{}), make(chan struct{})
		issuer := signedIn(t, in, start, func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				// An earlier session of MCP may open its stream, or end, at any time.
				isCall := r.Method != http.MethodDelete && r.Header.Get("Accept") != "text/event-stream"
				if isCall && holdsNextCall.CompareAndSwap(true, false) {
					close(sent)
					<-refuse
				}
				next.ServeHTTP(w, r)
			})
		})
		in.Model(Calls(`getOrder {"id": 7}`), Says("Done."))
		holdsNextCall.Store(true)
		run := in.Do("POST /runs", `{"prompt": %s}`, Prompt(Bind("e")))

		// The call learns that it needs a login, and cannot record that until someone has signed in.
		<-sent
		commit := dbtest.Hold(t, in.StartPeer().DB, db.RunLock(run.Field("id")), nil)
		issuer.RevokeLogins()
		close(refuse)
		dbtest.AwaitBlocked(t, in.DB, 1)
		signIn(peer, issuer)
		commit()
		in.Await(run.Path(), "status", "completed").Has("tool_calls.0.status", "ok")
	})
}
