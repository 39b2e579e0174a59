package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
)

// secretFlags give secrets to the tools of a file that runs in this process.
type secretFlags []string

func (f *secretFlags) register(flags *pflag.FlagSet) {
	flags.StringArrayVar((*[]string)(f), "secret", nil, "a secret for the file's tools, from the variable `NAME`, or as NAME=VALUE; repeatable")
}

// validate refuses secrets where a server does the work.
func (f secretFlags) validate(server string) error {
	if server != "" && len(f) > 0 {
		return fault.Invalid("--secret", "cannot be used with --server, which has its own secrets")
	}
	return nil
}

// declare adds the secrets to opts. origins has, by name, the secrets that the file refers
// to and where it sends each. A new install has no secrets but these, so if isNew is set,
// one that is missing is reported at once.
func (f secretFlags) declare(opts *app.Options, file string, origins map[string][]string, isNew bool) error {
	for _, flag := range f {
		name, value, given := strings.Cut(flag, "=")
		if !given {
			value = opts.Getenv(name)
		}
		declared := vault.Params{Name: name, Value: value, Origins: origins[name]}
		if origins[name] == nil {
			// The name is not repeated: it may be a value that lacks its name.
			return fault.Invalid("--secret", "must name a secret that a tool in the file refers to")
		}
		if err := declared.Validate(); err != nil {
			return fault.Under("--secret "+name, err)
		}
		opts.File.Secrets = append(opts.File.Secrets, declared)
	}
	if !isNew {
		return nil
	}
	return requireSecrets(opts, file, origins)
}

// requireSecrets refuses a file if opts lacks one of the secrets that origins has.
func requireSecrets(opts *app.Options, file string, origins map[string][]string) error {
	for _, name := range slices.Sorted(maps.Keys(origins)) {
		if !slices.ContainsFunc(opts.File.Secrets, func(d vault.Params) bool { return d.Name == name }) {
			return fault.Invalid("", "%s needs the secret %s; set that variable and add --secret %[2]s", file, name)
		}
	}
	return nil
}
