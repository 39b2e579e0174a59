package api

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/endpoint"
	"github.com/toolroom-dev/toolroom/internal/llm"
	"github.com/toolroom-dev/toolroom/internal/prompt"
	"github.com/toolroom-dev/toolroom/internal/rawjson"
	"github.com/toolroom-dev/toolroom/internal/replay"
	"github.com/toolroom-dev/toolroom/internal/served"
)

// describeUnions gives schemas to the types that write themselves in several ways.
func describeUnions(r huma.Registry) {
	describe[jsontext.Value, anyJSON](r)
	describe[rawjson.Object, map[string]any](r)
	describe[endpoint.Spec, textOr[map[string]any]](r)
	describe[prompt.BoundTools, textOr[[]string]](r)
	describe[prompt.Arguments, textOr[map[string]any]](r)
	describe[prompt.Content, textOr[[]llm.Part]](r)
	describe[prompt.Source, textOr[prompt.Document]](r)
	describe[prompt.Stop, textOr[[]string]](r)
	describe[prompt.ToolChoice, textOr[named]](r)
	describe[replay.Source, textOr[replay.Suite]](r)
	describe[served.Content, textOr[[]served.Part]](r)
	describe[served.ToolChoice, textOr[served.NamedChoice]](r)
}

func describe[T, As any](r huma.Registry) {
	r.RegisterTypeAlias(reflect.TypeFor[T](), reflect.TypeFor[As]())
}

type anyJSON struct{}

func (anyJSON) Schema(huma.Registry) *huma.Schema { return &huma.Schema{} }

type textOr[T any] struct{}

func (textOr[T]) Schema(r huma.Registry) *huma.Schema {
	other := r.Schema(reflect.TypeFor[T](), true, "")
	other.Nullable = false
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeString}, other}}
}
