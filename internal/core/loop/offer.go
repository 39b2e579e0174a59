package loop

import (
	"cmp"
	"math"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/window"
)

// This file decides which tools a model is told of. Nothing of that is stored: it follows
// from the journal, which has every search and every call.

// allowedTools is what the model may call in one turn.
type allowedTools struct {
	allowance
	index    bindingIndex
	searched []bool        // for each binding, whether its tools must be found
	offered  []offeredTool // those that it is told of

	searcher, reader *tool.Tool // nil unless they are offered
}

// An offeredTool is one that a model is told of.
type offeredTool struct {
	*tool.Tool
	addedBy string // as in llm.Tool
}

func (t offeredTool) definition() llm.Tool {
	return llm.Tool{Name: t.Name, Description: t.Description, Parameters: t.Schema.JSON, Strict: t.Strict, AddedBy: t.addedBy}
}

func toolTokens(t *tool.Tool) int { return window.ToolTokens(offeredTool{Tool: t}.definition()) }

// find returns the tool of that name if it may be called, or nil. It need not have been found.
func (a allowedTools) find(name string) *tool.Tool {
	for _, t := range []*tool.Tool{a.searcher, a.reader} {
		if t != nil && t.Name == name {
			return t
		}
	}
	if bound := a.index.lookUp(name); bound.Tool != nil && a.declares(bound.binding) {
		return bound.Tool
	}
	return nil
}

// declares reports whether a binding's tools may be offered. A closing turn declares those
// of every binding, as the history refers to them.
func (a allowedTools) declares(binding int) bool { return a.open[binding] || a.closing() }

// builtIn says which built-in tool t is, if any.
func (a allowedTools) builtIn(t *tool.Tool) BuiltIn {
	switch t {
	case nil:
		return ""
	case a.searcher:
		return SearchTools
	case a.reader:
		return ReadResult
	default:
		return ""
	}
}

// allowedTools returns what the model may call in c's next turn, which has that Window.
//
// Tools that come in on the way are put last, so that the start of a request stays as it was.
func (l *Loop) allowedTools(c *Conversation, w *Window) allowedTools {
	a := allowedTools{index: l.newBindingIndex()}
	a.allowance = l.allowance(c, a.index, w.CutsRound)
	history := c.toolHistory(l.builtInName(SearchTools), w.HidesResults)
	slots := cmp.Or(l.MaxTools, math.MaxInt)
	if history.needsReader {
		a.reader = l.readResultTool()
		slots--
	}
	a.searched = l.bindingsToSearch(slots, shownTokens(w.Gauge))
	for i, binding := range l.Bindings {
		for _, t := range binding.Tools {
			if isShown := !a.searched[i] || t.Name == l.ToolChoice.Name; isShown && a.declares(i) {
				a.offered = append(a.offered, offeredTool{Tool: t})
			}
		}
	}
	if searchable := a.searchable(); len(searchable) > 0 {
		a.searcher = l.searchToolsTool(searchable)
		a.offered = append(a.offered, offeredTool{Tool: a.searcher})
	}
	staying := a.mostRecent(history.uses, slots-len(a.offered), foundTokens(w.Gauge))
	for _, use := range history.uses {
		switch {
		case use.reader:
			a.offered = append(a.offered, offeredTool{a.reader, use.callID})
		case staying[use.name]:
			a.offered = append(a.offered, offeredTool{a.index.lookUp(use.name).Tool, use.callID})
			delete(staying, use.name)
		}
	}
	return a
}

// searchable returns the tools that a search may find in this turn.
func (a allowedTools) searchable() (tools []*tool.Tool) {
	for i, binding := range a.index.loop.Bindings {
		if a.searched[i] && a.declares(i) {
			tools = append(tools, binding.Tools...)
		}
	}
	return tools
}

// bindingsToSearch says of each binding whether its tools must be found. Beside those that ask
// for that, the largest become so until the rest fit the provider's slots and that many tokens. The
// editor foretells this in web/src/domain/prompts/toolCost.ts.
func (l *Loop) bindingsToSearch(slots, tokens int) []bool {
	type size struct{ binding, tools, tokens int }
	searched := make([]bool, len(l.Bindings))
	var shown []size
	var total size
	for i, binding := range l.Bindings {
		if searched[i] = binding.Search; binding.Search {
			continue
		}
		s := size{binding: i, tools: len(binding.Tools)}
		if tokens < math.MaxInt {
			for _, t := range binding.Tools {
				s.tokens += toolTokens(t)
			}
		}
		shown = append(shown, s)
		total.tools += s.tools
		total.tokens += s.tokens
	}
	for len(shown) > 0 {
		free := slots
		if slices.Contains(searched, true) {
			free -= 1 + min(maxFound, slots/2) // for search_tools, and for what it finds
		}
		tooMany := total.tools > free
		tooLarge := total.tokens > tokens
		if !tooMany && !tooLarge {
			break
		}
		largest := slices.MaxFunc(shown, func(a, b size) int {
			if tooMany {
				return a.tools - b.tools
			}
			return a.tokens - b.tokens
		})
		searched[largest.binding] = true
		shown = slices.DeleteFunc(shown, func(s size) bool { return s == largest })
		total.tools -= largest.tools
		total.tokens -= largest.tokens
	}
	return searched
}

