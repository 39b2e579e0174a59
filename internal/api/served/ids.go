package served

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/project/run"
)

// callPrefix starts the caller's id for a call.
const callPrefix = "call"

// ItemID returns the id for the n-th thing of one sort in a run's reply. It names the run,
// and with a prefix of four letters is within the 40 characters that OpenAI's own API takes.
func ItemID(prefix, runID string, n int) string {
	return prefix + "_" + strings.TrimPrefix(runID, "run_") + "_" + strconv.Itoa(n)
}

var itemIDPattern = regexp.MustCompile(`^([a-z]+)_([0-9a-f]{32})_\d+$`)

// RunOf returns the id of the run that an ItemID with the prefix names. For any other text
// it returns nothing.
func RunOf(prefix, itemID string) string {
	if match := itemIDPattern.FindStringSubmatch(itemID); match != nil && match[1] == prefix {
		return "run_" + match[2]
	}
	return ""
}

// ModelName returns what a reply calls the model of its run: name@3 for a prompt, and
// provider/model-id for a bare model.
func ModelName(summary run.Summary) string {
	if summary.Prompt == "" {
		return summary.Model
	}
	return summary.Prompt + "@" + strconv.Itoa(summary.PromptVersion)
}
