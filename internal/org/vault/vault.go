// Package vault owns the install's encryption key and the secrets of projects.
//
// A project's [Secret] has a value, which is stored sealed and is never shown, and the
// origins that it may be sent to. Tools refer to it by name, and get its value for each call
// from [Vault.Grants]. A key that someone writes straight into a tool becomes a secret by
// [Vault.Capture]. Other packages seal their own values with the Vault's Box, and list the
// column in reseal.go so that a change of key reaches it.
package vault

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// digestKeyRow is the id of the row that holds Digest's random key, sealed. That key stays
// the same when the install's key is changed, so digests stay valid. Failing to open it
// shows that a key is not the install's.
const digestKeyRow = "digest_key"

// A Vault keeps secrets encrypted. It is safe for concurrent use.
type Vault struct {
	*secret.Box
	db        *db.DB
	digestKey []byte
}

// Open returns the install's Vault. It fails if key is not the one that the
// install's secrets were sealed with.
func Open(ctx context.Context, database *db.DB, key secret.Key) (*Vault, error) {
	box, err := secret.NewBox(key)
	if err != nil {
		return nil, err
	}
	var sealed []byte
	err = database.Write(ctx, db.KeyLock("install secret", digestKeyRow), func(tx *db.Tx) error {
		_, err := tx.Exec(`INSERT INTO install_secrets (id, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
			digestKeyRow, box.Seal(digestKeyRow, rand.Text()+rand.Text()))
		if err != nil {
			return err
		}
		return tx.Row(`SELECT value FROM install_secrets WHERE id = $1`, digestKeyRow).Scan(&sealed)
	})
	if err != nil {
		return nil, err
	}
	digestKey, err := box.Open(digestKeyRow, sealed)
	if err != nil {
		return nil, fault.Conflict("the secret key is not the one that this install's secrets were encrypted with")
	}
	return &Vault{Box: box, db: database, digestKey: []byte(digestKey)}, nil
}

// Digest identifies text that may hold a secret. Unlike a plain hash, it does
// not let a reader of the database test guesses.
func (v *Vault) Digest(text []byte) string {
	mac := hmac.New(sha256.New, v.digestKey)
	mac.Write(text)
	return hex.EncodeToString(mac.Sum(nil))
}
