package retention_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/project/run/retention"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

func TestRetentionRemovesBlobsWithTheirRuns(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Provider("fake", llmtest.OpenAIChat, callsOnce)
	start := func() Reply {
		return in.Do("POST /runs?wait=1m", `{"prompt": %s}`, Asks("long {}", Tools(LongTool(t, "long", "get", Lines(200)))))
	}
	start()
	large, continued := start(), start()
	err := in.DB.Write(t.Context(), db.InstallLock(), func(tx *db.Tx) (err error) {
		for i := 0; i < 3 && err == nil; i++ { // more than one write removes
			_, err = tx.Exec(`INSERT INTO run_blobs (org_id, project_id, run_id, id, data) VALUES ('', '', $1, $2, $3)`,
				large.Field("id"), fmt.Sprint(i), make([]byte, 4<<20))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	cutoff := db.Now().Add(time.Millisecond)
	for db.Now().Before(cutoff) { // stored times are in milliseconds
		in.Get(continued.Path())
	}
	in.Do("POST "+continued.Path()+"/messages?wait=1m", `{"content": "More"}`)

	if err := retention.BeginRemoval(t.Context(), in.DB, cutoff); err != nil {
		t.Fatal(err)
	}
	in.Send("POST "+large.Path()+"/messages", `{"content": "More"}`).Refused(404, "run")
	in.Send("POST "+large.Path()+"/fork", `{"round": 1}`).Refused(404, "run")
	in.Get("/runs").Has("items.#", "2")

	removeOld(t, in, cutoff, 2)
	wantRows(t, in, 1, "runs", "run_blobs")
	if got := in.Get(continued.Path() + "/calls/" + continued.CallID(0) + "/result").Body; got != Lines(200) {
		t.Errorf("the run that stays has the result %q", got)
	}
}
