package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/cli/client"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/toolset"
)

// A toolsetArg is the toolset that a command line names: a file, or a saved toolset.
type toolsetArg struct {
	name     string
	source   *document.Source // nil for a saved toolset
	document toolset.Toolset  // zero for a saved toolset
}

// readToolset reads a toolset's file, or takes the name for a saved toolset's.
func readToolset(name string, limits document.Limits) (arg toolsetArg, err error) {
	arg.name = name
	if isSavedName(name) {
		return arg, nil
	}
	if arg.source, err = document.ReadFile(name, limits); err != nil {
		return arg, err
	}
	if err := arg.source.Decode(&arg.document); err != nil {
		return arg, fmt.Errorf("%s: %w", name, err)
	}
	return arg, nil
}

// install makes the toolset ready in an install in this process, and returns its reference.
func (a toolsetArg) install(ctx context.Context, p Process, api *client.Client, variables prompt.Variables) (string, error) {
	version, err := a.save(ctx, api)
	if err != nil {
		return "", err
	}
	if err := validateVariables(variables, version); err != nil {
		return "", err
	}
	ref := fmt.Sprintf("%s@%d", version.Name, version.Version)
	tools, err := api.ToolsetTools(ctx, ref)
	if err != nil {
		return "", err
	}
	var needApproval []string
	for _, t := range tools.Items {
		if t.Approval {
			needApproval = append(needApproval, t.Name)
		}
	}
	if len(needApproval) > 0 {
		tools.Warnings = append(tools.Warnings, "without --server nobody can approve a call, so those of these tools are refused: "+strings.Join(needApproval, ", "))
	}
	printWarnings(p, tools.Warnings)
	return ref, nil
}

// save returns the version to serve. A file is saved first, under its own name if it has no other.
func (a toolsetArg) save(ctx context.Context, api *client.Client) (toolset.Version, error) {
	if a.source == nil {
		return api.Toolset(ctx, a.name)
	}
	members := rawjson.ParseObject(a.source.JSON)
	if a.document.Name == "" {
		members.Set("name", rawjson.Quote(strings.TrimSuffix(filepath.Base(a.name), filepath.Ext(a.name))))
	}
	version, err := api.SaveToolset(ctx, members.Encode())
	if err != nil {
		return version, fmt.Errorf("%s: %w", a.name, a.source.Locate(err))
	}
	return version, nil
}

// validateVariables refuses variables unless they are just those that a toolset reads.
func validateVariables(given prompt.Variables, version toolset.Version) error {
	find := given.Finder()
	for _, name := range version.Variables {
		if find(name) == nil {
			return fault.Invalid("", "the toolset's fixed arguments need the variable %s; add --var %[1]s=VALUE", name)
		}
	}
	if unused := (prompt.Document{Bindings: version.Document.Bindings}).Unused(given); len(unused) > 0 {
		return fault.Invalid("--var "+unused[0], "is not read by any of the toolset's fixed arguments")
	}
	return nil
}
