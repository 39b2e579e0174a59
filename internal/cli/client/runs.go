package client

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/run"
	"github.com/toolroom-dev/toolroom/internal/project/run/answer"
)

// A RunRequest starts a run. Its prompt goes as it was written, so that the
// server's errors name the fields of the file.
type RunRequest struct {
	Prompt    jsontext.Value   `json:"prompt"`
	Model     string           `json:"model,omitzero"`
	Variables prompt.Variables `json:"variables,omitzero"`
	Files     []run.InputFile  `json:"files,omitzero"`
	Session   string           `json:"session,omitzero"`
}

// StartRun starts a run.
func (c *Client) StartRun(ctx context.Context, req RunRequest) (started run.Run, err error) {
	err = c.call(ctx, http.MethodPost, "/runs", req, &started)
	return started, err
}

// Run returns a run.
func (c *Client) Run(ctx context.Context, id string) (r run.Run, err error) {
	err = c.call(ctx, http.MethodGet, "/runs/"+id, nil, &r)
	return r, err
}

// WrittenFile returns the content of a file that a run has written.
func (c *Client) WrittenFile(ctx context.Context, id, name string) ([]byte, error) {
	resp, err := c.send(ctx, http.MethodGet, "/runs/"+id+"/files/"+url.PathEscape(name), nil, http.Header{})
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

// Respond gives an open call its result.
func (c *Client) Respond(ctx context.Context, id string, result answer.Result) error {
	return c.call(ctx, http.MethodPost, "/runs/"+id+"/tool-results", map[string][]answer.Result{"results": {result}}, new(run.Summary))
}

// Decide approves or denies a held call.
func (c *Client) Decide(ctx context.Context, id string, decision answer.Decision) error {
	return c.call(ctx, http.MethodPost, "/runs/"+id+"/decisions", map[string][]answer.Decision{"decisions": {decision}}, new(run.Summary))
}

// Cancel cancels a run.
func (c *Client) Cancel(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPost, "/runs/"+id+"/cancel", nil, new(run.Summary))
}
