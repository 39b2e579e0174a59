package openairesponses

import (
	"regexp"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/llm/adapter"
)

const ownHost = "api.openai.com"

// takesAdditionalTools matches the models that take tools in an item of the input: those from
// GPT-5.4 on, but for the nano and chat models.
var takesAdditionalTools = regexp.MustCompile(`^gpt-(5\.([4-9]|\d\d)|[6-9](\.\d+)?)(-(mini|pro|sol|terra|luna|astra))?(-\d{4}-\d\d-\d\d)?$`)

// toolAdditions is the feature of declaring a tool after the result that brought it in. The
// list of tools comes first in the cache, so a tool at its end would lose all of that.
var toolAdditions = &adapter.Feature{Rejection: regexp.MustCompile(`additional_tools|namespace for function_call`), Suspect: true}

// additionalTools is the item that declares them.
type additionalTools struct {
	Type  string `json:"type"`
	Role  string `json:"role"`
	Tools []tool `json:"tools"`
}

// placeAdditions returns the names of the tools that the input is to declare. A gateway might
// drop an item that it does not know, and so hide them, which is why only OpenAI's own server gets any.
func (m *Model) placeAdditions(wire *llm.Wire, used *[]*adapter.Feature) map[string]bool {
	placed := wire.KeepAdditions(func(llm.Call) bool { return true })
	isKnown := m.server.URL.Hostname() == ownHost && takesAdditionalTools.MatchString(wire.Model)
	if isKnown && len(placed) > 0 && m.server.Use(wire.Model, toolAdditions, used) {
		return placed
	}
	return wire.KeepAdditions(func(llm.Call) bool { return false })
}

// appendAdditions adds the item for the tools that the results of calls brought in, if any did.
func appendAdditions(items []any, calls []llm.Call) []any {
	item := additionalTools{Type: "additional_tools", Role: "developer"}
	for _, call := range calls {
		for _, t := range call.Added {
			item.Tools = append(item.Tools, newTool(t))
		}
	}
	if item.Tools == nil {
		return items
	}
	return append(items, item)
}

// setNamespaces completes the calls of the tools that the input declares. The API puts each
// such tool in a namespace of its own name, and refuses a past call that lacks it.
func setNamespaces(items []any, placed map[string]bool) {
	for i, item := range items {
		if call, ok := item.(functionCall); ok && placed[call.Name] {
			call.Namespace = call.Name
			items[i] = call
		}
	}
}
