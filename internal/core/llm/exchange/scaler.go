package exchange

import (
	"bytes"
	"crypto/sha256"
	"image"
	_ "image/gif" // registers its format
	"image/jpeg"
	"image/png"
	"sync"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // registers its format

	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const (
	// maxPixels bounds the memory that a small file can claim by being decoded.
	maxPixels      = 64_000_000
	maxCachedBytes = 32 << 20
	jpegQuality    = 85
)

// A scaler makes images smaller, and remembers recent ones, since each is sent
// again with every later turn. It is safe for concurrent use.
type scaler struct {
	mu          sync.Mutex // held while scaling, so that one image at a time is decoded
	cache       map[scaling]encoded
	cachedBytes int
}

type scaling struct {
	digest         [sha256.Size]byte
	side, maxBytes int
}

type encoded struct {
	mediaType string
	data      []byte
}

// fit returns the image with at most side pixels each way, in at most maxBytes.
// One that it cannot read, or that has only a URL, is left for the provider to judge.
func (s *scaler) fit(part llm.Part, side, maxBytes int) llm.Part {
	size, _, err := image.DecodeConfig(bytes.NewReader(part.Data))
	fits := max(size.Width, size.Height) <= side && len(part.Data) <= maxBytes
	if err != nil || fits || int64(size.Width)*int64(size.Height) > maxPixels {
		return part
	}
	key := scaling{sha256.Sum256(part.Data), side, maxBytes}
	s.mu.Lock()
	defer s.mu.Unlock()
	scaled, ok := s.cache[key]
	if !ok {
		if scaled, err = scale(part.Data, side, maxBytes); err != nil {
			return part
		}
		if s.cachedBytes += len(scaled.data); s.cache == nil || s.cachedBytes > maxCachedBytes {
			s.cache, s.cachedBytes = map[scaling]encoded{}, len(scaled.data)
		}
		s.cache[key] = scaled
	}
	part.MediaType, part.Data = scaled.mediaType, scaled.data
	return part
}

// scale makes a PNG, which keeps a screenshot's text sharp, unless the image was a
// JPEG or is too large as a PNG.
func scale(data []byte, side, maxBytes int) (encoded, error) {
	picture, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return encoded{}, err
	}
	side = min(side, longestSide(picture))
	var out bytes.Buffer
	if picture = shrink(picture, side); format != "jpeg" {
		if err := png.Encode(&out, picture); err != nil || out.Len() <= maxBytes {
			return encoded{"image/png", out.Bytes()}, err
		}
	}
	for {
		out.Reset()
		if err := jpeg.Encode(&out, onWhite(picture), &jpeg.Options{Quality: jpegQuality}); err != nil || out.Len() <= maxBytes {
			return encoded{"image/jpeg", out.Bytes()}, err
		}
		picture = shrink(picture, longestSide(picture)*3/4)
	}
}

func longestSide(picture image.Image) int { return max(picture.Bounds().Dx(), picture.Bounds().Dy()) }

// shrink goes by at most half at a time, as a larger step would skip pixels.
func shrink(picture image.Image, side int) image.Image {
	for longest := longestSide(picture); longest > side; longest = longestSide(picture) {
		from, to := picture.Bounds(), max(side, longest/2)
		smaller := image.NewRGBA(image.Rect(0, 0, max(1, from.Dx()*to/longest), max(1, from.Dy()*to/longest)))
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
