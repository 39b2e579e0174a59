package tool

import (
	"crypto/sha256"
	"encoding/hex"
)

// A Blob is content that is stored beside a run's journal, because it is too large to be
// read with every entry. Its JSON form, which is in the journal, only refers to it.
type Blob struct {
	ID   string `json:"id"` // the same for the same content
	Size int    `json:"size"`

	// Data is set only in a new Blob. The write that records its reference stores it.
	Data []byte `json:"-"`
}

// NewBlob returns the Blob for some content, which must not change afterwards.
func NewBlob(data []byte) Blob {
	sum := sha256.Sum256(data)
	return Blob{ID: hex.EncodeToString(sum[:]), Size: len(data), Data: data}
}

// IsZero reports whether b refers to nothing.
func (b Blob) IsZero() bool { return b.ID == "" }

// A File is one that was given to a run, or that a program of the run has written.
// Its JSON form is stored.
type File struct {
	// Name has no folder in a file that was given. In one that was written, it is the path
	// below out/, with slashes.
	Name string `json:"name"`
	Blob Blob   `json:"blob"`
}
