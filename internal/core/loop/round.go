package loop

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

// executeRound runs the last turn's calls that need no person: the lanes in
// parallel, and the calls of a lane one after another.
func (l *Loop) executeRound(ctx context.Context, c *Conversation) error {
	all, sent := lanes(c.LastTurn().Calls), c.lastSent()
	if len(all) == 0 {
		return nil
	}
	// The first lane runs here, which spares a goroutine and the growing of its stack.
	first := all[0]
	var group errgroup.Group
	for _, lane := range all[1:] {
		group.Go(func() error { return l.executeLane(ctx, lane, sent[lane[0].Name]) })
	}
	return cmp.Or(l.executeLane(ctx, first, sent[first[0].Name]), group.Wait())
}

func (l *Loop) executeLane(ctx context.Context, lane []*Call, follows string) error {
	for _, call := range lane {
		err := l.execute(ctx, l.Tool(call.Name), call, follows)
		if err != nil || !call.Status.Final() {
			return err
		}
		follows = call.ID
	}
	return nil
}

// CanGoOn reports whether the loop has anything to do in a round, or after it,
// without a person.
func CanGoOn(round []Call) bool {
	return len(lanes(round)) > 0 || !slices.ContainsFunc(round, func(c Call) bool { return c.Status.Open() })
}

// lanes groups the calls that can run. The calls of an InOrder tool share a lane,
// which ends before the first that waits for a person. Any other has its own.
func lanes(round []Call) [][]*Call {
	var lanes [][]*Call
	laneOf, held := map[string]int{}, map[string]bool{}
	for i := range round {
		call := &round[i]
		lane, started := laneOf[call.Name]
		switch {
		case call.Status.Final(), held[call.Name]:
		case call.Status.Open():
			held[call.Name] = call.InOrder
		case call.InOrder && started:
			lanes[lane] = append(lanes[lane], call)
		default:
			laneOf[call.Name] = len(lanes)
			lanes = append(lanes, []*Call{call})
		}
	}
	return lanes
}

// lastSent maps the name of each InOrder tool to the ID of the last finished
// call that reached it, or that the model takes to have done so.
func (c *Conversation) lastSent() map[string]string {
	sent := map[string]string{}
	for turn := range c.Turns {
		for _, call := range turn.Calls {
			if call.InOrder && (call.Attempts > 0 || call.Recorded || call.Replaced) && call.Status.Final() {
				sent[call.Name] = call.ID
			}
		}
	}
	return sent
}
