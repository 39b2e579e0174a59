package config

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// A server is an entry of mcpServers, with the keys of each client that writes one
// and those of an endpoint. Any other key is refused, as it may restrict the server.
type server struct {
	Command string    `json:"command"`
	Args    []literal `json:"args"`
	Dir     string    `json:"cwd"`
	environment

	URL       string             `json:"url"`
	ServerURL string             `json:"serverUrl"` // Windsurf's name for it
	HTTPURL   string             `json:"httpUrl"`   // Gemini CLI's
	Headers   map[string]literal `json:"headers"`
	signIn

	endpoint.Terms
	endpoint.Filter
	Include       []string `json:"includeTools"`  // Gemini CLI's
	Exclude       []string `json:"excludeTools"`  // and this
	Tools         []string `json:"tools"`         // Copilot's for includeTools
	DisabledTools []string `json:"disabledTools"` // Roo Code's and Windsurf's for excludeTools
	Timeout       float64  `json:"timeout"`
	Sandboxed     bool     `json:"sandboxEnabled"` // VS Code's
	switches

	// These spare a user the questions that those clients ask before every call.
	AutoApprove []string `json:"autoApprove"` // Cline's
	AlwaysAllow []string `json:"alwaysAllow"` // Roo Code's
	Trust       *bool    `json:"trust"`       // Gemini CLI's

	scope *serverScope
}

// switches are the two ways to switch a server off.
type switches struct {
	Disabled *bool `json:"disabled"`
	Enabled  *bool `json:"enabled"`
}

func (s switches) off() bool {
	return s.Disabled != nil && *s.Disabled || s.Enabled != nil && !*s.Enabled
}

// inertKeys neither restrict nor supply anything: the transport is found by trying,
// and the rest are labels, or aids to a server's own developer. VS Code's sandbox
// has effect only with sandboxEnabled.
var inertKeys = []string{
	"type", "transport", "transportType", "name", "title", "description", "icon", "version", "gallery", "source",
	"comment", "_comment", "$comment", "//", "remoteConfigured", "dev", "watchPaths", "sandbox",
}

// A literal is text that clients also take as a number, or as true or false.
type literal string

// UnmarshalJSON implements json.Unmarshaler.
func (l *literal) UnmarshalJSON(data []byte) error {
	if kind := jsontext.Value(data).Kind(); kind == '{' || kind == '[' || kind == 'n' {
		return document.Expected("text", data)
	}
	*l = literal(document.AsText(data))
	return nil
}

// readServer returns nil for a server that is switched off, whose variables need not be set.
func readServer(text jsontext.Value, inputs []input, e expander) (*server, error) {
	if text.Kind() != '{' {
		return nil, document.Expected("an object", text)
	}
	entry := rawjson.ParseObject(text)
	entry.Remove(inertKeys...)
	take := func(names ...string) jsontext.Value {
		taken := slices.DeleteFunc(slices.Clone(entry), func(m rawjson.Member) bool { return !slices.Contains(names, m.Name) })
		entry.Remove(names...)
		return taken.Encode()
	}
	s := new(server)
	if err := e.decode(take("disabled", "enabled"), &s.switches); err != nil || s.off() {
		return nil, err
	}
	err := document.Decode(take("env", "envFile"), &s.environment)
	if err == nil {
		s.scope, err = newServerScope(e, inputs, s.environment)
	}
	if err != nil {
		return nil, err
	}
	s.scope.runsScript = hasScript(entry.Get("args"))
	return s, s.scope.expander.decode(entry.Encode(), s)
}

