package tool

import (
	"regexp"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// matchTimeout bounds one match by the backtracking engine, whose time can be exponential.
const matchTimeout = 250 * time.Millisecond

// CompilePattern compiles the regular expression of a schema. It prefers Go's engine, which
// runs in linear time. JSON Schema patterns are ECMAScript, so those with lookaround need the
// backtracking one.
func CompilePattern(pattern string) (jsonschema.Regexp, error) {
	if linear, err := regexp.Compile(pattern); err == nil {
		return linear, nil
	}
	// Only Unicode mode knows \p{L}, and only the other forgives needless escapes.
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		compiled, err = regexp2.Compile(pattern, regexp2.ECMAScript)
	}
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = matchTimeout
	return backtracking{compiled}, nil
}

// backtracking adapts regexp2, whose matches can fail, to the validator's interface.
type backtracking struct{ *regexp2.Regexp }

// MatchString counts text that takes too long as not matching.
func (b backtracking) MatchString(text string) bool {
	matched, err := b.Regexp.MatchString(text)
	return matched && err == nil
}
