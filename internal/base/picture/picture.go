// Package picture checks and scales PNG, JPEG, GIF and WebP files that come from outside.
// It bounds the memory that decoding them takes, for one file and for the whole process.
package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // registers its format
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // registers its format
	"golang.org/x/sync/semaphore"
)

const (
	// maxPixels bounds the memory that a small file can claim by being decoded.
	maxPixels   = 64_000_000
	jpegQuality = 85
)

// decodedPixels counts the pixels that the process holds, so that large pictures take turns.
var decodedPixels = semaphore.NewWeighted(maxPixels)

// The errors of this package are fit to be shown as the reason why a picture is left out.
var (
	errUnreadable = errors.New("it is damaged, or in a form that cannot be read")
	errTooLarge   = fmt.Errorf("it has more than %d pixels", maxPixels)
)

// A File is an encoded picture.
type File struct {
	MediaType string
	Data      []byte
}

// Fits reports whether a picture's header can be read, and it has at most maxSide pixels
// each way in at most maxBytes. It decodes no pixels.
func Fits(data []byte, maxSide, maxBytes int) bool {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	return err == nil && max(size.Width, size.Height) <= maxSide && len(data) <= maxBytes
}

// Validate reports why a picture cannot be decoded to its last pixel.
func Validate(data []byte) error {
	return withDecoded(data, func(image.Image, string) error { return nil })
}

// Scale encodes a picture anew, with at most maxSide pixels each way and in at most
// maxBytes. Of an animation it keeps the first frame.
func Scale(data []byte, maxSide, maxBytes int) (scaled File, err error) {
	err = withDecoded(data, func(picture image.Image, format string) (err error) {
		scaled, err = encode(shrink(picture, maxSide), format, maxBytes)
		return err
	})
	return scaled, err
}

// withDecoded calls use with the pixels of a picture, which it must not keep.
func withDecoded(data []byte, use func(picture image.Image, format string) error) error {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	pixels := int64(size.Width) * int64(size.Height)
	switch {
	case err != nil, pixels == 0:
		return errUnreadable
	case pixels > maxPixels:
		return errTooLarge
	}
	if err := decodedPixels.Acquire(context.Background(), pixels); err != nil {
		return err
	}
	defer decodedPixels.Release(pixels)
	picture, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return errUnreadable
	}
	return use(picture, format)
}

// encode makes a PNG, which keeps a screenshot's text sharp. If the picture was a JPEG, or
// is too large as a PNG, it makes ever smaller JPEGs until one fits.
func encode(picture image.Image, format string, maxBytes int) (File, error) {
	var out bytes.Buffer
	if format != "jpeg" {
		if err := png.Encode(&out, picture); err != nil {
			return File{}, err
		}
		if out.Len() <= maxBytes {
			return File{"image/png", out.Bytes()}, nil
		}
	}
	for {
		out.Reset()
		if err := jpeg.Encode(&out, onWhite(picture), &jpeg.Options{Quality: jpegQuality}); err != nil {
			return File{}, err
		}
		if out.Len() <= maxBytes {
			return File{"image/jpeg", out.Bytes()}, nil
		}
		picture = shrink(picture, longestSide(picture)*3/4)
	}
}

func longestSide(picture image.Image) int { return max(picture.Bounds().Dx(), picture.Bounds().Dy()) }

// shrink scales picture down until no side is longer than maxSide. It at most halves
// it in each step, as a larger step would skip pixels.
func shrink(picture image.Image, maxSide int) image.Image {
	for longest := longestSide(picture); longest > maxSide; longest = longestSide(picture) {
		from := picture.Bounds()
		side := max(maxSide, longest/2)
		smaller := image.NewRGBA(image.Rect(0, 0, max(1, from.Dx()*side/longest), max(1, from.Dy()*side/longest)))
		draw.ApproxBiLinear.Scale(smaller, smaller.Bounds(), picture, from, draw.Src, nil)
		picture = smaller
	}
	return picture
}

// onWhite fills in what is transparent, which in a JPEG would be black.
func onWhite(picture image.Image) image.Image {
	page := image.NewRGBA(picture.Bounds())
	draw.Draw(page, page.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(page, page.Bounds(), picture, picture.Bounds().Min, draw.Over)
	return page
}
