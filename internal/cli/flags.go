package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/toolroom-dev/toolroom/internal/app/config"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const variablePrefix = "TOOLROOM_"

// variableOf returns the environment variable that sets a flag.
func variableOf(flag *pflag.Flag) string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// applyEnvironment fills in a command's flags from the environment. Then it refuses any
// flag on the command line that would have no effect.
func applyEnvironment(cmd *cobra.Command, p Process) error {
	warnOfUnknownVariables(cmd.Root(), p)
	if err := flagsFromEnvironment(cmd.Flags(), p.Getenv); err != nil {
		return err
	}
	return validateServerFlags(cmd.Flags())
}

// flagsFromEnvironment sets each flag that is not on the command line from its variable.
// It returns the first error.
func flagsFromEnvironment(flags *pflag.FlagSet, getenv func(string) string) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := variableOf(flag)
		value := getenv(name)
		if flag.Changed || value == "" {
			return
		}
		if problem := flag.Value.Set(value); problem != nil {
			err = cmp.Or(err, fault.Invalid(name, "%v", problem))
		}
	})
	return err
}

// readingFlags are an install's flags that have an effect with --server too, as they
// bound the files that the command reads.
var readingFlags = []string{"max-request-bytes", "max-nesting"}

// validateServerFlags refuses the flags of an install in this process where a server
// does the work, and a token where none does. Their variables may be set, as one
// environment serves both a server and the commands that are run beside it.
func validateServerFlags(flags *pflag.FlagSet) (err error) {
	server := flags.Lookup("server")
	if server == nil {
		return nil
	}
	if server.Value.String() == "" {
		if flags.Changed("token") {
			return fault.Invalid("--token", "has no effect without --server")
		}
		return nil
	}
	ofInstall := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(serveFlags).register(ofInstall)
	flags.Visit(func(flag *pflag.Flag) {
		if ofInstall.Lookup(flag.Name) == nil || slices.Contains(readingFlags, flag.Name) {
			return
		}
		err = cmp.Or(err, fault.Invalid("--"+flag.Name, "has no effect with --server or TOOLROOM_SERVER, as that server has its own; give it to toolroom serve"))
	})
	return err
}

// flaglessVariables are the settings that would be unsafe on a command line.
var flaglessVariables = []string{"TOOLROOM_ADMIN_TOKEN", "TOOLROOM_SECRET_KEY", "TOOLROOM_NEW_SECRET_KEY", "TOOLROOM_METRICS_TOKEN"}

// warnOfUnknownVariables warns of each variable that looks like a setting and is none, such
// as a misspelt limit. It does not refuse them, since scripts have such names of their own.
func warnOfUnknownVariables(root *cobra.Command, p Process) {
	known := slices.Clone(flaglessVariables)
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, variableOf(flag)) })
	}
	for _, entry := range p.Environ {
		name, value, _ := strings.Cut(entry, "=")
		if !strings.HasPrefix(name, variablePrefix) || value == "" {
			continue
		}
		isSetting := slices.Contains(known, name) || strings.HasPrefix(name, config.InputPrefix)
		if !isSetting && !isServiceLink(name, value) {
			fmt.Fprintf(p.Stderr, "toolroom: %s is not a setting of Toolroom; each flag in --help has a variable of its name\n", printable(name))
		}
	}
}

// isServiceLink reports whether Kubernetes has set a variable, for a Service named toolroom.
func isServiceLink(name, value string) bool {
	return strings.Contains(name, "_SERVICE_") || strings.Contains(name, "_PORT_") || strings.HasPrefix(value, "tcp://")
}

// hideBoolValuesInHelp has --help list --json, where pflag would list --json[=true|false].
func hideBoolValuesInHelp(root *cobra.Command) {
	usage := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() == "bool" {
				flag.Value = struct{ pflag.Value }{flag.Value} // this hides IsBoolFlag, which pflag goes by
			}
		})
		return usage(cmd)
	})
}
