// Package score says what a score is: a named measure of a run, which a CEL expression, a
// Python function or a judge gives. Suites and prompts hold such definitions.
//
// It knows a run only as a [Subject], and stores nothing. Package scoring runs the judges
// and the Python, and keeps the values.
package score

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
)

// MaxScores bounds the scores of one suite or monitor.
const MaxScores = 20

// A Score defines one measure. It has exactly one of CEL, Judge and Code. Its JSON form is stored.
type Score struct {
	Name  string   `json:"name"`
	CEL   string   `json:"cel,omitzero"   doc:"An expression that gives a number, or true (1) or false (0)."`
	Judge *Judge   `json:"judge,omitzero" doc:"A model that answers a question with yes (1) or no (0)."`
	Code  string   `json:"code,omitzero"  doc:"Python that defines score(run, case). It runs in the sandbox."`
	Min   *float64 `json:"min,omitzero"   doc:"In a suite: a lower score fails the try."`
}

// A Value is what a score comes to on one run.
type Value struct {
	Number float64
	Reason string // a judge's, or the code's; it may be empty
}

// Validate returns the first fault of a list of scores, under the field scores. Whether a
// judge's model exists, and whether code compiles, is for package scoring to find out.
func Validate(scores []Score) error {
	if len(scores) > MaxScores {
		return fault.Invalid("scores", "holds more than the limit of %d", MaxScores)
	}
	first := map[string]int{}
	for i, s := range scores {
		if earlier, isTaken := first[s.Name]; isTaken {
			return fault.At("scores", i, fault.Invalid("name", "%q is also the name of scores[%d]", s.Name, earlier))
		}
		first[s.Name] = i
		if err := cmp.Or(document.ValidateName("name", s.Name), s.validateKind()); err != nil {
			return fault.At("scores", i, err)
		}
	}
	return nil
}

func (s Score) validateKind() error {
	kinds := 0
	for _, isSet := range []bool{s.CEL != "", s.Judge != nil, s.Code != ""} {
		if isSet {
			kinds++
		}
	}
	switch {
	case kinds != 1:
		return fault.Invalid("", "must have exactly one of cel, judge and code")
	case s.CEL != "":
		_, err := compileNumber(s.CEL)
		return fault.Under("cel", err)
	case s.Judge != nil && s.Min != nil && *s.Min > 1:
		return fault.Invalid("min", "can never be met, as a judge gives 0 or 1")
	case s.Judge != nil:
		return fault.Under("judge", s.Judge.validate())
	default:
		return nil
	}
}

// Shortfall says how a value misses the score's min. It is empty if the value meets that.
func (s Score) Shortfall(v Value) string {
	if s.Min == nil || v.Number >= *s.Min {
		return ""
	}
	return fmt.Sprintf("the score %s is %g, and must be at least %g", s.Name, v.Number, *s.Min)
}

// JudgeModels returns the model of each of some scores that has a judge.
func JudgeModels(scores []Score) (models []string) {
	for _, s := range scores {
		if s.Judge != nil {
			models = append(models, s.Judge.Model)
		}
	}
	return models
}

// A Judge is a model that reads a run, and answers a question about it with yes or no.
type Judge struct {
	Model    string `json:"model" doc:"provider/model-id"`
	Question string `json:"question" doc:"One that yes or no answers, where yes is good."`
}

func (j Judge) validate() error {
	if strings.TrimSpace(j.Question) == "" {
		return fault.Invalid("question", "is required")
	}
	_, _, err := provider.SplitModel(j.Model)
	return err
}
