package cli

import "testing"

func TestGCPercent(t *testing.T) {
	const mb = 1 << 20
	for name, c := range map[string]struct {
		perSecond, live uint64
		want            int
	}{
		"before the first collection": {0, 0, 100},
		"at rest":                     {mb / 10, 12 * mb, 100},
		"busy":                        {500 * mb, 12 * mb, 400},
		"with many live runs":         {500 * mb, 96 * mb, 50},
		"with very many":              {0, 1000 * mb, 20},
	} {
		if got := gcPercent(c.perSecond, c.live); got != c.want {
			t.Errorf("%s: %d, want %d", name, got, c.want)
		}
	}
}
