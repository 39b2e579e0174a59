package loop

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A Ledger is what has been written for a piece of work that can take several runs,
// such as one field of a task. It keeps a later run from writing the same again.
// Its JSON form is stored.
type Ledger struct {
	// Subject names the work. The ids of its writes are made of it, so that a write has
	// the same idempotency key in every run, and in every copy of the database.
	Subject string `json:"subject"`
	// Results are those of the writes that succeeded, by Write.digest and then by occurrence.
	Results map[string][]WriteResult `json:"results,omitempty"`
	// Wrote says that some write has, or may have, taken effect.
	Wrote bool `json:"wrote,omitzero"`
	// UsedIDs are the ids that no further write may have, as its backend would take it for a duplicate.
	UsedIDs []string `json:"used_ids,omitempty"`
}

// A WriteResult is what a write once came to.
type WriteResult struct {
	RunID     string       `json:"run_id"`
	Text      string       `json:"text,omitzero"`
	Images    []tool.Image `json:"images,omitzero"`
	Truncated bool         `json:"truncated,omitzero"`
}

// A Write is what a call does, whatever name the model has for its tool.
type Write struct {
	Tool        string
	Destination string
	Arguments   string // all that are sent, in the form of rawjson.Canonical
}

func (w Write) digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%q%q", w.Tool, w.Destination, w.Arguments)))
}

// An Identifier returns what a call of one of a run's tools does, or false if that is no write.
type Identifier func(name, arguments string) (Write, bool)

// Enter adds the writes of a run to the ledger. Runs are entered oldest first: where
// several have made the same write, the result of the last one counts.
func (l *Ledger) Enter(runID string, c *Conversation, identify Identifier) {
	results := map[string][]WriteResult{}
	maps.Copy(results, l.Results)
	used := slices.Clone(l.UsedIDs)
	for _, exchange := range c.Exchanges {
		latest := map[string][]WriteResult{}
		for call := range exchange.calls {
			write, isWrite := identify(call.Name, call.Arguments)
			if !isWrite {
				continue
			}
			l.Wrote = l.Wrote || call.MayHaveActed()
			if call.Status == OK {
				result := WriteResult{RunID: cmp.Or(call.ReusedFrom, runID), Text: call.Result, Images: call.Images, Truncated: call.Truncated}
				latest[write.digest()], used = append(latest[write.digest()], result), append(used, call.ID, call.IdempotencyKey())
			}
		}
		for digest, made := range latest {
			older := results[digest]
			results[digest] = append(made, older[min(len(made), len(older)):]...)
		}
	}
	slices.Sort(used)
	l.Results, l.UsedIDs = results, slices.Compact(used)
}

// Afresh returns the ledger of a run that a person has told to send its writes anew.
func (l *Ledger) Afresh() *Ledger { return &Ledger{Subject: l.Subject, UsedIDs: l.UsedIDs} }

// A reconciler checks the new writes of one round against a Ledger.
type reconciler struct {
	*Ledger
	identify Identifier
	reused   map[string]int  // how many of each digest's results have been given out
	taken    map[string]bool // by id
}

// reconciler returns one for the round that follows c.
func (l *Ledger) reconciler(c *Conversation, identify Identifier) *reconciler {
	r := &reconciler{Ledger: l, identify: identify, reused: map[string]int{}, taken: map[string]bool{}}
	for _, id := range l.UsedIDs {
		r.taken[id] = true
	}
	for _, exchange := range c.Exchanges {
		for call := range exchange.calls {
			r.taken[call.ID] = true
		}
	}
	for call := range c.current().calls {
		if call.ReusedFrom != "" {
			write, _ := identify(call.Name, call.Arguments)
			r.reused[write.digest()]++
		}
	}
	return r
}

// reconcile gives a write that repeats an earlier one its result. Any other gets its
// lasting id and, if the work has written before, is held: it may be the same thing
// in other words.
func (r *reconciler) reconcile(call *Call) {
	write, isWrite := r.identify(call.Name, call.Arguments)
	if !isWrite {
		return
	}
	digest := write.digest()
	if earlier := r.Results[digest]; r.reused[digest] < len(earlier) {
		call.reuse(earlier[r.reused[digest]])
		r.reused[digest]++
		return
	}
	call.ID = r.nextID(write)
	if r.Wrote {
		call.hold(WroteBefore)
	}
}

// nextID returns the id of the first occurrence of a write that no call has had.
func (r *reconciler) nextID(write Write) string {
	for occurrence := 1; ; occurrence++ {
		id := tool.CallIDOf(fmt.Sprintf("%q%q%q%d", r.Subject, write.Tool, write.Arguments, occurrence))
		if !r.taken[id] {
			r.taken[id] = true
			return id
		}
	}
}

func (c *Call) reuse(result WriteResult) {
	c.Status, c.HeldBecause, c.Recorded, c.ReusedFrom = OK, "", true, result.RunID
	c.Result, c.Images, c.Truncated = result.Text, result.Images, result.Truncated
}

// calls yields the calls of all the exchange's turns, in order.
func (e Exchange) calls(yield func(*Call) bool) {
	for _, turn := range e.Turns {
		for i := range turn.Calls {
			if !yield(&turn.Calls[i]) {
				return
			}
		}
	}
}
