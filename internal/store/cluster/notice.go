package cluster

import (
	"context"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
)

// MaxNoticeBytes is the most JSON that one notice can carry. A larger one is lost.
const MaxNoticeBytes = 7000

const (
	maxPayload = 7900 // PostgreSQL takes under 8,000 bytes
	outboxSize = 4096
	// flushInterval gathers notices, as each commit that notifies takes a lock of the whole server.
	flushInterval = 5 * time.Millisecond
)

// A Topic carries notices to the other processes, in the order of their sending.
// A notice may be lost, so it must only tell sooner what its reader would also find
// out from the database.
type Topic[T any] struct {
	cluster *Cluster
	name    string
}

// NewTopic returns the topic of that name, and has handle called with each of its notices
// from another process. handle must not block.
func NewTopic[T any](c *Cluster, name string, handle func(T)) Topic[T] {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handlers[name] = func(body jsontext.Value) {
		var value T
		if json.Unmarshal(body, &value) == nil { // or else it is from another release
			handle(value)
		}
	}
	return Topic[T]{c, name}
}

// Send queues a notice for the other processes, and returns at once. It drops one that is
// too large, or that finds the outbox full.
func (t Topic[T]) Send(value T) {
	if !t.cluster.Shared() {
		return
	}
	body, err := json.Marshal(value)
	if err != nil || len(body) > MaxNoticeBytes {
		return
	}
	select {
	case t.cluster.outbox <- notice{t.name, body}:
	default:
	}
}

// A notice is one value of a topic, as it is sent.
type notice struct {
	Topic string         `json:"topic"`
	Body  jsontext.Value `json:"body"`
}

// size is how many bytes the notice adds to a payload.
func (n notice) size() int { return len(`{"topic":"","body":},`) + len(n.Topic) + len(n.Body) }

// A payload is the text of one NOTIFY.
type payload struct {
	From    string   `json:"from"`
	Part    int      `json:"part"` // PostgreSQL would send equal payloads of one commit only once
	Notices []notice `json:"notices"`
}

// takeOutbox returns first and the notices that wait behind it, in parts that each fit a payload.
func (c *Cluster) takeOutbox(first notice) [][]notice {
	parts := [][]notice{{first}}
	size := first.size()
	for range len(c.outbox) {
		next := <-c.outbox
		if size+next.size() > maxPayload-len(c.id) {
			parts = append(parts, nil)
			size = 0
		}
		size += next.size()
		parts[len(parts)-1] = append(parts[len(parts)-1], next)
	}
	return parts
}

// flush sends first and the notices behind it in one commit, and then pauses for more to gather.
func (c *Cluster) flush(ctx context.Context, conn *pgx.Conn, first notice) error {
	var batch pgx.Batch
	for i, notices := range c.takeOutbox(first) {
		text, err := json.Marshal(payload{From: c.id, Part: i, Notices: notices})
		if err != nil {
			return err
		}
		batch.Queue(`SELECT pg_notify($1, $2)`, c.channel, string(text))
	}
	defer time.Sleep(flushInterval)
	return conn.SendBatch(ctx, &batch).Close()
}

// subscribe prepares the connection that receives.
func (c *Cluster) subscribe(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{c.channel}.Sanitize())
	return err
}

// receive hands each notice from another process to its topic, until the connection fails or ctx is done.
func (c *Cluster) receive(ctx context.Context, conn *pgx.Conn) error {
	for {
		received, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		var p payload
		if json.Unmarshal([]byte(received.Payload), &p) != nil || p.From == c.id {
			continue
		}
		for _, n := range p.Notices {
			c.mu.Lock()
			handle := c.handlers[n.Topic]
			c.mu.Unlock()
			if handle != nil {
				handle(n.Body)
			}
		}
	}
}
