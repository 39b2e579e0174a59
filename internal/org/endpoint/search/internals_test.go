package search

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

func TestTheCacheDropsWhatWasSearchedLongestAgo(t *testing.T) {
	c := newCache(100)
	var built strings.Builder
	for _, use := range []struct {
		key   string
		bytes int
	}{{"a", 40}, {"b", 40}, {"a", 40}, {"c", 40}, {"a", 40}, {"b", 40}, {"H", 500}, {"H", 500}, {"b", 40}, {"H", 500}} {
		_, err := c.get(t.Context(), use.key, func(context.Context) (*corpus, error) {
			built.WriteString(use.key)
			return &corpus{bytes: use.bytes}, nil
		})
		expect.Equal(t, "the error", err, nil)
	}
	expect.Equal(t, "the builds", built.String(), "abcbHbH")
}

func TestAPauseGrowsWithEachFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b breaker
		pauseAfter := func(took time.Duration, err error) time.Duration {
			began := time.Now()
			time.Sleep(took)
			b.record(began, err)
			ended := time.Now()
			for !b.admit() {
				time.Sleep(time.Second)
			}
			return time.Since(ended)
		}
		down := errors.New("down")
		for _, seconds := range []time.Duration{1, 2, 4, 8, 16, 32, 60, 60} {
			expect.Equal(t, "the pause", pauseAfter(0, down), seconds*time.Second)
		}
		expect.Equal(t, "a second request after the pause", b.admit(), false)
		expect.Equal(t, "the pause after a success", pauseAfter(0, nil), 0)
		expect.Equal(t, "the pause after a slow failure", pauseAfter(3*time.Second, down), 30*time.Second)
		expect.Equal(t, "the pause that is asked for", pauseAfter(0, &llm.Error{RetryAfter: 2 * time.Minute}), 2*time.Minute)
	})
}
