package httptool_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

func TestAnArgumentFillsItsPlaceInThePathAndNoOther(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, strings.TrimSpace(r.RequestURI+" "+string(body)))
	})
	for _, test := range []struct{ method, url, arguments, want string }{
		{"GET", "/orders/{id}", `{"id":"A-7","full":true}`, "/orders/A-7?full=true"},
		{"GET", "/{id}/{n}/{id}.json?id=1", `{"id":12345678901234567890,"n":1.10}`, "/12345678901234567890/1.10/12345678901234567890.json?id=1"},
		{"GET", "/{id}", `{"id":"a/b?c#d e:f@é%"}`, "/a%2Fb%3Fc%23d%20e%3Af%40%C3%A9%25"},
		{"GET", "/café menu|x/{id}", `{"id":"a/b"}`, "/caf%C3%A9%20menu%7Cx/a%2Fb"},
		{"GET", "/{a}/{b}", `{"a":"{b}","b":"{{secrets.KEY}}"}`, "/%7Bb%7D/%7B%7Bsecrets.KEY%7D%7D"},
		{"GET", "/{{secrets.KEY}}/{id}", `{"id":"v1..v2"}`, "/[redacted]/v1..v2"},
		{"GET", "/x?q={id}", `{"id":1}`, "/x?q={id}&id=1"},
		{"PUT", "/{id}", `{"z":1.10,"id":false,"a":[]}`, `/false {"z":1.10,"a":[]}`},
		{"POST", "/{id}:cancel", `{"id":7}`, "/7:cancel {}"},
		{"DELETE", "/{id}", `{"id":7}`, "/7"},
	} {
		wantResult(t, newBackend(t, server, httptool.Target{Method: test.method, URL: test.url}), test.arguments, test.want)
	}
}

func TestAnArgumentCannotMakeThePathAnother(t *testing.T) {
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was sent", r.RequestURI) })
	refused := func(url, arguments string) {
		t.Helper()
		_, err := call(t.Context(), newBackend(t, server, httptool.Target{URL: url}), arguments)
		failure, ok := errors.AsType[*tool.Failure](err)
		if !ok || !failure.HadNoEffect() || !strings.Contains(failure.Message, `the argument "id" is part of the path`) {
			t.Errorf("%s with %s gave %v", url, arguments, err)
		}
	}
	for _, value := range []string{
		`""`, `" "`, `"/"`, `"."`, `".."`, `"../x"`, `"x/.."`, `"..\\x"`, `"..;x"`, `"..?"`, `".\t."`, `"..\u0000x"`, `"．．"`,
		`"%2e%2E"`, `"%252e%252e%252fx"`, `"%zz/%2e."`, `"%c0%ae%c0%ae"`, `"%u002e"`, `"%` + strings.Repeat("25", 20) + `2e"`,
		`null`, `[1]`, `{}`,
	} {
		refused("/orders/{id}", `{"id":`+value+`}`)
	}
	refused("/orders/{id}", `{}`)
	refused("/orders/..{id}", `{"id":"/x"}`)
}

func TestAPreviewTellsASecretFromAnArgumentThatSpellsOne(t *testing.T) {
	target := httptool.Target{Method: "GET", URL: "https://a.example/{{secrets.K}}/{id}", Headers: map[string]string{"X-Key": "a {{secrets.K}}"}}
	preview, err := target.Preview(t.Context(), tool.Call{Arguments: jsontext.Value(`{"id":"{{secrets.K}}"}`)})
	const want = "https://a.example/{{secrets.K}}/%7B%7Bsecrets.K%7D%7D"
	if err != nil || preview.URL != want || preview.Headers["X-Key"] != "a {{secrets.K}}" {
		t.Errorf("got %+v, %v", preview, err)
	}
}
