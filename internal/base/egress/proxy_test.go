package egress

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// This only asks for the route, and sends nothing.
func TestProxyVariablesChooseTheRoute(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://proxy.example")
	t.Setenv("NO_PROXY", "203.0.113.2")
	for _, name := range []string{"http_proxy", "no_proxy"} {
		t.Setenv(name, "")
	}
	tr := NewClient(Policy{}, map[string]string{"203.0.113.3": ""}).Transport.(*transport)
	for host, want := range map[string]*http.Transport{"203.0.113.1": tr.proxied, "203.0.113.2": tr.direct, "203.0.113.3": tr.direct} {
		if got, err := tr.route(httptest.NewRequest(http.MethodGet, "http://"+host, nil)); got != want || err != nil {
			t.Errorf("%s: proxied = %v, %v", host, got == tr.proxied, err)
		}
	}
}

func TestPolicyAppliesToTheTargetAndNotToTheProxy(t *testing.T) {
	target := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the proxy was passed by") }))
	defer target.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Hostname()) }))
	defer proxy.Close()
	client := NewClient(Policy{hosts: []string{"localhost"}}, nil)
	defer client.CloseIdleConnections()
	// The standard variables never send a loopback target to a proxy.
	client.Transport.(*transport).proxyFor = func(*url.URL) (*url.URL, error) { return url.Parse(proxy.URL) }

	get := func(host string) (string, error) {
		u, _ := url.Parse(target.URL)
		resp, err := client.Get("http://" + host + ":" + u.Port())
		if err != nil {
			return "", err
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		return string(body), err
	}
	if got, err := get("localhost"); got != "localhost" {
		t.Errorf("an allowed host gave %q, %v", got, err)
	}
	if got, err := get("127.0.0.1"); !fault.Is(err, fault.KindInvalid) {
		t.Errorf("a host that is not allowed gave %q, %v", got, err)
	}
}
