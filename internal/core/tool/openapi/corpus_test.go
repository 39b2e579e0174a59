package openapi_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/openapi"
)

// exceptions are the operations, by document, whose requests openapi3filter does
// not accept. The tests of styles and bodies give the bytes for each kind.
func exceptions(file string) map[string]string {
	const (
		explodedCookie = "the validator does not read exploded lists in cookies"
		styledPart     = "the validator ignores a style in a multipart body"
		untyped        = "the validator takes a path parameter without a type to be empty"
		textOrList     = "the parameter is text or a list, and the validator reads text as a list of one"
	)
	return map[string]map[string]string{
		"airflow-fastapi.yaml": {"trigger_dag_run": untyped, "get_task": untyped},
		"discord.json": {
			"get_entitlements":                          textOrList,
			"get_current_user_application_entitlements": textOrList,
			"preview_prune_guild":                       textOrList,
			"thread_search":                             textOrList,
			"guild_search":                              "the validator picks among a parameter's oneOf by type alone, and six constants have one type",
		},
		"docker-engine.yaml":   {"ImageBuild": "the document allows one Content-Type in consumes, and another in a header parameter"},
		"readme-circular.json": {"put_anything": "a header is a list of objects, for which OpenAPI has no style"},
		"readme-param-styles.json": {
			"cookies_standard":                    explodedCookie,
			"cookies_form_exploded":               explodedCookie,
			"formData_form_nonExploded":           styledPart,
			"form_data_form_exploded":             styledPart,
			"formData_spaceDelimited_nonExploded": styledPart,
			"form_data_pipeDelimited_nonExploded": styledPart,
			"form_data_deepObject_exploded":       styledPart,
		},
		"stripe-2023.yaml": {"PostFiles": styledPart},
	}[file]
}

// writtenArguments stand in where a sample would be no use.
func writtenArguments(name string) string {
	if strings.HasPrefix(name, "paths_") { // the sample has {} for an object, which a path cannot express
		return `{"primitive":"blue","array":["a","b"],"object":{"name":"buster"}}`
	}
	return map[string]string{
		// The sampler finds no two distinct values for this pattern.
		"bulk_delete_messages": `{"channel_id":"1","messages":["2","3"]}`,
		// The sample has {} for a required object, which a form cannot express.
		"PostBillingPortalConfigurations": `{"business_profile":{"headline":"Hi"},"features":{"invoice_history":{"enabled":true}}}`,
	}[name]
}

func readShared(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(testenv.SharedData(t, "openapi", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEveryOperationOfRealDocumentsGivesAValidRequest(t *testing.T) {
	var index []struct {
		File       string `json:"file"`
		Operations int    `json:"operations"`
	}
	if err := json.Unmarshal(readShared(t, "index.json"), &index); err != nil {
		t.Fatal(err)
	}
	if len(index) == 0 {
		t.Fatal("the index lists no documents")
	}
	for _, entry := range index {
		t.Run(entry.File, func(t *testing.T) {
			t.Parallel()
			data := readShared(t, entry.File)
			api, err := openapi.Import(data, defaults())
			if err != nil {
				t.Fatal(err)
			}
			expect.DeepEqual(t, "tools", len(api.Tools), entry.Operations)

			ref, server, excepted := newValidator(t, data), newRecorder(t), exceptions(entry.File)
			swept, nested := 0, 0
			for i, found := range api.Tools {
				reason, ok := excepted[found.Name]
				if !ok && i%stride(entry.Operations) != 0 {
					continue
				}
				swept++
				switch v := sweep(t, ref, server, found); {
				case v.err != nil && !ok:
					t.Errorf("%s: %.300q", found.Name, v.err)
				case v.err == nil && ok:
					t.Errorf("%s is accepted, but is listed as an exception: %s", found.Name, reason)
				case v.err == nil && v.nested:
					nested++
				}
			}
			t.Logf("%d of %d operations: %d accepted as sent, %d once nested, %d exceptions",
				swept, len(api.Tools), swept-nested-len(excepted), nested, len(excepted))
		})
	}
}

// stride thins out the operations of a large document, unless $TEST_FULL_SWEEP is set.
func stride(operations int) int {
	if os.Getenv("TEST_FULL_SWEEP") != "" {
		return 1
	}
	return 1 + operations/40
}

// sweep calls a tool with its required arguments and with all of them, and returns
// the worse verdict.
func sweep(t *testing.T, ref validator, server *recorder, found tool.Discovered) (worst verdict) {
	var op struct {
		Method string `json:"method"`
		Path   string `json:"path"`
	}
	if err := json.Unmarshal(found.Annotations, &op); err != nil {
		t.Fatal(err)
	}
	for _, arguments := range samples(t, found) {
		checkEachArgumentIsSent(t, found, arguments)
		v := ref.validate(op.Method, op.Path, server.call(t, found, arguments))
		worst = verdict{err: cmp.Or(worst.err, v.err), nested: worst.nested || v.nested}
	}
	return worst
}

func samples(t *testing.T, found tool.Discovered) []string {
	var samples []string
	for _, optional := range []bool{true, false} {
		sample, err := sampleOf(found.Parameters, optional)
		if written := writtenArguments(found.Name); written != "" && (err != nil || !optional) {
			sample = jsontext.Value(written)
		} else if err != nil {
			t.Fatalf("%s: %v", found.Name, err)
		}
		samples = append(samples, string(sample))
	}
	return samples
}

// checkEachArgumentIsSent finds what a validator cannot: an optional argument that
// is not sent at all.
func checkEachArgumentIsSent(t *testing.T, found tool.Discovered, arguments string) {
	var all map[string]jsontext.Value
	if err := json.Unmarshal([]byte(arguments), &all); err != nil {
		t.Fatal(err)
	}
	render := func(arguments map[string]jsontext.Value) string {
		text, _ := json.Marshal(arguments)
		req, err := newRequest(t, "http://127.0.0.1", found, string(text))
		if err != nil {
			return err.Error()
		}
		body, _ := io.ReadAll(req.Body)
		return fmt.Sprint(req.URL, req.Header, string(body))
	}
	whole := render(all)
	for name, value := range all {
		rest := maps.Clone(all)
		delete(rest, name)
		if !withoutScalars.Match(value) && render(rest) == whole {
			t.Errorf("%s does not send %s: %s", found.Name, name, value)
		}
	}
}

// withoutScalars matches a value with no scalar in it, of which a query has nothing to send.
var withoutScalars = regexp.MustCompile(`^([\[\]{},]|"\w+":|null)*$`)
