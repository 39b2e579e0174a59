package mcptool

import (
	"bytes"
	"strings"
	"sync"
)

const maxTailBytes = 2048

// A tail keeps the last lines written to it, for an error to quote. It drops only whole
// lines, as half of a secret would escape redaction.
type tail struct {
	mu       sync.Mutex
	text     []byte
	skipping bool // the start of the present line has been dropped
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	for t.mustDropLine() {
		_, rest, whole := bytes.Cut(t.text, []byte("\n"))
		t.text = rest
		t.skipping = !whole
	}
	return len(p), nil
}

func (t *tail) mustDropLine() bool {
	if t.skipping {
		return len(t.text) > 0
	}
	return len(t.text) > maxTailBytes
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(bytes.TrimSpace(t.text)), "\uFFFD")
}

func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = nil
	t.skipping = false
}
