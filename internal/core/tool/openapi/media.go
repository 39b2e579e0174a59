package openapi

import (
	"mime"
	"slices"
	"strings"
)

// A format is a family of media types that are written alike. Where a document
// offers several, the earliest is preferred.
type format int

const (
	formatJSON format = iota
	formatForm
	formatMultipart
	formatJSONLines
	formatText
	formatOther
)

// formatOf returns the family of a media type, and formatOther for text that is no media type.
func formatOf(mediaType string) format {
	essence := essenceOf(mediaType)
	kind, subtype, _ := strings.Cut(essence, "/")
	switch {
	case slices.Contains([]string{"x-ndjson", "ndjson", "jsonl", "x-jsonlines", "jsonlines"}, subtype):
		return formatJSONLines
	case subtype == "json" || strings.HasSuffix(subtype, "+json") || strings.HasPrefix(subtype, "x-amz-json"):
		return formatJSON
	case essence == mediaForm:
		return formatForm
	case kind == "multipart":
		return formatMultipart
	case kind == "text" || strings.HasSuffix(subtype, "xml") || strings.HasSuffix(subtype, "yaml"):
		return formatText
	default:
		return formatOther
	}
}

const (
	mediaJSON      = "application/json"
	mediaForm      = "application/x-www-form-urlencoded"
	mediaMultipart = "multipart/form-data"
	mediaText      = "text/plain"
	mediaBytes     = "application/octet-stream"
)

// essenceOf returns a media type without its parameters, or "" if it is none.
func essenceOf(mediaType string) string {
	essence, _, err := mime.ParseMediaType(mediaType)
	if err != nil || !strings.Contains(essence, "/") || hasControl(mediaType) {
		return ""
	}
	return essence
}

// sendable returns a media type if it is one, and not a range such as image/*.
func sendable(mediaType string) string {
	if essence := essenceOf(mediaType); essence == "" || strings.Contains(essence, "*") {
		return ""
	}
	return mediaType
}

// hasControl reports whether text has a character that a header's value cannot have.
func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		isControl := r < ' ' || r == 0x7f
		return isControl && r != '\t'
	})
}
