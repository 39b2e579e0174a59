package exchange

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Gateways pass each API's finish reasons on through the others, so all share these.
var (
	withheldReasons = regexp.MustCompile(`(?i)content_filter|guardrail|safety|recitation|prohibited|` +
		`^(refusal|sensitive|language|blocklist|spii|escalation|model_armor|pup_limited_disabled)$`)
	truncatedReasons = regexp.MustCompile(`(?i)length|max_\w*tokens|context_window|^continuation$`)
	brokenReasons    = regexp.MustCompile(`(?i)abort|cancel|error|fail|interrupt|timeout|timed_out|overload|` +
		`malformed|insufficient|repetition|too_many|^(pause_turn|compaction|other|image_other)$`)
)

// usualReasons spare nearly every turn the patterns.
var usualReasons = []string{"", "stop", "tool_calls", "end_turn", "tool_use", "STOP"}

// End takes in a finish reason, with the provider's explanation if it gave one.
// Servers have many words for a turn that simply ended, so an unknown one means that.
func (d *Draft) End(reason, explanation string) {
	switch {
	case slices.Contains(usualReasons, reason):
	case withheldReasons.MatchString(reason):
		d.Withhold(cmp.Or(explanation, reason))
	case truncatedReasons.MatchString(reason):
		d.Truncated = true
	case brokenReasons.MatchString(reason):
		d.Break(reason, explanation)
	}
}

// Break marks the turn as one to discard and ask for again, whatever it holds.
func (d *Draft) Break(reason, explanation string) {
	d.broken = cmp.Or(d.broken, strings.TrimSuffix(reason+": "+explanation, ": "))
}
