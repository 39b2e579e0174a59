package document

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// ReadSettings is ReadFile for a file that an editor may have written. Its JSON
// may have comments, and a comma after the last item.
func ReadSettings(path string, limits Limits) (*Source, error) {
	return parseFile(path, limits, parseSettings)
}

// maxSettingsBrackets bounds the depth of the parser's recursion, as it has no limit of its own.
const maxSettingsBrackets = 50_000

var looksLikeSettings = regexp.MustCompile(`^\s*(/[/*]|\{\s*["/])`)

func parseSettings(data []byte, limits Limits) (*Source, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	isModest := separators(text) <= limits.maxValues() && bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= maxSettingsBrackets
	if !looksLikeSettings.Match(text) || !isModest {
		return Parse(data, limits)
	}
	// Comments become spaces, so lines keep their numbers. The last one needs its line's end.
	standard, err := hujson.Standardize(append(bytes.Clone(text), '\n'))
	if err != nil {
		return nil, settingsFault(err)
	}
	return ParseJSON(bytes.TrimSuffix(standard, []byte("\n")), limits)
}

var settingsLine = regexp.MustCompile(`line (\d+)`)

func settingsFault(err error) error {
	problem := &fault.Error{Kind: fault.KindMalformed, Message: "not valid JSON"}
	if match := settingsLine.FindStringSubmatch(err.Error()); match != nil {
		problem.Line, _ = strconv.Atoi(match[1])
	}
	switch cause := errors.Unwrap(err); {
	case cause == nil:
	case strings.HasPrefix(cause.Error(), "invalid literal"): // which it quotes, and which may be a secret
		problem.Message += `: a value is not in double quotes, or has a \ that is not written twice`
	default:
		problem.Message += ": " + cause.Error()
	}
	return problem
}
