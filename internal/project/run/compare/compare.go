// Package compare owns the comparison of two runs: what they were started with that
// differs, and the first step at which they part.
package compare

import (
	"cmp"
	"errors"
	"maps"
	"reflect"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Comparison says how two runs differ: in what they were given, and in what they did.
type Comparison struct {
	Left            run.Summary `json:"left"`
	Right           run.Summary `json:"right"`
	Changed         []string    `json:"changed"                   enum:"prompt,model,variables,messages,files" doc:"What the runs were started with that differs."`
	FirstDifference *Difference `json:"first_difference,omitzero" doc:"Absent if the runs have done the same, so far."`
}

// Runs compares any two runs of a project, which may still be active. Ids, times and
// costs do not count as differences.
func Runs(r db.Reader, scope auth.Scope, leftID, rightID string) (Comparison, error) {
	left, leftScript, err := load(r, scope, leftID)
	if err != nil {
		return Comparison{}, err
	}
	right, rightScript, err := load(r, scope, rightID)
	if err != nil {
		return Comparison{}, err
	}
	var changed []string
	if !reflect.DeepEqual(leftScript.Document, rightScript.Document) {
		changed = append(changed, "prompt")
	}
	if left.Model != right.Model {
		changed = append(changed, "model")
	}
	if !maps.EqualFunc(leftScript.Variables, rightScript.Variables, rawjson.Same) {
		changed = append(changed, "variables")
	}
	if !reflect.DeepEqual(leftScript.Messages, rightScript.Messages) {
		changed = append(changed, "messages")
	}
	if !sameFiles(leftScript.Files, rightScript.Files) {
		changed = append(changed, "files")
	}
	texts := wholeTexts{reader: r, leftID: leftID, rightID: rightID}
	difference := firstDifference(left, right, texts.same)
	return Comparison{Left: left.ViewSummary(), Right: right.ViewSummary(), Changed: changed, FirstDifference: difference}, texts.err
}

// wholeTexts compares the results of two runs, however much of each the model was shown.
type wholeTexts struct {
	reader          db.Reader
	leftID, rightID string
	err             error // of the first reading that has failed
}

// same is a textTest. It reads blobs only if their ids and sizes do not settle the matter.
func (w *wholeTexts) same(left, right loop.Call) bool {
	if left.Size() != right.Size() {
		return false
	}
	if !left.Whole.IsZero() && left.Whole.ID == right.Whole.ID {
		return true
	}
	return w.read(w.leftID, left) == w.read(w.rightID, right)
}

func (w *wholeTexts) read(runID string, call loop.Call) string {
	text, err := journal.WholeText(w.reader, runID, call.Text(), call.Whole)
	if errors.Is(err, loop.ErrNoBlob) {
		return call.Text()
	}
	w.err = cmp.Or(w.err, err)
	return text
}

// load returns a run's state and its script. The script's document is without its model,
// so that another model does not count as another prompt.
func load(r db.Reader, scope auth.Scope, id string) (*journal.State, journal.Script, error) {
	state, err := journal.Load(r, scope, id)
	if err != nil {
		return nil, journal.Script{}, err
	}
	script, err := state.Script()
	script.Document.Model = ""
	return state, script, err
}
