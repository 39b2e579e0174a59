package openapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"go.yaml.in/yaml/v4"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
)

// A validator judges requests with openapi3filter, against a document that
// kin-openapi's own loader has read. It shares no code with Import.
type validator struct{ doc *openapi3.T }

func newValidator(t *testing.T, data []byte) validator {
	t.Helper()
	load := openapi3.NewLoader().LoadFromData
	if regexp.MustCompile(`(?m)^\s*"?swagger"?:`).Match(data) {
		load = loadSwagger
	}
	doc, err := load(data)
	if err != nil {
		t.Fatal(err)
	}
	return validator{doc}
}

func loadSwagger(data []byte) (*openapi3.T, error) {
	var tree map[string]any
	if err := yaml.Unmarshal(data, &tree); err != nil {
		return nil, err
	}
	if tree["consumes"] == nil {
		tree["consumes"] = []string{"application/json"}
	}
	prepareSwagger(tree)
	text, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	var doc openapi2.T
	if err := json.Unmarshal(text, &doc); err != nil {
		return nil, err
	}
	return openapi2conv.ToV3(&doc)
}

// prepareSwagger drops what kin-openapi cannot load and no request depends on,
// and states the default collection format, which its conversion overlooks.
func prepareSwagger(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			prepareSwagger(item)
		}
	case map[string]any:
		if value["responses"] != nil && (value["operationId"] != nil || value["swagger"] != nil) {
			delete(value, "responses")
		}
		if _, isList := value["items"].([]any); isList {
			delete(value, "items")
		}
		if value["in"] == "query" && value["type"] == "array" && value["collectionFormat"] == nil {
			value["collectionFormat"] = "csv"
		}
		for _, member := range value {
			prepareSwagger(member)
		}
	}
}

type verdict struct {
	err    error
	nested bool // the request was judged after nested had rewritten it
}

func (r validator) validate(method, path string, got recorded) verdict {
	item := r.doc.Paths.Value(path)
	if got.Method != method {
		return verdict{err: fmt.Errorf("the method is %s", got.Method)}
	}
	params, err := matchPath(path, got.URL.EscapedPath())
	if err != nil {
		return verdict{err: err}
	}
	op := *item.GetOperation(method)
	op.Security = openapi3.NewSecurityRequirements() // credentials are the endpoint's to add
	check := func(req *http.Request) error {
		return openapi3filter.ValidateRequest(req.Context(), &openapi3filter.RequestValidationInput{
			Request:    req,
			PathParams: params,
			Route:      &routers.Route{Spec: r.doc, Path: path, PathItem: item, Method: method, Operation: &op},
			Options:    &openapi3filter.Options{SkipSettingDefaults: true, RejectWhenRequestBodyNotSpecified: true},
		})
	}
	err = check(got.Request)
	if err == nil || !usesDeepObject(&op) {
		return verdict{err: err}
	}
	return verdict{err: check(nested(&op, got)), nested: true}
}

func usesDeepObject(op *openapi3.Operation) bool {
	if form := formOf(op); form != nil && len(form.Encoding) > 0 {
		return true
	}
	return slices.ContainsFunc(op.Parameters, func(p *openapi3.ParameterRef) bool { return p.Value.Style == "deepObject" })
}

func formOf(op *openapi3.Operation) *openapi3.MediaType {
	if op.RequestBody == nil {
		return nil
	}
	return op.RequestBody.Value.Content["application/x-www-form-urlencoded"]
}

// nested works around openapi3filter's reading a deepObject list only inside an
// object. It makes the query, and a form, each one deepObject parameter, in the
// operation and in the request alike: expand[0]=a becomes query[expand][0]=a.
func nested(op *openapi3.Operation, got recorded) *http.Request {
	query, moved := openapi3.NewObjectSchema().WithoutAdditionalProperties(), url.Values{}
	op.Parameters = slices.DeleteFunc(slices.Clone(op.Parameters), func(p *openapi3.ParameterRef) bool {
		if p.Value.In == "query" {
			query.WithPropertyRef(p.Value.Name, p.Value.Schema)
		}
		if p.Value.In == "query" && p.Value.Required {
			query.Required = append(query.Required, p.Value.Name)
		}
		return p.Value.In == "query"
	})
	nest := func(name string, schema *openapi3.Schema, encoded string) {
		values, _ := url.ParseQuery(encoded)
		for key, value := range values {
			head, _, _ := strings.Cut(key, "[")
			moved[name+"["+head+"]"+key[len(head):]] = value
		}
		p := openapi3.NewQueryParameter(name).WithSchema(schema).WithRequired(len(schema.Required) > 0)
		p.Style = "deepObject"
		op.AddParameter(p)
	}
	req := got.Clone(got.Context())
	nest("query", query, got.URL.RawQuery)
	if form := formOf(op); form != nil {
		nest("form", form.Schema.Value, got.body)
		op.RequestBody, req.Body, req.ContentLength = nil, http.NoBody, 0
	}
	req.URL.RawQuery = moved.Encode()
	return req
}

func matchPath(template, path string) (map[string]string, error) {
	template, _, _ = strings.Cut(template, "#")
	quoted := regexp.MustCompile(`\\\{([^}]+)\\\}`)
	values := regexp.MustCompile("^" + quoted.ReplaceAllString(regexp.QuoteMeta(template), "([^/]+)") + "$").FindStringSubmatch(path)
	if values == nil {
		return nil, fmt.Errorf("the path is %s", path)
	}
	params := map[string]string{}
	for i, name := range quoted.FindAllStringSubmatch(regexp.QuoteMeta(template), -1) {
		params[name[1]], _ = url.PathUnescape(values[i+1])
	}
	return params, nil
}

func TestTheValidatorRefusesWhatIsWrongInANestedForm(t *testing.T) {
	ref := newValidator(t, []byte(v30+`
paths:
  /x:
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            encoding: {items: {style: deepObject}}
            schema:
              type: object
              required: [items]
              properties:
                items: {type: array, items: {type: object, required: [n], properties: {n: {type: integer}}}}
`))
	for body, valid := range map[string]bool{"items[0][n]=1": true, "items[0][n]=x": false, "items[0][m]=1": false, "n=1": false} {
		req := httptest.NewRequest(http.MethodPost, "/x", strings.NewReader(body))
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		expect.DeepEqual(t, body, ref.validate(http.MethodPost, "/x", recorded{req, body}).err == nil, valid)
	}
}
