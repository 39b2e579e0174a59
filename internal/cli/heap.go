package cli

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	heapRoom       = 48 << 20
	usualGCPercent = 100
	leastGCPercent = 20
)

// paceCollector lets the heap grow by about heapRoom between collections, where Go
// would let it double. A busy server keeps little, and would collect many times a
// second; one with thousands of live runs would hold twice their memory.
func paceCollector(ctx context.Context) {
	defer debug.SetGCPercent(usualGCPercent)
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	for percent := usualGCPercent; ; {
		before := samples[0].Value.Uint64()
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return
		}
		metrics.Read(samples)
		if next := gcPercent(samples[0].Value.Uint64()-before, samples[1].Value.Uint64()); next != percent {
			percent = next
			debug.SetGCPercent(percent)
		}
	}
}

// gcPercent gives a small heap no more room than it fills in a second, so that a
// server at rest stays small.
func gcPercent(bytesPerSecond, live uint64) int {
	live = max(live, 4<<20) // Go's smallest heap
	room := min(max(bytesPerSecond, live), heapRoom)
	return max(leastGCPercent, int(100*room/live))
}
