// Package gemini adapts Google's generateContent API to llm.Model.
package gemini

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/exchange"
)

// MaxTools is the most tools that one request may declare.
const MaxTools = 512

const (
	// apiVersion is not v1, which lacks some previews and the "-latest" aliases.
	apiVersion = "v1beta"

	maxName = 128
)

// A Model reaches the models of one server.
type Model struct {
	server *exchange.Server
}

// New returns a Model for conn, whose base URL has no version, as in
// https://generativelanguage.googleapis.com.
func New(conn llm.Connection) (*Model, error) {
	server, err := exchange.NewServer(exchange.API{Name: "gemini", DefaultURL: "https://generativelanguage.googleapis.com", Sign: sign}, conn)
	if err != nil {
		return nil, err
	}
	return &Model{server}, nil
}

func sign(header http.Header, key string) { header.Set("X-Goog-Api-Key", key) }

// Generate implements llm.Model.
func (m *Model) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	if strings.ContainsAny(req.Model, "?&%#") || strings.Contains(req.Model, "..") {
		return llm.Reply{}, exchange.Permanent("%q is not the id of a model", req.Model) // it would lead the key to another path
	}
	wire := m.prepare(req)
	post := exchange.Request{Path: modelPath(req.Model) + ":generateContent", Body: newRequest(wire)}
	if req.Settings.Stream {
		post.Path, post.Query = modelPath(req.Model)+":streamGenerateContent", "alt=sse"
	}
	return m.server.Generate(ctx, wire, post, &reader{Draft: exchange.NewDraft(wire, onDelta)})
}

// modelPath allows for an id that already names its collection.
func modelPath(id string) string {
	if strings.HasPrefix(id, "models/") || strings.HasPrefix(id, "tunedModels/") {
		return apiVersion + "/" + id
	}
	return apiVersion + "/models/" + id
}

// Preview returns the body that Generate would send.
func (m *Model) Preview(req llm.Request) (jsontext.Value, error) {
	return exchange.Encode(newRequest(m.prepare(req)))
}

// ListModels returns the ids of the models that can converse, sorted.
func (m *Model) ListModels(ctx context.Context) ([]string, error) {
	return exchange.ListModels[modelList](ctx, m.server, exchange.Request{Path: apiVersion + "/models", Query: "pageSize=1000"})
}

func (m *Model) prepare(req llm.Request) *llm.Wire {
	return m.server.Prepare(req, llm.Target{
		LegalName:    legalName,
		LegalID:      func(string) bool { return true },
		PlainSchemas: true,
	})
}

func legalName(name string) bool {
	return llm.Spelled(name, maxName, "_.:-") && !strings.ContainsAny(name[:1], "0123456789.:-")
}

// A modelList is an exchange.Page.
type modelList struct {
	Models []struct {
		Name    string   `json:"name"`
		Methods []string `json:"supportedGenerationMethods"`
	} `json:"models"`
	NextPage string `json:"nextPageToken"`
}

func (l modelList) Next() url.Values {
	if l.NextPage == "" {
		return nil
	}
	return url.Values{"pageToken": {l.NextPage}}
}

func (l modelList) IDs() []string {
	var ids []string
	for _, model := range l.Models {
		if model.Methods == nil || slices.Contains(model.Methods, "generateContent") {
			ids = append(ids, strings.TrimPrefix(model.Name, "models/"))
		}
	}
	return ids
}
