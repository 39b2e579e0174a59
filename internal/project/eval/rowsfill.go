package eval

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// A usage is the kind of place in which a {{variable}} stands.
type usage int

const (
	asText    usage = iota
	asMessage       // text that the model is given
	asLabel         // in a name or a tag, where it need not have a value
	asObject        // in place of a whole JSON object
)

// A filler fills in the {{variables}} of a case. It makes one pass, so braces in a value stay
// text. It goes on after a fault, and keeps the first.
type filler struct {
	find func(name string, use usage) jsontext.Value // nil if there is no value
	room int                                         // the bytes that values may still add
	err  error

	field string // of the case, that is being filled in
	use   usage
}

// filledCase returns a copy of a case with its texts filled in. Its tools and expressions are not
// templates, and its variables are the caller's.
func (f *filler) filledCase(c Case) Case {
	f.at("name", asLabel)
	c.Name = oneLine(f.text(c.Name))
	f.at("tags", asLabel)
	c.Tags = document.DistinctNames(mapped(f.list(c.Tags), oneLine))
	f.at("instruction", asText)
	c.Instruction = f.text(c.Instruction)
	f.at("messages", asMessage)
	c.Messages = mapped(c.Messages, f.message)
	f.at("follow_ups", asText)
	c.FollowUps = mapped(c.FollowUps, f.content)
	for len(c.FollowUps) > 0 && isBlankContent(c.FollowUps[len(c.FollowUps)-1]) {
		c.FollowUps = c.FollowUps[:len(c.FollowUps)-1]
	}
	if c.User != nil {
		f.at("user", asMessage)
		c.User = &User{Model: f.text(c.User.Model), Goal: f.text(c.User.Goal), MaxTurns: c.User.MaxTurns}
	}
	f.at("files", asText)
	c.Files = mapped(c.Files, f.file)
	f.at("recording", asText)
	c.Recording = mapped(c.Recording, f.recorded)
	f.at("mocks", asText)
	c.Mocks = mapped(c.Mocks, f.mock)
	f.at("expect.calls", asText)
	c.Expect.Calls = mapped(c.Expect.Calls, f.expectedCall)
	f.at("expect.not_called", asText)
	c.Expect.NotCalled = f.expectedList(c.Expect.NotCalled)
	c.Expect.Answer = f.expectedAnswer(c.Expect.Answer)
	return c
}

func (f *filler) message(m prompt.Message) prompt.Message {
	m.Content = f.content(m.Content)
	m.ToolCalls = mapped(m.ToolCalls, func(call prompt.ToolCall) prompt.ToolCall {
		return prompt.ToolCall{ID: call.ID, Name: f.text(call.Name), Arguments: f.arguments(call.Arguments)}
	})
	return m
}

func (f *filler) content(content prompt.Content) prompt.Content {
	return mapped(content, func(part llm.Part) llm.Part {
		part.Text, part.URL = f.text(part.Text), f.text(part.URL)
		return part
	})
}

func (f *filler) file(file CaseFile) CaseFile {
	file.Name = f.text(file.Name)
	return file
}

func (f *filler) recorded(r Recorded) Recorded {
	return Recorded{Tool: f.text(r.Tool), Arguments: f.arguments(r.Arguments), Edit: f.arguments(r.Edit), Outcome: f.outcome(r.Outcome)}
}

func (f *filler) mock(m Mock) Mock {
	m.Tool, m.Outcome = f.text(m.Tool), f.outcome(m.Outcome)
	if m.Simulate != nil {
		m.Simulate = &Simulator{Model: f.text(m.Simulate.Model), Instructions: f.text(m.Simulate.Instructions)}
	}
	return m
}

func (f *filler) outcome(o Outcome) Outcome {
	o.Result, o.Error = f.json(o.Result), f.text(o.Error)
	return o
}

func (f *filler) expectedCall(c ExpectedCall) ExpectedCall {
	return ExpectedCall{Tool: f.text(c.Tool), Arguments: f.object(c.Arguments, f.json), Including: f.object(c.Including, f.json), Schema: f.object(c.Schema, f.schema)}
}

func (f *filler) expectedAnswer(a ExpectedAnswer) ExpectedAnswer {
	f.at("expect.answer.equals", asText)
	if a.Equals != nil {
		a.Equals = new(f.text(*a.Equals))
	}
	f.at("expect.answer.contains", asText)
	a.Contains = f.expectedList(a.Contains)
	f.at("expect.answer.pattern", asText)
	a.Pattern = f.pattern(a.Pattern)
	f.at("expect.answer.schema", asText)
	a.Schema = f.object(a.Schema, f.schema)
	return a
}

// at says what is filled in next.
func (f *filler) at(field string, use usage) { f.field, f.use = field, use }

func (f *filler) fail(err error) { f.err = cmp.Or(f.err, err) }

// value returns a variable's value, or an empty text if it has none.
func (f *filler) value(name string) jsontext.Value { return f.valueAs(name, f.use) }

