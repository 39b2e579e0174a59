package loop

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// A sequence is calls of one round that run one after another. The calls of an InOrder
// tool share a sequence, and any other call has one to itself. It is never empty.
type sequence []*Call

// executeRound runs those of the last turn's calls that need no person. It returns once all
// of them have finished or stopped. That takes a second pass if a program has to wait for
// calls that it made before it was interrupted.
func (l *Loop) executeRound(ctx context.Context, c *Conversation) error {
	for {
		sequences := runnableSequences(c.LastTurn().Calls)
		if len(sequences) == 0 {
			return l.markBlockedPending(ctx, c.LastTurn().Calls)
		}
		if err := l.executeSequences(ctx, c, sequences); err != nil {
			return err
		}
	}
}

// markBlockedPending corrects the calls of a round that can get no further, and that are stored
// as Running: a program that a crash has interrupted, or one that has yet to get its turn.
func (l *Loop) markBlockedPending(ctx context.Context, round []Call) error {
	for i := range round {
		if call := &round[i]; call.Status == Running {
			call.Status = Pending
			if err := l.Journal.RecordCall(ctx, *call); err != nil {
				return err
			}
		}
	}
	return nil
}

// executeSequences runs sequences in parallel.
func (l *Loop) executeSequences(ctx context.Context, c *Conversation, sequences []sequence) error {
	lastSent := c.lastSent()
	var others errgroup.Group
	var tasks []func() error
	var programs func() error
	var fromCode []*Call
	for _, calls := range sequences {
		first := calls[0]
		switch t := l.Tool(first.Name); {
		case first.ParentID != "":
			fromCode = append(fromCode, first)
		case t.RunsPrograms:
			runner := &programRunner{Loop: l, conversation: c, follows: lastSent[t.Name], awaitOthers: others.Wait}
			programs = func() error { return runner.run(ctx, t, calls) }
		default:
			tasks = append(tasks, func() error { return l.executeSequence(ctx, t, calls, lastSent[t.Name]) })
		}
	}
	if len(fromCode) > 0 {
		tasks = append(tasks, func() error { return l.executeFromCode(ctx, fromCode) })
	}
	if programs != nil {
		tasks = append(tasks, programs) // it must be the last, as it waits for the others
	}
	for _, task := range tasks[:len(tasks)-1] {
		others.Go(task)
	}
	// Most rounds have one call. Running it here saves a goroutine and the growing of its stack.
	err := tasks[len(tasks)-1]()
	return cmp.Or(err, others.Wait())
}

// executeSequence stops at the first call that comes to need a person, as the later ones
// must wait for it. follows is the tool.Call's Follows for the first call.
func (l *Loop) executeSequence(ctx context.Context, t *tool.Tool, calls sequence, follows string) error {
	for _, call := range calls {
		if err := l.execute(ctx, t, call, l.plainAttempt(follows)); err != nil {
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
// InOrder tool ends before the first of its calls that waits: for a person, or for a call
// that its program has made. Such a call needs no interpreter, and so can be sent by itself.
func runnableSequences(round []Call) []sequence {
	var sequences []sequence
	sequenceOf := map[string]int{}   // by the name of the tool
	blocked := map[string]bool{}     // likewise
	awaitsCalls := map[string]bool{} // by the ID of the program's call
	for i := range round {
		if call := &round[i]; call.ParentID != "" && !call.Status.Final() {
			awaitsCalls[call.ParentID] = true
		}
	}
	for i := range round {
		call := &round[i]
		n, started := sequenceOf[call.Name]
		switch {
		case call.Status.Final(), blocked[call.Name]:
		case call.Status.Open(), awaitsCalls[call.ID]:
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
		for _, call := range turn.ModelCalls() {
			reached := call.Attempts > 0 || call.Recorded || call.Replaced
			if call.InOrder && call.Status.Final() && reached {
				sent[call.Name] = call.ID
			}
		}
	}
	return sent
}
