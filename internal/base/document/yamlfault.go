package document

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// yamlFault turns an error of the YAML parser into a fault with a line.
func yamlFault(text []byte, err error, limits Limits) error {
	if errors.Is(err, io.EOF) {
		return fault.New(fault.KindMalformed, "the document is empty")
	}
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fault.New(fault.KindMalformed, "not valid YAML: %v", err)
	}
	line := cmp.Or(load.Mark.Line, lineAt(text, int64(load.Mark.Index)))
	message := load.Message
	if strings.HasPrefix(message, "exceeded max depth") { // the parser's own limit, which is far past ours
		return limits.tooDeep(line)
	}
	if start := load.ContextMark.Line; start > 0 && start != line { // such as where a quote was opened
		message += fmt.Sprintf(", %s that starts on line %d", load.ContextMsg, start)
	}
	return fault.AtLine(line, fault.New(fault.KindMalformed, "not valid YAML: %s%s", message, yamlAdvice(text)))
}

// yamlAdvice returns a clause to append to a syntax error if the text has one of yamlMistakes, and
// otherwise "".
func yamlAdvice(text []byte) string {
	for _, mistake := range yamlMistakes {
		if at := mistake.pattern.FindIndex(text); at != nil {
			return fmt.Sprintf("; line %d %s", lineAt(text, int64(at[0])), mistake.advice)
		}
	}
	return ""
}

// yamlMistakes are what pasting often leaves in a file, and the parser's own message does not name.
var yamlMistakes = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence, so remove it"},
	{regexp.MustCompile(`(?m)^//`), "is a comment, which JSON lacks and YAML starts with #"},
	{regexp.MustCompile(`(?m)[\[{,] *(\w+: +)?\$\{`), "has a ${…} inside brackets, so put it in quotes"},
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab, so use spaces"},
	{regexp.MustCompile(`(?m)(^ *-?|:)\x{a0}`), "has a no-break space, so type an ordinary one"},
}
