package jobs

// Peers returns how many other processes the client would assign jobs to.
func (c *Client) Peers() int {
	c.loads.mu.Lock()
	defer c.loads.mu.Unlock()
	return len(c.loads.peers)
}
