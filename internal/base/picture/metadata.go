package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"io"
	"iter"
)

// maxCommentBytes bounds what the compressed comments of one PNG may unpack to.
const maxCommentBytes = 16 << 20

// IsAnimatedGIF reports whether data is a GIF with the extension that makes its frames repeat.
func IsAnimatedGIF(data []byte) bool {
	return bytes.HasPrefix(data, []byte("GIF")) && bytes.Contains(data, []byte("\x21\xff\x0bNETSCAPE2.0"))
}

// WithMetadataMended returns a copy of a picture in which the optional chunks of a PNG have the
// right checksums. Viewers pass over a wrong one, so such files are about, but strict decoders
// refuse them.
func WithMetadataMended(data []byte) []byte {
	data = bytes.Clone(data)
	for c := range chunks(data) {
		if isOptional := c.kind[0] >= 'a'; isOptional {
			binary.BigEndian.PutUint32(c.checksum, crc32.Update(crc32.ChecksumIEEE(c.kind), crc32.IEEETable, c.body))
		}
	}
	return data
}

// CompressedText returns the comments that a PNG holds compressed. All other comments of a
// picture can be searched as they stand. whole is false if they are too long to unpack.
func CompressedText(data []byte) (text []byte, whole bool) {
	// The stream follows fields that each end in a zero byte, or are one.
	fieldsBefore := map[string]int{"zTXt": 2, "iTXt": 4}
	var unpacked bytes.Buffer
	for c := range chunks(data) {
		count, isText := fieldsBefore[string(c.kind)]
		if !isText {
			continue
		}
		fields := bytes.SplitN(c.body, []byte{0}, count+1)
		if reader, err := zlib.NewReader(bytes.NewReader(fields[len(fields)-1])); err == nil {
			_, _ = io.CopyN(&unpacked, reader, int64(maxCommentBytes+1-unpacked.Len())) // what comes before a flaw still counts
		}
	}
	return unpacked.Bytes(), unpacked.Len() <= maxCommentBytes
}

// A chunk is one section of a PNG. Its fields share the file's memory.
type chunk struct{ kind, body, checksum []byte }

// chunks yields the whole chunks of a PNG, and nothing for any other file.
func chunks(data []byte) iter.Seq[chunk] {
	const (
		lengthBytes   = 4
		headerBytes   = 8
		checksumBytes = 4
	)
	return func(yield func(chunk) bool) {
		rest, isPNG := bytes.CutPrefix(data, []byte("\x89PNG\r\n\x1a\n"))
		for isPNG && len(rest) >= headerBytes {
			end := headerBytes + int64(binary.BigEndian.Uint32(rest))
			next := end + checksumBytes
			if next > int64(len(rest)) || !yield(chunk{rest[lengthBytes:headerBytes], rest[headerBytes:end], rest[end:next]}) {
				return
			}
			rest = rest[next:]
		}
	}
}
