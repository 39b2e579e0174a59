package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/endpoint"
	"github.com/toolroom-dev/toolroom/internal/fault"
)

// An mcpServer is an entry of the mcpServers object that MCP clients share.
type mcpServer struct {
	endpoint.Process
	URL       string            `json:"url"`
	ServerURL string            `json:"serverUrl"` // Windsurf's name for it
	HTTPURL   string            `json:"httpUrl"`   // Gemini CLI's
	Headers   map[string]string `json:"headers"`
	Disabled  bool              `json:"disabled"`
}

// UnmarshalJSON passes over the members that each client adds for itself, type
// among them: the transport is found by trying.
func (s *mcpServer) UnmarshalJSON(data []byte) error {
	type known mcpServer
	return document.Decode(data, (*known)(s), json.RejectUnknownMembers(false))
}

func (f *File) adoptMCPServers() error {
	for _, name := range slices.Sorted(maps.Keys(f.MCPServers)) {
		server := f.MCPServers[name]
		if server.Disabled {
			continue
		}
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
