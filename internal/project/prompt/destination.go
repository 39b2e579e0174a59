package prompt

import (
	"cmp"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
)

// Destination returns where the calls of the plan's tool of that name go, for the pools
// that limit how many calls are in flight. All tools and endpoints of one host count as
// one service, because they tend to stop answering together.
func (p Plan) Destination(name string) pool.Destination {
	t := p.find(name)
	if t.Target == nil {
		host, _ := hostAndPath(t.Endpoint.URL)
		return pool.Destination{Service: cmp.Or(host, t.Endpoint.ID), Name: t.Endpoint.ID + " " + t.ownName()}
	}
	host, path := hostAndPath(t.Target.URL)
	return pool.Destination{Service: host, Name: name + " " + path}
}

// hostAndPath splits a URL by hand, because one with {{secrets.NAME}} or a path parameter
// in it may not parse. The host has its port, if the URL names one.
func hostAndPath(address string) (host, path string) {
	address, _, _ = strings.Cut(address, "?")
	_, address, _ = strings.Cut(address, "://")
	host, path, _ = strings.Cut(address, "/")
	return strings.ToLower(host), path
}
