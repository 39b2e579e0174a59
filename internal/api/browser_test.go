package api

import (
	"net/http"
	"testing"
)

func TestClientIsThePeerUnlessThatIsOurProxy(t *testing.T) {
	for _, c := range []struct {
		secure                bool
		peer, forwarded, want string
	}{
		{false, "127.0.0.1:1", "192.0.2.1", "127.0.0.1"},
		{true, "198.51.100.1:1", "192.0.2.1", "198.51.100.1"},
		{true, "10.0.0.2:1", "203.0.113.9, 192.0.2.1", "192.0.2.1"},
		{true, "10.0.0.2:1", "", "10.0.0.2"},
		{false, "[2001:db8:1:2:3:4:5:6]:1", "", "2001:db8:1:2::/64"},
		{false, "[::ffff:192.0.2.1]:1", "", "192.0.2.1"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		if got := (site{secure: c.secure}).client(r); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}

func TestARouteMustSayWhoMayUseIt(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "a route must say who may use it" {
			t.Errorf("registering gave %v", cause)
		}
	}()
	handleNoContent[noParams](group{server: &server{rules: map[string]rule{}}}, route{pattern: "DELETE /things"}, nil)
}
