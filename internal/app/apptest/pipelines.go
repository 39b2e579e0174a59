package apptest

import (
	"fmt"
	"strings"
)

// Pipeline returns a document named p of the nodes, with the one input q.
func Pipeline(nodes ...string) string {
	return `{"name": "p", "inputs": ["q"], "nodes": [` + strings.Join(nodes, ", ") + `]}`
}

// Subtask returns a node of the fields.
func Subtask(id, next string, fields ...string) string {
	return fmt.Sprintf(`{"id": %q, "kind": "subtask", "next": %q, "fields": [%s]}`, id, next, strings.Join(fields, ", "))
}

// Review returns a node that leads to the end, with more JSON members.
func Review(id string, members ...string) string {
	return fmt.Sprintf(`{"id": %q, "kind": "review"%s}`, id, more(members))
}

// InputField returns a field that a person fills in, with more JSON members.
func InputField(name, fieldType string, members ...string) string {
	return fmt.Sprintf(`{"name": %q, "type": %q, "source": "input"%s}`, name, fieldType, more(members))
}

// LLMField returns a field that a prompt generates, with more JSON members.
func LLMField(name, fieldType, prompt string, members ...string) string {
	return fmt.Sprintf(`{"name": %q, "type": %q, "source": "llm", "prompt": %s%s}`, name, fieldType, prompt, more(members))
}

// Asks returns a prompt of one message for the model fake/m, with more JSON members.
func Asks(text string, members ...string) string {
	return strings.Replace(Prompt(members...), `"Go"`, fmt.Sprintf("%q", text), 1)
}

// Upload gives the pipeline p a row for each value of q, with the parameters of a
// query, and returns the batch once it is not busy.
func (c Client) Upload(query string, values ...string) Reply {
	c.TB.Helper()
	rows := make([]string, len(values))
	for i, value := range values {
		rows[i] = fmt.Sprintf(`{"q": %q}`, value)
	}
	return c.Do("POST /pipelines/p/tasks?wait=1m&"+query, `{"rows": [`+strings.Join(rows, ", ")+`]}`)
}

// BatchPath returns the path of the batch that the reply holds.
func (r Reply) BatchPath() string {
	r.tb.Helper()
	return "/batches/" + r.required("id")
}

// Take claims the next assignment, which must be there, and returns its path and its form.
func (c Client) Take() (path string, form Reply) {
	c.TB.Helper()
	id := c.Do("POST /assignments/next", "").Has("assignment.status", "claimed").Field("assignment.id")
	return "/assignments/" + id, c.Get("/assignments/" + id)
}

// Work claims the next assignment and submits an answer. It returns the form as it was.
func (c Client) Work(answer string) Reply {
	c.TB.Helper()
	path, form := c.Take()
	c.Do("POST "+path+"/submit", answer).Has("status", "submitted")
	return form
}
