package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/endpoint"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/rawjson"
)

// An mcpServer is an entry of the mcpServers object that MCP clients share.
type mcpServer struct {
	endpoint.Process
	URL       string            `json:"url"`
	ServerURL string            `json:"serverUrl"` // Windsurf's name for it
	HTTPURL   string            `json:"httpUrl"`   // Gemini CLI's
	Headers   map[string]string `json:"headers"`
}

// UnmarshalJSON passes over the members that each client adds for itself, type
// among them: the transport is found by trying.
func (s *mcpServer) UnmarshalJSON(data []byte) error {
	type known mcpServer
	return document.Decode(data, (*known)(s), json.RejectUnknownMembers(false))
}

var likeOurs = regexp.MustCompile(`(?i)^(provider|endpoint|secret|mcpserver)`)

// withoutUnused returns a file that has mcpServers without the servers that are
// disabled and without another client's own settings, whose variables need not
// be set. A member that may be a misspelling of ours stays, to be refused.
func withoutUnused(text jsontext.Value) jsontext.Value {
	file := rawjson.ParseObject(text)
	servers := file.Get("mcpServers")
	if servers.Kind() != '{' {
		return text
	}
	file.Set("mcpServers", slices.DeleteFunc(rawjson.ParseObject(servers), func(server rawjson.Member) bool {
		return rawjson.ParseObject(server.Value).Get("disabled").Kind() == 't'
	}).Encode())
	return slices.DeleteFunc(file, func(m rawjson.Member) bool { return !likeOurs.MatchString(m.Name) }).Encode()
}

func (f *File) adoptMCPServers() error {
	for _, name := range slices.Sorted(maps.Keys(f.MCPServers)) {
		server := f.MCPServers[name]
		draft := endpoint.Draft{
			Name:    name,
			Kind:    endpoint.MCP,
			URL:     cmp.Or(server.URL, server.ServerURL, server.HTTPURL),
			Headers: server.Headers,
			Process: server.Process,
		}
		err := draft.Check()
		if slices.ContainsFunc(f.Endpoints, func(d endpoint.Draft) bool { return d.Name == name }) {
			err = fault.Invalid("", "is declared under endpoints too")
		}
		if err != nil {
			return fault.Under("mcpServers."+name, err)
		}
		f.Endpoints = append(f.Endpoints, draft)
	}
	f.MCPServers = nil
	return nil
}
