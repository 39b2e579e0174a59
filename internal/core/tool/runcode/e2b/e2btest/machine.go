//go:build linux

package e2btest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
)

//go:embed kernel.py
var kernelCode string

const maxLifetimeSeconds = 3600

// A machine is a process group with a kernel at its head.
type machine struct {
	accessToken, trafficToken string
	expiry                    *time.Timer
	kill                      func()

	cellMu sync.Mutex
	cells  io.Writer
	events *bufio.Reader
}

// Live returns the number of sandboxes that exist.
func (s *Server) Live() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.machines)
}

// ExpireAll ends every sandbox, as E2B does at a plan's maximum life.
func (s *Server) ExpireAll() {
	s.mu.Lock()
	ids := slices.Collect(maps.Keys(s.machines))
	s.mu.Unlock()
	for _, id := range ids {
		s.end(id)
	}
}

func (s *Server) find(id string) *machine {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.machines[id]
}

func (s *Server) end(id string) (existed bool) {
	s.mu.Lock()
	m := s.machines[id]
	delete(s.machines, id)
	s.mu.Unlock()
	if m != nil {
		m.expiry.Stop()
		m.kill()
	}
	return m != nil
}

func (s *Server) create(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Template string `json:"templateID"`
		Timeout  int    `json:"timeout"`
		Internet *bool  `json:"allow_internet_access"`
		Network  struct {
			Public *bool `json:"allowPublicTraffic"`
		} `json:"network"`
		Secure   *bool             `json:"secure"`
		Metadata map[string]string `json:"metadata"`
	}
	if !s.decode(w, r, &request) {
		return
	}
	isV2 := r.URL.Path == "/v2/sandboxes"
	asksSecure := request.Secure != nil && *request.Secure
	switch {
	case request.Template != "code-interpreter-v1":
		s.reject(w, r, "there is no template %q", request.Template)
	case request.Timeout < 1 || request.Timeout > maxLifetimeSeconds:
		s.reject(w, r, "the timeout is %d", request.Timeout)
	case request.Internet == nil || *request.Internet, request.Network.Public == nil || *request.Network.Public:
		s.reject(w, r, "the sandbox would be open to the internet")
	case isV2 && request.Secure != nil, !isV2 && !asksSecure:
		s.reject(w, r, "secure must be true on the older route, and absent on v2")
	default:
		s.startMachine(w, r, time.Duration(request.Timeout)*time.Second)
	}
}

// startMachine boots a machine that expires after lifetime, and answers with its ID and
// tokens.
func (s *Server) startMachine(w http.ResponseWriter, r *http.Request, lifetime time.Duration) {
	m, err := s.boot()
	if err != nil {
		s.reject(w, r, "%v", err)
		return
	}
	id := strings.ToLower(rand.Text())
	s.mu.Lock()
	m.expiry = time.AfterFunc(lifetime, func() { s.end(id) })
	s.machines[id] = m
	s.mu.Unlock()
	reply(w, http.StatusCreated, map[string]string{
		"sandboxID": id, "templateID": "code-interpreter-v1", "envdVersion": "0.4.0", "domain": Domain,
		"envdAccessToken": m.accessToken, "trafficAccessToken": m.trafficToken,
	})
}

func (s *Server) boot() (*machine, error) {
	kernel := exec.Command(s.python, "-I", "-c", kernelCode)
	kernel.Dir = s.tb.TempDir()
	kernel.Env = append(kernel.Environ(), "MPLCONFIGDIR="+kernel.Dir)
	kernel.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cells, inErr := kernel.StdinPipe()
	events, outErr := kernel.StdoutPipe()
	if err := cmp.Or(inErr, outErr, kernel.Start()); err != nil {
		return nil, err
	}
	return &machine{
		accessToken: rand.Text(), trafficToken: rand.Text(),
		cells: cells, events: bufio.NewReader(events),
		kill: func() {
			_ = syscall.Kill(-kernel.Process.Pid, syscall.SIGKILL) // it may have ended
			_ = kernel.Wait()                                      // it was killed
		},
	}, nil
}

func (s *Server) renew(w http.ResponseWriter, r *http.Request) {
	var renewal struct {
		Timeout int `json:"timeout"`
	}
	if !s.decode(w, r, &renewal) {
		return
	}
	switch m := s.find(r.PathValue("id")); {
	case renewal.Timeout < 1 || renewal.Timeout > maxLifetimeSeconds:
		s.reject(w, r, "the timeout is %d", renewal.Timeout)
	case m == nil:
		Status(http.StatusNotFound, "sandbox not found")(w, r)
	default:
		m.expiry.Reset(time.Duration(renewal.Timeout) * time.Second)
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *Server) delete(w http.ResponseWriter, r *http.Request) {
	if !s.end(r.PathValue("id")) {
		Status(http.StatusNotFound, "sandbox not found")(w, r)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) execute(w http.ResponseWriter, r *http.Request) {
	var cell struct {
		Code string `json:"code"`
	}
	if !s.decode(w, r, &cell) {
		return
	}
	switch m := s.find(r.Header.Get("E2b-Sandbox-Id")); {
	case strings.Contains(fmt.Sprint(r.Header, r.URL, cell), APIKey):
		s.reject(w, r, "the API key was sent to a sandbox")
	case r.Header.Get("E2b-Sandbox-Port") != "49999":
		s.reject(w, r, "the port is not that of the code interpreter")
	case m == nil:
		Status(http.StatusBadGateway, "The sandbox was not found")(w, r)
	case r.Header.Get("E2B-Traffic-Access-Token") != m.trafficToken, r.Header.Get("X-Access-Token") != m.accessToken:
		s.reject(w, r, "a token is missing or wrong")
	default:
		m.run(r.Context(), w, cell.Code)
	}
}

// run passes on the kernel's events until the cell, the kernel or the request ends.
func (m *machine) run(ctx context.Context, w http.ResponseWriter, code string) {
	m.cellMu.Lock()
	defer m.cellMu.Unlock()
	w.Header()["Content-Type"] = nil
	cell, err := json.Marshal(code)
	if err == nil {
		_, err = m.cells.Write(append(cell, '\n'))
	}
	for err == nil && ctx.Err() == nil {
		var line []byte
		line, err = m.events.ReadBytes('\n')
		_, _ = w.Write(line) // the client may have left
		w.(http.Flusher).Flush()
		if bytes.HasPrefix(line, []byte(`{"type": "end_of_execution"`)) {
			return
		}
	}
}
