package cli

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// The elements of JUnit's XML that CI servers read.
type (
	junitSuites struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Skipped  int         `xml:"skipped,attr"`
		Seconds  string      `xml:"time,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		Seconds string        `xml:"time,attr"`
		Failure *junitProblem `xml:"failure"`
		Error   *junitProblem `xml:"error"`
		Skipped *junitProblem `xml:"skipped"`
	}
	junitProblem struct {
		Message string `xml:"message,attr"`
		Detail  string `xml:",chardata"`
	}
)

// writeJUnit writes a test suite for each variant. It agrees with the exit code: it has a failure
// only if the check fails, and an error for what has no verdict.
func (r report) writeJUnit(w io.Writer) error {
	var all junitSuites
	for i := range r.variants {
		all.Suites = append(all.Suites, r.junitSuite(i))
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func (r report) junitSuite(variant int) junitSuite {
	v := r.variants[variant]
	suite := junitSuite{Name: r.nameOf(v)}
	if variant > 0 {
		comparison := junitCase{Name: "no worse than " + r.variants[0].Name}
		if v.IsWorse() {
			c := v.AgainstBaseline
			comparison.Failure = &junitProblem{Message: fmt.Sprintf("it is worse: of %d cases it gains %d and loses %d", c.Cases, c.Gained, c.Lost)}
		}
		if v.DependsOnErrors() {
			comparison.Error = &junitProblem{Message: "tries that have had an error could overturn the verdict"}
		}
		suite.add(comparison, 0)
	}
	var totalMS int64
	for _, result := range v.results {
		var ms int64
		for _, try := range result.Tries {
			ms += try.LatencyMS
		}
		totalMS += ms
		c := junitCase{Name: result.Name}
		isBaseline := variant == 0
		madeItWorse := v.IsWorse() && result.Change == eval.Lost
		switch {
		case result.Passed:
		case result.Status == eval.TryError:
			c.Error = r.problem(result)
		case isBaseline || madeItWorse:
			c.Failure = r.problem(result)
		default:
			c.Skipped = r.problem(result)
			c.Skipped.Message = "failed, which does not fail the check: " + c.Skipped.Message
		}
		suite.add(c, ms)
	}
	if message := r.unjudged(v.VariantResult); message != "" { // or a CI server would show a part of the suite as a pass
		suite.add(junitCase{Name: "the other cases", Error: &junitProblem{Message: message}}, 0)
	}
	suite.Seconds = junitSeconds(totalMS)
	return suite
}

func (s *junitSuite) add(c junitCase, ms int64) {
	c.Class, c.Seconds = s.Name, junitSeconds(ms)
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

func junitSeconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }

// problem says why a case has not passed, headed by the first try that shares its verdict.
func (r report) problem(result eval.Result) *junitProblem {
	lines := r.detail(result.Tries, result.Status, len(result.Tries))
	if len(lines) == 0 {
		return &junitProblem{Message: string(result.Status)}
	}
	return &junitProblem{Message: lines[0], Detail: strings.Join(lines, "\n") + "\n"}
}
