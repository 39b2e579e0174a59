package loop

// A Hold is a reason for a write to wait for approval, whatever its tool says.
type Hold string

// The reasons.
const (
	WroteBefore Hold = "wrote_before" // the same work has written before, and this may be a repeat in other words
	Restored    Hold = "restored"     // the database is from a backup, and the write may have been sent since
	Requested   Hold = "requested"    // whoever started the run asked for that, as for one of several that are compared
)

func (c *Call) hold(reason Hold) { c.Status, c.HeldBecause = NeedsApproval, reason }
