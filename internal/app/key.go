package app

import (
	"context"
	"path/filepath"

	"github.com/toolroom-dev/toolroom/internal/db"
	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/secret"
	"github.com/toolroom-dev/toolroom/internal/vault"
)

const (
	keyVariable = "TOOLROOM_SECRET_KEY"
	keyFile     = "secret.key"
)

func openVault(ctx context.Context, database *db.DB, opts Options) (*vault.Vault, error) {
	key, err := findKey(ctx, database, opts)
	if err != nil {
		return nil, err
	}
	return vault.Open(ctx, database, key)
}

// findKey returns the install's key, and makes one for an install that has never had one.
func findKey(ctx context.Context, database *db.DB, opts Options) (secret.Key, error) {
	if text := opts.Getenv(keyVariable); text != "" {
		key, err := secret.ParseKey(text)
		if err != nil {
			return key, fault.Invalid(keyVariable, "%v", err)
		}
		return key, nil
	}
	path := filepath.Join(opts.DataDir, keyFile)
	key, found, err := secret.ReadKeyFile(path)
	if found || err != nil {
		return key, err
	}
	switch inUse, err := vault.InUse(ctx, database); {
	case err != nil:
		return key, err
	case inUse:
		return key, fault.Conflict("the key that encrypts this install's secrets is missing; set %s, or restore %s", keyVariable, path)
	default:
		key = secret.NewKey()
		return key, key.WriteFile(path)
	}
}
