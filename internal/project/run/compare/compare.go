// Package compare owns the comparison of two runs: what they were started with that
// differs, and the first step at which they part.
package compare

import (
	"maps"
	"reflect"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Comparison says how two runs differ: in what they were given, and in what they did.
type Comparison struct {
	Left            run.Summary `json:"left"`
	Right           run.Summary `json:"right"`
	Changed         []string    `json:"changed"                   enum:"prompt,model,variables,messages" doc:"What the runs were started with that differs."`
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
	return Comparison{Left: left.ViewSummary(), Right: right.ViewSummary(), Changed: changed, FirstDifference: firstDifference(left, right)}, nil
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
