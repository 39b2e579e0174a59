package secret

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// A Key encrypts every secret of an install.
type Key [32]byte

// NewKey returns a random key.
func NewKey() Key {
	var key Key
	rand.Read(key[:])
	return key
}

// ParseKey reads a key in base64. Its error does not quote the text.
func ParseKey(text string) (Key, error) {
	raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, errors.New("the key must be 32 bytes in base64, as from `openssl rand -base64 32`")
	}
	return Key(raw), nil
}

// ReadKeyFile returns the key at path, and whether there is such a file.
func ReadKeyFile(path string) (key Key, found bool, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Key{}, false, nil
	}
	if err != nil {
		return Key{}, false, err
	}
	key, err = ParseKey(string(text))
	if err != nil {
		return Key{}, false, fmt.Errorf("%s: %w", path, err)
	}
	return key, true, nil
}

// WriteFile stores the key at path in a file that only its owner can read. The file appears whole or not
// at all.
func (k Key) WriteFile(path string) error {
	temporary := path + ".new"
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, base64.StdEncoding.EncodeToString(k[:]))
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
