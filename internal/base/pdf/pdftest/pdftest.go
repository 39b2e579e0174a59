// Package pdftest makes PDFs for tests. They have no table of offsets, which package pdf
// does not read.
package pdftest

import (
	"compress/zlib"
	"fmt"
	"io"
	"strings"
)

// New returns a PDF with that many empty pages, and then the other objects.
func New(pages int, objects ...string) string {
	var file strings.Builder
	fmt.Fprintf(&file, "%%PDF-1.7\n1 0 obj <</Type /Pages /Count %d>> endobj\n", pages)
	file.WriteString(strings.Repeat("2 0 obj <</Type /Page /Parent 1 0 R>> endobj\n", pages))
	for _, object := range objects {
		fmt.Fprintf(&file, "3 0 obj %s endobj\n", object)
	}
	return file.String() + "%%EOF\n"
}

// Stream returns a compressed stream, with more entries in its dictionary.
func Stream(entries, content string) string {
	return "<</Filter /FlateDecode " + entries + ">>\nstream\n" + Deflate(content) + "\nendstream"
}

// Deflate compresses text in the zlib format.
func Deflate(text string) string {
	var packed strings.Builder
	writer := zlib.NewWriter(&packed)
	_, _ = io.WriteString(writer, text) // a Builder takes everything
	writer.Close()
	return packed.String()
}
