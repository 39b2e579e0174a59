// Package config owns what an operator sets: the config file and the limits.
package config

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/document"
	"github.com/toolroom-dev/toolroom/internal/endpoint"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/provider"
	"github.com/toolroom-dev/toolroom/internal/vault"
)

// A File declares things for the first org, in the API's own bodies.
type File struct {
	Providers []provider.Draft `json:"providers"`
	Endpoints []endpoint.Draft `json:"endpoints"`
	Secrets   []vault.Draft    `json:"secrets"` // of the default project

	// Read moves these to Endpoints.
	MCPServers map[string]mcpServer `json:"mcpServers"`
}

// Read reads a config file, with ${NAME} in its strings taken from the environment.
func Read(path string, limits document.Limits, getenv func(string) string) (file File, err error) {
	source, err := document.ReadFile(path, limits)
	if err != nil {
		return file, err
	}
	expanded, err := expand(source.JSON, getenv)
	if err == nil {
		err = cmp.Or(document.Decode(expanded, &file), file.check(), file.adoptMCPServers())
	}
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, source.Locate(err))
	}
	return file, nil
}

func (f *File) check() error {
	return cmp.Or(
		checkList("providers", f.Providers, provider.Draft.Check, func(d provider.Draft) string { return d.Name }),
		checkList("endpoints", f.Endpoints, endpoint.Draft.Check, func(d endpoint.Draft) string { return d.Name }),
		checkList("secrets", f.Secrets, vault.Draft.Check, func(d vault.Draft) string { return d.Name }),
	)
}

func checkList[T any](field string, items []T, check func(T) error, name func(T) string) error {
	seen := map[string]bool{}
	for i, item := range items {
		if err := check(item); err != nil {
			return fault.At(field, i, err)
		}
		if seen[name(item)] {
			return fault.At(field, i, fault.Invalid("name", "%q is declared twice", name(item)))
		}
		seen[name(item)] = true
	}
	return nil
}

var variable = regexp.MustCompile(`\$?\$\{(?:env:)?([A-Za-z_]\w*)(:-[^}"]*)?\}`)

// expand replaces ${NAME} and ${NAME:-default} in JSON text, where they can only
// be inside strings. $${NAME} stands for the text ${NAME}.
func expand(text []byte, getenv func(string) string) (expanded []byte, err error) {
	expanded = variable.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[1] == '$' {
			return match[1:]
		}
		groups := variable.FindSubmatch(match)
		name, fallback := string(groups[1]), groups[2]
		value := getenv(name)
		if value == "" && fallback != nil {
			return fallback[len(":-"):]
		}
		quoted, quoteErr := jsontext.AppendQuote(nil, value)
		if value == "" || quoteErr != nil {
			err = cmp.Or(err, fault.Invalid("", "the environment variable %s is not set, or is not UTF-8", name))
		}
		return quoted[1 : len(quoted)-1]
	})
	return expanded, err
}
