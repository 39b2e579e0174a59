package eval

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

// The bounds of a suite.
const (
	maxCases    = 10_000
	maxRepeat   = 100
	maxTries    = 100_000 // of all cases together
	maxExpected = 200     // calls of one case
)

// A Suite is a list of tests of one prompt, as people keep it in a file. Its JSON form is stored.
type Suite struct {
	Name        string        `json:"name"`
	Description string        `json:"description,omitzero"`
	Prompt      prompt.Source `json:"prompt"             doc:"A prompt document, or name, name@3 or name@label."`
	Model       string        `json:"model,omitzero"     doc:"In place of the prompt's model."`
	Repeat      *int          `json:"repeat,omitzero"    doc:"Tries of each case: 1 to 100, and 1 by default."`
	PassRate    *float64      `json:"pass_rate,omitzero" doc:"The share of a case's tries that must pass; 1 by default."`
	Cases       []Case        `json:"cases"`
}

// A Case is what one run was given, and what is expected of it.
type Case struct {
	Name        string           `json:"name"`
	Variables   prompt.Variables `json:"variables,omitzero"`
	Instruction string           `json:"instruction,omitzero" doc:"A system message after the prompt's own, as a pipeline adds for a field's type."`
	Messages    []prompt.Message `json:"messages,omitzero"    doc:"They follow the prompt's own."`
	FollowUps   []prompt.Content `json:"follow_ups,omitzero"  doc:"A user's next messages, each sent after an answer."`
	Files       []CaseFile       `json:"files,omitzero" doc:"For the sandbox's folder."`
	Recording   []Recorded       `json:"recording,omitzero"   doc:"The n-th call of a tool with some arguments gets the n-th such result."`
	Expect      Expectations     `json:"expect,omitzero"`
}

// Recorded is a call and what came of it.
type Recorded struct {
	Tool      string           `json:"tool"               doc:"As the model knows it."`
	Arguments prompt.Arguments `json:"arguments"          required:"false"`
	Edit      prompt.Arguments `json:"edit,omitzero"      doc:"The arguments that a person sent instead."`
	Result    jsontext.Value   `json:"result,omitzero"    doc:"Text, or any other JSON value, which the model gets as JSON."`
	tool.Media
	Error string `json:"error,omitzero"     doc:"In place of a result."`
}

func (s Suite) repeat() int       { return *cmp.Or(s.Repeat, new(1)) }
func (s Suite) passRate() float64 { return *cmp.Or(s.PassRate, new(1.0)) }

// promptVariables returns the variables that are of no use unless the prompt reads them.
// Those of a case with an expression are left out, as the expression may read them.
func (s Suite) promptVariables() prompt.Variables {
	variables := prompt.Variables{}
	for _, c := range s.Cases {
		if c.Expect.Answer.CEL == "" {
			maps.Copy(variables, c.Variables)
		}
	}
	return variables
}

// compile validates all but the suite's prompt, and returns a judge for each case.
func (s Suite) compile(schemas *tool.Compiler) ([]*judge, error) {
	err := cmp.Or(
		document.ValidateName("name", s.Name),
		fault.Between("repeat", s.repeat(), 1, maxRepeat),
		fault.Between("pass_rate", s.passRate(), 0, 1),
	)
	switch {
	case err != nil:
		return nil, err
	case len(s.Cases) == 0 || len(s.Cases) > maxCases:
		return nil, fault.Invalid("cases", "must hold from 1 to %d cases", maxCases)
	case len(s.Cases)*s.repeat() > maxTries:
		return nil, fault.Invalid("repeat", "makes more tries than the limit of %d", maxTries)
	}
	judges := make([]*judge, len(s.Cases))
	named := map[string]bool{}
	for i, c := range s.Cases {
		if c.Name == "" || named[c.Name] {
			return nil, fault.At("cases", i, fault.Invalid("name", "is required, and must differ from the other cases' names"))
		}
		named[c.Name] = true
		judges[i], err = c.Expect.compile(schemas)
		if err := cmp.Or(c.validate(), fault.Under("expect", err)); err != nil {
			return nil, fault.At("cases", i, err)
		}
	}
	return judges, nil
}

// validate returns the first fault of a case, apart from its name and its expectations.
func (c Case) validate() error {
	if err := prompt.ValidateMessages(c.Messages); err != nil {
		return err
	}
	for i, content := range c.FollowUps {
		if (prompt.Message{Role: llm.RoleUser, Content: content}).Validate() != nil {
			return fault.Invalid(fmt.Sprintf("follow_ups[%d]", i), "must be the content of a user's message")
		}
	}
	if err := c.validateFiles(); err != nil {
		return err
	}
	for i, r := range c.Recording {
		switch {
		case r.Tool == "":
			return fault.At("recording", i, fault.Invalid("tool", "is required"))
		case r.Error != "" && r.Result != nil:
			return fault.At("recording", i, fault.Invalid("error", "stands in place of a result; give one of the two"))
		}
	}
	return nil
}