// draft returns the server as an endpoint with no name.
func (s *server) draft(limits Limits, warn func(key, message string)) (d endpoint.Draft, err error) {
	d = endpoint.Draft{Kind: endpoint.MCP, URL: cmp.Or(s.HTTPURL, s.URL, s.ServerURL), Terms: s.Terms}
	if d.URL == "" && s.Command == "" {
		return d, fault.Invalid("command", "is required, or else url")
	}
	if s.Sandboxed {
		return d, fault.Invalid("sandboxEnabled", "cannot be obeyed, as a command runs with Toolroom's own rights; run the server in a container, or remove this")
	}
	if len(s.Headers) > 0 {
		d.Headers = map[string]string{}
	}
	for name, value := range s.Headers {
		d.Headers[name] = string(value)
	}
	var processErr, authErr, filterErr, timeoutErr error
	d.Process, processErr = s.process()
	d.Auth, authErr = s.auth(warn)
	d.Filter, filterErr = s.filter()
	d.TimeoutMS, timeoutErr = s.timeoutMS(limits.MaxToolTimeout, warn)
	return d, cmp.Or(s.checkAddresses(d.URL), processErr, authErr, filterErr, timeoutErr, s.checkApproval(warn))
}

func (s *server) checkAddresses(chosen string) error {
	if cmp.Or(s.URL, chosen) != chosen || cmp.Or(s.ServerURL, chosen) != chosen {
		return fault.Invalid("", "has more than one of url, httpUrl and serverUrl; keep one")
	}
	return nil
}

func (s *server) process() (p endpoint.Process, err error) {
	p.Command, p.Dir = s.Command, s.Dir
	for _, arg := range s.Args {
		p.Args = append(p.Args, string(arg))
	}
	if s.Command == "" {
		return p, s.scope.checkUsed()
	}
	p.Dir = s.scope.workingDir(s.Dir)
	p.Env, err = s.scope.variables()
	return p, err
}

func (s *server) filter() (endpoint.Filter, error) {
	f := endpoint.Filter{ExcludeTools: slices.Concat(s.ExcludeTools, s.Exclude, s.DisabledTools)}
	for _, names := range [][]string{s.IncludeTools, s.Include, s.Tools} {
		if names != nil && f.IncludeTools != nil {
			return f, fault.Invalid("", "has more than one of includeTools, include_tools and tools; keep one")
		}
		if names != nil {
			f.IncludeTools = names
		}
	}
	return f, nil
}

// timeoutMS reads a timeout, which is in seconds for Cline and in milliseconds for
// Gemini CLI. Their other keys tell which wrote it, or else its size does.
func (s *server) timeoutMS(limit time.Duration, warn func(key, message string)) (int, error) {
	switch {
	case s.Timeout == 0:
		return s.TimeoutMS, nil
	case s.TimeoutMS != 0:
		return 0, fault.Invalid("timeout", "cannot be given with timeout_ms")
	case s.Timeout < 0:
		return 0, fault.Invalid("timeout", "must not be negative")
	}
	const mostSeconds = 3600 // that Cline offers
	byCline := s.AutoApprove != nil || s.AlwaysAllow != nil || s.Disabled != nil
	byGemini := s.Trust != nil || s.HTTPURL != "" || s.Include != nil || s.Exclude != nil
	ms := s.Timeout
	if byCline && s.Timeout <= mostSeconds || !byGemini && s.Timeout < 1000 {
		ms *= 1000
	}
	if ms > float64(limit.Milliseconds()) {
		warn("timeout", fmt.Sprintf("is cut to %s (--max-tool-timeout)", limit))
		return int(limit.Milliseconds()), nil
	}
	return max(int(ms), 1), nil
}

// checkApproval compares the calls that the other client makes unasked with those
// that wait here, which only approval decides.
func (s *server) checkApproval(warn func(key, message string)) error {
	holds := s.Approval.Holds(false)
	for _, list := range []struct {
		key   string
		tools []string
	}{{"autoApprove", s.AutoApprove}, {"alwaysAllow", s.AlwaysAllow}} {
		switch {
		case len(list.tools) == 0:
		case holds:
			return fault.Invalid(list.key, "cannot exempt tools from approval; remove it, and with approval: writes mark them in read_only")
		case s.Approval == "":
			warn(list.key, "the server's other tools are called unasked too, unless a binding or this entry has an approval")
		}
	}
	if holds && s.Trust != nil && *s.Trust {
		return fault.Invalid("trust", "cannot be given with approval; keep one")
	}
	return nil
}
