package db

import (
	"fmt"
	"hash/fnv"
	"slices"
)

// A Lock names what a write reads and changes. Writes that name the same Lock run
// one after another, in all processes together, so what each reads of that thing
// stays true until it commits. Writes that name different Locks may run at once.
//
// A write begins with one Lock, and may take more with Tx.Lock. So that no two
// writes wait for each other, it takes them in this order:
//
//	org, project, endpoint, batch (the older first), key, run
//
// Only the holder of a batch or of a key waits for a second run, which is then one
// of that batch or key. The locks of Tx.BeforeCommit come after all of these.
//
// SQLite has one writer, so there a Lock excludes nothing more. Tx.MustHold still
// checks it, which lets tests on SQLite find a write that names the wrong one.
type Lock struct{ kind, id string }

// OrgLock is for an org's settings: its people, roles, tokens, invitations,
// projects and providers, and the names of its endpoints.
func OrgLock(orgID string) Lock { return Lock{"org", orgID} }

// ProjectLock is for a project's documents and secrets. It does not cover the
// project's runs or batches.
func ProjectLock(projectID string) Lock { return Lock{"project", projectID} }

// EndpointLock is for one endpoint: its definition, its tools and its login.
func EndpointLock(endpointID string) Lock { return Lock{"endpoint", endpointID} }

// BatchLock is for a batch's state and all that it counts: its tasks or tries,
// their assignments, and which of their runs may go on.
func BatchLock(batchID string) Lock { return Lock{"batch", batchID} }

// KeyLock is for one row, or for one key that may have no row yet. The kind says
// what the key is of, such as "person", and is the same wherever that is locked.
func KeyLock(kind, key string) Lock { return Lock{"key of " + kind, key} }

// RunLock is for a run's journal and its row.
func RunLock(runID string) Lock { return Lock{"run", runID} }

// InstallLock waits for every other write, and keeps out every other write. It is
// for work that may touch any row, such as an upgrade or a change of the secret key.
func InstallLock() Lock { return Lock{kind: "install"} }

// String names the lock in an error.
func (l Lock) String() string { return l.kind + " " + l.id }

// number is the lock's key among PostgreSQL's advisory locks. Two locks that had
// the same number would only wait for each other needlessly.
func (l Lock) number() int64 {
	hash := fnv.New64a()
	hash.Write([]byte(l.String()))
	return int64(hash.Sum64())
}

// The statements that take advisory locks. Each lock is mixed with the schema, so
// that installs can share a database. Every transaction holds the install's lock,
// and all but those of InstallLock share it.
const (
	installKey = `hashtext(current_schema()), 1`
	schemaSalt = `hashtextextended(current_schema(), 0)`

	lockInstall = `SELECT pg_advisory_xact_lock(` + installKey + `)`
	lockMore    = `SELECT pg_advisory_xact_lock($1 # ` + schemaSalt + `)`
	tryLockMore = `SELECT pg_try_advisory_xact_lock($1 # ` + schemaSalt + `)`

	afterSharingInstall = ` FROM (SELECT pg_advisory_xact_lock_shared(` + installKey + `)) install`
	lockFirst           = lockMore + afterSharingInstall
	tryLockEach         = `SELECT pg_try_advisory_xact_lock(number # ` + schemaSalt + `)` + afterSharingInstall +
		`, unnest($1::bigint[]) WITH ORDINALITY locks (number, position) ORDER BY position`
)

// Holds reports whether the write has the lock. InstallLock includes every other.
func (tx *Tx) Holds(lock Lock) bool {
	return tx.first == lock || tx.first == InstallLock() || slices.Contains(tx.more, lock)
}

// MustHold fails unless the write has the lock. It is for code that stores what
// its caller has read, where taking the lock only now would be too late.
func (tx *Tx) MustHold(lock Lock) error {
	if !tx.Holds(lock) {
		return fmt.Errorf("a write under the lock of %s needs that of %s", tx.first, lock)
	}
	return nil
}

// Lock waits for one more lock, and keeps it until the write ends. What the write
// has read of that thing before may be out of date. See the type Lock for the order.
func (tx *Tx) Lock(lock Lock) error {
	if tx.Holds(lock) {
		return nil
	}
	if tx.postgres {
		if _, err := tx.Exec(lockMore, lock.number()); err != nil {
			return err
		}
	}
	tx.more = append(tx.more, lock)
	return nil
}

// TryLock is Lock for work that can be left for later. It returns false at once if
// another write has the lock, and so may be called in any order.
func (tx *Tx) TryLock(lock Lock) (bool, error) {
	if tx.postgres {
		taken, err := Column[bool](tx.Row(tryLockMore, lock.number()))
		if err != nil || !taken {
			return false, err
		}
	}
	tx.more = append(tx.more, lock)
	return true, nil
}

// ForUpdate returns the clause that has a SELECT lock its rows. It is for a row that
// is about to be deleted: the SELECT waits for writes that are adding references to
// the row, whichever Lock they hold, and keeps out later ones.
func (tx *Tx) ForUpdate() string {
	if !tx.postgres {
		return ""
	}
	return ` FOR UPDATE`
}

// DeleteExpired deletes the rows of a table that meet a condition, where key is the
// table's primary key. It passes over rows that another write has in hand, so writes
// that tidy up on their way do not wait for each other.
func (tx *Tx) DeleteExpired(table, key, condition string, args ...any) error {
	if tx.postgres {
		condition = fmt.Sprintf(`%[1]s IN (SELECT %[1]s FROM %[2]s WHERE %[3]s FOR UPDATE SKIP LOCKED)`, key, table, condition)
	}
	_, err := tx.Exec(`DELETE FROM `+table+` WHERE `+condition, args...)
	return err
}
