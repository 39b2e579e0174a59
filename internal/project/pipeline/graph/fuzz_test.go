package graph_test

import (
	"errors"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// FuzzCompile wants faults, or a graph that compiles again from its stored form,
// that takes a task to its end, and whose fields accept their own values.
func FuzzCompile(f *testing.F) {
	f.Add(`name: p
inputs: [q, {name: n, type: number, optional: true}]
nodes:
- {id: a, kind: subtask, next: g, fields: [{name: s, type: select, source: input, options: [x, y]}, {name: r, type: rating, source: static, value: 3},
   {name: j, type: json, source: llm, prompt: p@1, schema: {type: object}}, {name: d, type: datetime, source: input}, {name: b, type: boolean, source: input}]}
- {id: g, kind: gate, branches: [{when: 'r > 2 && q.contains("x")', next: c}, {sample: 0.5, next: end}], next: c}
- {id: c, kind: review, on_fail: a, max_reworks: 1}
`, "**Yes**.")
	f.Fuzz(func(t *testing.T, text, answer string) {
		var doc, stored graph.Document
		if source, err := document.Parse([]byte(text), document.Limits{MaxBytes: 1 << 16, MaxDepth: 50}); err != nil || source.Decode(&doc) != nil {
			return
		}
		_, faults := graph.Compile(doc, nil, tool.NewCompiler(50))
		for _, err := range faults {
			if _, ok := errors.AsType[*fault.Error](err); !ok {
				t.Fatalf("not a fault: %v", err)
			}
		}
		if faults != nil {
			return
		}
		saved, err := json.Marshal(doc)
		err = errors.Join(err, json.Unmarshal(saved, &stored))
		g, faults := graph.Compile(stored, nil, tool.NewCompiler(50))
		if err != nil || faults != nil {
			t.Fatalf("%s: %v, %v", saved, err, faults)
		}
		walk(t, g, answer)
	})
}

// walk takes a task to the end of a graph, with one answer for all its fields.
func walk(t *testing.T, g *graph.Graph, answer string) {
	values := rawjson.Object{{Name: "q", Value: rawjson.Quote(answer)}}
	for id, steps := g.Nodes[0].ID, 0; id != graph.End; steps++ {
		node := g.Node(id)
		if node == nil || steps == len(g.Nodes) {
			t.Fatalf("a task is at %q after %d steps", id, steps)
		}
		for field := range g.FieldsOf(node) {
			if value, err := field.Read(answer); err == nil {
				wantAccepted(t, field, value)
				values.Set(field.Name, value)
			}
		}
		id = node.NextID()
		if node.Kind == graph.Gate {
			if next, err := g.Route(node, values, 1); err == nil {
				id = next
			}
		}
	}
}

func wantAccepted(t *testing.T, field *graph.CompiledField, value jsontext.Value) {
	if again, err := field.Accept(value); err != nil || string(again) != string(value) || !value.IsValid() {
		t.Fatalf("a %s reads %s, and accepts it as %s, %v", field.Type, value, again, err)
	}
}
