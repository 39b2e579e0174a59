package cli

import (
	"encoding/xml"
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
	keptRuns bool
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
	return fmt.Sprintf("%d of %d cases were not judged, as the check is %s", n, r.check.Cases, r.check.Status)
}

func oneLine(text string) string { return strings.ReplaceAll(printable(text), "\n", `\n`) }

// detail tells where each of a case's tries diverged, but the same story only once.
func (r report) detail(result eval.Result, indent string) string {
	var all strings.Builder
	told := map[string]bool{"": true}
	for _, try := range result.Tries {
		var story strings.Builder
		for _, d := range try.Divergences {
			fmt.Fprintln(&story, indent+headline(d))
			if d.Expected != "" {
				fmt.Fprintln(&story, indent+"  expected", oneLine(d.Expected))
			}
			if d.Got != "" {
				fmt.Fprintln(&story, indent+"  got     ", oneLine(d.Got))
			}
		}
		if told[story.String()] {
			continue
		}
		told[story.String()] = true
		if all.WriteString(story.String()); r.keptRuns && try.RunID != "" {
			fmt.Fprintln(&all, indent+"in", try.RunID)
		}
	}
	return all.String()
}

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

type (
	junitSuites struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Seconds  string      `xml:"time,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Seconds string        `xml:"time,attr"`
		Failure *junitFailure `xml:"failure"`
		Error   *junitFailure `xml:"error"`
	}
	junitFailure struct {
		Message string `xml:"message,attr"`
		Detail  string `xml:",chardata"`
	}
)

func (r report) writeJUnit(w io.Writer) error {
	seconds := func(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }
	suite, total := junitSuite{Name: r.check.Suite, Tests: len(r.results), Failures: r.check.FailedCases}, int64(0)
	for _, result := range r.results {
		c, ms := junitCase{Name: result.Name, Class: r.check.Suite}, int64(0)
		for _, try := range result.Tries {
			if ms += try.LatencyMS; !result.Passed && !try.Passed && c.Failure == nil {
				c.Failure = &junitFailure{Message: headline(try.Divergences[0]), Detail: r.detail(result, "")}
			}
		}
		c.Seconds, total = seconds(ms), total+ms
		suite.Cases = append(suite.Cases, c)
	}
	if message := r.unjudged(); message != "" { // or a CI server would show a part of the suite as a pass
		suite.Cases = append(suite.Cases, junitCase{Name: "the other cases", Class: r.check.Suite, Seconds: seconds(0), Error: &junitFailure{Message: message}})
		suite.Tests++
		suite.Errors++
	}
	suite.Seconds = seconds(total)
	text, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
