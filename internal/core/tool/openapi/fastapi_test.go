package openapi_test

import (
	"bufio"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

// startShop runs testdata/shop.py, and returns the URL of its document.
func startShop(t *testing.T) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Python(t, "fastapi", "uvicorn", "python_multipart"), "testdata/shop.py")
	cmd.Stderr = t.Output()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed as the test ends
	port, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("the shop did not start: %v", err)
	}
	return "http://127.0.0.1:" + strings.TrimSpace(port) + "/openapi.json"
}

func TestAFastAPIAppUnderstandsItsCalls(t *testing.T) {
	t.Parallel()
	opts := defaults()
	opts.Location = startShop(t)
	fetch := func(req *http.Request, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		result, err := httptool.Sender{Client: http.DefaultClient, MaxBytes: 1 << 20}.Send(req, true, secret.NewRedactor())
		if err != nil {
			t.Errorf("%s %s: %v", req.Method, req.URL, err)
		}
		return result.Text
	}
	api := importWith(t, fetch(http.NewRequestWithContext(t.Context(), http.MethodGet, opts.Location, nil)), opts)
	expect.DeepEqual(t, "warnings", len(api.Warnings), 0)
	expect.DeepEqual(t, "tools", len(api.Tools), 8)
	call := func(found tool.Discovered, arguments string) string {
		t.Helper()
		expect.DeepEqual(t, arguments, validate(found, arguments), nil)
		return fetch(newRequest(t, api.BaseURL, found, arguments))
	}

	const trace = `"00000000-0000-4000-8000-000000000001"`
	for _, tt := range []struct{ tool, arguments, want string }{
		{"search", `{"filter_name":"a+b & é","size":null}`, `["a+b & é",[],null,false,null,null]`},
		{
			"search", `{"filter_name":"","tag":[1,2],"size":"large","in_stock":true,"x-trace":` + trace + `,"basket":"b1"}`,
			`["",[1,2],"large",true,` + trace + `,"b1"]`,
		},
		{"change", `{"id":7,"body_id":"sku","note":null}`, `[7,{"id":"sku","note":null}]`},
		{"change", `{"id":7}`, `[7,{}]`},
		{"read_file", `{"name":"a/b c?.txt"}`, `["a/b c?.txt"]`},
		{"add_categories", `{"body":[{"name":"a","children":[{"name":"b"}]}]}`, `[{"name":"a","children":[{"name":"b"}]}]`},
		{"pay", `{"body":{"kind":"invoice","due":"2030-01-02"}}`, `["Invoice"]`},
		{"log_in", `{"user":"a b&c","scopes":["x","y"]}`, `["a b&c",["x","y"]]`},
		{
			"upload", `{"caption":"é","photos":["data:image/png;name=a.png;base64,AP8="],"extra":"hi"}`,
			`["é",["a.png","image/png","00ff"],["extra","application/octet-stream","6869"]]`,
		},
		{"set_motto", `{"body":"\"größer\""}`, `["\"größer\""]`},
	} {
		expect.DeepEqual(t, tt.tool, call(toolNamed(t, api, tt.tool), tt.arguments), tt.want)
	}

	for _, found := range api.Tools {
		sample, err := sampleOf(found.Parameters, true)
		if err != nil {
			t.Fatal(err)
		}
		call(found, string(sample))
	}
}
