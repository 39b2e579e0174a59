// Package secret owns what keeps a secret one: encryption at rest, references
// in place of values, previews and redaction.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"errors"
)

// A Box seals values with AES-256-GCM. It is safe for concurrent use.
type Box struct {
	aead cipher.AEAD
}

// NewBox returns the Box of a key.
func NewBox(key Key) (*Box, error) {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Box{aead: aead}, err
}

// Seal encrypts value for the row with the given id. Copied to any other row,
// it will not open.
func (b *Box) Seal(rowID, value string) []byte {
	return b.aead.Seal(nil, nil, []byte(value), []byte(rowID))
}

// Open decrypts what Seal made for the same row.
func (b *Box) Open(rowID string, sealed []byte) (string, error) {
	value, err := b.aead.Open(nil, nil, sealed, []byte(rowID))
	if err != nil {
		return "", errors.New("the secret of " + rowID + " does not open with this key")
	}
	return string(value), nil
}
