package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// A report is a check that has ended or is paused, for people and for CI servers.
type report struct {
	check    eval.Check
	results  []eval.Result
	keptRuns bool // the runs outlive the command, so their ids are of use
}

func (r report) print(w io.Writer) {
	for _, result := range r.results {
		verdict := "ok  "
		if !result.Passed {
			verdict = "FAIL"
		}
		line := verdict + "  " + oneLine(result.Name)
		if r.check.Repeat > 1 {
			line += fmt.Sprintf("  (%d of %d tries passed)", result.PassedTries, r.check.Repeat)
		}
		fmt.Fprintln(w, line)
		if !result.Passed {
			fmt.Fprint(w, r.detail(result, "      "))
		}
	}
	model := r.check.Model
	if provider.Note(model) != "" {
		model += ", which is not an LLM"
	}
	fmt.Fprintf(w, "%s: %d of %d cases passed, with %s tools, on %s\n", oneLine(r.check.Suite), r.check.PassedCases, r.check.Cases, r.check.Tools, oneLine(model))
	if note := r.unjudged(); note != "" {
		fmt.Fprintln(w, note)
	}
}

// unjudged says how many cases a paused or cancelled check has no verdict on. It is empty if there are none.
func (r report) unjudged() string {
	n := r.check.Cases - r.check.PassedCases - r.check.FailedCases
	if n == 0 {
		return ""
	}
	state := string(r.check.Status)
	if r.check.IsPaused() {
		state = "paused"
	}
	return fmt.Sprintf("%d of %d cases were not judged, as the check is %s", n, r.check.Cases, state)
}

// oneLine makes a text printable, and shows its line breaks as \n.
func oneLine(text string) string { return strings.ReplaceAll(printable(text), "\n", `\n`) }

// detail says where each of a case's tries diverged. It leaves out a try that diverged
// just as an earlier one did.
func (r report) detail(result eval.Result, indent string) string {
	var all strings.Builder
	shown := map[string]bool{"": true}
	for _, try := range result.Tries {
		var text strings.Builder
		for _, d := range try.Divergences {
			fmt.Fprintln(&text, indent+headline(d))
			if d.Expected != "" {
				fmt.Fprintln(&text, indent+"  expected", oneLine(d.Expected))
			}
			if d.Got != "" {
				fmt.Fprintln(&text, indent+"  got     ", oneLine(d.Got))
			}
		}
		if shown[text.String()] {
			continue
		}
		shown[text.String()] = true
		all.WriteString(text.String())
		if r.keptRuns && try.RunID != "" {
			fmt.Fprintln(&all, indent+"in", try.RunID)
		}
	}
	return all.String()
}

// headline describes a divergence in one line.
func headline(d eval.Divergence) string {
	text := oneLine(d.Message)
	if d.Round > 0 {
		text = fmt.Sprintf("round %d: %s", d.Round, text)
	}
	if d.Field != "" {
		text += " (" + d.Field + ")"
	}
	return text
}
