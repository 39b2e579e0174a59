package rig

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"
)

// resendAfter is the wait before a request is sent again, and the interval of the clients'
// polling.
const resendAfter = 200 * time.Millisecond

var errNoServer = errors.New("no process is listening")

type apiRequest struct {
	method, path, body string
	header             http.Header
}

func get(path string) apiRequest {
	return apiRequest{http.MethodGet, "/api/v1" + path, "", http.Header{}}
}

func post(path, body string) apiRequest {
	return apiRequest{http.MethodPost, "/api/v1" + path, body, http.Header{"Content-Type": {"application/json"}}}
}

func (a apiRequest) with(name string, value any) apiRequest {
	a.header.Set(name, fmt.Sprint(value))
	return a
}

func (a apiRequest) key() string { return a.header.Get("Idempotency-Key") }

// anyServer stands in for a load balancer, which passes over a frozen process.
func (r *rig) anyServer() *process {
	servers := slices.DeleteFunc(r.liveServers(), func(p *process) bool { return address(p) == "" || p.whileAwake().Err() != nil })
	if len(servers) == 0 {
		return nil
	}
	return servers[rand.N(len(servers))]
}

func address(p *process) string {
	url, _ := p.logAfter("Toolroom is listening on ")
	return url
}

// open sends a request to one process, and gives up on it if the process is frozen.
func (r *rig) open(p *process, a apiRequest) (*http.Response, error) {
	if p == nil || address(p) == "" {
		return nil, errNoServer
	}
	return r.openUntil(p.whileAwake(), p, a)
}

func (r *rig) openUntil(ctx context.Context, p *process, a apiRequest) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, a.method, address(p)+a.path, strings.NewReader(a.body))
	if err != nil {
		return nil, err
	}
	req.Header, req.GetBody = a.header.Clone(), nil // so that only the rig resends
	req.Header.Set("Authorization", "Bearer "+adminToken)
	return r.client.Do(req)
}

// try sends a request once. The status is 0 if no whole reply came.
func (r *rig) try(p *process, a apiRequest) (status int, body []byte) {
	resp, err := r.open(p, a)
	if err != nil {
		return 0, nil
	}
	defer resp.Body.Close()
	if body, err = io.ReadAll(resp.Body); err != nil {
		return 0, nil
	}
	return resp.StatusCode, body
}

// isTransient reports whether a status is one that an injected fault explains. 500 never is.
func isTransient(status int) bool { return status == 0 || status == http.StatusServiceUnavailable }

// call sends a request until it is answered. It returns false if the test is over.
func (r *rig) call(a apiRequest, reply any) bool {
	for {
		p := r.anyServer()
		status, body := r.try(p, a)
		switch {
		case status/100 == 2:
			if err := json.Unmarshal(body, &reply); err != nil {
				r.fail("%s %s: %v", a.method, a.path, err)
			}
			return r.ctx.Err() == nil
		case !isTransient(status):
			r.fail("%s %s got %d: %s", a.method, a.path, status, body)
		case p != nil && a.key() != "":
			r.ledger.count("times that a run or an upload was sent again with its key")
			r.unfinished.Store(a.key(), fmt.Sprintf("was last answered with %d %s", status, body))
		}
		if !pause(r.ctx, resendAfter) {
			return false
		}
	}
}

// sendOnce sends a request once, for a sender who will look again at what came of it.
// It reports whether the request is known to have been refused.
func (r *rig) sendOnce(a apiRequest) (refused bool) {
	p := r.anyServer()
	status, body := r.try(p, a)
	if status/100 != 2 && status != http.StatusConflict && !isTransient(status) {
		r.fail("%s %s got %d: %s", a.method, a.path, status, body)
	}
	return p == nil || status == http.StatusConflict
}

// list returns all the items of a list whose path ends in ? or &.
func list[T any](r *rig, path string) (all []T) {
	for cursor := ""; ; {
		var page struct {
			Items []T
			Next  string `json:"next_cursor"`
		}
		ok := r.call(get(path+"limit=1000"+cursor), &page)
		all = append(all, page.Items...)
		if !ok || page.Next == "" {
			return all
		}
		cursor = "&cursor=" + page.Next
	}
}

func (r *rig) readiness(p *process) int {
	status, _ := r.try(p, apiRequest{http.MethodGet, "/readyz", "", http.Header{}})
	return status
}
