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

func yamlFault(text []byte, err error, limits Limits) error {
	if errors.Is(err, io.EOF) {
		return fault.New(fault.KindMalformed, "the document is empty")
	}
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fault.New(fault.KindMalformed, "not valid YAML: %v", err)
	}
	line, message := cmp.Or(load.Mark.Line, lineAt(text, int64(load.Mark.Index))), load.Message
	if strings.HasPrefix(message, "exceeded max depth") { // the parser's own, far past ours
		return limits.tooDeep(line)
	}
	if start := load.ContextMark.Line; start > 0 && start != line { // such as where a quote was opened
		message += fmt.Sprintf(", %s that starts on line %d", load.ContextMsg, start)
	}
	return fault.AtLine(line, fault.New(fault.KindMalformed, "not valid YAML: %s%s", message, likelyCause(text)))
}

// likelyCause points out what pasting leaves in a file, and the parser's own
// words do not name.
func likelyCause(text []byte) string {
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(text); at != nil {
			return fmt.Sprintf("; line %d %s", lineAt(text, int64(at[0])), slip.advice)
		}
	}
	return ""
}

var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence, so remove it"},
	{regexp.MustCompile(`(?m)^//`), "is a comment, which JSON lacks and YAML starts with #"},
	{regexp.MustCompile(`(?m)[\[{,] *(\w+: +)?\$\{`), "has a ${…} inside brackets, so put it in quotes"},
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab, so use spaces"},
	{regexp.MustCompile(`(?m)(^ *-?|:)\x{a0}`), "has a no-break space, so type an ordinary one"},
}
