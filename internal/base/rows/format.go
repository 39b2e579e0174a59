// Package rows owns tables in files: reading the ones that people upload, as
// they really save them, and writing exports. Both are streamed, so memory does
// not grow with the number of rows.
package rows

import (
	"path"
	"slices"
	"strings"
)

// A Format is a kind of file that holds a table.
type Format string

// The Formats. All can be read, and all but JSON written.
const (
	CSV   Format = "csv"
	TSV   Format = "tsv"
	XLSX  Format = "xlsx"
	JSONL Format = "jsonl"
	JSON  Format = "json"
)

// aliases has each Format's media type, and then what else it goes by. The old
// .xls is here so that Open can say what to do with one. Its media type is what
// browsers on Windows send for a .csv.
var aliases = map[Format][]string{
	CSV:   {"text/csv", "application/csv", "application/vnd.ms-excel", "text/plain", "txt"},
	TSV:   {"text/tab-separated-values", "text/tsv", "tab"},
	XLSX:  {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsm", "xls"},
	JSONL: {"application/x-ndjson", "application/ndjson", "application/jsonl", "application/x-jsonlines", "application/jsonlines", "ndjson"},
	JSON:  {"application/json"},
}

// FormatOf finds the Format for a file's name, a media type or a Format's name.
func FormatOf(nameOrMediaType string) (Format, bool) {
	name := strings.ToLower(strings.TrimSpace(nameOrMediaType))
	mediaType, _, _ := strings.Cut(name, ";")
	for _, key := range []string{strings.TrimSpace(mediaType), strings.TrimPrefix(path.Ext(name), ".")} {
		for format, others := range aliases {
			if key == string(format) || slices.Contains(others, key) {
				return format, true
			}
		}
	}
	return "", false
}

// MediaType returns the Content-Type of a file in this Format.
func (f Format) MediaType() string {
	switch f {
	case CSV, TSV:
		return aliases[f][0] + "; charset=utf-8"
	case XLSX, JSONL, JSON:
		return aliases[f][0]
	default:
		return "application/octet-stream"
	}
}
