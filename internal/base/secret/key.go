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

// ParseKey reads a key in base64.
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
	if key, err = ParseKey(string(text)); err != nil {
		return Key{}, false, fmt.Errorf("%s: %w", path, err)
	}
	return key, true, nil
}

// WriteFile stores the key at path, whole or not at all, for its owner alone.
func (k Key) WriteFile(path string) error {
	draft := path + ".new"
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, base64.StdEncoding.EncodeToString(k[:]))
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
