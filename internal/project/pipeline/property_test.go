package pipeline

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/engine"
)

// changingVersions returns a pipeline, and changes of it that add, drop and retype fields and nodes.
func changingVersions(t *testing.T) (all []*version) {
	const text = `
name: p
inputs: [q]
nodes:
- {id: draft, kind: subtask, next: route, fields: [
    {name: a, type: number, source: llm, prompt: $q, editable: true},
    {name: b, type: number, source: llm, prompt: $a},
    {name: note, type: number, source: input},
    {name: c, type: number, source: llm, prompt: $note}]}
- {id: route, kind: gate, next: check, branches: [{when: 'a > 5', next: more}]}
- {id: more, kind: subtask, next: check, fields: [{name: d, type: number, source: llm, prompt: $c}]}
- {id: check, kind: review, on_fail: draft, max_reworks: 1}`
	for i, change := range [][]string{{}, {"name: b", "name: e"}, {"name: d,", "name: e, renamed_from: d,"}, {"name: c, type: number", "name: c, type: short_text"},
		{"source: input", "source: static, value: 1"}, {"more", "other"}, {"source: llm, prompt: $a", "source: input"}} {
		source, err := document.Parse([]byte(strings.NewReplacer(change...).Replace(text)), document.Limits{MaxBytes: 1 << 16, MaxDepth: 20})
		if err != nil {
			t.Fatal(err)
		}
		var doc graph.Document
		if err := source.Decode(&doc); err != nil {
			t.Fatal(err)
		}
		v := &version{versionKey: versionKey{number: i + 1}, prompts: map[string]prompt.Pinned{}}
		for _, node := range doc.Nodes {
			for _, field := range slices.DeleteFunc(slices.Clone(node.Fields), func(f graph.Field) bool { return f.Prompt == nil }) {
				message := prompt.Message{Content: prompt.Content{{Text: "{{" + field.Prompt.Reference[1:] + "}}"}}}
				v.prompts[field.Name] = prompt.Pinned{Document: prompt.Document{Messages: []prompt.Message{message}}}
			}
		}
		var faults []error
		if v.Graph, faults = graph.Compile(doc, v.prompts, tool.NewCompiler(20)); faults != nil {
			t.Fatal(faults)
		}
		all = append(all, v)
	}
	return all
}

// A world plays the feeder, the runs and the people of one task.
type world struct {
	*task
	t       *testing.T
	random  *rand.Rand
	started map[string]bool
}

// feed starts or resumes the runs that the task is due for.
func (w world) feed() {
	w.begin()
	for _, field := range w.dueFields() {
		if a := w.Attempts[field.Name]; a != nil {
			a.Resume = false
			continue
		}
		id := fmt.Sprint(field.Name, w.Visit)
		if w.started[id] {
			w.t.Fatalf("%s was started twice in one visit", field.Name)
		}
		w.started[id] = true
		setEntry(&w.Attempts, field.Name, &attempt{RunID: id, Version: w.promptVersion.number})
	}
}

// stopRun has a run that is in flight stop with a status, and reports whether there was one.
func (w world) stopRun(status run.Status, output string) bool {
	for _, field := range slices.Sorted(maps.Keys(w.Attempts)) {
		if a := w.Attempts[field]; a.Error == "" && !a.Resume {
			stop := loop.StopAnswer
			if output == "cut" {
				stop = loop.StopMaxTokens
			}
			w.recordResult(field, engine.Result{Status: status, Outcome: run.Outcome{StopReason: stop, Output: output, Error: "no"}})
			return true
		}
	}
	return false
}

// work has a person submit, and reports whether the task was waiting for one.
func (w world) work() bool {
	if !w.awaitsPerson() {
		return false
	}
	node, answer := w.version.Node(w.node), Answer{Fields: map[string]jsontext.Value{}}
	for field := range w.version.FieldsOf(node) {
		if asks(node, field) {
			answer.Fields[field.Name] = jsontext.Value("1")
		}
	}
	if w.random.IntN(3) == 0 {
		answer.Fields["a"] = jsontext.Value(fmt.Sprint(w.random.IntN(10)))
	}
	if node.Kind == graph.Review {
		answer.Pass, answer.Reason = new(w.random.IntN(2) == 0), "why"
	}
	if _, err := w.submit(answer); err != nil {
		w.t.Fatal(err)
	}
	return true
}

func TestWhateverHappensATaskCanStillEnd(t *testing.T) {
	all, ended := changingVersions(t), map[Status]int{}
	var documents []graph.Document
	for _, v := range all {
		documents = append(documents, v.Document)
	}
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		w := world{&task{version: all[0], promptVersion: all[0], status: Pending, values: rawjson.ParseObject([]byte(`{"q": "x"}`))}, t, r, map[string]bool{}}
		answer := func() bool { return w.stopRun(run.Completed, fmt.Sprint(r.IntN(10))) }
		renames := func(v *version) graph.Renames {
			return newMoveTarget(v, documents).renamesFrom(w.version)
		}
		for range r.IntN(60) {
			switch v, n := all[r.IntN(len(all))], r.IntN(100); {
			case n < 25:
				w.feed()
			case n < 45:
				answer()
			case n < 60:
				w.stopRun([]run.Status{run.Completed, run.Failed, run.Waiting, run.Cancelled}[r.IntN(4)], []string{"no number", "cut"}[r.IntN(2)])
			case n < 75:
				w.work()
			case n < 83:
				w.retry()
			case n < 91:
				_ = w.moveTo(v, renames(v)) // a skip
			case n < 99:
				field := string(rune('a' + r.IntN(5)))
				if _, err := v.llmField(field); err == nil {
					_ = w.regenerate(v, field, renames(v)) // a skip
				}
			default:
				w.cancel()
			}
		}
		for steps := 0; w.status.isUnfinished(); steps++ {
			wasDue := w.isDue()
			w.feed()
			hasMoved := wasDue || answer() || w.work() || w.retry()
			if !hasMoved || steps > 100 {
				t.Fatalf("with the seed %d, the task is stuck: %+v", seed, w.task)
			}
		}
		ended[w.status]++
		hasLeftovers := len(w.Attempts) > 0 || w.Regenerating != nil || w.err != ""
		hasSkippedReview := w.status == Finished && !w.Verdicts["check"]
		if hasLeftovers || hasSkippedReview {
			t.Fatalf("with the seed %d, the task has ended as %+v", seed, w.task)
		}
		for field := range w.version.FieldsOf(w.version.Node("draft")) {
			if w.status == Finished && w.values.Get(field.Name) == nil {
				t.Fatalf("with the seed %d, the task has finished without %s: %+v", seed, field.Name, w.task)
			}
		}
	}
	if len(ended) != 3 {
		t.Errorf("the tasks ended only as %v", ended)
	}
}
