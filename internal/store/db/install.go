package db

import "context"

// Remember stores a fact about the whole install, unless one of that name is
// stored already. It returns the stored value, and whether this call stored it.
func (tx *Tx) Remember(name, value string) (stored string, first bool, err error) {
	inserted, err := tx.Exec(`INSERT INTO install (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, value)
	if err != nil {
		return "", false, err
	}
	stored, err = Column[string](tx.Row(`SELECT value FROM install WHERE name = $1`, name))
	return stored, inserted == 1, err
}

// remembers reports whether a fact of that name is stored.
func (r Reader) remembers(name string) (bool, error) {
	return Column[bool](r.Row(`SELECT EXISTS (SELECT 1 FROM install WHERE name = $1)`, name))
}

// Upgrade applies a change of stored data that SQL alone cannot make, once in an
// install's life. The name is stored with the change, so it must never be reused.
// No other write runs meanwhile, in any process.
func (d *DB) Upgrade(ctx context.Context, name string, apply func(*Tx) error) error {
	fact := "upgrade: " + name
	done, err := d.Read(ctx).remembers(fact) // so that most starts take no lock
	if err != nil || done {
		return err
	}
	return d.Write(ctx, InstallLock(), func(tx *Tx) error {
		_, first, err := tx.Remember(fact, "done")
		if err != nil || !first { // another process has applied it meanwhile
			return err
		}
		return apply(tx)
	})
}

// RewriteCount is SQL for how often NoteRewrite has been called, as text.
const RewriteCount = `COALESCE((SELECT value FROM install WHERE name = 'rewrites'), '0')`

// NoteRewrite is part of a write that changes what otherwise never changes, such as a saved
// version. Whoever keeps such a thing in memory learns of that from RewriteCount.
func (tx *Tx) NoteRewrite() error {
	_, err := tx.Exec(`
		INSERT INTO install (name, value) VALUES ('rewrites', '1')
		ON CONFLICT (name) DO UPDATE SET value = CAST(CAST(install.value AS BIGINT) + 1 AS TEXT)`)
	return err
}
