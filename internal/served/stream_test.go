package served

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/run"
)

// The rest of this package is tested through the API, whose clock cannot be moved.
func TestAQuietStreamIsKeptOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sizes []int
		s := &stream{
			reply:    &Reply{summary: run.Summary{ID: "run_1", Status: run.Running}},
			send:     func(chunks []Chunk, _ bool) error { sizes = append(sizes, len(chunks)); return nil },
			lastSent: time.Now(),
		}
		for range 4 {
			time.Sleep(quietTime * 2 / 3)
			if err := s.pass(nil); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(sizes, []int{1, 0}) {
			t.Errorf("it sent %v chunks, want the role and then a sign of life", sizes)
		}
	})
}
