// Package client calls a Toolroom server's API, for the command line.
package client

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/fault"
)

// A Client acts in one project. The server's refusals are *fault.Errors.
type Client struct {
	BaseURL string
	Token   string
	Project string // empty for the default
	HTTP    *http.Client
}

// call sends body, if there is one, and decodes the reply into result.
func (c *Client) call(ctx context.Context, method, path string, body, result any) error {
	resp, err := c.send(ctx, method, path, body, http.Header{})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if err := json.UnmarshalRead(resp.Body, result, jsontext.AllowDuplicateNames(true)); err != nil {
		return fmt.Errorf("the reply of %s is not Toolroom's: %w", c.BaseURL, err)
	}
	return nil
}

// send returns a successful response, whose body the caller closes.
func (c *Client) send(ctx context.Context, method, path string, body any, header http.Header) (*http.Response, error) {
	var text bytes.Buffer
	if body != nil {
		if err := json.MarshalWrite(&text, body); err != nil {
			return nil, fault.Invalid("", "the request cannot be sent: %v", err)
		}
		header.Set("Content-Type", "application/json")
	}
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.BaseURL, "/")+"/api/v1"+path, &text)
	if err != nil {
		return nil, err
	}
	if c.Project != "" {
		req.URL.RawQuery = url.Values{"project": {c.Project}}.Encode()
	}
	req.Header = header
	req.Header.Set("Authorization", "Bearer "+c.Token)
	resp, err := c.HTTP.Do(req)
	if err != nil || resp.StatusCode < http.StatusMultipleChoices {
		return resp, err
	}
	defer resp.Body.Close()
	return nil, c.refusal(resp)
}

func (c *Client) refusal(resp *http.Response) error {
	var problem struct {
		Detail string `json:"detail"`
		Errors []struct {
			Location string `json:"location"`
			Message  string `json:"message"`
		} `json:"errors"`
	}
	if json.UnmarshalRead(io.LimitReader(resp.Body, 1<<20), &problem) != nil || problem.Detail == "" {
		return fmt.Errorf("%s answered %s", c.BaseURL, resp.Status)
	}
	refusal := &fault.Error{Kind: fault.KindInvalid, Message: problem.Detail}
	if len(problem.Errors) > 0 {
		refusal.Field, refusal.Message = problem.Errors[0].Location, problem.Errors[0].Message
	}
	switch {
	case resp.StatusCode >= http.StatusInternalServerError:
		return fmt.Errorf("%s answered %s: %s", c.BaseURL, resp.Status, problem.Detail)
	case resp.StatusCode == http.StatusNotFound:
		refusal.Kind = fault.KindNotFound
	case resp.StatusCode == http.StatusConflict:
		refusal.Kind = fault.KindConflict
	}
	return refusal
}
