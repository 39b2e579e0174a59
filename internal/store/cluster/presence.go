package cluster

import "fmt"

// lockPresence has a process's session hold a lock that stands for it. PostgreSQL lets go of
// that as soon as the process is killed, long before its beats are missed.
const lockPresence = `SELECT pg_advisory_lock_shared(hashtextextended($1, 0))`

// Present returns an SQL condition that is true if the process whose id is in the column is
// known to be running. It turns false as soon as the process is killed. It is also false while
// a live process reconnects, so it is no reason to take over that process's work.
func (c *Cluster) Present(column string) string {
	listed := column + ` IN (SELECT id FROM processes)`
	if !c.Shared() {
		return listed
	}
	// The CASE spares a reading of all locks where the process is this one.
	return fmt.Sprintf(`CASE WHEN %[1]s = '%[2]s' THEN true ELSE %[3]s AND hashtextextended(%[1]s, 0) IN (
		SELECT CAST(classid AS BIGINT) << 32 | CAST(objid AS BIGINT) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1) END`,
		column, c.id, listed)
}
