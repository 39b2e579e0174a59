package pool

import (
	"container/list"
	"context"
	"sync"
)

// A Destination is where an attempt goes: a service, such as a host or a
// provider, and one tool or model of it.
type Destination struct{ Service, Name string }

// A Fair pool is a process's slots for all destinations. No destination can fill it, however long its
// attempts take, because each must leave free a part of the slots that the others have left it. This is
// how the ports of a network switch share its buffer. A service that holds no slot can have any that is
// free. A Fair is safe for concurrent use.
type Fair struct {
	size      int
	batchSize int // the most slots that batch work may hold
	spare     int // see NewFair

	mu        sync.Mutex
	held      int
	batchHeld int
	byName    map[class]int        // the slots held by each tool or model
	byService map[class]int        // the slots held by each service; the keys have no Name
	waiting   map[class]*list.List // of *waiter, in order of arrival; no list is empty
	arrivals  int64                // counts the waiters, to order those of different classes
}

// reservedShare keeps the last 1/32 of the slots for services that hold none. Without it, the shares of
// four or five services that hang would add up to the whole pool.
const reservedShare = 32

// A class is all that decides whether an attempt is admitted, so attempts of one class can wait in one
// list. Each priority has a share of its own, so that a person never waits behind a batch.
type class struct {
	Destination
	priority Priority
}

// wholeService returns the key under which c's service is counted.
func (c class) wholeService() class { return class{Destination{Service: c.Service}, c.priority} }

// A waiter is an attempt that waits for a slot. admitted is closed once a slot has been counted as its
// own.
type waiter struct {
	arrival  int64
	admitted chan struct{}
}

// NewFair returns a pool of size slots. A tool or model leaves free 1/spare of the slots that it could
// have, and a whole service half as many. Batch work never takes the last eighth of the pool.
func NewFair(size, spare int) *Fair {
	return &Fair{
		size: size, batchSize: batchShare(size), spare: spare,
		byName: map[class]int{}, byService: map[class]int{}, waiting: map[class]*list.List{},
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
	c := class{to, priority}
	if err := f.take(ctx, c); err != nil {
		releaseQuota()
		return nil, err
	}
	return func() {
		f.giveBack(c)
		releaseQuota()
	}, nil
}

// take waits for a slot. If it fails, it holds none.
func (f *Fair) take(ctx context.Context, c class) error {
	f.mu.Lock()
	if f.admits(c) { // then nobody of this class is waiting, so this attempt overtakes none of them
		f.count(c, 1)
		f.mu.Unlock()
		return nil
	}
	if f.waiting[c] == nil {
		f.waiting[c] = list.New()
	}
	f.arrivals++
	w := &waiter{arrival: f.arrivals, admitted: make(chan struct{})}
	element := f.waiting[c].PushBack(w)
	f.mu.Unlock()

	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	select {
	case <-w.admitted: // it was admitted just as ctx ended, so the slot goes to the next
		f.count(c, -1)
		f.admitWaiters()
	default:
		f.removeWaiter(c, element)
	}
	return ctx.Err()
}

func (f *Fair) giveBack(c class) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.count(c, -1)
	f.admitWaiters()
}

// The caller of each method below holds f.mu.

// admits reports whether an attempt of this class may have a slot now.
func (f *Fair) admits(c class) bool {
	free := f.size - f.held
	if c.priority == Batch {
		free = min(free, f.batchSize-f.batchHeld)
	}
	if free <= 0 {
		return false
	}
	serviceHeld := f.byService[c.wholeService()]
	onlyReservedAreFree := free <= f.size/reservedShare
	if serviceHeld > 0 && onlyReservedAreFree {
		return false
	}
	serviceSpare := 2 * f.spare
	if f.byName[c] == 0 { // another tool or model has used up the service's share, so this one may go further
		serviceSpare *= 2
	}
	return mayTakeAnother(f.byName[c], free, f.spare) && mayTakeAnother(serviceHeld, free, serviceSpare)
}

// mayTakeAnother reports whether the holder of held slots may take one of the free ones. It may if it
// holds none, or if 1/spare of held and free together would still be free afterwards.
func mayTakeAnother(held, free, spare int) bool { return held == 0 || (free-1)*spare >= held+free }

// admitWaiters gives slots to all the waiters that may have one, the earliest first.
func (f *Fair) admitWaiters() {
	for {
		c, element := f.earliestAdmissible()
		if element == nil {
			return
		}
		f.count(c, 1)
		f.removeWaiter(c, element)
		close(waiterAt(element).admitted)
	}
}

// earliestAdmissible finds the waiter that came first of those that may have a slot. earliest is nil if there is none.
func (f *Fair) earliestAdmissible() (of class, earliest *list.Element) {
	for c, waiters := range f.waiting {
		if !f.admits(c) {
			continue
		}
		front := waiters.Front()
		if earliest == nil || waiterAt(front).arrival < waiterAt(earliest).arrival {
			of, earliest = c, front
		}
	}
	return of, earliest
}

func waiterAt(element *list.Element) *waiter { return element.Value.(*waiter) }

func (f *Fair) removeWaiter(c class, element *list.Element) {
	f.waiting[c].Remove(element)
	if f.waiting[c].Len() == 0 {
		delete(f.waiting, c)
	}
}

// count records that a class has taken a slot, with a change of 1, or given one back, with -1.
func (f *Fair) count(c class, change int) {
	f.held += change
	if c.priority == Batch {
		f.batchHeld += change
	}
	addTo(f.byService, c.wholeService(), change)
	addTo(f.byName, c, change)
}

// addTo changes a count, and deletes it at zero so that the map does not grow with every name ever used.
func addTo(counts map[class]int, key class, change int) {
	counts[key] += change
	if counts[key] == 0 {
		delete(counts, key)
	}
}