func (f *filler) valueAs(name string, use usage) jsontext.Value {
	value := f.find(name, use)
	f.room -= len(value)
	switch {
	case f.room < 0:
		f.fail(fault.New(fault.KindTooLarge, "the row adds more to its case than the limit on a request (--max-request-bytes)"))
	case value != nil && value.Kind() != 'n':
		return value
	case use != asLabel:
		f.fail(fault.Invalid("", "has no value for {{%s}}, which %s needs; fill it in, or %s", name, f.field, giveDefault(prompt.Path(name)[0])))
	}
	return jsontext.Value(`""`)
}

func (f *filler) valueText(name string) string { return plainText(f.value(name)) }

// plainText writes a value as an answer would have it. So a number that a spreadsheet has saved
// as 1.5E+03 is 1500, unless it is too long for that.
func plainText(value jsontext.Value) string {
	const maxPlainLength = 21
	text := document.AsText(value)
	if value.Kind() != '0' || !strings.ContainsAny(text, "eE") {
		return text
	}
	number, err := strconv.ParseFloat(text, 64)
	if plain := strconv.FormatFloat(number, 'f', -1, 64); err == nil && len(plain) <= maxPlainLength {
		return plain
	}
	return text
}

func (f *filler) text(template string) string { return prompt.FillText(template, f.valueText) }

// list fills in a list of texts, and leaves out those that come to nothing. A variable that is a
// whole item, and whose value is a list, gives an item for each of its own.
func (f *filler) list(templates []string) (texts []string) {
	for _, template := range templates {
		name := prompt.SoleVariable(template)
		if name == "" {
			texts = append(texts, f.text(template))
		} else if value := f.value(name); value.Kind() == '[' {
			items := slices.DeleteFunc(rawjson.ParseList[jsontext.Value](value), isBlank)
			texts = append(texts, mapped(items, plainText)...)
		} else {
			texts = append(texts, strings.TrimSpace(plainText(value)))
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" })
}

// expectedList is list for an expectation, which must not come to nothing.
func (f *filler) expectedList(templates []string) []string {
	texts := f.list(templates)
	if len(texts) == 0 && len(templates) > 0 {
		f.fail(fault.Invalid(f.field, "is empty for this row, so any run would pass it"))
	}
	return texts
}

// pattern fills in a regular expression, in which each value then matches only itself.
func (f *filler) pattern(template string) string {
	return prompt.FillText(template, func(name string) string {
		text := strings.TrimSpace(f.valueText(name))
		if text == "" {
			f.fail(fault.Invalid(f.field, "has an empty {{%s}} for this row, which any text would match", name))
		}
		return "(?:" + regexp.QuoteMeta(text) + ")"
	})
}

// arguments fills in a call's arguments, which may be written as text that is not yet JSON.
func (f *filler) arguments(template prompt.Arguments) prompt.Arguments {
	if name := prompt.SoleVariable(string(template)); name != "" {
		return prompt.Arguments(document.AsText(f.valueAs(name, asObject)))
	}
	if value := jsontext.Value(template); value.IsValid() {
		return prompt.Arguments(f.json(value))
	}
	return prompt.Arguments(prompt.FillJSON(string(template), f.valueText))
}

// object fills in a value that must come to an object.
func (f *filler) object(template jsontext.Value, fill func(jsontext.Value) jsontext.Value) jsontext.Value {
	if template.Kind() == '"' {
		if name := prompt.SoleVariable(document.AsText(template)); name != "" {
			return f.valueAs(name, asObject)
		}
	}
	return fill(template)
}

// json fills in the strings of a value. One that is a single variable becomes its value, of any type.
func (f *filler) json(template jsontext.Value) jsontext.Value { return f.walk(template, false) }

// schema is json for a JSON Schema, whose patterns are regular expressions.
func (f *filler) schema(template jsontext.Value) jsontext.Value { return f.walk(template, true) }

func (f *filler) walk(template jsontext.Value, isSchema bool) jsontext.Value {
	if !strings.Contains(string(template), "{{") {
		return template
	}
	switch template.Kind() {
	case '[':
		items := rawjson.ParseList[jsontext.Value](template)
		return rawjson.EncodeList(mapped(items, func(item jsontext.Value) jsontext.Value { return f.walk(item, isSchema) })...)
	case '{':
		filled := rawjson.Object(mapped(rawjson.ParseObject(template), func(m rawjson.Member) rawjson.Member {
			if isSchema && m.Name == "pattern" && m.Value.Kind() == '"' {
				return rawjson.Member{Name: m.Name, Value: rawjson.Quote(f.pattern(document.AsText(m.Value)))}
			}
			return rawjson.Member{Name: f.text(m.Name), Value: f.walk(m.Value, isSchema)}
		})).Encode()
		if !filled.IsValid() {
			f.fail(fault.Invalid(f.field, "has an object with the same key twice for this row"))
		}
		return filled
	default: // only a string is left that can have braces
		text := document.AsText(template)
		if name := prompt.SoleVariable(text); name != "" {
			return f.value(name)
		}
		return rawjson.Quote(f.text(text))
	}
}

func isBlankContent(content prompt.Content) bool {
	return !slices.ContainsFunc(content, func(p llm.Part) bool { return p.Type != llm.PartText || strings.TrimSpace(p.Text) != "" })
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// mapped returns a new list of what convert makes of each item. It is nil if there are none.
func mapped[From, To any](items []From, convert func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
