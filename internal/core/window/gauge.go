package window

import (
	"cmp"
	"fmt"
	"math"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// A Gauge is what is known of a model's window. With the zero Gauge any request fits. Its
// JSON form is stored.
type Gauge struct {
	Declared int `json:"declared,omitzero"` // the window by the provider's settings
	Reply    int `json:"reply,omitzero"`    // the prompt's limit on a turn's tokens

	// The rest is learnt in the run.
	Stated  int     `json:"stated,omitzero"`  // the window by a refusal's words
	Scale   float64 `json:"scale,omitzero"`   // the provider's tokens for each of ours, if it counts more
	Credit  int     `json:"credit,omitzero"`  // by how much we have overestimated what always stays
	Refused int     `json:"refused,omitzero"` // our estimate of the smallest request that was refused for no stated reason

	// ToolRoom, unless 0, bounds the tokens of the tools that are offered without a search, and
	// likewise of those that are found. See WithFewerTools.
	ToolRoom int `json:"tool_room,omitzero"`
}

const (
	// maxDefaultReply is the most that is kept free for a turn whose prompt sets no limit.
	maxDefaultReply = 16_000
	// maxScale is more than any tokenizer differs from our estimate by.
	maxScale = 4
	// leastCount is the least that a provider counts of an estimate, for ordinary text.
	leastCount = 0.8
	// backOff is the share of a refused request's room that the next one gets.
	backOff = 0.6
)

// Window returns the context window in tokens, or 0 if nobody has said what it is.
func (g Gauge) Window() int {
	if g.Declared > 0 && g.Stated > 0 {
		return min(g.Declared, g.Stated)
	}
	return cmp.Or(g.Declared, g.Stated)
}

// Limit is Window, or else the size at which a request has been refused, if that is less.
func (g Gauge) Limit() int {
	if window := g.Window(); g.Refused == 0 || window > 0 && window < g.Refused {
		return window
	}
	return g.Refused
}

func (g Gauge) scale() float64 { return max(1, g.Scale) }

// A TooSmallError says that no view of a conversation fits.
type TooSmallError struct {
	Window int // the Gauge's
	Need   int // an estimate of what must stay
}

func (e *TooSmallError) Error() string {
	window := "the model's context window"
	if e.Window > 0 {
		window += fmt.Sprintf(" of %d", e.Window)
	}
	return fmt.Sprintf("the system messages, the first and last user message and the tools always stay, "+
		"and at about %d tokens they do not fit %s", e.Need, window)
}

// A load is the part of a request that cannot give way, in tokens.
type load struct {
	tokens int
	media  int // of those, for images and PDFs, which are little more than a guess
}

// room returns the most that a request may have by our estimate. It is less than what is
// pinned if there is no room at all.
func (g Gauge) room(pinned load) int {
	room := math.MaxInt
	if window := g.Window(); window > 0 {
		reply := min(cmp.Or(g.Reply, min(window/8, maxDefaultReply)), window/2)
		room = int(float64(window-reply)/g.scale()) + min(g.Credit, pinned.tokens)
		// An estimate alone must not fail a request that the provider would take, or squeeze
		// out its results. Where it is that close, the provider decides.
		mayFit := float64(pinned.tokens-pinned.media)*g.scale()*leastCount <= float64(window)
		if mayFit {
			room = max(room, pinned.tokens+window/8)
		}
	}
	if g.Refused > 0 {
		room = min(room, g.Refused-1, pinned.tokens+int(float64(g.Refused-pinned.tokens)*backOff))
	}
	return room
}

// AfterFirstCount is AfterCount for a run's first request, nearly all of which always stays. If
// that is a long document, what it really takes decides how much room is left.
func (g Gauge) AfterFirstCount(estimate, counted int) Gauge {
	const mostOverestimated = 8 // times; beyond that, the count is more likely to be wrong
	isLarge := g.Window() > 0 && estimate >= g.Window()/2
	if isLarge && counted < estimate && counted > estimate/mostOverestimated {
		g.Credit = estimate - counted
	}
	return g.AfterCount(estimate, counted)
}

// AfterCount returns the gauge once the provider has counted a request that it took. A request
// that is small beside the window tells nothing, as it is mostly the provider's own frame. Nor
// does a count far below the estimate: some servers leave out what they have cached, or make one up.
func (g Gauge) AfterCount(estimate, counted int) Gauge {
	isLarge := g.Window() > 0 && estimate >= g.Window()/4
	if isLarge && counted > estimate/2 {
		g.Scale = scaleOf(estimate, counted)
	}
	return g
}

func scaleOf(estimate, counted int) float64 {
	if counted <= estimate {
		return 0
	}
	return min(float64(counted)/float64(estimate), maxScale)
}

// AfterRefusal returns the gauge once the provider has refused a request for c, of that
// estimate, as too long. Any request that fits the result is smaller, so refusals come to an end.
func (g Gauge) AfterRefusal(c Conversation, estimate int, refusal *llm.Error) Gauge {
	g.Stated = cmp.Or(refusal.ContextWindow, g.Stated)
	if refusal.InputTokens > 0 {
		g.Scale = scaleOf(estimate, refusal.InputTokens)
	}
	explained := g.room(c.view().pinned()) < estimate-estimate/20
	if !explained {
		g.Refused = estimate
	}
	return g
}

// WithFewerTools halves the gauge's ToolRoom if c's tools, which take that many tokens, crowd out
// its messages. It reports false if they do not, or if they are too small to be worth losing.
//
// Until the provider has refused a request, tools give way only if none can be sent otherwise.
func (g Gauge) WithFewerTools(c Conversation, toolTokens int) (_ Gauge, changed bool) {
	little := g.Limit() / 8
	if g.ToolRoom > 0 {
		toolTokens = min(toolTokens, g.ToolRoom)
	}
	if g.Limit() == 0 || toolTokens <= max(little, 1) {
		return g, false
	}
	pinned := c.view().pinned()
	free := g.room(pinned) - pinned.tokens
	wasRefused := g.Stated > 0 || g.Refused > 0
	if isCrowded := free < 0 || wasRefused && free <= little; !isCrowded {
		return g, false
	}
	g.ToolRoom = toolTokens / 2
	return g, true
}
