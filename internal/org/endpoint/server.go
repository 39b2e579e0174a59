package endpoint

import (
	"cmp"
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// An http endpoint that an admin gave no URL takes the server that its OpenAPI document
// names. Once taken, the server's origin changes only by an admin's edit: whoever can
// change a document must not be able to have the credentials sent to themselves.

var errNoServer = fault.Invalid("url", "is required, because the document names no server that can be called")

// followsDocument reports whether an http endpoint's server is the one that its document names.
func (d Definition) followsDocument() bool { return d.URL == "" || d.URLFromSpec }

// ValidateServer returns a fault if the endpoint has no URL and cannot take server, which
// its document names. guarded says that the document was served only with the
// credentials, which then belong to the document's origin.
func (d Definition) ValidateServer(server string, guarded bool) error {
	switch {
	case d.URL != "":
		return nil
	case !isCallable(server):
		return errNoServer
	case guarded && originOf(server) != originOf(d.SpecURL):
		return fault.Invalid("url", "is required, because the document needs the credentials and names a server at another origin")
	default:
		return nil
	}
}

// FollowServer takes the server that the document names as the endpoint's URL, unless
// an admin gave one. If the server is at another origin than the one that was taken
// before, the URL stays and the result has a warning for the endpoint's report.
func (d *Definition) FollowServer(server string) []tool.Warning {
	if d.Kind != HTTP || !d.followsDocument() || server == "" {
		return nil
	}
	if d.URL == "" || originOf(server) == d.Origin() {
		d.URL = server
		d.URLFromSpec = true
		return nil
	}
	return []tool.Warning{{
		Kind:     tool.OtherServer,
		Location: "/servers",
		Message: fmt.Sprintf("the document now names %s, but calls still go to %s; to move them, change the endpoint's url",
			cmp.Or(originOf(server), "another server"), d.Origin()),
	}}
}
