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
	// Subject names the work. The ids of its writes are derived from it, so that a write has
	// the same idempotency key in every run, and in every copy of the database.
	Subject string `json:"subject"`
	// Results are those of the writes that succeeded, by Write.digest and then by occurrence.
	Results map[string][]WriteResult `json:"results,omitempty"`
	// Wrote says that some write has, or may have, taken effect.
	Wrote bool `json:"wrote,omitzero"`
	// UsedIDs are the ids that no further write may have, as its backend would take it for a duplicate.
	UsedIDs []string `json:"used_ids,omitempty"`
}

// A WriteResult is the result of a write that succeeded, kept for later runs to reuse.
type WriteResult struct {
	RunID string `json:"run_id"`
	Text  string `json:"text,omitzero"`
	tool.Media
	Truncated bool      `json:"truncated,omitzero"`
	Whole     tool.Blob `json:"whole,omitzero"` // stored with the run RunID
}

// A Write is what a call does, whatever name the model has for its tool.
type Write struct {
	Tool        string
	Destination string
	Arguments   string // all that are sent, in the form of rawjson.Canonical
}

// digest returns the write's key in Ledger.Results. It is stored, so it must not change.
func (w Write) digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%q%q", w.Tool, w.Destination, w.Arguments)))
}

// An IdentifyFunc returns what a call to one of a run's tools does. isWrite is false if
// the tool is read-only or unknown.
type IdentifyFunc func(name, arguments string) (write Write, isWrite bool)

// AddRun adds the writes of a run to the ledger. Runs must be added oldest first: where
// several have made the same write, the result of the last one counts. The ledger gets
// new maps and slices, so an earlier copy of it does not change.
func (l *Ledger) AddRun(runID string, c *Conversation, identify IdentifyFunc) {
	results := map[string][]WriteResult{}
	maps.Copy(results, l.Results)
	usedIDs := slices.Clone(l.UsedIDs)
	for _, exchange := range c.Exchanges {
		newer := map[string][]WriteResult{}
		for call := range exchange.calls {
			write, isWrite := identify(call.Name, call.Arguments)
			if !isWrite {
				continue
			}
			l.Wrote = l.Wrote || call.MayHaveActed()
			if call.Status != OK {
				continue
			}
			result := WriteResult{RunID: cmp.Or(call.ReusedFrom, runID), Text: call.Result, Media: call.Media, Truncated: call.Truncated, Whole: call.Whole}
			digest := write.digest()
			newer[digest] = append(newer[digest], result)
			usedIDs = append(usedIDs, call.ID, call.IdempotencyKey())
		}
		// Each occurrence replaces the same one from before. Any further older ones stay.
		for digest, made := range newer {
			older := results[digest]
			results[digest] = append(made, older[min(len(made), len(older)):]...)
		}
	}
	slices.Sort(usedIDs)
	l.Results = results
	l.UsedIDs = slices.Compact(usedIDs)
}

// ForResend returns the ledger for a run that a person has told to send its writes again.
// It has no results to reuse and holds no write for approval, but still avoids the used ids.
func (l *Ledger) ForResend() *Ledger { return &Ledger{Subject: l.Subject, UsedIDs: l.UsedIDs} }

// A reconciler compares the new writes of one round with a Ledger.
type reconciler struct {
	*Ledger
	identify IdentifyFunc
	reused   map[string]int  // how many of each digest's results have been given out
	taken    map[string]bool // the ids that a new write may not have
}

// newReconciler returns the reconciler for the round that follows c.
func (l *Ledger) newReconciler(c *Conversation, identify IdentifyFunc) *reconciler {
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

// reconcile gives a write that repeats an earlier one that write's result, so that it is
// not sent. Any other write gets an id that is the same in every run of the work. If the
// work has written before, it also waits for approval, as it may be the same write with
// its arguments worded differently.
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
		call.holdForApproval(WroteBefore)
	}
}

// nextID returns the id of the first occurrence of a write that no call has had.
func (r *reconciler) nextID(write Write) string {
	for occurrence := 1; ; occurrence++ {
		id := tool.CallIDFromSeed(fmt.Sprintf("%q%q%q%d", r.Subject, write.Tool, write.Arguments, occurrence))
		if !r.taken[id] {
			r.taken[id] = true
			return id
		}
	}
}

// reuse makes the call OK with the result of an earlier run's write.
func (c *Call) reuse(result WriteResult) {
	c.Status = OK
	c.HeldBecause = ""
	c.Recorded = true
	c.ReusedFrom = result.RunID
	c.Result = result.Text
	c.Media = result.Media
	c.Truncated = result.Truncated
	c.Whole = result.Whole
}
