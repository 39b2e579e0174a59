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

// maxSettingsBrackets bounds the depth of hujson's recursion, as it has no limit of its own.
const maxSettingsBrackets = 50_000

// looksLikeSettings matches text that starts with a comment or as a JSON object does.
var looksLikeSettings = regexp.MustCompile(`^\s*(/[/*]|\{\s*["/])`)

// parseSettings is Parse, but first removes the comments and trailing commas from JSON. A file that is too
// large for hujson to parse safely goes to Parse as it is.
func parseSettings(data []byte, limits Limits) (*Source, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	brackets := bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{"))
	tooLarge := countSeparators(text) > limits.maxValues() || brackets > maxSettingsBrackets
	if tooLarge || !looksLikeSettings.Match(text) {
		return Parse(data, limits)
	}
	// Comments become spaces, so lines keep their numbers. A comment on the last line needs a line break after it.
	standard, err := hujson.Standardize(append(bytes.Clone(text), '\n'))
	if err != nil {
		return nil, settingsFault(err)
	}
	return ParseJSON(bytes.TrimSuffix(standard, []byte("\n")), limits)
}

var settingsLine = regexp.MustCompile(`line (\d+)`)

// settingsFault turns an error of hujson into a fault. hujson has no error type, so the line and the cause
// are taken from its text.
func settingsFault(err error) error {
	problem := &fault.Error{Kind: fault.KindMalformed, Message: "not valid JSON"}
	if match := settingsLine.FindStringSubmatch(err.Error()); match != nil {
		problem.Line, _ = strconv.Atoi(match[1])
	}
	switch cause := errors.Unwrap(err); {
	case cause == nil:
	case strings.HasPrefix(cause.Error(), "invalid literal"): // hujson quotes the literal, which may be a secret
		problem.Message += `: a value is not in double quotes, or has a \ that is not written twice`
	default:
		problem.Message += ": " + cause.Error()
	}
	return problem
}
