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

	endpoint.Rules
	endpoint.Filter
	Include       []string `json:"includeTools"`  // Gemini CLI's
	Exclude       []string `json:"excludeTools"`  // Gemini CLI's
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

func (s switches) off() bool { return isTrue(s.Disabled) || isFalse(s.Enabled) }

// isTrue and isFalse are both false for a key that is not given.
func isTrue(b *bool) bool  { return b != nil && *b }
func isFalse(b *bool) bool { return b != nil && !*b }

// A warnFunc adds a warning about one key of an entry.
type warnFunc func(key, message string)

// ignoredKeys neither restrict nor supply anything: the transport is found by trying,
// and the rest are labels, or aids to a server's own developer. VS Code's sandbox
// has effect only with sandboxEnabled.
var ignoredKeys = []string{
	"type", "transport", "transportType", "name", "title", "description", "icon", "version", "gallery", "source",
	"comment", "_comment", "$comment", "//", "remoteConfigured", "dev", "watchPaths", "sandbox",
}

// A literal is text that clients also take as a number, or as true or false.
type literal string

// UnmarshalJSON implements json.Unmarshaler.
func (l *literal) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '{', '[', 'n':
		return document.Expected("text", data)
	default:
		*l = literal(document.AsText(data))
		return nil
	}
}

// readServer decodes an entry of mcpServers and fills in its references. It returns nil
// for a server that is switched off, whose variables need not be set.
func readServer(text jsontext.Value, inputs []input, e expander) (*server, error) {
	if text.Kind() != '{' {
		return nil, document.Expected("an object", text)
	}
	entry := rawjson.ParseObject(text)
	entry.Remove(ignoredKeys...)
	take := func(names ...string) jsontext.Value {
		taken := slices.DeleteFunc(slices.Clone(entry), func(m rawjson.Member) bool { return !slices.Contains(names, m.Name) })
		entry.Remove(names...)
		return taken.Encode()
	}
	s := new(server)
	if err := e.decode(take("disabled", "enabled"), &s.switches); err != nil {
		return nil, err
	}
	if s.off() {
		return nil, nil
	}
	// The entry's variables come first, as its other keys may refer to them.
	if err := document.Decode(take("env", "envFile"), &s.environment); err != nil {
		return nil, err
	}
	scope, err := newServerScope(e, inputs, s.environment)
	if err != nil {
		return nil, err
	}
	s.scope = scope
	s.scope.runsScript = hasScript(entry.Get("args"))
	return s, s.scope.expander.decode(entry.Encode(), s)
}

// endpoint returns the server as an endpoint, which has yet to be named.
func (s *server) endpoint(limits Limits, warn warnFunc) (d endpoint.Params, err error) {
	d = endpoint.Params{Kind: endpoint.MCP, URL: cmp.Or(s.HTTPURL, s.URL, s.ServerURL), Rules: s.Rules}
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
	return d, cmp.Or(s.validateAddresses(d.URL), processErr, authErr, filterErr, timeoutErr, s.validateApproval(warn))
}

// validateAddresses refuses an entry that gives an address other than the chosen one.
func (s *server) validateAddresses(chosen string) error {
	if cmp.Or(s.URL, chosen) != chosen || cmp.Or(s.ServerURL, chosen) != chosen {
		return fault.Invalid("", "has more than one of url, httpUrl and serverUrl; keep one")
	}
	return nil
}

// process returns the command that starts the server, which is empty for one at a URL.
func (s *server) process() (p endpoint.Process, err error) {
	p = endpoint.Process{Command: s.Command, Dir: s.Dir}
	for _, arg := range s.Args {
		p.Args = append(p.Args, string(arg))
	}
	if s.Command == "" {
		return p, s.scope.requireUsed()
	}
	p.Dir = s.scope.workingDir(s.Dir)
	p.Env, err = s.scope.variables()
	return p, err
}

// filter merges the clients' several keys for the tools to include and to exclude.
func (s *server) filter() (endpoint.Filter, error) {
	f := endpoint.Filter{ExcludeTools: slices.Concat(s.ExcludeTools, s.Exclude, s.DisabledTools)}
	for _, names := range [][]string{s.IncludeTools, s.Include, s.Tools} {
		if names == nil {
			continue
		}
		if f.IncludeTools != nil {
			return f, fault.Invalid("", "has more than one of includeTools, include_tools and tools; keep one")
		}
		f.IncludeTools = names
	}
	return f, nil
}

// timeoutMS returns the entry's timeout in milliseconds, cut to the limit.
func (s *server) timeoutMS(limit time.Duration, warn warnFunc) (int, error) {
	switch {
	case s.Timeout == 0:
		return s.TimeoutMS, nil
	case s.TimeoutMS != 0:
		return 0, fault.Invalid("timeout", "cannot be given with timeout_ms")
	case s.Timeout < 0:
		return 0, fault.Invalid("timeout", "must not be negative")
	}
	ms := s.Timeout
	if s.timeoutIsInSeconds() {
		ms *= 1000
	}
	if ms > float64(limit.Milliseconds()) {
		warn("timeout", fmt.Sprintf("is cut to %s (--max-tool-timeout)", limit))
		return int(limit.Milliseconds()), nil
	}
	return max(int(ms), 1), nil
}

// timeoutIsInSeconds tells Cline's timeout, in seconds, from Gemini CLI's, in
// milliseconds. The entry's other keys tell which wrote it, or else the number's size does.
func (s *server) timeoutIsInSeconds() bool {
	const clinesLongest = 3600
	byCline := s.AutoApprove != nil || s.AlwaysAllow != nil || s.Disabled != nil
	if byCline && s.Timeout <= clinesLongest {
		return true
	}
	byGemini := s.Trust != nil || s.HTTPURL != "" || s.Include != nil || s.Exclude != nil
	return !byGemini && s.Timeout < 1000
}

// validateApproval deals with the keys that exempt calls from another client's questions.
// In Toolroom only approval decides which calls wait, so it refuses a key that contradicts
// approval, and warns of one that suggests that other calls would wait.
func (s *server) validateApproval(warn warnFunc) error {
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
	if holds && isTrue(s.Trust) {
		return fault.Invalid("trust", "cannot be given with approval; keep one")
	}
	return nil
}
