package anthropic

import (
	"regexp"
	"strconv"
)

// A release is a Claude model. What it can do follows from its line and version,
// so a new one is taken to be like the latest. Any other model is the zero
// value, and gets the API in its oldest form.
type release struct {
	line    string
	version int // 405 for 4.5
}

var claude = regexp.MustCompile(`claude-([a-z]+)-(preview|\d\d?)(?:[-.](\d\d?))?\b`)

func releaseOf(model string) release {
	found := claude.FindStringSubmatch(model)
	switch {
	case found == nil:
		return release{}
	case found[2] == "preview":
		return release{line: found[1], version: 406}
	}
	major, _ := strconv.Atoi(found[2])
	minor, _ := strconv.Atoi(found[3]) // 0 if there is none
	return release{line: found[1], version: 100*major + minor}
}

// adaptive reports whether it takes an effort, and decides how long to think.
func (r release) adaptive() bool { return r.version >= 406 }

// takesBudget reports whether it can think for a given number of tokens.
func (r release) takesBudget() bool { return r.version < 407 }

func (r release) takesSampling() bool { return r.version < 407 }

// takesBothSamplers reports whether a request may have a temperature and a top_p together.
func (r release) takesBothSamplers() bool { return r.version < 401 }

func (r release) takesXHigh() bool { return r.version >= 407 }

func (r release) alwaysThinks() bool {
	return r.line == "fable" || r.line == "mythos" || r.line == "opus" && r.version >= 505
}

// forcible reports whether it can be made to call a tool.
func (r release) forcible() bool { return r.version <= 500 || r.line == "haiku" }

// bindsThinking reports whether its thinking is valid only after the very tools
// and messages that led to it.
func (r release) bindsThinking() bool { return r.version > 500 && r.line != "mythos" }

// noThinking returns the type of thinking that switches it off.
func (r release) noThinking() string {
	if r.line == "sonnet" && r.version >= 505 {
		return "between_tools"
	}
	return "disabled"
}
