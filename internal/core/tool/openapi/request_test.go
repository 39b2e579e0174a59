package openapi_test

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

const everywhere = v31 + `
paths:
  /a/{p}/b:
    get:
      parameters:
        - {name: p, in: path}
        - {name: q, in: query}
        - {name: spread, in: query}
        - {name: deep, in: query, style: deepObject}
        - {name: X-H, in: header}
        - {name: c, in: cookie}
`

func TestPathsAndBaseURLsJoin(t *testing.T) {
	for _, tt := range []struct{ base, path, want string }{
		{"http://api.test", "/pets/{id}", "http://api.test/pets/7"},
		{"http://api.test/v1/", "/pets/{id}/", "http://api.test/v1/pets/7/"},
		{"http://api.test/a%2Fb?v=2#top", "pets/{id}", "http://api.test/a%2Fb/pets/7?v=2"},
		{"http://api.test", "/{id}.json:export#second", "http://api.test/7.json:export"},
		{"http://api.test", "/größe 100%/{id}/{id}", "http://api.test/gr%C3%B6%C3%9Fe%20100%25/7/7"},
		{"http://api.test?v=2", "/{id}?uploads&mode=a b", "http://api.test/7?v=2&uploads&mode=a%20b"},
		{"http://api.test", "/find?id={id}", "http://api.test/find?id=7"},
		{"http://api.test", "@other.test/{id}", "http://api.test/@other.test/7"},
		{"http://api.test", "//other.test/{id}", "http://api.test//other.test/7"},
	} {
		found := onlyTool(t, v30+fmt.Sprintf(`paths: {%q: {get: {parameters: [{name: id, in: path}]}}}`, tt.path))
		req, err := newRequest(t, tt.base, found, `{"id":7}`)
		if err != nil {
			t.Fatal(err)
		}
		expect.DeepEqual(t, tt.path, req.URL.String(), tt.want)
		expect.DeepEqual(t, "host", req.Host, "api.test")
	}
}

func TestArgumentsThatWouldLeaveTheirPlaceAreRefused(t *testing.T) {
	opts := defaults()
	opts.Supplied = []string{"key"}
	found := importWith(t, everywhere, opts).Tools[0]
	for arguments, want := range map[string]string{
		`{}`:                                  `"p" is part of the path`,
		`{"p":null}`:                          `"p" is part of the path`,
		`{"p":""}`:                            `"p" is part of the path`,
		`{"p":[]}`:                            `"p" is part of the path`,
		`{"p":"."}`:                           `"p" is part of the path`,
		`{"p":".."}`:                          `"p" is part of the path`,
		`{"p":"/"}`:                           `"p" is part of the path`,
		`{"p":"x/../../y"}`:                   `"p" is part of the path`,
		`{"p":"..\\y"}`:                       `"p" is part of the path`,
		`{"p":"..;x"}`:                        `"p" is part of the path`,
		`{"p":1,"X-H":"a\r\nX-Other: 1"}`:     `"X-H" is a header`,
		`{"p":1,"X-H":["\u0000"]}`:            `"X-H" is a header`,
		`{"p":1,"spread":{"q":"other"}}`:      `may not have the key "q"`,
		`{"p":1,"spread":{"key":"other"}}`:    `may not have the key "key"`,
		`{"p":1,"spread":{"tenant":"other"}}`: `may not have the key "tenant"`,
		`[]`:                                  "must be a JSON object",
		`{"p":1,"deep":{"` + strings.Repeat("k", 2000) + `":1}}`: "over 1024 bytes",
	} {
		_, err := newRequest(t, "http://api.test?tenant=ours", found, arguments)
		expect.Error(t, err, want)
		if failure, ok := errors.AsType[*tool.Failure](err); !ok || failure.Kind != tool.Refused {
			t.Errorf("%s: got %#v, want a refusal", arguments, err)
		}
	}
}

func TestABaseURLsQueryCannotBeReplaced(t *testing.T) {
	req, err := newRequest(t, "http://api.test?q=ours", onlyTool(t, everywhere), `{"p":1,"q":"other"}`)
	if err != nil {
		t.Fatal(err)
	}
	expect.DeepEqual(t, "query", req.URL.RawQuery, "q=ours")
}

