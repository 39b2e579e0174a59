package anthropic

import (
	"regexp"
	"strconv"
)

// A release is a Claude model. What it can do follows from its line and version, so a new
// one is taken to be like the latest. Any other model is the zero value, and gets the API
// in its oldest form.
type release struct {
	line    string // such as "sonnet"
	version int    // 405 for 4.5
}

// claudeID captures the line, the major version and the minor one, as in claude-opus-4-5.
var claudeID = regexp.MustCompile(`claude-([a-z]+)-(preview|\d\d?)(?:[-.](\d\d?))?\b`)

// releaseOf reads the release from a model's id.
func releaseOf(model string) release {
	found := claudeID.FindStringSubmatch(model)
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

// takesSampling reports whether it takes a temperature, a top_p or a top_k at all.
func (r release) takesSampling() bool { return r.version < 407 }

// takesBothSamplers reports whether a request may have a temperature and a top_p together.
func (r release) takesBothSamplers() bool { return r.version < 401 }

// takesXHigh reports whether it has the effort xhigh.
func (r release) takesXHigh() bool { return r.version >= 407 }

// alwaysThinks reports whether it refuses to have thinking switched off.
func (r release) alwaysThinks() bool {
	switch r.line {
	case "fable", "mythos":
		return true
	case "opus":
		return r.version >= 505
	}
	return false
}

// takesForcedChoice reports whether it can be made to call a tool.
func (r release) takesForcedChoice() bool { return r.version <= 500 || r.line == "haiku" }

// bindsThinking reports whether a thinking block of its own is valid only if the tools and
// messages before it are sent back exactly as they were.
func (r release) bindsThinking() bool { return r.version > 500 && r.line != "mythos" }

// additionStyle returns the best way that it has to take a tool in the middle of a conversation.
func (r release) additionStyle() additionStyle {
	firstInline := map[string]int{"opus": 408, "fable": 500, "mythos": 500, "sonnet": 505, "haiku": 505}
	first, isKnown := firstInline[r.line]
	switch {
	case !isKnown || r.version < 405:
		return appended
	case r.version < first:
		return byReference
	}
	return inline
}

// thinkingOffType returns the type of thinking that switches it off.
func (r release) thinkingOffType() string {
	if r.line == "sonnet" && r.version >= 505 {
		return "between_tools"
	}
	return "disabled"
}
