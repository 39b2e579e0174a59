package loop

import (
	"slices"
	"sync"

	"cel.dev/cel-go/cel"
	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/expression"
)

// A Mock says what becomes of some calls that a Recording has no result for. It has at most
// one of Result, Simulated and Live, and with none it leaves them to a person. Its JSON form is stored.
type Mock struct {
	ID    string `json:"id"`             // unique in its Recording; a call that it takes has it as its Mock
	Name  string `json:"name"`           // of the tool, as the model knows it
	When  string `json:"when,omitzero"`  // a condition that CompileWhen takes; empty fits every call
	Times int    `json:"times,omitzero"` // the most calls that it takes; 0 is any number

	Result    *RecordedCall `json:"result,omitzero"`
	Simulated bool          `json:"simulated,omitzero"` // the call waits for the run's owner to give its result
	Live      bool          `json:"live,omitzero"`      // the call is treated as in a run with no Recording
}

var whenLanguage = sync.OnceValues(func() (expression.Language, error) {
	return expression.NewLanguage(map[string]*cel.Type{"arguments": cel.MapType(cel.StringType, cel.DynType)})
})

// CompileWhen compiles a mock's condition, which reads a call's arguments.
func CompileWhen(text string) (expression.Condition, error) {
	language, err := whenLanguage()
	if err != nil {
		return expression.Condition{}, err
	}
	return language.Compile(text)
}

// fits reports whether a valid call of the mock's tool meets its condition.
func (m *Mock) fits(call *Call) (bool, error) {
	if m.When == "" {
		return true, nil
	}
	when, err := CompileWhen(m.When)
	if err != nil {
		return false, err
	}
	var arguments map[string]any
	if err := json.Unmarshal([]byte(call.Arguments), &arguments); err != nil {
		return false, err
	}
	return when.Holds(map[string]any{"arguments": arguments})
}

// SendsCalls reports whether a mock lets any call reach its backend.
func (r *Recording) SendsCalls() bool {
	return slices.ContainsFunc(r.Mocks, func(m Mock) bool { return m.Live })
}

// mock gives a call to the first mock that fits it, and reports whether the call is to be sent.
// It waits for a response if none fits, or with an Error if a condition cannot be decided.
func (p *playback) mock(call *Call, limits Limits) (isLive bool) {
	call.Status = NeedsResponse
	for i := range p.mocks {
		m := &p.mocks[i]
		isUsedUp := m.Times > 0 && p.mocked[m.ID] >= m.Times
		if m.Name != call.Name || isUsedUp {
			continue
		}
		fits, err := m.fits(call)
		if err != nil {
			call.Mock = m.ID
			call.fail(NeedsResponse, "the mock's condition cannot be decided: "+err.Error(), limits)
			return false
		}
		if !fits {
			continue
		}
		p.mocked[m.ID]++
		call.Mock = m.ID
		call.Simulated = m.Simulated
		if m.Result != nil {
			m.Result.give(call, limits)
		}
		return m.Live
	}
	return false
}
