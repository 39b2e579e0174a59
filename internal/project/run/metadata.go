package run

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const maxMetadataBytes = 16 << 10

// ValidateMetadata returns a caller's metadata as a run keeps it, which is an empty object
// if there is none. It refuses any other kind of value, and an object that is too large.
func ValidateMetadata(metadata jsontext.Value) (jsontext.Value, error) {
	switch {
	case len(metadata) == 0 || metadata.Kind() == 'n':
		return jsontext.Value("{}"), nil
	case metadata.Kind() != '{':
		return nil, fault.Under("metadata", document.Expected("an object", metadata))
	case len(metadata) > maxMetadataBytes:
		return nil, fault.Invalid("metadata", "is larger than the limit of %d bytes", maxMetadataBytes)
	default:
		return metadata, nil
	}
}
