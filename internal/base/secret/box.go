// Package secret owns the means by which a secret stays secret. It stores nothing itself.
//
// A Box encrypts values for the database with the install's Key. A Reference stands for a secret in a
// document until Expand replaces it. A Part is one value of a request, and its name, its look and its
// owner's Marks decide whether it is a secret. A Redactor removes secrets from text that may echo them,
// such as a server's reply.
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

// NewBox returns a Box that seals and opens with key.
func NewBox(key Key) (*Box, error) {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Box{aead: aead}, err
}

// Seal encrypts value for the database row with the given id. The result opens only with that id, so it is
// of no use if it is copied to another row.
func (b *Box) Seal(rowID, value string) []byte {
	return b.aead.Seal(nil, nil, []byte(value), []byte(rowID))
}

// Open decrypts what Seal made for the same row. It fails if the key or the row differs, or the bytes were
// changed.
func (b *Box) Open(rowID string, sealed []byte) (string, error) {
	value, err := b.aead.Open(nil, nil, sealed, []byte(rowID))
	if err != nil {
		return "", errors.New("the secret of " + rowID + " does not open with this key")
	}
	return string(value), nil
}
