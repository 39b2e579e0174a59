package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
)

// maxMocks bounds the mocks of a suite, and those of each case.
const maxMocks = 200

// A Mock says what becomes of some calls that a recording lacks. It has exactly one of a
// result, an error, Simulate and Live.
type Mock struct {
	Tool  string `json:"tool"           doc:"As the model knows it."`
	When  string `json:"when,omitzero"  doc:"A CEL condition on arguments. Without it, every call of the tool fits."`
	Times *int   `json:"times,omitzero" doc:"It takes only so many calls of a try."`
	Outcome
	Simulate *Simulator `json:"simulate,omitzero" doc:"A model makes the result up."`
	Live     bool       `json:"live,omitzero"     doc:"The call is really sent, even if it writes."`
}

// A Simulator is a model that plays a tool.
type Simulator struct {
	Model        string `json:"model"                 doc:"provider/model-id"`
	Instructions string `json:"instructions,omitzero" doc:"What lies behind the tool, and how its results look."`
}

func validateMocks(mocks []Mock) error {
	if len(mocks) > maxMocks {
		return fault.Invalid("mocks", "holds more than the limit of %d", maxMocks)
	}
	for i, m := range mocks {
		if err := m.validate(); err != nil {
			return fault.At("mocks", i, err)
		}
		if first := slices.IndexFunc(mocks[:i], m.isShadowedBy); first >= 0 {
			return fault.At("mocks", i, fault.Invalid("", "is never reached, as mocks[%d] comes first and takes all such calls", first))
		}
	}
	return nil
}

func (m Mock) isShadowedBy(earlier Mock) bool {
	return earlier.Tool == m.Tool && earlier.Times == nil && (earlier.When == "" || earlier.When == m.When)
}

func (m Mock) validate() error {
	if m.Tool == "" {
		return fault.Invalid("tool", "is required")
	}
	if m.When != "" {
		if _, err := loop.CompileWhen(m.When); err != nil {
			return fault.Under("when", err)
		}
	}
	kinds := slices.DeleteFunc([]bool{m.hasOutcome(), m.Simulate != nil, m.Live}, func(isSet bool) bool { return !isSet })
	if len(kinds) != 1 {
		return fault.Invalid("", "must have exactly one of result, error, simulate and live")
	}
	if m.Simulate != nil {
		if _, _, err := provider.SplitModel(m.Simulate.Model); err != nil {
			return fault.Under("simulate", err)
		}
	}
	return cmp.Or(m.Outcome.validate(), fault.Between("times", *cmp.Or(m.Times, new(1)), 1, math.MaxInt32))
}

func (m Mock) hasOutcome() bool {
	return m.Result != nil || m.Error != "" || len(m.Images)+len(m.PDFs) > 0
}

// A locatedMock is a mock with its path in its suite, such as mocks[0] or cases[3].mocks[1].
// That is also its ID in a run.
type locatedMock struct {
	Mock
	path string
}

// mocksOf returns the mocks of the case at a position, in the order in which they are tried.
func (s Suite) mocksOf(position int, c Case, written int) []locatedMock {
	prefix := fmt.Sprintf("cases[%d].", position-1)
	if position > written {
		prefix = "rows."
	}
	return append(locateMocks(prefix, c.Mocks), locateMocks("", s.Mocks)...)
}

func locateMocks(prefix string, mocks []Mock) (located []locatedMock) {
	for i, m := range mocks {
		located = append(located, locatedMock{m, fmt.Sprintf("%smocks[%d]", prefix, i)})
	}
	return located
}

func (m locatedMock) forLoop() loop.Mock {
	converted := loop.Mock{ID: m.path, Name: m.Tool, When: m.When, Times: *cmp.Or(m.Times, new(0)), Simulated: m.Simulate != nil, Live: m.Live}
	if m.hasOutcome() {
		converted.Result = new(m.Outcome.forLoop())
	}
	return converted
}
