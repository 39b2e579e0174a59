package cli

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/toolroom-dev/toolroom/internal/project/eval"
)

// The elements of JUnit's XML that CI servers read.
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
	suite := junitSuite{Name: r.check.Suite, Tests: len(r.results), Failures: r.check.FailedCases}
	var totalMS int64
	for _, result := range r.results {
		var ms int64
		for _, try := range result.Tries {
			ms += try.LatencyMS
		}
		totalMS += ms
		suite.Cases = append(suite.Cases, junitCase{Name: result.Name, Class: r.check.Suite, Seconds: seconds(ms), Failure: r.failure(result)})
	}
	if message := r.unjudged(); message != "" { // or a CI server would show a part of the suite as a pass
		suite.Cases = append(suite.Cases, junitCase{Name: "the other cases", Class: r.check.Suite, Seconds: seconds(0), Error: &junitFailure{Message: message}})
		suite.Tests++
		suite.Errors++
	}
	suite.Seconds = seconds(totalMS)
	text, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

// failure returns a case's failure, headed by its first failed try. It is nil if the case has passed.
func (r report) failure(result eval.Result) *junitFailure {
	if result.Passed {
		return nil
	}
	for _, try := range result.Tries {
		if !try.Passed {
			return &junitFailure{Message: headline(try.Divergences[0]), Detail: r.detail(result, "")}
		}
	}
	return nil
}
