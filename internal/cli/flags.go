package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/toolroom-dev/toolroom/internal/app/config"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const variablePrefix = "TOOLROOM_"

func variableOf(flag *pflag.Flag) string {
	return variablePrefix + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}

// settleFlags fills in a command's flags from the environment, and sees that each
// one on the command line will have an effect.
func settleFlags(cmd *cobra.Command, p Process) error {
	warnOfUnknownVariables(cmd.Root(), p)
	if err := flagsFromEnvironment(cmd.Flags(), p.Getenv); err != nil {
		return err
	}
	return checkServerFlags(cmd.Flags())
}

func flagsFromEnvironment(flags *pflag.FlagSet, getenv func(string) string) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := variableOf(flag)
		if value := getenv(name); value != "" && !flag.Changed && err == nil {
			if problem := flag.Value.Set(value); problem != nil {
				err = fault.Invalid(name, "%v", problem)
			}
		}
	})
	return err
}

// readingFlags also bound the files that a command reads for a server.
var readingFlags = []string{"max-request-bytes", "max-nesting"}

// checkServerFlags refuses the flags of an install in this process where a server
// does the work, and a token where none does. Their variables may be set, as one
// environment serves both a server and the commands that are run beside it.
func checkServerFlags(flags *pflag.FlagSet) (err error) {
	switch server := flags.Lookup("server"); {
	case server == nil:
		return nil
	case server.Value.String() == "" && flags.Changed("token"):
		return fault.Invalid("--token", "has no effect without --server")
	case server.Value.String() == "":
		return nil
	}
	ofInstall := pflag.NewFlagSet("", pflag.ContinueOnError)
	new(serveFlags).register(ofInstall)
	flags.Visit(func(flag *pflag.Flag) {
		if err == nil && ofInstall.Lookup(flag.Name) != nil && !slices.Contains(readingFlags, flag.Name) {
			err = fault.Invalid("--"+flag.Name, "has no effect with --server or TOOLROOM_SERVER, as that server has its own; give it to toolroom serve")
		}
	})
	return err
}

// flaglessVariables are the settings that would be unsafe on a command line.
var flaglessVariables = []string{"TOOLROOM_ADMIN_TOKEN", "TOOLROOM_SECRET_KEY", "TOOLROOM_NEW_SECRET_KEY", "TOOLROOM_METRICS_TOKEN"}

// warnOfUnknownVariables names each one that looks like a setting and is none, as a
// misspelt limit would be. It cannot refuse them: scripts have such names of their own.
func warnOfUnknownVariables(root *cobra.Command, p Process) {
	known := slices.Clone(flaglessVariables)
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, variableOf(flag)) })
	}
	for _, entry := range p.Environ {
		name, value, _ := strings.Cut(entry, "=")
		isSetting := slices.Contains(known, name) || strings.HasPrefix(name, config.InputPrefix)
		if strings.HasPrefix(name, variablePrefix) && value != "" && !isSetting && !isServiceLink(name, value) {
			fmt.Fprintf(p.Stderr, "toolroom: %s is not a setting of Toolroom; each flag in --help has a variable of its name\n", printable(name))
		}
	}
}

// isServiceLink reports whether Kubernetes has set a variable, for a Service named toolroom.
func isServiceLink(name, value string) bool {
	return strings.Contains(name, "_SERVICE_") || strings.Contains(name, "_PORT_") || strings.HasPrefix(value, "tcp://")
}

// showSwitchesPlainly has --help list --json, where pflag would list --json[=true|false].
func showSwitchesPlainly(root *cobra.Command) {
	usage := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() == "bool" {
				flag.Value = struct{ pflag.Value }{flag.Value} // which lacks the method by which pflag knows a switch
			}
		})
		return usage(cmd)
	})
}
