package eval

import (
	"cmp"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/project/score"
)

// The bounds of a suite.
const (
	maxCases    = 100_000
	maxVariants = 10
	maxRepeat   = 100
	maxTries    = 1_000_000 // of all cases and variants together
)

// A Suite is a list of tests of a prompt, as people keep it in a file. Its JSON form is stored,
// without its cases and the file of its rows, which a case set holds.
type Suite struct {
	Name        string        `json:"name"`
	Description string        `json:"description,omitzero"`
	Prompt      prompt.Source `json:"prompt,omitzero"    doc:"A prompt document, or name, name@3 or name@label. It is required unless every variant has one."`
	Model       string        `json:"model,omitzero"     doc:"In place of the prompt's model."`
	Variants    []Variant     `json:"variants,omitzero"  doc:"What is compared. The first is the baseline."`
	Until       Until         `json:"until,omitzero"     enum:"answer,first_calls" doc:"With first_calls a try ends at the model's first turn, whose calls are checked and not made."`
	Repeat      *int          `json:"repeat,omitzero"    doc:"Tries of each case: 1 to 100, and 1 by default."`
	PassRate    *float64      `json:"pass_rate,omitzero" doc:"The share of a case's tries that must pass; 1 by default."`
	Mocks       []Mock        `json:"mocks,omitzero"     doc:"For a call that its case has neither a recording nor a mock of. The first that fits takes it."`
	Scores      []score.Score `json:"scores,omitzero"    doc:"They are given to each try that comes to an answer."`
	Rows        *Rows         `json:"rows,omitzero"      doc:"A case for each row of a file, after those in cases."`
	Cases       []Case        `json:"cases,omitzero"`
}

// An Until says where a try ends.
type Until string

// The ends of a try. The first is the default.
const (
	UntilAnswer     Until = "answer"
	UntilFirstCalls Until = "first_calls"
)

// A Variant is a prompt and a model under test. What it leaves out is the suite's.
type Variant struct {
	Name     string           `json:"name"`
	Prompt   prompt.Source    `json:"prompt,omitzero"   doc:"A prompt document, or name, name@3 or name@label."`
	Model    string           `json:"model,omitzero"`
	Settings *prompt.Settings `json:"settings,omitzero" doc:"Each in place of the prompt's."`
}

// SoleVariant is the name of the one variant of a suite that lists none.
const SoleVariant = "baseline"

func (v Variant) hasPrompt() bool { return v.Prompt != (prompt.Source{}) }

func (s Suite) repeat() int       { return *cmp.Or(s.Repeat, new(1)) }
func (s Suite) passRate() float64 { return *cmp.Or(s.PassRate, new(1.0)) }

// variants returns at least one.
func (s Suite) variants() []Variant {
	if len(s.Variants) == 0 {
		return []Variant{{Name: SoleVariant}}
	}
	return s.Variants
}

// withoutCases returns the suite as its versions and its checks store it.
func (s Suite) withoutCases() Suite {
	s.Cases = nil
	if s.Rows != nil {
		s.Rows = new(*s.Rows)
		s.Rows.Data = nil
	}
	return s
}

// validate returns the first fault of a suite, apart from its prompts and its cases.
func (s Suite) validate() error {
	if s.Until != "" && s.Until != UntilAnswer && s.Until != UntilFirstCalls {
		return fault.Invalid("until", "must be answer or first_calls")
	}
	return cmp.Or(
		document.ValidateName("name", s.Name),
		fault.Between("repeat", s.repeat(), 1, maxRepeat),
		fault.Between("pass_rate", s.passRate(), 0, 1),
		validateVariants(s.Variants),
		validateMocks(s.Mocks),
		score.Validate(s.Scores),
	)
}

func validateVariants(variants []Variant) error {
	if len(variants) > maxVariants {
		return fault.Invalid("variants", "holds more than the limit of %d", maxVariants)
	}
	for i, v := range variants {
		if err := document.ValidateName("name", v.Name); err != nil {
			return fault.At("variants", i, err)
		}
		if first := slices.IndexFunc(variants, func(other Variant) bool { return other.Name == v.Name }); first < i {
			return fault.At("variants", i, fault.Invalid("name", "%q is also the name of variants[%d]", v.Name, first))
		}
	}
	return nil
}

// validateTries refuses a check that would be too large.
func validateTries(cases, variants, repeat int) error {
	if tries := cases * variants * repeat; tries > maxTries {
		return fault.Invalid("repeat", "makes %d tries of all cases and variants, which is more than the limit of %d", tries, maxTries)
	}
	return nil
}
