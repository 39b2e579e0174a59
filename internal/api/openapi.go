package api

import (
	"encoding/json" // huma's types marshal themselves with it
	"net/http"
	"path"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/toolroom-dev/toolroom/internal/base/about"
)

const (
	tokenScheme   = "token"
	apiKeyScheme  = "apiKey" // a token, on the served routes
	sessionScheme = "session"
)

func newSchemas() huma.Registry { return huma.NewMapRegistry("#/components/schemas/", schemaName) }

// withoutBodies is the registry of a server that only answers requests. That needs the schemas
// of parameters, but none of a body, and those would take a third of a process's start.
type withoutBodies struct{ huma.Registry }

// Schema implements huma.Registry.
func (r withoutBodies) Schema(t reflect.Type, allowRef bool, hint string) *huma.Schema {
	if t.Kind() == reflect.Struct && t != reflect.TypeFor[time.Time]() {
		return &huma.Schema{Type: huma.TypeObject}
	}
	return r.Registry.Schema(t, allowRef, hint)
}

func newOpenAPI(cookieName string, schemas huma.Registry) *huma.OpenAPI {
	return &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info:    &huma.Info{Title: "Toolroom", Version: about.Version(), License: &huma.License{Name: "Apache-2.0", Identifier: "Apache-2.0"}},
		Components: &huma.Components{
			Schemas: schemas,
			SecuritySchemes: map[string]*huma.SecurityScheme{
				tokenScheme:   {Type: "http", Scheme: "bearer"},
				apiKeyScheme:  {Type: "apiKey", In: "header", Name: apiKeyHeader},
				sessionScheme: {Type: "apiKey", In: "cookie", Name: cookieName},
			},
		},
	}
}

// schemaName puts a feature's name in front of its types', which many share:
// provider.Patch is ProviderPatch, and a db.List of endpoint.Endpoint is EndpointList.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Name() == "" {
		return huma.DefaultSchemaNamer(t, hint)
	}
	if generic, item, ok := strings.Cut(strings.TrimSuffix(t.Name(), "]"), "["); ok {
		pkg, name, _ := strings.Cut(path.Base(item), ".")
		return qualified(pkg, name) + generic
	}
	return qualified(path.Base(t.PkgPath()), t.Name())
}

// schemaPrefixes has the packages whose schemas are not named after them. Generated
// clients use these names, so a type keeps its prefix when it moves.
var schemaPrefixes = map[string]string{
	"api":        "",
	"auth":       "",
	"llm":        "",
	"v2":         "", // huma's own types
	"batch":      "pipeline",
	"eval":       "suite",
	"graph":      "pipeline",
	"label":      "prompt",
	"openai":     "served",
	"toolchange": "changelog",
	"vault":      "secret",

	// The packages under org/endpoint.
	"catalog":    "endpoint",
	"connection": "endpoint",
	"gallery":    "endpoint",
	"login":      "endpoint",

	// The packages under project/run.
	"answer":  "run",
	"calls":   "run",
	"compare": "run",
	"engine":  "run",
	"fork":    "run",
	"inbox":   "run",
	"scoring": "score",
}

// schemaNames has the types whose schemas keep a name that no prefix would give them.
var schemaNames = map[string]string{
	"auth.InvitationParams": "InvitationDraft",
	"auth.TokenParams":      "TokenDraft",
	"vault.Params":          "SecretDraft",
	"endpoint.Params":       "EndpointDraft",
	"provider.Params":       "ProviderDraft",
	"api.modelReport":       "ModelLacks",
	"inbox.Filter":          "RunInboxFilter",
	"inbox.Group":           "RunInboxGroup",
	"inbox.Page":            "RunInbox",
	"inbox.Summary":         "RunInboxSummary",
	"scoring.RunScore":      "RunScore",

	"pipeline.FieldPreview":        "PipelineTrial",
	"pipeline.RegenerationRequest": "PipelineRedoRequest",
}

// qualified joins a type's name to its package's prefix, without saying the prefix twice.
func qualified(pkg, name string) string {
	if kept, ok := schemaNames[pkg+"."+name]; ok {
		return kept
	}
	title := func(word string) string { return strings.ToUpper(word[:min(1, len(word))]) + word[min(1, len(word)):] }
	prefix, listed := schemaPrefixes[pkg]
	if !listed {
		prefix = pkg
	}
	return title(prefix) + strings.TrimPrefix(title(name), title(prefix))
}

// documented returns the document's own copy of an operation that has been registered.
func documented(doc *huma.OpenAPI, op huma.Operation) *huma.Operation {
	item := doc.Paths[op.Path]
	return map[string]*huma.Operation{
		http.MethodGet:    item.Get,
		http.MethodPost:   item.Post,
		http.MethodPut:    item.Put,
		http.MethodPatch:  item.Patch,
		http.MethodDelete: item.Delete,
	}[op.Method]
}

// document returns the whole OpenAPI document. It adds the routes once more, to a server that
// answers nothing.
func (s *server) document() ([]byte, error) {
	schemas := newSchemas()
	describeUnions(schemas)
	described := &server{Config: s.Config, site: s.site}
	described.addRoutes(schemas)
	doc := described.huma.OpenAPI()
	for _, schema := range doc.Components.Schemas.Map() {
		for _, property := range schema.Properties {
			// huma expects an empty list to be written as null. Ours never is. One of
			// a fixed length, such as an interval, cannot be empty, and is null if there is none.
			if isFixed := property.MinItems != nil && property.MaxItems != nil; property.Type == huma.TypeArray && !isFixed {
				property.Nullable = false
			}
		}
	}
	return json.Marshal(doc)
}

// addOpenAPIRoute serves the document, to anyone.
func (s *server) addOpenAPIRoute() {
	text := sync.OnceValues(s.document)
	s.mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, r *http.Request) {
		body, err := text()
		if err != nil {
			s.writeError(w, r, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body) // it fails only if the client has gone
	})
}
