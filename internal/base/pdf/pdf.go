// Package pdf looks into a PDF from outside, far enough to count its pages and to search its
// text. It does not follow references or lay out pages: it unpacks each stream in the order
// of the file, in time that grows no faster than the file and a fixed budget allow.
package pdf

import (
	"bytes"
	"compress/zlib"
	"encoding/ascii85"
	"errors"
	"io"
	"regexp"
	"strconv"
)

// maxUnpackedBytes bounds what the streams of one file may unpack to, without its pictures and fonts.
const maxUnpackedBytes = 48 << 20

// The errors of this package are fit to be shown as the reason why a PDF is left out.
var (
	errCutShort   = errors.New("it is damaged or cut short")
	errEncrypted  = errors.New("it is encrypted")
	errTooComplex = errors.New("it is too complex to be checked")
)

var (
	encryption  = regexp.MustCompile(`/Encrypt\s*(\d+\s+\d+\s+R|<<)`)
	pageObject  = regexp.MustCompile(`/Type\s*/Page\b`)
	pageCount   = regexp.MustCompile(`/Count\s+(\d+)(\s+\d+\s+R)?`)
	streamStart = regexp.MustCompile(`>>\s*stream(\r\n|\n|\r)`)
	// pictureOrFont matches the dictionary of a stream that holds no text.
	pictureOrFont = regexp.MustCompile(`/Subtype\s*/(Image|Type1C|CIDFontType0C|OpenType)\b|/Length1\b`)
)

// A Document is a PDF with its streams unpacked.
type Document struct {
	objects [][]byte // the file outside its streams, and the streams that hold objects
	streams [][]byte // the others, but for pictures and fonts
}

// Parse refuses a file that has no end or no page, is encrypted, or unpacks to too much. A
// file that it accepts may still have other flaws.
func Parse(data []byte) (*Document, error) {
	d := &Document{}
	room := maxUnpackedBytes
	rest := data
	for at := streamStart.FindIndex(rest); at != nil; at = streamStart.FindIndex(rest) {
		before := rest[:at[1]]
		dictionary := before[max(0, bytes.LastIndex(before, []byte("endobj"))):]
		var packed []byte
		packed, rest, _ = bytes.Cut(rest[at[1]:], []byte("endstream"))
		d.objects = append(d.objects, before)
		if pictureOrFont.Match(dictionary) {
			continue
		}
		stream := unpack(dictionary, packed, room+1)
		room -= len(stream)
		switch {
		case room < 0:
			return nil, errTooComplex
		case bytes.Contains(dictionary, []byte("/ObjStm")):
			d.objects = append(d.objects, stream)
		default:
			d.streams = append(d.streams, stream)
		}
	}
	d.objects = append(d.objects, rest)
	switch {
	case d.count(encryption) > 0:
		return nil, errEncrypted
	case !bytes.Contains(rest, []byte("%%EOF")), d.count(pageObject) == 0:
		return nil, errCutShort
	}
	return d, nil
}

// unpack returns up to limit bytes of a stream, with the two filters undone that writers use
// for text. Of a damaged stream it returns what comes before the flaw, as readers show that.
func unpack(dictionary, packed []byte, limit int) []byte {
	var reader io.Reader = bytes.NewReader(packed)
	if bytes.Contains(dictionary, []byte("/ASCII85Decode")) {
		encoded, _, _ := bytes.Cut(packed, []byte("~>"))
		reader = ascii85.NewDecoder(bytes.NewReader(encoded))
	}
	if bytes.Contains(dictionary, []byte("/FlateDecode")) {
		var err error
		if reader, err = zlib.NewReader(reader); err != nil {
			return nil
		}
	}
	stream, _ := io.ReadAll(io.LimitReader(reader, int64(limit)))
	return stream
}

func (d *Document) count(pattern *regexp.Regexp) (n int) {
	for _, text := range d.objects {
		n += len(pattern.FindAllIndex(text, -1))
	}
	return n
}

// Pages returns the number of pages, or a higher one. A file that has been edited keeps its
// old page objects, and a /Count may be an outline's, so each of the two bounds the other.
func (d *Document) Pages() int {
	objects := d.count(pageObject)
	declared := 0
	for _, text := range d.objects {
		for _, match := range pageCount.FindAllSubmatch(text, -1) {
			if isReference := match[2] != nil; isReference {
				return objects
			}
			count, _ := strconv.Atoi(string(match[1]))
			declared = max(declared, count)
		}
	}
	if declared == 0 {
		return objects
	}
	return min(objects, declared)
}
