package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// The bounds of a case.
const (
	maxExpected  = 200 // calls
	maxCaseTags  = 20
	maxTagLength = 100 // characters
)

// A Case is what one run is given, and what is expected of it. Its JSON form is stored.
type Case struct {
	Name        string           `json:"name,omitzero"`
	Tags        []string         `json:"tags,omitzero"        doc:"A check gives the rate of each tag."`
	Variables   prompt.Variables `json:"variables,omitzero"`
	Instruction string           `json:"instruction,omitzero" doc:"A system message after the prompt's own, as a pipeline adds for a field's type."`
	Messages    []prompt.Message `json:"messages,omitzero"    doc:"They follow the prompt's own."`
	FollowUps   []prompt.Content `json:"follow_ups,omitzero"  doc:"A user's next messages, each sent after an answer."`
	User        *User            `json:"user,omitzero"        doc:"A model that plays the user, after any follow-ups."`
	Tools       []prompt.Tool    `json:"tools,omitzero"       doc:"Inline tools, added to the prompt's."`
	Files       []CaseFile       `json:"files,omitzero"       doc:"For the sandbox's folder."`
	Recording   []Recorded       `json:"recording,omitzero"   doc:"The n-th call of a tool with some arguments gets the n-th such result."`
	Mocks       []Mock           `json:"mocks,omitzero"       doc:"For a call that the recording lacks. They come before the suite's."`
	Expect      Expectations     `json:"expect,omitzero"`
}

// Recorded is a call and what came of it.
type Recorded struct {
	Tool      string           `json:"tool"               doc:"As the model knows it."`
	Arguments prompt.Arguments `json:"arguments,omitzero" doc:"Without them, it answers any call of its tool that has no result of its own."`
	Edit      prompt.Arguments `json:"edit,omitzero"      doc:"The arguments that a person sent instead."`
	Outcome
}

// An Outcome is what a call comes to.
type Outcome struct {
	Result jsontext.Value `json:"result,omitzero" doc:"Text, or any other JSON value, which the model gets as JSON."`
	tool.Media
	Error string `json:"error,omitzero" doc:"In place of a result."`
}

func (o Outcome) validate() error {
	if o.Error != "" && o.Result != nil {
		return fault.Invalid("error", "stands in place of a result; give one of the two")
	}
	return nil
}

// validate returns the first fault of a case, apart from its name and its tools.
func (c Case) validate(schemas *tool.Compiler) error {
	_, expectErr := c.Expect.compile(schemas)
	return cmp.Or(
		c.validateTags(),
		prompt.ValidateMessages(c.Messages),
		c.validateFollowUps(),
		fault.Under("user", c.User.validate()),
		c.validateFiles(),
		c.validateRecording(),
		validateMocks(c.Mocks),
		fault.Under("expect", expectErr),
	)
}

// validateJudged refuses a case that lacks one of the variables which its suite's judges read.
func (c Case) validateJudged(variables []string) error {
	find := c.Variables.Finder()
	for _, name := range variables {
		if find(name) == nil {
			return fault.Invalid("variables", "lacks %q, which a judge's question reads", name)
		}
	}
	return nil
}

func (c Case) validateTags() error {
	if len(c.Tags) > maxCaseTags {
		return fault.Invalid("tags", "holds more than the limit of %d", maxCaseTags)
	}
	for i, tag := range c.Tags {
		switch {
		case tag == "", utf8.RuneCountInString(tag) > maxTagLength, strings.ContainsFunc(tag, unicode.IsControl):
			return fault.At("tags", i, fault.Invalid("", "must be one line of 1 to %d characters", maxTagLength))
		case slices.Index(c.Tags, tag) < i:
			return fault.At("tags", i, fault.Invalid("", "is given twice"))
		}
	}
	return nil
}

func (c Case) validateFollowUps() error {
	for i, content := range c.FollowUps {
		if (prompt.Message{Role: llm.RoleUser, Content: content}).Validate() != nil {
			return fault.Invalid(fmt.Sprintf("follow_ups[%d]", i), "must be the content of a user's message")
		}
	}
	return nil
}

func (c Case) validateRecording() error {
	for i, r := range c.Recording {
		if r.Tool == "" {
			return fault.At("recording", i, fault.Invalid("tool", "is required"))
		}
		if err := r.validate(); err != nil {
			return fault.At("recording", i, err)
		}
	}
	return nil
}
