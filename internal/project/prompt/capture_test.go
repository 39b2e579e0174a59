package prompt_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

const madeUpKey = "Zq81LmW0pXc7RtY2bNv5Kd"

// startEcho runs a server that answers with each request's target and X- headers,
// and returns its URL and what it has answered.
func startEcho(t *testing.T) (url string, answered <-chan string) {
	answers := make(chan string, 16)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		parts := []string{r.RequestURI}
		for name := range r.Header {
			if strings.HasPrefix(name, "X-") {
				parts = append(parts, r.Header.Get(name))
			}
		}
		answer := strings.Join(parts, " ")
		answers <- answer
		fmt.Fprint(w, answer)
	}))
	t.Cleanup(server.Close)
	return server.URL, answers
}

// finder returns a tool whose request has a URL and more JSON members.
func finder(url string, members ...string) string {
	return Tool("find", fmt.Sprintf(`"request": {%s}`, strings.Join(append(members, `"method": "get"`, fmt.Sprintf(`"url": %q`, url)), ", ")))
}

func TestKeyAnywhereInARequestBecomesASecret(t *testing.T) {
	t.Parallel()
	in := Start(t)
	url, answered := startEcho(t)
	in.Do("POST /secrets", `{"name": "USER", "value": "someone", "origins": [%q]}`, url)
	for i, c := range []struct{ place, path, members, key, sent string }{
		{"headers.X-UserToken", "/", `"headers": {"X-UserToken": "KEY"}`, "hush-a", "/ KEY"},
		{"headers.X-ClientKey", "/", `"headers": {"X-ClientKey": "KEY"}`, "hush-b", "/ KEY"},
		{"headers.X-Acme-Access", "/", `"headers": {"X-Acme-Access": "KEY"}`, "", "/ KEY"},
		{"headers.X-Via", "/", `"headers": {"X-Via": "Bearer KEY"}`, "hush-c", "/ Bearer KEY"},
		{"headers.X-Pair", "/", `"headers": {"X-Pair": "{{secrets.USER}}; sig=KEY"}`, "", "/ someone; sig=KEY"},
		{"path.2", "/hooks/KEY/send", "", "", "/hooks/KEY/send"},
		{"path.1", "/bot12:KEY/send", "", "", "/bot12:KEY/send"},
		{"query.code", "/?a=1&code=KEY%3D%3D", "", "", "/?a=1&code=KEY%3D%3D"},
		{"query.code", "/", `"query": {"code": "KEY"}`, "", "/?code=KEY"},
		{"query", "/?KEY", "", "", "/?KEY"},
		{"path.1", "/KEY", `"marks": {"path.1": "secret"}`, "hush-d", "/KEY"},
		{"query.t", "/?t=KEY", `"marks": {"query.t": "secret"}`, "hush-e", "/?t=KEY"},
	} {
		key := c.key
		if key == "" {
			key = fmt.Sprint(madeUpKey, "x", i, "x")
		}
		var members []string
		if c.members != "" {
			members = []string{c.members}
		}
		tool := strings.ReplaceAll(finder(url+c.path, members...), "KEY", key)
		saved := in.Do("POST /tools", "%s", tool).Lacks(key).Has("captured.#", "1", "captured.0.place", c.place)
		saved.Has("request", "~{{secrets."+saved.Field("captured.0.secret")+"}}")
		in.Do("POST /tool-trials", `{"tool": {"link": "find"}}`).Has("status", "ok", "result", "~[redacted]").Lacks(key)
		if got, want := <-answered, strings.ReplaceAll(c.sent, "KEY", key); got != want {
			t.Errorf("%s: the backend got %q, want %q", c.place, got, want)
		}
	}
	in.MustNotHold(madeUpKey)
	in.MustNotHold("hush-")
}

func TestEverySaveSaysWhatItCaptured(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model()
	prompt := Prompt(`"name": "p"`, Tools(finder("https://shop.example/"+madeUpKey)))
	for route, body := range map[string]string{
		"POST /prompts":   prompt,
		"POST /pipelines": Pipeline(Subtask("write", "end", LLMField("answer", "long_text", prompt))),
		"POST /suites":    `{"name": "s", "cases": [{"name": "one"}], "prompt": ` + prompt + `}`,
	} {
		in.Do(route, body).Lacks(madeUpKey).Has("captured.#", "1", "captured.0.tool", "find", "captured.0.place", "path.1", "captured.0.secret", "~FIND_PATH_1_")
	}
	in.Get("/prompts/p").Lacks("captured")
}

func TestOrdinaryValuesStayAsTheyAre(t *testing.T) {
	t.Parallel()
	const url = "https://shop.example/v1beta1/123e4567-e89b-12d3-a456-426614174000/annual-report-2024-final?code=US&since=2024-02-15T09%3A30%3A00Z"
	Start(t).Do("POST /tools", "%s", finder(url, `"headers": {"Accept": "application/vnd.github.v3+json"}`)).Has("request.url", url).Lacks("secrets.")
}

