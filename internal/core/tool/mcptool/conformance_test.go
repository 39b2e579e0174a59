package mcptool_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/oauth"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

const scenarioVariable = "MCP_CONFORMANCE_SCENARIO"

var allPassed = regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed, 0 warnings`)

// The official suite starts a server for each scenario, on every interface, and
// runs this binary against it as the client.
func TestConformance(t *testing.T) {
	t.Parallel()
	node := testenv.Node(t, 22)
	suite := testenv.NodeModule(t, "@modelcontextprotocol", "conformance", "dist", "index.js")
	if !testenv.LoopbackOnly(t) {
		return
	}
	for scenario, revision := range map[string]string{
		"initialize":                    "2025-11-25",
		"tools_call":                    mcptest.Stateless,
		"request-metadata":              mcptest.Stateless,
		"http-standard-headers":         mcptest.Stateless,
		"http-custom-headers":           mcptest.Stateless,
		"sep-2322-client-request-state": mcptest.Stateless,
		"sse-retry":                     "2025-11-25",
		"auth/metadata-default":         mcptest.Stateless,
		"auth/basic-cimd":               mcptest.Stateless,
		"auth/pre-registration":         mcptest.Stateless,
		"auth/scope-step-up":            mcptest.Stateless,
		"auth/offline-access-scope":     mcptest.Stateless,
	} {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), node, suite, "client",
				"--command", strconv.Quote(os.Args[0]), "--scenario", scenario, "--spec-version", revision)
			cmd.Dir, cmd.Env = t.TempDir(), []string{"GORACE=" + promptExit}
			out, err := cmd.CombinedOutput()
			if err != nil || !allPassed.Match(out) {
				t.Fatalf("%v\n%s", err, out)
			}
			t.Logf("%s", allPassed.Find(out))
		})
	}
}

// A briefing is what the suite tells its client about a scenario.
type briefing struct {
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	Calls        []struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"toolCalls"`
}

// conform is the client: it lists the server's tools, and makes the calls that
// it is told to, or else one of each tool.
func conform() {
	var b briefing
	if err := json.Unmarshal([]byte(cmp.Or(os.Getenv("MCP_CONFORMANCE_CONTEXT"), "{}")), &b); err != nil {
		log.Fatal(err)
	}
	ctx, url := context.Background(), os.Args[len(os.Args)-1]
	user := &user{url: url, agent: oauth.Agent{
		HTTP:        loopbackClient(),
		RedirectURL: "http://localhost:7420/callback",
		DocumentURL: "https://conformance-test.local/client-metadata.json", // compared, never fetched
	}}
	if b.ClientID != "" {
		user.grant.Client = oauth.Client{Kind: oauth.Preregistered, ID: b.ClientID, Secret: b.ClientSecret}
	}
	client := mcptool.New(mcptool.Server{URL: url, Client: &http.Client{Transport: user}}, limits)
	defer client.Close()

	catalog, err := client.Discover(ctx)
	if err != nil {
		log.Panic(err)
	}
	for _, found := range catalog.Tools {
		for _, arguments := range b.argumentsFor(found.Name) {
			if _, err := client.Call(ctx, found, tool.Call{Arguments: arguments}); err != nil {
				log.Panic(err)
			}
		}
	}
}

func (b briefing) argumentsFor(name string) (all []jsontext.Value) {
	if b.Calls == nil {
		return []jsontext.Value{jsontext.Value(`{"a":5,"b":3}`)}
	}
	for _, c := range b.Calls {
		if c.Name == name {
			all = append(all, c.Arguments)
		}
	}
	return all
}

// A user is a transport that signs in whenever it is turned away.
type user struct {
	url   string
	agent oauth.Agent

	mu    sync.Mutex
	grant oauth.Grant
}

func (u *user) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := u.send(req)
	if err != nil || resp.StatusCode != http.StatusUnauthorized && resp.StatusCode != http.StatusForbidden {
		return resp, err
	}
	resp.Body.Close()
	if err := u.signIn(req.Context(), oauth.ReadChallenge(resp.Header)); err != nil {
		return nil, err
	}
	return u.send(req)
}

func (u *user) send(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	if req.GetBody != nil {
		req.Body, _ = req.GetBody() // it is in memory
	}
	u.mu.Lock()
	if u.grant.AccessToken != "" {
		req.Header.Set("Authorization", "Bearer "+u.grant.AccessToken)
	}
	u.mu.Unlock()
	return u.agent.HTTP.Transport.RoundTrip(req)
}

func (u *user) signIn(ctx context.Context, challenge oauth.Challenge) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	server, err := u.agent.Discover(ctx, u.url, challenge)
	if err != nil {
		return err
	}
	if challenge.NeedsScope() {
		server.Scopes = u.grant.StepUp(challenge)
	}
	if server.ReadsDocument {
		server.RegistrationURL = "" // which would be preferred, as the suite's address for the document is a private one
	}
	client, err := u.agent.ChooseClient(ctx, server, u.grant.Client)
	if err != nil {
		return err
	}
	address, pending, err := u.agent.Begin(server, client)
	if err != nil {
		return err
	}
	page, _ := http.NewRequestWithContext(ctx, http.MethodGet, address, nil) // Begin has checked it
	resp, err := u.agent.HTTP.Transport.RoundTrip(page)
	if err != nil {
		return err
	}
	resp.Body.Close()
	callback, err := resp.Location()
	if err != nil {
		return fmt.Errorf("the sign-in page answered %s", resp.Status)
	}
	u.grant, err = u.agent.Finish(ctx, pending, callback.Query())
	return err
}
