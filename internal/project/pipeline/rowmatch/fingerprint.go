package rowmatch

import (
	"crypto/sha256"
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// A Digest is a hash of some of a row's cells.
type Digest [sha256.Size]byte

// InputsDigest is the same for two rows whose inputs are equal as JSON. Values that are
// not inputs are ignored, so it takes those of a task as well.
func InputsDigest(inputs []graph.Input, values rawjson.Object) Digest {
	var text []byte
	for _, in := range inputs {
		text = fmt.Appendf(text, "%q", rawjson.Canonical(string(values.Get(in.Name))))
	}
	return sha256.Sum256(text)
}

// A Fingerprint stands for a row, so that a large file need not be held in memory.
type Fingerprint struct {
	allCells Digest
	inputs   Digest
}

// FingerprintOf returns that of a row, given its inputs' values and its other cells.
func FingerprintOf(inputs []graph.Input, values, extra rawjson.Object) Fingerprint {
	digest := InputsDigest(inputs, values)
	return Fingerprint{allCells: sha256.Sum256(append(digest[:], extra.Encode()...)), inputs: digest}
}
