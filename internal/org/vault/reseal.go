package vault

import (
	"context"
	"fmt"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

type sealedColumn struct{ read, write string }

// sealedColumns has every column that holds a value sealed for its row's id.
func sealedColumns() []sealedColumn {
	return []sealedColumn{
		{`SELECT id, value FROM install_secrets`, `UPDATE install_secrets SET value = $2 WHERE id = $1`},
		{`SELECT id, value FROM secrets`, `UPDATE secrets SET value = $2 WHERE id = $1`},
		{`SELECT id, api_key FROM providers`, `UPDATE providers SET api_key = $2 WHERE id = $1`},
		{`SELECT id, sealed_url FROM providers`, `UPDATE providers SET sealed_url = $2 WHERE id = $1`},
		{`SELECT id, definition FROM endpoints`, `UPDATE endpoints SET definition = $2 WHERE id = $1`},
		{`SELECT id, spec FROM endpoint_specs`, `UPDATE endpoint_specs SET spec = $2 WHERE id = $1`},
		{`SELECT id, discovery FROM endpoint_held_tools`, `UPDATE endpoint_held_tools SET discovery = $2 WHERE id = $1`},
		{`SELECT id, login FROM endpoint_logins`, `UPDATE endpoint_logins SET login = $2 WHERE id = $1`},
		{`SELECT id, pending FROM endpoint_sign_ins`, `UPDATE endpoint_sign_ins SET pending = $2 WHERE id = $1`},
	}
}

// Reseal encrypts all of the install's values with another key, or none of them,
// and returns their number. The Vault is of no use afterwards.
func (v *Vault) Reseal(ctx context.Context, key secret.Key) (count int, err error) {
	next, err := secret.NewBox(key)
	if err != nil {
		return 0, err
	}
	type value struct {
		id     string
		sealed []byte
	}
	reseal := func(row db.Row) (old value, err error) {
		if err := row.Scan(&old.id, &old.sealed); err != nil || len(old.sealed) == 0 { // which an upgrade has yet to fill
			return old, err
		}
		text, err := v.Open(old.id, old.sealed)
		if err != nil {
			return old, fmt.Errorf("open the secret of %s: %w", old.id, err)
		}
		return value{old.id, next.Seal(old.id, text)}, nil
	}
	err = v.db.WriteLocked(ctx, db.InstallLock(), func(tx *db.Tx) error {
		for _, column := range sealedColumns() {
			values, err := db.All(tx.Reader, reseal, column.read)
			values = slices.DeleteFunc(values, func(v value) bool { return len(v.sealed) == 0 })
			for i := 0; i < len(values) && err == nil; i++ {
				_, err = tx.Exec(column.write, values[i].id, values[i].sealed)
			}
			if count += len(values); err != nil {
				return err
			}
		}
		return nil
	})
	return count, err
}