// shownTokens returns how much of a window the tools that need no search may take.
func shownTokens(g window.Gauge) int {
	if g.Limit() == 0 {
		return math.MaxInt
	}
	return min(g.Limit()*3/4, cmp.Or(g.ToolRoom, math.MaxInt))
}

// foundTokens returns how much of a window the tools that have been found may take. That is a
// quarter, or in a small window up to half, so that one search's tools fit.
func foundTokens(g window.Gauge) int {
	if g.Limit() == 0 {
		return math.MaxInt
	}
	const oneSearch = 4000
	return min(g.Limit()/2, max(g.Limit()/4, oneSearch), cmp.Or(g.ToolRoom, math.MaxInt))
}

// mostRecent returns the names of the found tools that stay: the most recently used, as many
// as fit. Of one search, the best count as the more recent.
func (a allowedTools) mostRecent(uses []toolUse, slots, tokens int) map[string]bool {
	if !slices.Contains(a.searched, true) {
		return nil
	}
	uses = slices.Clone(uses)
	slices.SortStableFunc(uses, func(x, y toolUse) int { return cmp.Or(y.turn-x.turn, x.rank-y.rank) })
	staying := map[string]bool{}
	budget := tokens
	for _, use := range uses {
		bound := a.index.lookUp(use.name)
		mustBeFound := bound.Tool != nil && a.searched[bound.binding] && use.name != a.index.loop.ToolChoice.Name
		if !mustBeFound || !a.declares(bound.binding) || staying[use.name] {
			continue
		}
		size := toolTokens(bound.Tool)
		if size > budget {
			continue // it would never fit, and must not push out all others
		}
		if len(staying) >= slots || size > tokens {
			break
		}
		staying[use.name] = true
		tokens -= size
	}
	return staying
}

// A toolUse is a tool that a call has used or found.
type toolUse struct {
	name   string
	reader bool // in place of a name: the call's result is the first that needs read_result
	callID string
	turn   int
	rank   int // 0 if it was called, and else its place in the search's result, from 1
}

// A toolHistory has the uses of a whole run, oldest first.
type toolHistory struct {
	uses        []toolUse
	lastCall    string // its id
	needsReader bool
}

func (h *toolHistory) addReader() {
	if !h.needsReader {
		h.needsReader = true
		h.uses = append(h.uses, toolUse{reader: true, callID: h.lastCall})
	}
}

// addCall adds a call of the n-th turn.
func (h *toolHistory) addCall(call *Call, n int) {
	h.lastCall = call.ID
	h.uses = append(h.uses, toolUse{name: call.Name, callID: call.ID, turn: n})
	for i, name := range call.Found() {
		h.uses = append(h.uses, toolUse{name: name, callID: call.ID, turn: n, rank: i + 1})
	}
	if !call.Whole.IsZero() {
		h.addReader()
	}
}

// toolHistory begins with the calls in the first input, so that a served conversation keeps
// the tools that its earlier runs have found. searcher is the name of search_tools.
func (c *Conversation) toolHistory(searcher string, editsResults bool) toolHistory {
	var h toolHistory
	if c.Carried != nil && c.Carried.HidesResults {
		h.addReader()
	}
	n := 0
	for _, call := range c.Exchanges[0].inputCalls(searcher) {
		n++
		h.addCall(&call, n)
	}
	for turn := range c.Turns {
		n++
		if turn.Window.HidesResults {
			h.addReader()
		}
		for i := range turn.ModelCalls() {
			h.addCall(&turn.Calls[i], n)
		}
	}
	if editsResults {
		h.addReader()
	}
	return h
}

// OfferedTools returns each tool that the model was told of in any of c's turns, in the order
// in which they came in.
func (l *Loop) OfferedTools(c *Conversation) (tools []llm.Tool) {
	known := map[string]bool{}
	before := Conversation{Carried: c.Carried}
	for _, exchange := range c.Exchanges {
		turns := exchange.Turns
		before.Exchanges = append(before.Exchanges, exchange)
		for i := range turns {
			before.current().Turns = turns[:i]
			for _, t := range l.allowedTools(&before, &turns[i].Window).offered {
				if !known[t.Name] {
					known[t.Name] = true
					tools = append(tools, offeredTool{Tool: t.Tool}.definition())
				}
			}
		}
		before.current().Turns = turns
	}
	return tools
}
