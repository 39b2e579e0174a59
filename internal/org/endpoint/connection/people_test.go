package connection

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestPeoplesConnectionsAreBoundedAndClosedWhenIdle(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var p Pool
		conns := make([]*Conn, maxOwnConns+1)
		use := func(i int) {
			time.Sleep(time.Millisecond)
			conns[i] = p.useOwn(strconv.Itoa(i), "serial", 0, func() *Conn { return new(Conn) })
		}
		closed := func() (indexes []int) {
			synctest.Wait()
			for i, c := range conns {
				if c.closed {
					indexes = append(indexes, i)
				}
			}
			return indexes
		}
		for i := range maxOwnConns {
			use(i)
		}
		use(0)
		use(maxOwnConns)
		if got := closed(); len(got) != 1 || got[0] != 1 {
			t.Fatalf("%v were closed, want the one that was used least recently", got)
		}
		time.Sleep(ownConnIdle / 2)
		use(0)
		time.Sleep(ownConnIdle / 2)
		if got := closed(); len(got) != maxOwnConns || conns[0].closed || len(p.own) != 1 {
			t.Errorf("%d were closed and %d are left, want all but the one in use closed", len(got), len(p.own))
		}
		_ = p.Close() // it never fails
	})
}
