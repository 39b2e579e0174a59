package loop

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

// A sequence is calls of one round that run one after another. The calls of an InOrder
// tool share a sequence, and any other call has one to itself. It is never empty.
type sequence []*Call

// executeRound runs those of the last turn's calls that need no person, with the
// sequences in parallel. It returns once all of them have finished or stopped.
func (l *Loop) executeRound(ctx context.Context, c *Conversation) error {
	sequences := runnableSequences(c.LastTurn().Calls)
	if len(sequences) == 0 {
		return nil
	}
	lastSent := c.lastSent()
	execute := func(calls sequence) error { return l.executeSequence(ctx, calls, lastSent[calls[0].Name]) }

	var group errgroup.Group
	for _, calls := range sequences[1:] {
		group.Go(func() error { return execute(calls) })
	}
	// Most rounds have one call. Running it here saves a goroutine and the growing of its stack.
	err := execute(sequences[0])
	return cmp.Or(err, group.Wait())
}

// executeSequence stops at the first call that comes to need a person, as the later ones
// must wait for it. follows is the tool.Call's Follows for the first call.
func (l *Loop) executeSequence(ctx context.Context, calls sequence, follows string) error {
	for _, call := range calls {
		if err := l.execute(ctx, l.Tool(call.Name), call, follows); err != nil {
			return err
		}
		if !call.Status.Final() {
			return nil
		}
		follows = call.ID
	}
	return nil
}

// CanContinue reports whether Run would get anywhere with a round without a person:
// some call can be sent, or none waits, so that the model's next turn is due.
func CanContinue(round []Call) bool {
	waits := slices.ContainsFunc(round, func(c Call) bool { return c.Status.Open() })
	return !waits || len(runnableSequences(round)) > 0
}

// runnableSequences groups the calls of a round that can be sent now. The sequence of an
// InOrder tool ends before the first of its calls that waits for a person.
func runnableSequences(round []Call) []sequence {
	var sequences []sequence
	sequenceOf := map[string]int{} // by the name of the tool
	blocked := map[string]bool{}   // likewise
	for i := range round {
		call := &round[i]
		n, started := sequenceOf[call.Name]
		switch {
		case call.Status.Final(), blocked[call.Name]:
		case call.Status.Open():
			blocked[call.Name] = call.InOrder
		case call.InOrder && started:
			sequences[n] = append(sequences[n], call)
		default:
			sequenceOf[call.Name] = len(sequences)
			sequences = append(sequences, sequence{call})
		}
	}
	return sequences
}

// lastSent maps the name of each InOrder tool to the id of its last finished call that
// reached it. A recorded or replaced result counts too, as the model believes that it did.
func (c *Conversation) lastSent() map[string]string {
	sent := map[string]string{}
	for turn := range c.Turns {
		for _, call := range turn.Calls {
			reached := call.Attempts > 0 || call.Recorded || call.Replaced
			if call.InOrder && call.Status.Final() && reached {
				sent[call.Name] = call.ID
			}
		}
	}
	return sent
}