func TestABadBaseURLOrRouteIsNamed(t *testing.T) {
	_, err := newRequest(t, "", onlyTool(t, everywhere), `{"p":1}`)
	expect.Error(t, err, "the endpoint's url must be a URL")
	_, err = newRequest(t, "http://api.test", tool.Discovered{Route: []byte(`{"name":"x"}`)}, `{}`)
	expect.Error(t, err, "refresh")
	_, err = newRequest(t, "http://api.test", tool.Discovered{Route: []byte(`{"method":"GET","path":"/{id}"}`)}, `{}`)
	expect.Error(t, err, "no argument fills")
}

func TestAnyTextArrivesAsItselfInItsOwnPlace(t *testing.T) {
	found, server := onlyTool(t, everywhere), newRecorder(t)
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"/", "%2F", "%2e", "?", "#", "&", "=", ";", ",", " ", "+", "{p}", "@", "\r\n", `"`}))
	rapid.Check(t, func(rt *rapid.T) {
		text := "x" + strings.Join(rapid.SliceOf(pieces).Draw(rt, "pieces"), "x") + "x"
		arguments, _ := json.Marshal(map[string]string{"p": text, "q": text, "c": text})
		if _, err := newRequest(t, server.URL, found, string(arguments)); err != nil && strings.Contains(text, ".") {
			rt.Skip("it has a dot segment")
		}
		got := server.call(t, found, string(arguments))
		segments, cookies := strings.Split(got.URL.EscapedPath(), "/"), got.Cookies()
		if len(segments) != 4 || len(got.URL.Query()) != 1 || len(cookies) != 1 {
			rt.Fatalf("got %s with the cookies %v", got.RequestURI, cookies)
		}
		inPath, _ := url.PathUnescape(segments[2])
		inCookie, _ := url.PathUnescape(cookies[0].Value)
		if inQuery := got.URL.Query().Get("q"); inPath != text || inQuery != text || inCookie != text {
			rt.Fatalf("%q arrived as %q, %q and %q", text, inPath, inQuery, inCookie)
		}
	})
}

func TestWhatIsNotTheModelsToSetIsNoArgument(t *testing.T) {
	opts := defaults()
	opts.Supplied = []string{"x-api-key", "key", "Cookie"}
	api := importWith(t, v30+`
paths:
  /x:
    get:
      parameters:
        - {name: X-API-Key, in: header, required: true}
        - {name: key, in: query, required: true}
        - {name: session, in: cookie}
        - {name: Authorization, in: header}
        - {name: Idempotency-Key, in: header}
        - {name: Host, in: header}
        - {name: "a b", in: header}
        - {name: Key, in: query}
      responses:
        200: {content: {application/xml: {}, application/vnd.pets+json: {}}}
        404: {content: {application/json: {}}}
`, opts)
	expect.DeepEqual(t, "schema", string(api.Tools[0].Parameters), `{"type":"object","properties":{"Key":{}},"additionalProperties":false}`)
	wantWarning(t, api, "/paths/~1x/get/parameters/5", "not a header that an argument may set")
	wantWarning(t, api, "/paths/~1x/get/parameters/6", "not a header that an argument may set")

	got := send(t, api.Tools[0], `{}`)
	expect.DeepEqual(t, "Idempotency-Key", got.Header.Get("Idempotency-Key"), "call_1")
	expect.DeepEqual(t, "Accept", got.Header.Get("Accept"), "application/vnd.pets+json")
	expect.DeepEqual(t, "Content-Type", got.Header.Get("Content-Type"), "")
}

// Routes are stored, so this one must go on meaning what it does.
func TestAStoredRoute(t *testing.T) {
	got := send(t, tool.Discovered{Route: []byte(`{"method":"PUT","path":"/pets/{id}","query":"v=2","rebase":{"from":"","to":"/beta"},
		"accept":"application/json","supplied":["key"],"parameters":[
		{"argument":"id","in":"path","name":"id","style":"label"},
		{"argument":"to","in":"query","name":"$to","style":"form","explode":true,"allow_reserved":true},
		{"argument":"body_id","in":"field","name":"id"}],
		"body":{"media_type":"application/x-www-form-urlencoded","required":true,"fields":{"id":{"media_type":"application/json"}}}}`)},
		`{"id":7,"to":["a/b","c"],"body_id":"x"}`)
	expect.DeepEqual(t, "request", got.Method+" "+got.RequestURI+" "+got.body, "PUT /beta/pets/.7?v=2&%24to=a/b&%24to=c id=%22x%22")
}
