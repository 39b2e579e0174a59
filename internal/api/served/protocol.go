package served

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
)

// A Protocol has the words in which a caller is told of faults.
type Protocol struct {
	Noun string // what it calls a reply
	Path string // under which a reply can be got again, by its id

	// Fields has the protocol's names for the fields that a prompt.ModelCall names otherwise.
	// A list's index is left out, as in tools[].function.name. The members of a message have
	// no prefix. The keys "previous" and "user" stand for those fields of a Request.
	Fields map[string]string
	// Unanswered is the fault of a call that no result follows.
	Unanswered string
}

// These stand for the fields of a Request that a prompt.ModelCall lacks.
const (
	previousField = "previous"
	userField     = "user"
)

var (
	indexPattern = regexp.MustCompile(`\[\d+\]`)
	toolPattern  = regexp.MustCompile(`^tools\[(\d+)\](\.function.*)$`)
	// messagePattern splits a path into a message's index, a list of the message, an index
	// in that, and a member.
	messagePattern = regexp.MustCompile(`^messages\[(\d+)\](?:\.(content|tool_calls)\[(\d+)\])?(?:\.(.+))?$`)
)

// field returns the protocol's name for a field, which has at most one index.
func (p *Protocol) field(name string) string {
	own, isRenamed := p.Fields[indexPattern.ReplaceAllString(name, "[]")]
	if !isRenamed {
		return name
	}
	return strings.Replace(own, "[]", indexPattern.FindString(name), 1)
}

// inOwnWords gives a fault the field that the request has for it. It returns any other
// error as it is.
func (r Request) inOwnWords(err error) error {
	own, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	renamed := *own
	if match := messagePattern.FindStringSubmatch(own.Field); match != nil {
		i, _ := strconv.Atoi(match[1]) // the pattern has only digits there
		j, _ := strconv.Atoi(match[3]) // likewise, or nothing, and then it is not used
		r.Protocol.locate(&renamed, r.conversation()[i], match[2], j, match[4])
		return &renamed
	}
	name := strings.TrimPrefix(own.Field, "settings.")
	if name == "prompt.messages" || name == "prompt.tool_choice" {
		name = strings.TrimPrefix(name, "prompt.")
	}
	if key, ok := strings.CutPrefix(name, "variables."); ok && r.Variables[key] == nil && r.Metadata[key] != nil {
		name = "metadata." + key
	}
	if match := toolPattern.FindStringSubmatch(name); match != nil && r.ToolIndexes != nil {
		i, _ := strconv.Atoi(match[1]) // the pattern has only digits there
		name = Item("tools", r.ToolIndexes[i]) + match[2]
	}
	renamed.Field = r.Protocol.field(name)
	return &renamed
}

// locate places a fault of a message's member, or of a member of the j-th item of one of its lists.
func (p *Protocol) locate(problem *fault.Error, m Message, list string, j int, member string) {
	base := m.Field
	switch {
	case list == "content" && j < len(m.partFields):
		base = m.partFields[j]
	case list == "tool_calls" && j < len(m.callFields):
		base = m.callFields[j]
	}
	switch {
	case list == "tool_calls" && member == "":
		problem.Field, problem.Message = base, cmp.Or(p.Unanswered, problem.Message)
	case list == "content" && slices.Contains([]string{"url", "media_type", "detail"}, member):
		// Each protocol has these at another depth, or within a data URL.
		problem.Field, problem.Message = base, "its "+member+" "+problem.Message
	default:
		problem.Field = fault.Join(base, p.field(member))
	}
}

// OtherMembers is embedded in a request, or in a parameter of one, to take the members that
// Toolroom does not act on.
type OtherMembers struct {
	Other map[string]jsontext.Value `json:",embed" hidden:"true"` //nolint:staticcheck,nolintlint // an option of this JSON package, which only some builds of the linter know
}

// Unused has the parameters of a protocol that Toolroom does not act on.
type Unused struct {
	Ignored []string          // whatever their value, as it would change nothing in the answer
	Neutral map[string]string // each with the one value that asks for nothing, in canonical JSON
}

// Validate refuses the first of a request's other members that would be passed over to the
// caller's harm. One that is null asks for nothing.
func (u Unused) Validate(members map[string]jsontext.Value) error {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		value, neutral := rawjson.Canonical(string(members[name])), u.Neutral[name]
		switch {
		case value == "null" || value == neutral || slices.Contains(u.Ignored, name):
		case neutral != "":
			return fault.Invalid(name, "is not supported, except as %s", neutral)
		default:
			return fault.Invalid(name, "is not supported")
		}
	}
	return nil
}

// RefuseToolRequest refuses the member by which a prompt's tool runs on the server, on a tool
// of the caller's.
func RefuseToolRequest(request jsontext.Value) error {
	if request != nil {
		return fault.Invalid("request", "is not supported; the server executes only the prompt's tools")
	}
	return nil
}

// DecodeOpen decodes a request, or a part of one, and passes over the members that v lacks.
// Clients send back the messages that they got with additions of their own.
func DecodeOpen(data []byte, v any) error {
	return document.Decode(data, v, json.RejectUnknownMembers(false))
}

// DecodeTextOrList decodes a list for which one text may stand. fromText makes that the
// list's only item, and what names the items for a fault.
func DecodeTextOrList[T any](data []byte, list *[]T, what string, fromText func(string) T) error {
	switch jsontext.Value(data).Kind() {
	case '"':
		*list = []T{fromText(document.AsText(data))}
		return nil
	case '[', 'n':
		return DecodeOpen(data, list)
	default:
		return document.Expected("text or a list of "+what, data)
	}
}

// Item returns the path of the i-th item of a list.
func Item(list string, i int) string { return list + "[" + strconv.Itoa(i) + "]" }
