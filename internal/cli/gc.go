package cli

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	heapRoom         = 48 << 20
	defaultGCPercent = 100
	minGCPercent     = 20
	quietBytes       = 2 << 20 // a server that allocates less in a second is idle
)

// tuneGC adjusts GOGC every second until ctx is done, so that the heap grows by about
// heapRoom between collections. Go would let it double. A busy server with a small heap
// would then collect many times a second, and one with thousands of live runs would hold
// twice their memory. A server that falls idle after a burst gives its garbage back, which
// Go would keep for minutes.
func tuneGC(ctx context.Context) {
	defer debug.SetGCPercent(defaultGCPercent)
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	var sinceRelease uint64 // bytes allocated
	for percent := defaultGCPercent; ; {
		before := samples[0].Value.Uint64()
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return
		}
		metrics.Read(samples)
		allocated := samples[0].Value.Uint64() - before
		if next := gcPercent(allocated, samples[1].Value.Uint64()); next != percent {
			percent = next
			debug.SetGCPercent(percent)
		}
		sinceRelease += allocated
		if allocated < quietBytes && sinceRelease > heapRoom {
			sinceRelease = 0
			debug.FreeOSMemory()
		}
	}
}

// gcPercent returns the GOGC for a rate of allocation and a live heap. It gives a small
// heap no more room than it fills in a second, so that an idle server stays small.
func gcPercent(bytesPerSecond, live uint64) int {
	live = max(live, 4<<20) // Go's smallest heap
	room := min(max(bytesPerSecond, live), heapRoom)
	return max(minGCPercent, int(100*room/live))
}
