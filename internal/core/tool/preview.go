package tool

import (
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Preview shows a person what a call would send, with a placeholder for each secret. It has
// either the fields of an HTTP request, or a tool and its arguments.
type Preview struct {
	Method  string            `json:"method,omitzero"  doc:"Of an HTTP request, as are url, headers and body."`
	URL     string            `json:"url,omitzero"`
	Headers map[string]string `json:"headers,omitzero"`
	Body    string            `json:"body,omitzero"`

	Tool      string         `json:"tool,omitzero"      doc:"Of a call to an MCP server or to Platform Tools, as are arguments."`
	Arguments jsontext.Value `json:"arguments,omitzero" doc:"With the fixed ones."`

	Fixed map[string]jsontext.Value `json:"fixed,omitzero" doc:"The arguments that the binding sets, and the model does not see."`
}

// PreviewOf describes an HTTP request, and consumes its body. The caller builds the request
// with placeholders for its secrets, and does not send it.
func PreviewOf(req *http.Request) (Preview, error) {
	preview := Preview{Method: req.Method, URL: req.URL.String(), Headers: map[string]string{}}
	for name, values := range req.Header {
		preview.Headers[name] = strings.Join(values, ", ")
	}
	body, err := io.ReadAll(req.Body)
	preview.Body = strings.ToValidUTF8(string(body), "\uFFFD")
	return preview, err
}
