package llm

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// Tuning holds the settings that only some APIs have. The zero value of each is neutral and is never
// sent, because some servers refuse even a penalty of 0.
type Tuning struct {
	FrequencyPenalty float64   `json:"frequency_penalty,omitzero"`
	PresencePenalty  float64   `json:"presence_penalty,omitzero"`
	TopK             int       `json:"top_k,omitzero"`
	LogitBias        LogitBias `json:"logit_bias,omitempty"`
	Verbosity        string    `json:"verbosity,omitzero"` // "low" or "high"
}

// A TuningName names a field of Tuning as a prompt does.
type TuningName string

// The fields of Tuning.
const (
	FrequencyPenaltyName TuningName = "frequency_penalty"
	PresencePenaltyName  TuningName = "presence_penalty"
	TopKName             TuningName = "top_k"
	LogitBiasName        TuningName = "logit_bias"
	VerbosityName        TuningName = "verbosity"
)

// Refuse returns a *fault.Error for the first of the lacking settings that is set, or else nil. who
// names the model or the API that lacks them.
func (t Tuning) Refuse(who string, lacking ...TuningName) error {
	i := slices.IndexFunc(lacking, t.has)
	if i < 0 {
		return nil
	}
	return fault.Invalid("settings."+string(lacking[i]), "%s has no such setting; remove it", who)
}

func (t Tuning) has(name TuningName) bool {
	switch name {
	case FrequencyPenaltyName:
		return t.FrequencyPenalty != 0
	case PresencePenaltyName:
		return t.PresencePenalty != 0
	case TopKName:
		return t.TopK != 0
	case LogitBiasName:
		return len(t.LogitBias) > 0
	case VerbosityName:
		return t.Verbosity != ""
	}
	return false
}

// LogitBias maps the ids of tokens to what is added to their logits.
type LogitBias map[string]float64

// MarshalJSON sorts the ids, so that equal documents and equal requests have the same bytes.
func (b LogitBias) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]float64(b), json.Deterministic(true))
}
