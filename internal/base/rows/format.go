// Package rows owns tables in files. It reads the ones that people upload, in the forms in which they
// really save them, and it writes exports. Both are streamed, so memory does not grow with the number of
// rows.
//
// Reading has three stages. A reader for the format (csv.go, json.go, workbook.go) yields records, which
// are rows as the file has them. Open then scans all the records to learn what no single row can tell:
// which row is the header, how each column spells its numbers and dates, and which rows are only totals or
// footnotes. Table.Rows reads the file again, and converts each row to the Inputs that the caller has
// asked for. A value that can be read in two ways is refused, and never guessed.
//
// NewWriter starts an export. What it writes reads back with the same values.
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

// aliases lists, for each Format, its own media type and then the other media types and file extensions
// that mean it. The old .xls is here so that Open can say what to do with such a file. The media type of
// .xls means CSV, because browsers on Windows send it for a .csv.
var aliases = map[Format][]string{
	CSV:   {"text/csv", "application/csv", "application/vnd.ms-excel", "text/plain", "txt"},
	TSV:   {"text/tab-separated-values", "text/tsv", "tab"},
	XLSX:  {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsm", "xls"},
	JSONL: {"application/x-ndjson", "application/ndjson", "application/jsonl", "application/x-jsonlines", "application/jsonlines", "ndjson"},
	JSON:  {"application/json"},
}

// FormatOf finds the Format for a file's name, a media type or a Format's own name. It returns false if it
// knows none.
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
