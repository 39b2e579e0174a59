package llmtest

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var portableName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// rules are the demands that every API makes, each with its own figures.
type rules struct {
	name     *regexp.Regexp // of a tool
	id       *regexp.Regexp // of a call
	maxTools int
}

// validate returns every way in which a parsed request breaks the rules.
func (r rules) validate(req *Request) error {
	switch {
	case req.Model == "":
		return errors.New("model is required")
	case len(req.Messages) == 0:
		return errors.New("at least one message is required")
	case req.ToolChoice != "" && len(req.Tools) == 0:
		return errors.New("tool_choice is only allowed when tools are specified")
	case req.ChosenTool != "" && !slices.Contains(req.ToolNames(), req.ChosenTool):
		return fmt.Errorf("tool_choice names %q, which is not among the tools", req.ChosenTool)
	}
	return errors.Join(r.validateTools(req), r.validateCalls(req.Messages), validatePairing(req.Messages))
}

func (r rules) validateTools(req *Request) error {
	if len(req.Tools) > r.maxTools {
		return fmt.Errorf("tools: at most %d are allowed", r.maxTools)
	}
	names := req.ToolNames()
	for i, tool := range req.Tools {
		if !r.name.MatchString(tool.Name) || slices.Index(names, tool.Name) != i {
			return fmt.Errorf("tools[%d].name: must be unique and match %s", i, r.name)
		}
		if err := validateSchema(tool.Parameters); err != nil {
			return fmt.Errorf("tools[%d]: invalid schema: %w", i, err)
		}
	}
	return nil
}

// validateSchema makes the demands on a tool's schema that at least one API makes.
func validateSchema(text string) error {
	var root node
	if err := json.Unmarshal([]byte(text), &root); err != nil {
		return err
	}
	if string(root["type"]) != `"object"` || root["properties"] == nil {
		return errors.New("the root must be an object with properties")
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "not"} {
		if root[keyword] != nil {
			return fmt.Errorf("%s is not supported at the top level", keyword)
		}
	}
	if anyNode(jsontext.Value(text), func(n node) bool { return string(n["type"]) == `"array"` && n["items"] == nil }) {
		return errors.New("array schema missing items")
	}
	if anyNode(jsontext.Value(text), func(n node) bool { return n["items"].Kind() == '[' || n["exclusiveMinimum"].Kind() == 't' }) {
		return errors.New("it must match JSON Schema draft 2020-12")
	}
	return nil
}

// validateStrict makes the demands on a schema that an API is to enforce.
func validateStrict(schema jsontext.Value, unsupported ...string) error {
	if anyNode(schema, func(n node) bool {
		return string(n["type"]) == `"object"` && string(n["additionalProperties"]) != "false"
	}) {
		return errors.New("additionalProperties must be supplied, and be false")
	}
	return validateKeywords(schema, append(unsupported, "oneOf")...)
}

// validateKeywords refuses a schema that has one of the keywords, at any depth.
func validateKeywords(schema jsontext.Value, unsupported ...string) error {
	for _, keyword := range unsupported {
		if anyNode(schema, func(n node) bool { return n[keyword] != nil }) {
			return fmt.Errorf("the keyword %s is not supported", keyword)
		}
	}
	return nil
}

// A node is one JSON object in a schema.
type node map[string]jsontext.Value

// anyNode reports whether any object in value, at any depth, matches.
func anyNode(value jsontext.Value, match func(node) bool) bool {
	var children []jsontext.Value
	var n node
	if json.Unmarshal(value, &n) == nil {
		children = slices.Collect(maps.Values(n))
	} else if json.Unmarshal(value, &children) != nil {
		return false
	}
	return match(n) || slices.ContainsFunc(children, func(child jsontext.Value) bool { return anyNode(child, match) })
}

func (r rules) validateCalls(messages []Message) error {
	seen := map[string]bool{}
	for _, m := range messages {
		for _, call := range m.Calls {
			arguments := jsontext.Value(call.Arguments)
			repeated := call.ID != "" && seen[call.ID]
			switch {
			case !r.id.MatchString(call.ID), repeated:
				return fmt.Errorf("the call id %q must be unique and match %s", call.ID, r.id)
			case !r.name.MatchString(call.Name):
				return fmt.Errorf("the name of the call %q must match %s", call.Name, r.name)
			case arguments.Kind() != '{' || !arguments.IsValid():
				return fmt.Errorf("the arguments of the call %q are not a JSON object", call.ID)
			}
			seen[call.ID] = true
		}
	}
	return nil
}

// validatePairing demands that each call is answered at once and in order, and that no message is empty.
func validatePairing(messages []Message) error {
	var open []Call // those that still need a result
	for i, m := range messages {
		switch {
		case strings.TrimSpace(m.Text) == "" && len(m.Files)+len(m.Calls) == 0:
			return fmt.Errorf("messages[%d]: content must not be empty", i)
		case m.Role != "tool" && len(open) > 0:
			return fmt.Errorf("no tool output found for the call %q", open[0].ID)
		case m.Role != "tool":
			open = m.Calls
		case len(open) == 0 || open[0].ID != m.CallID:
			return fmt.Errorf("messages[%d]: unexpected result for the call %q", i, m.CallID)
		default:
			open = open[1:]
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("no tool output found for the call %q", open[0].ID)
	}
	return nil
}

// decodeStrictly refuses members that the API does not know.
func decodeStrictly(body string, v any) error {
	return json.Unmarshal([]byte(body), v, json.RejectUnknownMembers(true))
}

// parts is content that may also be written as a string, which is one part
// with that text.
type parts[T any] []T

// UnmarshalJSON implements json.Unmarshaler.
func (p *parts[T]) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		data = fmt.Appendf(nil, `[{"type":"text","text":%s}]`, data)
	}
	return decodeStrictly(string(data), (*[]T)(p))
}
