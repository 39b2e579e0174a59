// Package picturetest makes pictures for tests.
package picturetest

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"strings"
)

// PNG returns a black picture.
func PNG(width, height int) string {
	var data strings.Builder
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		panic(err)
	}
	return data.String()
}

// Padded returns a PNG of one pixel, with filler after its end that brings it to size bytes.
func Padded(size int) string {
	data := PNG(1, 1)
	return data + strings.Repeat("x", size-len(data))
}

// Chunk returns a section of a PNG, with its length and checksum.
func Chunk(kind, body string) string {
	data := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), kind+body...)
	return string(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE([]byte(kind+body))))
}

// With returns a PNG of one pixel that has the chunk after its header.
func With(chunk string) string {
	const headerEnd = 33
	data := PNG(1, 1)
	return data[:headerEnd] + chunk + data[headerEnd:]
}
