package e2b

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/httptool"
)

const (
	template       = "code-interpreter-v1"
	controlTimeout = 30 * time.Second
	maxBodyBytes   = 64 << 10 // of any reply but the stream of an execution
	deleteAttempts = 3
)

// A machine is what E2B calls a sandbox, with one interpreter in it.
type machine struct {
	Options
	access  access
	secrets secret.Redactor

	stopRenewing func()
}

// A createRequest is the body that asks E2B for a machine. Its zero values close the network.
type createRequest struct {
	Template string `json:"templateID"`
	Timeout  int    `json:"timeout"`
	Internet bool   `json:"allow_internet_access"`
	Network  struct {
		Public bool `json:"allowPublicTraffic"`
	} `json:"network"`
	Secure   bool              `json:"secure,omitzero"` // only the older route has it
	Metadata map[string]string `json:"metadata"`
}

// An access is E2B's reply to a createRequest: where the machine is, and the tokens that open
// it.
type access struct {
	ID           string `json:"sandboxID"`
	Domain       string `json:"domain"`
	AccessToken  string `json:"envdAccessToken"`
	TrafficToken string `json:"trafficAccessToken"`
}

// A renewRequest sets a machine to expire that many seconds from now.
type renewRequest struct {
	Timeout int `json:"timeout"`
}

// validID matches a machine's ID that is safe to put in a host name and a path.
var validID = regexp.MustCompile(`^[A-Za-z0-9-]+$`)

// createMachine returns a machine that is kept alive until it is closed. It sees the request
// through even if ctx ends, or nobody would know what to delete.
func createMachine(ctx context.Context, options Options) (*machine, error) {
	ctx = context.WithoutCancel(ctx)
	m := &machine{Options: options, secrets: secret.NewRedactor(options.APIKey)}
	request := createRequest{Template: template, Timeout: int(m.Lifetime.Seconds()), Metadata: map[string]string{"app": "toolroom"}}
	status, body, failure := m.callAPI(ctx, http.MethodPost, "/v2/sandboxes", request)
	if status == http.StatusNotFound || status == http.StatusMethodNotAllowed {
		// An older E2B has only this route.
		request.Secure = true
		_, body, failure = m.callAPI(ctx, http.MethodPost, "/sandboxes", request)
	}
	if failure != nil {
		if failure.Kind != tool.Refused {
			failure.Kind = tool.NotTaken // whatever became of the machine, no code has run
		}
		failure.Message = "E2B started no sandbox: " + failure.Message
		return nil, failure
	}
	if json.Unmarshal(body, &m.access) != nil || !validID.MatchString(m.access.ID) {
		return nil, errors.New("E2B started no sandbox: its reply names none")
	}
	m.secrets = secret.NewRedactor(m.APIKey, m.access.AccessToken, m.access.TrafficToken)

	ctx, cancel := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() { m.renew(ctx) })
	m.stopRenewing = func() {
		cancel()
		renewing.Wait()
	}
	return m, nil
}

// renew puts off the machine's expiry often enough that a few attempts may fail.
func (m *machine) renew(ctx context.Context) {
	ticker := time.NewTicker(m.Lifetime / 5)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			m.callAPI(ctx, http.MethodPost, "/sandboxes/"+m.access.ID+"/timeout", renewRequest{int(m.Lifetime.Seconds())}) //nolint:errcheck // the next call finds out if it has expired
		}
	}
}

// Close implements runcode.Interpreter.
func (m *machine) Close() error {
	m.stopRenewing()
	ctx, cancel := context.WithTimeout(context.Background(), controlTimeout)
	defer cancel()
	for attempt := 1; ; attempt++ {
		status, _, failure := m.callAPI(ctx, http.MethodDelete, "/sandboxes/"+m.access.ID, nil)
		if failure == nil || status == http.StatusNotFound {
			return nil
		}
		if failure.Kind == tool.Refused || attempt == deleteAttempts {
			return errors.New("E2B did not delete a sandbox, which will expire instead: " + failure.Message)
		}
		time.Sleep(time.Duration(attempt) * 200 * time.Millisecond)
	}
}

// callAPI makes a request of E2B's API, the only host that gets the key.
func (m *machine) callAPI(ctx context.Context, method, path string, body any) (status int, reply []byte, failure *tool.Failure) {
	ctx, cancel := context.WithTimeout(ctx, controlTimeout)
	defer cancel()
	resp, failure := m.send(ctx, method, strings.TrimSuffix(m.APIURL, "/")+path, map[string]string{"X-API-Key": m.APIKey}, body)
	if failure != nil {
		return 0, nil, failure
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return resp.StatusCode, nil, m.statusFailure(resp)
	}
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxBodyBytes))
	if err != nil {
		return 0, nil, httptool.ConnectionFailure(ctx, err, true)
	}
	return resp.StatusCode, reply, nil
}

// execute sends a cell to the machine's kernel.
func (m *machine) execute(ctx context.Context, cell string) (*http.Response, *tool.Failure) {
	const port = "49999"
	origin := cmp.Or(m.SandboxURL, "https://"+port+"-"+m.access.ID+"."+cmp.Or(m.access.Domain, m.Domain))
	return m.send(ctx, http.MethodPost, strings.TrimSuffix(origin, "/")+"/execute", map[string]string{
		"E2b-Sandbox-Id":           m.access.ID,
		"E2b-Sandbox-Port":         port,
		"X-Access-Token":           m.access.AccessToken,
		"E2B-Traffic-Access-Token": m.access.TrafficToken,
	}, map[string]string{"code": cell})
}

// send makes one request. It leaves out the headers that are empty, and the body if it is nil.
// The caller closes the response's body.
func (m *machine) send(ctx context.Context, method, url string, headers map[string]string, body any) (*http.Response, *tool.Failure) {
	var text []byte
	if body != nil {
		text, _ = json.Marshal(body) // it is one of this file's own
		headers["Content-Type"] = "application/json"
	}
	req, err := http.NewRequestWithContext(egress.WithSecrets(ctx, m.secrets), method, url, bytes.NewReader(text))
	if err != nil {
		return nil, m.redact(&tool.Failure{Message: err.Error()})
	}
	for name, value := range headers {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	resp, err := m.Client.Do(req)
	if err != nil {
		return nil, m.redact(httptool.ConnectionFailure(ctx, err, true))
	}
	return resp, nil
}

// statusFailure turns a response with an error status into a Failure that holds no secret.
func (m *machine) statusFailure(resp *http.Response) *tool.Failure {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxBodyBytes)) // the status says enough
	return m.redact(httptool.StatusFailure(resp, body))
}

func (m *machine) redact(failure *tool.Failure) *tool.Failure {
	failure.Message = m.secrets.Redact(failure.Message)
	return failure
}
