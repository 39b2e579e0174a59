package vault

import (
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
	_, wrong := box.Open(digestKeyRow, sealed)
	return wrong == nil, nil
}
