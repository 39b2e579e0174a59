// Package secret owns what keeps a secret one: encryption at rest, references
// in place of values, previews and redaction.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
)

// A Box seals values with AES-256-GCM. It is safe for concurrent use.
type Box struct {
	aead      cipher.AEAD
	digestKey []byte
}

// NewBox returns the Box of a key.
func NewBox(key Key) (*Box, error) {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	digestKey, err := hkdf.Key(sha256.New, key[:], nil, "toolroom digest", sha256.Size)
	return &Box{aead: aead, digestKey: digestKey}, err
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

// Digest identifies text that may hold a secret. Unlike a plain hash, it does
// not let a reader of the database test guesses.
func (b *Box) Digest(text string) string {
	mac := hmac.New(sha256.New, b.digestKey)
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}
