package score

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Monitor scores a share of a prompt's runs as they complete. Its JSON form is stored.
type Monitor struct {
	Sample float64 `json:"sample" doc:"The share of runs: more than 0, and at most 1."`
	Scores []Score `json:"scores"`
}

// Validate returns the monitor's first fault. A nil monitor has none.
func (m *Monitor) Validate() error {
	switch {
	case m == nil:
		return nil
	case m.Sample <= 0 || m.Sample > 1:
		return fault.Invalid("sample", "must be more than 0 and at most 1")
	case len(m.Scores) == 0:
		return fault.Invalid("scores", "must hold at least one score")
	}
	for i, s := range m.Scores {
		if s.Min != nil {
			return fault.At("scores", i, fault.Invalid("min", "is for a suite, as a monitor fails no run"))
		}
	}
	return Validate(m.Scores)
}

// Samples reports whether the monitor scores the run that has an id. It goes by the id alone,
// so a larger sample includes a smaller one.
func (m *Monitor) Samples(runID string) bool {
	hash := sha256.Sum256([]byte(runID))
	const bits = 53 // as many as a float64 holds, so that the fraction is below 1
	fraction := float64(binary.BigEndian.Uint64(hash[:])>>(64-bits)) / (1 << bits)
	return fraction < m.Sample
}
