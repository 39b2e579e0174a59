package egress

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const dialTimeout = 15 * time.Second

// NewClient returns the client for all outbound requests. It honours the
// standard proxy variables. A request that it refuses fails with an error that
// wraps a *fault.Error.
//
// builtIn maps host names to the addresses of listeners in this process, such as
// the sample backend. Those are reachable whatever the policy.
func NewClient(policy Policy, builtIn map[string]string) *http.Client {
	t := &transport{policy: policy, builtIn: builtIn, proxyFor: httpproxy.FromEnvironment().ProxyFunc()}
	t.direct = newTransport(t.dial)
	// The proxy is the operator's choice, so its own address is not checked.
	t.proxied = newTransport((&net.Dialer{Timeout: dialTimeout}).DialContext)
	t.proxied.Proxy = func(req *http.Request) (*url.URL, error) { return t.proxyFor(req.URL) }
	return &http.Client{Transport: t, CheckRedirect: checkRedirect}
}

func newTransport(dial func(ctx context.Context, network, address string) (net.Conn, error)) *http.Transport {
	return &http.Transport{
		DialContext:            dial,
		ForceAttemptHTTP2:      true,
		MaxIdleConns:           1024,
		MaxIdleConnsPerHost:    256,
		IdleConnTimeout:        30 * time.Second,
		TLSHandshakeTimeout:    dialTimeout,
		MaxResponseHeaderBytes: 1 << 20,
	}
}

// A transport sends each request either directly or through a proxy, and applies the policy on both
// routes.
type transport struct {
	policy          Policy
	builtIn         map[string]string
	proxyFor        func(*url.URL) (*url.URL, error)
	direct, proxied *http.Transport
}

// RoundTrip implements http.RoundTripper.
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	via, err := t.route(req)
	if err != nil {
		if req.Body != nil {
			req.Body.Close()
		}
		return nil, err
	}
	return via.RoundTrip(withoutResend(req))
}

// CloseIdleConnections lets the http.Client's method of that name reach both transports.
func (t *transport) CloseIdleConnections() {
	t.direct.CloseIdleConnections()
	t.proxied.CloseIdleConnections()
}

// route chooses the transport for a request. A direct request is checked when it is dialled. A proxied
// one is checked here, since only the proxy dials its host.
func (t *transport) route(req *http.Request) (*http.Transport, error) {
	proxy, err := t.proxyFor(req.URL)
	if err != nil {
		return nil, err
	}
	host := req.URL.Hostname()
	_, isBuiltIn := t.builtIn[host]
	if isBuiltIn || proxy == nil {
		return t.direct, nil
	}
	return t.proxied, t.policy.CheckHost(req.Context(), host)
}

// dial checks the very address that is about to be connected to, so a name
// cannot resolve one way for the check and another way for the call.
func (t *transport) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: dialTimeout}
	if listener, ok := t.builtIn[host]; ok {
		return dialer.DialContext(ctx, network, listener)
	}
	dialer.Control = func(_, resolved string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return t.policy.Check(host, target.Addr())
	}
	return dialer.DialContext(ctx, network, address)
}

// numericHost matches spellings such as 2130706433 and 0x7f.1, which a proxy
// may take for an address although no resolver here does.
var numericHost = regexp.MustCompile(`(?i)(^|\.)(\d+|0x[0-9a-f]*)\.?$`)

// CheckHost applies the policy to every address that host has now, for a call
// that a proxy will dial. A name that does not resolve here passes: on some
// networks only the proxy can look it up.
func (p Policy) CheckHost(ctx context.Context, host string) error {
	if addr, err := netip.ParseAddr(host); err == nil {
		return p.Check(host, addr)
	}
	if numericHost.MatchString(host) {
		return fault.New(fault.KindInvalid, "%s is neither a host name nor an address in its usual form", host)
	}
	addrs, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, addr := range addrs {
		if err := p.Check(host, addr); err != nil {
			return err
		}
	}
	return nil
}

// IsPublic reports whether host resolves, and only to addresses that the zero Policy allows.
func IsPublic(ctx context.Context, host string) bool {
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return false
	}
	isRefused := func(addr netip.Addr) bool { return Policy{}.Check(host, addr) != nil }
	return !slices.ContainsFunc(addrs, isRefused)
}
