package mcptool

import "time"

// Hurry shortens the waits for an answer and for a probe, and that for an exit.
func (c *Client) Hurry(answer, probe time.Duration) {
	c.timeouts = timeouts{answer: answer, probe: probe, exit: 50 * time.Millisecond}
}
