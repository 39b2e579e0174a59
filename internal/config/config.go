// Package config owns what an operator sets: the config file and the limits.
package config

import (
	"cmp"
	"fmt"
	"path/filepath"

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

// Read reads a config file, and fills in the variables and files that its strings name.
func Read(path string, limits document.Limits, getenv func(string) string) (file File, err error) {
	source, err := document.ReadFile(path, limits)
	if err != nil {
		return file, err
	}
	if err := file.decode(source, expander{getenv: getenv, dir: filepath.Dir(path), maxBytes: limits.MaxBytes}); err != nil {
		return file, fmt.Errorf("%s: %w", path, source.Locate(err))
	}
	return file, nil
}

func (f *File) decode(source *document.Source, e expander) error {
	expanded, err := e.expand(withoutUnused(source.JSON))
	if err != nil {
		return err
	}
	if err := document.Decode(expanded, f); err != nil {
		return err
	}
	return cmp.Or(f.check(), f.adoptMCPServers())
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
