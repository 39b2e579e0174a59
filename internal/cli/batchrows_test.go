package cli_test

import (
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/charmap"

	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
)

func TestBatchReadsOnlyANamedCharsetAndSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	e, fake, pipeline := shouting(t, func(llmtest.Request) *llmtest.Turn { return nil })
	text, err := charmap.Windows1251.NewEncoder().String("q,n\nГде моя посылка,10\nbob,20\nTotal,30\n")
	if err != nil {
		t.Fatal(err)
	}
	rows := file(t, "rows.csv", text)
	e.run(t, "batch", pipeline, rows).exits(2, "line 2: the text here is not UTF-8", "--charset")
	if len(fake.Requests()) > 0 {
		t.Fatal("the model was asked")
	}
	e.run(t, "batch", pipeline, rows, "--charset", "windows-1252", "--try", "1").exits(0) // the wrong one, as the trial shows
	out := e.run(t, "batch", pipeline, rows, "--charset", "windows-1251", "--format", "jsonl").exits(0, `rows.csv: line 4: "Total, 30" is left out`).stdout
	if got := gjson.Get(out, "..#.answer").Raw; got != `["ГДЕ МОЯ ПОСЫЛКА","BOB"]` {
		t.Error(got)
	}
}
