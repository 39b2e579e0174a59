package catalog

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
)

func TestAPatternMatchesAsItsRegularExpressionDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	textOf := func(alphabet ...string) string {
		var text strings.Builder
		for range random.IntN(7) {
			text.WriteString(alphabet[random.IntN(len(alphabet))])
		}
		return text.String()
	}
	for range 3000 {
		pattern, name := textOf("a", "a", "/", "?", "*", "*"), textOf("a", "a", "/", "?", "*")
		expression := "^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$"
		expect.Equal(t, pattern+" on "+name, matches(pattern, name), regexp.MustCompile(expression).MatchString(name))
	}
}

func TestAPatternOfManyStarsEnds(t *testing.T) {
	expect.Equal(t, "the match", matches(strings.Repeat("a*", 127)+"b", strings.Repeat("a", 10_000)), false)
}

func TestPatternsAreLimited(t *testing.T) {
	expect.Equal(t, "the fault at the limit", Choice{Names: slices.Repeat([]string{"a*", "b"}, maxPatterns)}.Validate(), nil)
	expect.Error(t, Choice{Names: slices.Repeat([]string{"a*"}, maxPatterns+1)}.Validate(), "has 101 patterns, and the limit is 100")
	expect.Error(t, Choice{Names: []string{"a", strings.Repeat("*", maxPatternBytes+1)}}.Validate(), "tools[1]")
}
