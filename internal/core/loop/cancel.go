package loop

// Cancel closes a call whose run is cancelled, and reports whether that changed it.
// The call becomes Denied, unless it is a write that may have taken effect: that one
// becomes OutcomeUnknown, so that nobody takes it for a write that was never made.
func (c *Call) Cancel() bool {
	switch {
	case c.Status.Final(), c.Status == OutcomeUnknown:
		return false
	case c.Status == Running && !c.ReadOnly:
		c.Status = OutcomeUnknown
		c.Error = "the run was cancelled while the call was in flight"
	case c.effectUnknown():
		c.Status = OutcomeUnknown
		c.Error = "the run was cancelled before another attempt, and an earlier one got no answer"
	case c.Status == Pending && c.Error != "":
		c.Status = Denied
		c.Error = "the run was cancelled before another attempt; the last one failed: " + c.Error
	case c.Seed != "" && c.Attempts > 0:
		c.Status = Denied
		c.Error = "the run was cancelled in the middle of the program; any calls that it had made are not undone"
	default:
		c.Status = Denied
		c.Error = "the run was cancelled"
	}
	return true
}

// HasResult reports whether a call of a round has an outcome of its own, as opposed to
// being open, handed over or closed by Cancel.
func (c *Call) HasResult() bool {
	if c.Status == Denied {
		// Within a round, only a person, a recording of one, or Cancel denies a call.
		return c.Recorded || c.deniedByPerson()
	}
	return c.Status.Final() && c.Status != HandedOver
}

func (c *Call) deniedByPerson() bool {
	return len(c.Answers) > 0 && c.Answers[len(c.Answers)-1].Action == Deny
}