func TestOwnerMarksAValuePlain(t *testing.T) {
	t.Parallel()
	in := Start(t)
	url, _ := startEcho(t)
	const plainPath, plainToken = `"marks": {"path.2": "plain"}`, `"marks": {"headers.X-UserToken": "plain"}`

	guessed := in.Do("POST /tools", finder(url+"/sheets/"+madeUpKey)).Field("request.url")
	in.Get("/secrets").Has("items.0.guessed", "true")
	for _, written := range []string{guessed, url + "/sheets/" + madeUpKey} {
		in.Do("POST /tools", finder(written, plainPath)).Has("request.url", url+"/sheets/"+madeUpKey).Lacks("captured")
		in.Do("POST /tool-trials", `{"tool": {"link": "find"}}`).Has("result", "/sheets/"+madeUpKey)
	}

	// A value that anyone has called a secret is never shown again.
	in.Do("POST /tools", finder(url+"/sheets/"+madeUpKey, `"marks": {"path.2": "secret"}`)).Has("request.url", guessed)
	in.Send("POST /tools", finder(guessed, plainPath)).Refused(http.StatusUnprocessableEntity, "is never shown").Lacks(madeUpKey)
	named := in.Do("POST /tools", finder(url, `"headers": {"X-UserToken": "hush"}`)).Field("request.headers")
	in.Send("POST /tools", finder(url, `"headers": `+named, plainToken)).Refused(http.StatusUnprocessableEntity, "is never shown")
	in.Do("POST /tools", finder(url, `"headers": {"X-UserToken": "guest"}`, plainToken)).Has("request.headers.X-UserToken", "guest")

	in.Send("POST /tools", finder(url+"/sheets", plainPath)).Refused(http.StatusUnprocessableEntity, "marks nothing")
	in.Send("POST /tools", finder(url+"/a", `"marks": {"path.1": "hidden"}`)).Refused(http.StatusUnprocessableEntity, "must be secret or plain")
}

func TestSecretInAPathIsOneSegment(t *testing.T) {
	t.Parallel()
	in := Start(t)
	in.Model(Calls(`find {}`), Says("Done."))
	url, answered := startEcho(t)
	in.Do("POST /secrets", `{"name": "HOOK", "value": "hush/up?#1", "origins": [%q]}`, url)

	run := in.Run(Tools(strings.Replace(finder(url+"/hooks/bot{{secrets.HOOK}}/send?a=1"), `"request"`, `"approval": true, "request"`, 1)))
	in.Get("/inbox/"+in.Get("/inbox").Field("items.0.id")).Has("request.url", url+"/hooks/bot{{secrets.HOOK}}/send?a=1")
	in.Do("POST "+run.Path()+"/decisions?wait=1m", `{"decisions": [{"call_id": %q, "approve": true}]}`, run.CallID(0)).
		Has("tool_calls.0.result", "/hooks/bot[redacted]/send?a=1")
	if got, want := <-answered, "/hooks/bothush%2Fup%3F%231/send?a=1"; got != want {
		t.Errorf("the backend got %q, want %q", got, want)
	}

	for _, refused := range []string{"https://{{secrets.HOOK}}/a", "https://shop.example/{{id}}"} {
		in.Send("POST /tools", finder(refused)).Refused(http.StatusUnprocessableEntity, "cannot hold")
	}
	in.Do("POST /tool-trials", `{"tool": %s}`, finder("http://127.0.0.1:1/{{secrets.HOOK}}")).Has("error", "~add the origin to the secret")
}

func TestReadingBackAGuessedSecretIsAudited(t *testing.T) {
	t.Parallel()
	in := Start(t)
	saved := in.Do("POST /tools", "%s", finder("https://shop.example/"+madeUpKey))
	in.Do("POST /checks/tool", "%s", finder(saved.Field("request.url"), `"marks": {"path.1": "plain"}`)).Has("request.url", "~"+madeUpKey)
	in.Get("/audit?action=reveal").Has("items.#", "1", "items.0.target.name", saved.Field("captured.0.secret")).Lacks(madeUpKey)
}

func TestSecretGoesOnlyToAHostAmongItsOrigins(t *testing.T) {
	t.Parallel()
	in := Start(t)
	url, _ := startEcho(t)
	try := func(host, key string) Reply {
		return in.Send("POST /tool-trials", fmt.Sprintf(`{"tool": %s}`, finder(url, fmt.Sprintf(`"headers": {"host": %q, "X-Key": %q}`, host, key))))
	}
	in.Do("POST /secrets", `{"name": "KEY", "value": "hush", "origins": [%q, "http://shop.example"]}`, url)
	try("other.example", "{{secrets.KEY}}").Has("error", "~may not be sent to http://other.example")
	for _, host := range []string{"Shop.Example:80", "127.0.0.1"} {
		try(host, "{{secrets.KEY}}").Has("status", "ok")
	}
	try(madeUpKey+".example", "a literal").Has("result", "/ [redacted]")
	in.Get("/secrets").Has("items.#", "2", "items.0.origins.1", "http://"+strings.ToLower(madeUpKey)+".example")
	try("{{secrets.KEY}}", "").Refused(http.StatusUnprocessableEntity, "cannot be a secret")
}
