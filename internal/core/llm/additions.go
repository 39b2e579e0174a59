package llm

import "slices"

// The names of the tools that serve a run itself, unless its prompt has taken them.
const (
	// SearchTools finds more tools. Its one argument is "query", and its result lists the
	// names and descriptions of the tools that it adds.
	SearchTools = "search_tools"
	// ReadResult gives more of a result. It is added by the first that is shown only in part.
	ReadResult = "read_result"
)

// OffersSearch reports whether the model can find more tools, so that some are likely to be added.
func (w *Wire) OffersSearch() bool {
	return slices.ContainsFunc(w.Tools, func(t Tool) bool { return t.Name == SearchTools })
}

// placeAdditions gives each call the tools that its result brought in. An API that can declare
// a tool in the middle of a conversation then keeps its cache of all that came before.
//
// A tool has no such place if its call is gone, or if the request mentions it earlier: in
// the tool choice, or in a call that the model made without having been offered it.
func (w *Wire) placeAdditions() {
	waiting := map[string][]Tool{} // by the call that adds them
	for _, tool := range w.Tools {
		if tool.AddedBy != "" {
			waiting[tool.AddedBy] = append(waiting[tool.AddedBy], tool)
		}
	}
	hasInitialTool := slices.ContainsFunc(w.Tools, func(t Tool) bool { return t.AddedBy == "" })
	if len(waiting) == 0 || !hasInitialTool { // the APIs want one tool declared at the start
		return
	}
	mentioned := map[string]bool{w.ToolChoice.Name: true}
	for _, turn := range w.Turns {
		for _, call := range turn.Calls {
			mentioned[call.Name] = true
		}
		for i := range turn.Calls {
			call := &turn.Calls[i]
			call.Added = slices.DeleteFunc(waiting[call.ownID], func(t Tool) bool { return mentioned[t.Name] })
			delete(waiting, call.ownID)
		}
	}
}

// KeepAdditions leaves their Added tools to the calls for which keep is true, and takes them
// from the others. It returns the names of the tools that still have a place in the
// conversation. An adapter declares the rest at the start, like any other tool.
func (w *Wire) KeepAdditions(keep func(Call) bool) map[string]bool {
	placed := map[string]bool{}
	for _, turn := range w.Turns {
		for i := range turn.Calls {
			call := &turn.Calls[i]
			if len(call.Added) > 0 && !keep(*call) {
				call.Added = nil
			}
			for _, tool := range call.Added {
				placed[tool.Name] = true
			}
		}
	}
	return placed
}
