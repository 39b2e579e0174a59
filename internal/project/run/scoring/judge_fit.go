package scoring

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/window"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

const (
	// assumedWindow stands in for a context window that nobody has stated.
	assumedWindow = 128_000
	// leastRoom is the tokens that the steps which always stay need, however much they are cut.
	leastRoom = 800
	// usefulBytes is the least of a text that is worth keeping. Steps go before texts get shorter.
	usefulBytes = 400
	// mostBytesPerToken bounds how long a text of some tokens can be, by window.TextTokens.
	mostBytesPerToken = 5
	// maxToolNameBytes is more than a real tool's name has.
	maxToolNameBytes = 128
	// gapTokens is the room for the notes that stand for steps which are left out.
	gapTokens = 120
)

// Fit shortens a transcript so that a model can read it beside otherText, and still reply. It
// reports whether it had to, and refuses an otherText that leaves no room.
func (s *Service) Fit(ctx context.Context, scope auth.Scope, model string, steps []Step, otherText string) (_ []Step, isShortened bool, _ error) {
	found, err := s.Runs.Providers.Model(ctx, scope.OrgID, model)
	if err != nil {
		return nil, false, err
	}
	size := cmp.Or(found.ContextWindow(), assumedWindow)
	// A quarter of the window is for the reply, and for a tokenizer that counts more than we do.
	room := size - size/4 - window.TextTokens(otherText)
	if room < leastRoom {
		return nil, false, fault.Invalid("model", "%s has a context window of %d tokens, which leaves no room for a conversation beside what it is asked", model, size)
	}
	steps, isShortened = shorten(steps, room)
	return steps, isShortened, nil
}

// shorten returns a transcript that takes at most about that many tokens in a Frame, and
// reports whether it had to change it. The transcript itself says where something is left out.
//
// The first system message, the first and the last user message and the last step stay, and
// may take half the room, or all that the others leave. Of the others, the longest texts lose
// their middles first. If that is too little, the oldest steps go.
func shorten(steps []Step, room int) (_ []Step, isShortened bool) {
	if tokensOf(steps) <= room {
		return steps, false
	}
	room -= gapTokens
	isPinned := pinnedSteps(steps)
	var pinned, others []Step
	for i, step := range steps {
		if isPinned[i] {
			pinned = append(pinned, step)
		} else {
			others = append(others, step)
		}
	}
	pinned = cutToFit(pinned, max(room/2, room-tokensOf(others)))
	room -= tokensOf(pinned)
	dropped := len(others) - latestThatFit(others, room)
	others = cutToFit(others[dropped:], room)

	var kept []Step
	gap := 0
	for i := range steps {
		if !isPinned[i] && dropped > 0 {
			dropped--
			gap++
			continue
		}
		if gap > 0 {
			kept = append(kept, Step{Role: RoleNote, Content: fmt.Sprintf("Messages and calls that are left out here: %d", gap)})
			gap = 0
		}
		if isPinned[i] {
			kept, pinned = append(kept, pinned[0]), pinned[1:]
		} else {
			kept, others = append(kept, others[0]), others[1:]
		}
	}
	return kept, true
}

// pinnedSteps returns the indexes of the steps that always stay.
func pinnedSteps(steps []Step) map[int]bool {
	firstUser, lastUser := -1, -1
	for i, step := range steps {
		if step.Role != llm.RoleUser {
			continue
		}
		if firstUser < 0 {
			firstUser = i
		}
		lastUser = i
	}
	firstSystem := slices.IndexFunc(steps, func(s Step) bool { return s.Role == llm.RoleSystem })
	return map[int]bool{firstSystem: true, firstUser: true, lastUser: true, len(steps) - 1: true}
}

// latestThatFit counts the last steps that fit in the room when their texts are cut to usefulBytes.
func latestThatFit(steps []Step, room int) (count int) {
	for _, step := range slices.Backward(steps) {
		room -= step.cut(usefulBytes).tokens()
		if room < 0 {
			break
		}
		count++
	}
	return count
}

// cutToFit cuts all texts to the greatest length with which the steps fit, so short ones stay whole.
func cutToFit(steps []Step, room int) []Step {
	cutAll := func(limit int) []Step {
		cut := make([]Step, len(steps))
		for i, step := range steps {
			cut[i] = step.cut(limit)
		}
		return cut
	}
	tooLong := sort.Search(max(0, room*mostBytesPerToken), func(limit int) bool { return tokensOf(cutAll(limit)) > room })
	return cutAll(max(0, tooLong-1))
}

func (s Step) cut(limit int) Step {
	s.Tool = withoutMiddle(s.Tool, maxToolNameBytes) // a model can make up a name of any length
	s.Content, s.Result, s.Error = withoutMiddle(s.Content, limit), withoutMiddle(s.Result, limit), withoutMiddle(s.Error, limit)
	s.Arguments, s.EditedTo = withoutMiddle(s.Arguments, limit), withoutMiddle(s.EditedTo, limit)
	return s
}

// withoutMiddle returns limit bytes from the two ends of a text, and says how much was between.
// A text stays whole if that would hardly shorten it.
func withoutMiddle[Text string | prompt.Arguments](text Text, limit int) Text {
	const noteBytes = 40
	if len(text) <= limit+noteBytes {
		return text
	}
	head := window.Prefix(string(text), limit-limit/2)
	tail := strings.ToValidUTF8(string(text[len(text)-limit/2:]), "")
	return Text(fmt.Sprintf("%s [%d bytes left out] %s", head, len(text)-len(head)-len(tail), tail))
}

func tokensOf(steps []Step) (tokens int) {
	for _, step := range steps {
		tokens += step.tokens()
	}
	return tokens
}

// tokens estimates what the step adds to a Frame, with its comma.
func (s Step) tokens() int {
	line, _ := inertJSON(s) // nothing in a Step can fail
	return window.TextTokens(line) + 1
}
