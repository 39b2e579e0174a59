package pool

import (
	"container/list"
	"context"
	"sync"
)

// A Destination is where an attempt goes: a service, such as a host or a
// provider, and one tool or model of it.
type Destination struct{ Service, Name string }

// A Fair pool is a process's slots for all destinations. None can fill it, however
// long its attempts take: each leaves a part of the slots that the others have left it,
// as the ports of a network switch do with its buffer. A service that holds nothing can
// have any slot that is free.
type Fair struct {
	size, batchSize int
	spare           int

	mu        sync.Mutex
	held      int
	batchHeld int
	byName    map[demand]int
	byService map[demand]int        // whose keys have no Name
	lines     map[demand]*list.List // of *waiter, in order of arrival; none is empty
	arrivals  int64
}

// The last one in reservedShare of the slots is for services that hold none. Without it,
// the shares of four or five services that hang would add up to the whole pool.
const reservedShare = 32

// A demand is all that decides whether an attempt is admitted. Each priority has a share
// of its own, so that a person never waits behind a batch.
type demand struct {
	Destination
	priority Priority
}

// wholeService returns the key under which d's service is counted.
func (d demand) wholeService() demand { return demand{Destination{Service: d.Service}, d.priority} }

type waiter struct {
	arrival  int64
	admitted chan struct{}
}

// NewFair returns a pool of size slots. A tool or model leaves one in spare of those that
// it could have, and a whole service half as many. Batch work never takes the last eighth.
func NewFair(size, spare int) *Fair {
	return &Fair{
		size: size, batchSize: batchShare(size), spare: spare,
		byName: map[demand]int{}, byService: map[demand]int{}, lines: map[demand]*list.List{},
	}
}

// Acquire waits for the destination's own quota, which may be nil, and then for a slot, so
// that work which waits for its quota holds nothing of this pool. Unless it fails, the
// caller calls release once.
func (f *Fair) Acquire(ctx context.Context, priority Priority, to Destination, quota *Pool) (release func(), err error) {
	releaseQuota, err := Acquire(ctx, priority, quota)
	if err != nil {
		return nil, err
	}
	d := demand{to, priority}
	if err := f.take(ctx, d); err != nil {
		releaseQuota()
		return nil, err
	}
	return func() {
		f.giveBack(d)
		releaseQuota()
	}, nil
}

func (f *Fair) take(ctx context.Context, d demand) error {
	f.mu.Lock()
	if f.admits(d) { // so nobody with this demand is waiting
		f.count(d, 1)
		f.mu.Unlock()
		return nil
	}
	if f.lines[d] == nil {
		f.lines[d] = list.New()
	}
	f.arrivals++
	w := &waiter{arrival: f.arrivals, admitted: make(chan struct{})}
	place := f.lines[d].PushBack(w)
	f.mu.Unlock()

	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	select {
	case <-w.admitted: // at the same moment
		f.count(d, -1)
		f.admitWaiters()
	default:
		f.leaveLine(d, place)
	}
	return ctx.Err()
}

func (f *Fair) giveBack(d demand) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count(d, -1)
	f.admitWaiters()
}

// The caller of each method below holds f.mu.

func (f *Fair) admits(d demand) bool {
	free := f.size - f.held
	if d.priority == Batch {
		free = min(free, f.batchSize-f.batchHeld)
	}
	if f.byService[d.wholeService()] > 0 && free <= f.size/reservedShare {
		return false
	}
	serviceSpare := 2 * f.spare
	if f.byName[d] == 0 { // it is not what has used up its service's share, and may go further
		serviceSpare *= 2
	}
	return free > 0 && mayTakeAnother(f.byName[d], free, f.spare) && mayTakeAnother(f.byService[d.wholeService()], free, serviceSpare)
}

// mayTakeAnother reports whether one in spare of the held and free slots would stay free.
func mayTakeAnother(held, free, spare int) bool { return held == 0 || (free-1)*spare >= held+free }

// admitWaiters admits all that it can, and of those the earliest first.
func (f *Fair) admitWaiters() {
	for {
		var next demand
		var first *list.Element
		for d, line := range f.lines {
			if f.admits(d) && (first == nil || waiterAt(line.Front()).arrival < waiterAt(first).arrival) {
				next, first = d, line.Front()
			}
		}
		if first == nil {
			return
		}
		f.count(next, 1)
		f.leaveLine(next, first)
		close(waiterAt(first).admitted)
	}
}

func waiterAt(place *list.Element) *waiter { return place.Value.(*waiter) }

func (f *Fair) leaveLine(d demand, place *list.Element) {
	if f.lines[d].Remove(place); f.lines[d].Len() == 0 {
		delete(f.lines, d)
	}
}

func (f *Fair) count(d demand, change int) {
	f.held += change
	if d.priority == Batch {
		f.batchHeld += change
	}
	addTo(f.byService, d.wholeService(), change)
	addTo(f.byName, d, change)
}

func addTo(counts map[demand]int, key demand, change int) {
	if counts[key] += change; counts[key] == 0 {
		delete(counts, key)
	}
}
