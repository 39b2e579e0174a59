package openapi

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

// readBaseURL sets r.server to the document's server, and returns it if it is absolute. A
// document that names servers only in its operations gets that of the first.
func (r *reader) readBaseURL(operations []*operation) string {
	stated := r.root.get("servers")
	if len(r.items(stated)) == 0 {
		stated = nil
		allHaveServers := !slices.ContainsFunc(operations, func(op *operation) bool { return op.servers() == nil })
		if len(operations) > 0 && allHaveServers {
			stated = operations[0].servers()
		}
	}
	if stated != nil {
		r.server = r.firstServer(stated)
	} else {
		stated = cmp.Or(r.root.get("host"), r.root.get("basePath"), r.root)
		r.server = r.resolveServer(stated, r.swaggerServer())
	}
	switch {
	case r.server == nil:
		r.server = &url.URL{}
	case r.server.Host != "":
		return r.server.String()
	case r.server.Path != "":
		r.warn(stated, "the server has no host, so the endpoint needs a url, which should end with %.200s", r.server)
	}
	return ""
}

// swaggerServer joins the fields in which OpenAPI 2.0 names its server. Without
// them it is "/", as in later versions.
func (r *reader) swaggerServer() string {
	host := r.root.get("host").String()
	path := "/" + strings.TrimLeft(r.root.get("basePath").String(), "/")
	offers := func(scheme string) bool {
		return slices.ContainsFunc(r.items(r.root.get("schemes")), func(m member) bool { return m.text == scheme })
	}
	switch {
	case host == "" || strings.Contains(host, "://"):
		return strings.TrimRight(host, "/") + path
	case offers("https"):
		return "https://" + host + path
	case offers("http"):
		return "http://" + host + path
	default:
		return "//" + host + path
	}
}

// firstServer returns the first server of a list that can be used, or nil.
func (r *reader) firstServer(list *node) *url.URL {
	for _, item := range r.items(list) {
		address := placeholder.ReplaceAllStringFunc(decode[openapi3.Server](r, item.node, "url").URL, func(name string) string {
			variable := item.get("variables").get(strings.Trim(name, "{}"))
			value := cmp.Or(variable.get("default"), variable.get("enum").step("0"))
			if value.isScalar() && r.spend(len(value.text)) {
				return value.String()
			}
			return name
		})
		if server := r.resolveServer(item.node, address); server != nil {
			return server
		}
	}
	return nil
}

// resolveServer resolves a server's address against the document's own, or else warns
// and returns nil. The result has no slash at its end, and no credentials.
func (r *reader) resolveServer(at *node, address string) *url.URL {
	server, err := url.Parse(strings.TrimSpace(address))
	if err != nil || placeholder.MatchString(address) {
		r.warn(at, "skipped, as the server is not a URL, or has a variable without a default")
		return nil
	}
	if location, err := url.Parse(r.Location); err == nil && location.IsAbs() {
		location.RawQuery = ""
		server = location.ResolveReference(server)
	}
	if server.Host != "" {
		server.Scheme = cmp.Or(server.Scheme, "https")
	}
	server.User = nil
	server.Fragment = ""
	server.Path = strings.TrimRight(server.Path, "/")
	server.RawPath = strings.TrimRight(server.RawPath, "/")
	if !server.IsAbs() {
		return server
	}
	if _, err := egress.ParseURL(server.String()); err != nil {
		r.warn(at, "skipped, as the server %v", err)
		return nil
	}
	return server
}

// rebase returns how an operation's own server changes the base URL, or nil if it does not. An
// endpoint's credentials belong to one origin, so only the path may differ.
func (r *reader) rebase(op *operation) *rebase {
	own := r.firstServer(op.servers())
	switch {
	case own == nil:
		return nil
	case own.Host != "" && egress.Origin(own) != egress.Origin(r.server):
		r.warn(op.servers(), "calls go to the endpoint's own address; to reach %.200s, add an endpoint with that url", own)
		return nil
	case own.Path == r.server.Path:
		return nil
	default:
		return &rebase{From: r.server.EscapedPath(), To: own.EscapedPath()}
	}
}
