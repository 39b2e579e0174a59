package vault

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Fits reports whether key is the one that a database's secrets were sealed with.
// Unlike Open, it writes nothing.
func Fits(r db.Reader, key secret.Key) (bool, error) {
	box, err := secret.NewBox(key)
	if err != nil {
		return false, err
	}
	sealed, err := db.Column[[]byte](r.Row(`SELECT value FROM install_secrets WHERE id = $1`, digestKeyRow))
	if err != nil {
		return false, err
	}
	_, openErr := box.Open(digestKeyRow, sealed)
	return openErr == nil, nil
}

// InUse reports whether the database has been opened with a key before, so that only that
// key can open it.
func InUse(ctx context.Context, database *db.DB) (bool, error) {
	return db.Column[bool](database.Read(ctx).Row(`SELECT EXISTS (SELECT 1 FROM install_secrets)`))
}
