package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/toolroom-dev/toolroom/internal/cli"
)

const commandsFile = "commands.json"

// A command is what a script that calls it relies on.
type command struct {
	Arguments []int             `json:"arguments"` // the counts that it takes
	Flags     map[string]option `json:"flags"`     // by name, and again by shorthand
}

type option struct {
	Type       string `json:"type"`
	Default    string `json:"default,omitzero"`
	Repeatable bool   `json:"repeatable,omitzero"`
	Required   bool   `json:"required,omitzero"`
}

func TestCommandsStillWork(t *testing.T) {
	eachBaseline(t, commandsFile, func(t *testing.T, b baseline) {
		var was map[string]command
		b.readJSON(t, commandsFile, &was)
		b.report(t, commandBreaks(was, commandsOf(cli.Commands(cli.Process{}))))
	})
}

func writeCommands(t *testing.T, b baseline) {
	b.writeJSON(t, commandsFile, commandsOf(cli.Commands(cli.Process{})))
}

// commandsOf describes a program's commands, under every name that they have.
func commandsOf(root *cobra.Command) map[string]command {
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	commands := map[string]command{}
	var add func(prefix string, cmd *cobra.Command)
	add = func(prefix string, cmd *cobra.Command) {
		for _, name := range append([]string{cmd.Name()}, cmd.Aliases...) {
			commands[prefix+name] = describe(cmd)
			for _, child := range cmd.Commands() {
				add(prefix+name+" ", child)
			}
		}
	}
	add("", root)
	return commands
}

func describe(cmd *cobra.Command) command {
	c := command{Flags: map[string]option{}}
	for n := range 5 {
		if cmd.Runnable() && cmd.ValidateArgs(make([]string, n)) == nil {
			c.Arguments = append(c.Arguments, n)
		}
	}
	add := func(flag *pflag.Flag) {
		_, repeatable := flag.Value.(pflag.SliceValue)
		o := option{
			Type:       strings.TrimSuffix(flag.Value.Type(), "Array"),
			Default:    strings.Trim(flag.DefValue, "[]"),
			Repeatable: repeatable,
			Required:   flag.Annotations[cobra.BashCompOneRequiredFlag] != nil,
		}
		c.Flags["--"+flag.Name] = o
		if flag.Shorthand != "" {
			c.Flags["-"+flag.Shorthand] = o
		}
	}
	cmd.LocalFlags().VisitAll(add)
	cmd.InheritedFlags().VisitAll(add)
	return c
}

func commandBreaks(was, now map[string]command) (breaks []string) {
	for name, old := range was {
		current, kept := now[name]
		if !kept {
			breaks = append(breaks, name+" is gone")
			continue
		}
		for _, n := range old.Arguments {
			if !slices.Contains(current.Arguments, n) {
				breaks = append(breaks, fmt.Sprintf("%s no longer takes %d arguments", name, n))
			}
		}
		for flag, o := range old.Flags {
			if change := o.brokenBy(flag, current.Flags[flag]); change != "" {
				breaks = append(breaks, name+" "+flag+" "+change)
			}
		}
		for flag, o := range current.Flags {
			if o.Required && !old.Flags[flag].Required {
				breaks = append(breaks, name+" "+flag+" has become required")
			}
		}
	}
	slices.Sort(breaks)
	return breaks
}

// brokenBy says how a flag's present form breaks scripts that use the old one, or returns "".
func (o option) brokenBy(flag string, now option) string {
	switch {
	case now.Type == "":
		return "is gone"
	case now.Type != o.Type:
		return fmt.Sprintf("took %s, and takes %s", o.Type, now.Type)
	case o.Repeatable && !now.Repeatable:
		return "is no longer repeatable"
	case now.Default != o.Default && !limitIsRaised(flag, o.Default, now.Default):
		return fmt.Sprintf("was %q by default, and is %q", o.Default, now.Default)
	default:
		return ""
	}
}

// limitIsRaised reports whether a flag is a limit whose default has grown, which breaks no script.
func limitIsRaised(flag, was, now string) bool {
	isLimit := strings.HasPrefix(flag, "--max-") || strings.HasSuffix(flag, "-bytes")
	before, err1 := strconv.Atoi(was)
	after, err2 := strconv.Atoi(now)
	if !isLimit || cmp.Or(err1, err2) != nil {
		return false
	}
	return after > before
}

func TestCommandBreaks(t *testing.T) {
	t.Parallel()
	program := func(change func(*cobra.Command)) map[string]command {
		cmd := &cobra.Command{Use: "run", Args: cobra.ExactArgs(1), Run: func(*cobra.Command, []string) {}}
		cmd.Flags().StringP("output", "o", "", "")
		cmd.Flags().StringArray("var", nil, "")
		cmd.Flags().Int("max-rows", 10, "")
		cmd.Flags().Int("port", 10, "")
		root := &cobra.Command{Use: "program"}
		root.AddCommand(cmd)
		change(cmd)
		return commandsOf(root)
	}
	was := program(func(*cobra.Command) {})
	for name, c := range map[string]struct {
		change func(*cobra.Command)
		breaks string
	}{
		"a new command":       {func(c *cobra.Command) { c.Root().AddCommand(&cobra.Command{Use: "new"}) }, ""},
		"a new flag":          {func(c *cobra.Command) { c.Flags().Bool("new", false, "") }, ""},
		"an optional arg":     {func(c *cobra.Command) { c.Args = cobra.RangeArgs(1, 2) }, ""},
		"a name and an alias": {func(c *cobra.Command) { c.Use, c.Aliases = "start", []string{"run"} }, ""},
		"a hidden flag":       {func(c *cobra.Command) { c.Flag("output").Hidden = true }, ""},
		"a higher limit":      {func(c *cobra.Command) { c.Flag("max-rows").DefValue = "20" }, ""},
		"a lower limit":       {func(c *cobra.Command) { c.Flag("max-rows").DefValue = "9" }, "--max-rows was"},
		"another default":     {func(c *cobra.Command) { c.Flag("port").DefValue = "20" }, "--port was"},
		"another name":        {func(c *cobra.Command) { c.Use = "start" }, "program run is gone"},
		"a further arg":       {func(c *cobra.Command) { c.Args = cobra.ExactArgs(2) }, "no longer takes 1"},
		"a renamed flag":      {func(c *cobra.Command) { c.Flag("var").Name = "set" }, "--var is gone"},
		"no shorthand":        {func(c *cobra.Command) { c.Flag("output").Shorthand = "" }, " -o is gone"},
		"another type":        {func(c *cobra.Command) { c.Flag("output").Value = c.Flag("port").Value }, "takes int"},
		"one value":           {func(c *cobra.Command) { c.Flag("var").Value = c.Flag("output").Value }, "repeatable"},
		"a required flag":     {func(c *cobra.Command) { must(t, c.MarkFlagRequired("port")) }, "--port has become required"},
	} {
		checkBreaks(t, name, commandBreaks(was, program(c.change)), c.breaks)
	}
}
