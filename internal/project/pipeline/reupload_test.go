package pipeline_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// startPayroll publishes a pipeline that has payer play each row.
func startPayroll(t *testing.T) (*Install, *Backend) {
	backend := StartBackend(t)
	in, _ := start(t, payer, Pipeline(pays("answer", "{{q}}", backend.URL+"/pay", "end")))
	return in, backend
}

func TestAnyEditsOfASourcePayEachRowOnce(t *testing.T) {
	in, backend := startPayroll(t)
	random := rand.New(rand.NewPCG(1, 2))
	var all, file []string
	for round := range 6 {
		for range 8 {
			all = append(all, fmt.Sprintf("%d done%[1]d", len(all)))
		}
		file = slices.DeleteFunc(slices.Clone(all[:len(all)-8]), func(string) bool { return random.IntN(4) == 0 })
		kept := len(file)
		file = append(file, all[len(all)-8:]...)
		random.Shuffle(len(file), func(i, j int) { file[i], file[j] = file[j], file[i] })

		batch := in.Upload("source=list", file...).Has("counts.finished", fmt.Sprint(len(file)), "tokens", "1920", "estimated_rest_tokens", "0")
		if round > 0 {
			batch.Has("kept_rows", fmt.Sprint(kept))
		}
		rows := in.Get(tasks + "?limit=100&batch=" + batch.Field("id"))
		for i, row := range file {
			rows.Has(fmt.Sprintf("items.%d.fields.answer", i), strings.Fields(row)[1])
		}
		wantPayments(t, backend, len(all))
	}
}

func TestABatchWithNoLineageIsContinuedByItsName(t *testing.T) {
	in, backend := startPayroll(t)
	first := in.Upload("name=rows.csv", "1 done", "2 fail").Field("id")
	in.Write(func(tx *db.Tx) error {
		return tx.ExecOr(errors.New("no batch has a lineage"), `UPDATE batches SET state = REPLACE(state, '"lineage"', '"unknown"') WHERE state LIKE '%"lineage"%'`)
	})
	in.Upload("name=rows.csv&source=s", "1 done", "2 done").Has("continues", first, "counts.finished", "2", "wrote", "true")
	wantPayments(t, backend, 2)
}

func TestARowThatHasLeftItsSourceIsNotBegun(t *testing.T) {
	in, backend := startPayroll(t)
	first := in.Upload("source=s&try=1", "1 done", "2 done", "3 done", "4 done").BatchPath()
	in.Upload("source=s", "1 done", "3 done").Has("counts.finished", "2")
	in.Get(first).Has("message", "~a later upload", "counts.pending", "2", "counts.cancelled", "1")
	wantPayments(t, backend, 2)

	in.Send("POST "+tasks+"?send_again=true", `[{"q": "1 done"}]`).Refused(422, "source")
	in.Do("POST /pipelines", strings.Replace(Pipeline(answers("end")), `["q"]`, `["q", {"name": "more", "optional": true}]`, 1))
	in.Send("POST "+tasks+"?source=s&keep_finished=true", `[{"q": "1 done"}]`).Refused(409, "inputs have changed")
}

func TestARowThatMayHaveBeenEditedCannotBeRetriedInItsOldBatch(t *testing.T) {
	in, backend := startPayroll(t)
	old := in.Upload("source=s&try=2", "1 paid", "fail", "3 paid").Has("counts.failed", "1", "counts.pending", "1").BatchPath()
	in.Upload("source=s", "2 paid", "1 paid", "3 done", "4 paid").Has("counts.finished", "4")
	in.Do("POST "+old+"/retry", "")
	in.Do("POST "+old+"/resume?wait=1m", `{"try": 0}`).Has("counts.cancelled", "2")
	wantPayments(t, backend, 4)
}

func TestTheNextListUnderOneNameLeavesRowsUnderReviewAlone(t *testing.T) {
	backend := StartBackend(t)
	in, _ := start(t, payer, Pipeline(pays("answer", "{{q}}", backend.URL+"/pay", "r"), Review("r")))
	monday := in.Upload("source=s", "1 paid", "2 paid").BatchPath()
	in.Upload("source=s", "3 paid", "4 paid").Has("waiting_runs", "0")
	in.Upload("source=s", "5 paid").Has("waiting_runs", "0")
	in.Get(monday).Has("counts.in_progress", "2")
	wantPayments(t, backend, 5)
}
