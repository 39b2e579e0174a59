package batch

// An ItemStatus is where one item of a batch stands.
type ItemStatus string

// The statuses of an item. The first two are open, and the others have ended.
const (
	ItemPending     ItemStatus = "pending"
	ItemInProgress  ItemStatus = "in_progress"
	ItemFinished    ItemStatus = "finished"
	ItemFailed      ItemStatus = "failed" // a retry takes it up again
	ItemCancelled   ItemStatus = "cancelled"
	ItemQuarantined ItemStatus = "quarantined" // set aside for a person to look at
)

// Counts are of a batch's items, by status. Their JSON form is stored.
type Counts struct {
	Pending     int `json:"pending"`
	InProgress  int `json:"in_progress"`
	Finished    int `json:"finished"`
	Failed      int `json:"failed"`
	Cancelled   int `json:"cancelled"`
	Quarantined int `json:"quarantined"`
}

func (c *Counts) byStatus() map[ItemStatus]*int {
	return map[ItemStatus]*int{
		ItemPending: &c.Pending, ItemInProgress: &c.InProgress, ItemFinished: &c.Finished,
		ItemFailed: &c.Failed, ItemCancelled: &c.Cancelled, ItemQuarantined: &c.Quarantined,
	}
}

// Move counts n items under another status.
func (c *Counts) Move(n int, from, to ItemStatus) {
	counts := c.byStatus()
	*counts[from] -= n
	*counts[to] += n
}

// Add takes in the counts of another batch.
func (c *Counts) Add(more Counts) {
	counts := c.byStatus()
	for status, n := range more.byStatus() {
		*counts[status] += *n
	}
}

// Open returns how many items have yet to end.
func (c *Counts) Open() int { return c.Pending + c.InProgress }

// Ended returns how many items have ended, in whatever way.
func (c *Counts) Ended() int { return c.Finished + c.Failed + c.Cancelled + c.Quarantined }
