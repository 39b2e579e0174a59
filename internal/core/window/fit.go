package window

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// Fit returns the edit after which the conversation's next request fits the gauge, unless
// that edit NeedsSummary. It is zero if the request fits as it is. The only error is a
// *TooSmallError.
//
// System messages, the first and last user message, and the pairing of calls with their
// results always stay.
func (c Conversation) Fit(g Gauge) (Edit, error) {
	if g.Limit() == 0 {
		return Edit{}, nil
	}
	f := newFitter(c, g)
	switch {
	case f.free < 0:
		return Edit{}, f.tooSmall()
	case f.fits():
		return Edit{}, nil
	}
	f.clearOldest()
	// If little is left to clear next time, each of the coming turns would need an edit.
	crowded := f.olderTokens() > f.free*3/4 && len(f.older) > 0
	if f.fits() && !crowded {
		return f.edit, nil
	}
	// A summary costs a turn, so there is none to gain a little room for a large result.
	worthSummarizing := f.olderTokens() > f.free/3
	canCut := f.olderTokens()+f.leastOfLastRound() <= f.free
	switch {
	case len(f.older) > 0 && (worthSummarizing || !canCut):
		f.summarize(f.older)
	case canCut:
		f.cutLastRound()
	case f.lastRound != nil:
		f.summarize([]unit{f.lastRound})
	case !f.shortenSummary():
		return Edit{}, f.tooSmall()
	}
	return f.edit, nil
}

// A unit is the indexes of messages that stay or go together: a turn of the assistant with
// its results, or one other message.
type unit []int

// A fitter works out one edit.
type fitter struct {
	*view
	gauge Gauge
	edit  Edit

	sizes     []int  // of each message, in tokens, with the edit so far
	free      int    // the room for all that is not pinned
	older     []unit // what may be summarised, oldest first
	lastRound unit   // whose results the model has yet to see; nil if a user spoke last
}

func newFitter(c Conversation, g Gauge) *fitter {
	v := c.view()
	pinned := v.pinned()
	f := &fitter{view: v, gauge: g, free: g.room(pinned) - pinned.tokens, older: v.units(), sizes: make([]int, len(c.Messages))}
	for _, u := range f.older {
		for _, i := range u {
			f.sizes[i] = v.tokens(i)
		}
	}
	last := len(c.Messages) - 1
	if endsWithResult := last >= 0 && c.Messages[last].Result != nil && !v.marks[last].summarized; endsWithResult {
		f.older, f.lastRound = f.older[:len(f.older)-1], f.older[len(f.older)-1]
	}
	return f
}

// isPinned returns the test of whether a message always stays.
func (v *view) isPinned() func(i int) bool {
	first, last := v.firstAndLastOfUser()
	return func(i int) bool { return i == first || i == last || v.Messages[i].Role == llm.RoleSystem }
}

// firstAndLastOfUser returns the indexes of those messages, or -1 if there is none.
func (v *view) firstAndLastOfUser() (first, last int) {
	first, last = -1, -1
	for i := range v.Messages {
		if v.Messages[i].Role != llm.RoleUser {
			continue
		}
		last = i
		if first < 0 {
			first = i
		}
	}
	return first, last
}

func (v *view) pinned() load {
	pinned := load{tokens: v.Overhead}
	isPinned := v.isPinned()
	for i := range v.Messages {
		if isPinned(i) {
			pinned.tokens += v.tokens(i)
			pinned.media += mediaTokens(v.Messages[i].Parts)
		}
	}
	return pinned
}

// units returns the messages that the model sees and that are not pinned, oldest first.
func (v *view) units() []unit {
	var units []unit
	isPinned := v.isPinned()
	turn := -1 // the unit of the assistant's latest turn
	for i := range v.Messages {
		role := v.Messages[i].Role
		switch {
		case isPinned(i) || v.marks[i].summarized:
		case role == llm.RoleTool && turn >= 0:
			between := slices.Concat(units[turn+1:]...) // a turn and its results, so it goes with them
			units[turn] = append(append(units[turn], between...), i)
			units = units[:turn+1]
		default:
			if role == llm.RoleAssistant {
				turn = len(units)
			}
			units = append(units, unit{i})
		}
	}
	return units
}

func (f *fitter) unitTokens(units ...unit) (tokens int) {
	for _, u := range units {
		for _, i := range u {
			tokens += f.sizes[i]
		}
	}
	return tokens
}

// olderTokens is the size of all that is neither pinned nor the last round.
func (f *fitter) olderTokens() int { return f.summaryTokens() + f.unitTokens(f.older...) }

func (f *fitter) fits() bool { return f.olderTokens()+f.unitTokens(f.lastRound) <= f.free }

func (f *fitter) tooSmall() error {
	return &TooSmallError{Window: f.gauge.Window(), Need: f.pinned().tokens}
}

// clearOldest clears results until half of the free room is empty. Each edit makes the
// provider read the request afresh, so many go at once, and edits are seldom.
func (f *fitter) clearOldest() {
	excess := f.olderTokens() + f.unitTokens(f.lastRound) - f.free/2
	for _, i := range slices.Concat(f.older...) {
		if excess <= 0 {
			return
		}
		if f.Messages[i].Result == nil {
			continue
		}
		line := MessageTokens(f.Messages[i].cleared(f.Reader))
		if gain := f.sizes[i] - line; gain > 0 {
			f.edit.Cleared = append(f.edit.Cleared, i)
			f.sizes[i] = line
			excess -= gain
		}
	}
}

// least returns the size of the i-th message if it is cut as far as it can be.
func (f *fitter) least(i int) int {
	m := f.Messages[i]
	if m.Result == nil {
		return f.sizes[i]
	}
	// The numbers in the note may have more digits once some of the text stays.
	const longerNote = 8
	return min(f.sizes[i], longerNote+MessageTokens(m.cut(Cut{NoMedia: len(m.Parts) > 0}, f.Reader)))
}

func (f *fitter) leastOfLastRound() (tokens int) {
	for _, i := range f.lastRound {
		tokens += f.least(i)
	}
	return tokens
}

// cutLastRound shares the room that is left among the last round's results.
func (f *fitter) cutLastRound() {
	wanted := make([]int, len(f.lastRound))
	for n, i := range f.lastRound {
		wanted[n] = f.sizes[i] - f.least(i)
	}
	left := f.free - f.olderTokens() - f.leastOfLastRound()
	// A little stays free, so that a small round can follow without the loss of this one.
	share := fairShare(wanted, left-left/10)
	for n, i := range f.lastRound {
		if wanted[n] > share {
			f.edit.Cut = append(f.edit.Cut, f.cutTo(i, share))
		}
	}
}

// cutTo returns the cut that leaves a result at most that many tokens of its own. Its images
// and PDFs stay only if all of them fit.
func (f *fitter) cutTo(i, tokens int) Cut {
	m := f.Messages[i]
	cut := Cut{Message: i}
	if media := mediaTokens(m.Parts); media <= tokens {
		tokens -= media
	} else {
		cut.NoMedia = true
	}
	cut.Bytes = len(prefixOfTokens(m.Result.Text, tokens))
	return cut
}
