package prompt

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// Write is the plan's loop.IdentifyFunc. For a call that changes something, it returns what
// identifies that write: the tool, its destination and the arguments as they are sent. The
// loop compares these, so that no write is sent twice.
func (p Plan) Write(name, arguments string) (_ loop.Write, isWrite bool) {
	t := p.find(name)
	if !t.writes() {
		return loop.Write{}, false
	}
	sent := t.sent(jsontext.Value(arguments))
	return loop.Write{Tool: t.Endpoint.ID + "/" + t.ownName(), Destination: t.destination(), Arguments: rawjson.Canonical(string(sent))}, true
}

// WritePolicy returns the policy of the plan's tool of that name, or false if that does not write.
func (p Plan) WritePolicy(name string) (_ tool.Policy, isWrite bool) {
	t := p.find(name)
	return t.Policy, t.writes()
}

// NeedsApproval reports whether the prompt or the endpoint has each call of the tool wait
// for a person. It does not count HoldWrites.
func (p Plan) NeedsApproval(name string) bool { return p.HoldCalls || p.find(name).Approval }

// writes reports whether Toolroom sends the tool's calls, and they may change something.
// For a tool that a person answers, it sends nothing.
func (p *plannedTool) writes() bool {
	isSent := p.Target != nil || p.Endpoint.ID != ""
	return isSent && !p.ReadOnly
}

// destination returns a text that has all that decides where a call goes. Headers are part
// of it, because one may name a tenant or a host.
func (p *plannedTool) destination() string {
	if t := p.Target; t != nil {
		return fmt.Sprintf("%s %q %q %q", t.Method, t.URL, t.Query, t.Headers)
	}
	return fmt.Sprintf("%q %s", p.Endpoint.URL, rawjson.Canonical(string(p.Route)))
}

// MayWrite reports whether a document may have a tool that writes. It looks nothing up, so
// it counts every link, and every binding that is not read_only.
func (d *Document) MayWrite() bool { return d.WriteTargets() != nil }

// WriteTargets names the endpoints, project tools and URLs through which a document may
// write. Two documents that have one in common may make the same writes.
func (d *Document) WriteTargets() (targets []string) {
	for _, binding := range d.Bindings {
		for _, e := range binding.Endpoints {
			if !e.Tools.OnlyReadOnly {
				targets = append(targets, "endpoint "+e.Endpoint)
			}
		}
	}
	for _, t := range d.Tools {
		if t.Link != "" {
			targets = append(targets, "tool "+t.Name())
		}
		target := t.Request.target()
		if target != nil && !t.policy(0).ReadOnly {
			targets = append(targets, target.Method+" "+target.URL)
		}
	}
	return targets
}
