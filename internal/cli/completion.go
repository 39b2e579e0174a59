package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The kinds of file that a shell offers for an argument.
var (
	documents = filesEndingIn("yaml", "yml", "json")
	rowFiles  = filesEndingIn("csv", "tsv", "xlsx", "jsonl", "ndjson", "json")
	backups   = filesEndingIn("gz", "tgz")
	anyFile   = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
)

func filesEndingIn(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// completeArgs completes each argument in its own way, and offers nothing after the last.
func completeArgs(each ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return each[len(args)](cmd, args, typed)
	}
}

// completeFlags says what a flag's value may be, which is the same in every command.
// A shell offers no files for any other flag or argument.
func completeFlags(root *cobra.Command) {
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	models := cobra.FixedCompletions([]string{"anthropic/", "demo/scripted", "gemini/", "openai/"}, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace)
	byName := map[string]cobra.CompletionFunc{
		"against-model":  models,
		"against-prompt": documents,
		"config":         documents,
		"prompt":         documents,
		"data":           cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		"format":         cobra.FixedCompletions(outputFormats, cobra.ShellCompDirectiveNoFileComp),
		"junit":          filesEndingIn("xml"),
		"markdown":       filesEndingIn("md"),
		"model":          models,
		"output":         anyFile,
		"python":         anyFile,
		"var-file":       anyFile,
	}
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if complete, ok := byName[flag.Name]; ok {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // it fails only for a flag that is absent or has one
			}
		})
	}
}
