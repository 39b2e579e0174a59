package adapter

import (
	"bytes"
	"crypto/sha256"
	"image"
	_ "image/gif" // registers its format
	"image/jpeg"
	"image/png"
	"slices"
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

// editableImages returns every image in wire, for the caller to replace. A wire shares
// its parts with the request, which must not change, so the lists that hold one are copied.
func editableImages(wire *llm.Wire) []*llm.Part {
	var images []*llm.Part
	collect := func(parts *[]llm.Part) {
		if !slices.ContainsFunc(*parts, llm.Part.IsImage) {
			return
		}
		*parts = slices.Clone(*parts)
		for i, part := range *parts {
			if part.IsImage() {
				images = append(images, &(*parts)[i])
			}
		}
	}
	for i := range wire.Turns {
		turn := &wire.Turns[i]
		collect(&turn.Parts)
		for j := range turn.Calls {
			collect(&turn.Calls[j].Result)
		}
	}
	return images
}

// An imageScaler makes images smaller. It caches recent results, since an image is
// sent again with every later turn. It is safe for concurrent use.
type imageScaler struct {
	mu          sync.Mutex // held while scaling, so that one image at a time is decoded
	cache       map[scaleKey]encodedImage
	cachedBytes int
}

type scaleKey struct {
	digest            [sha256.Size]byte
	maxSide, maxBytes int
}

type encodedImage struct {
	mediaType string
	data      []byte
}

// fit returns the image with at most maxSide pixels each way, in at most maxBytes.
// One that it cannot read, or that has only a URL, is left for the provider to judge.
func (s *imageScaler) fit(part llm.Part, maxSide, maxBytes int) llm.Part {
	size, _, err := image.DecodeConfig(bytes.NewReader(part.Data))
	if err != nil {
		return part
	}
	fits := max(size.Width, size.Height) <= maxSide && len(part.Data) <= maxBytes
	tooLargeToDecode := int64(size.Width)*int64(size.Height) > maxPixels
	if fits || tooLargeToDecode {
		return part
	}
	key := scaleKey{sha256.Sum256(part.Data), maxSide, maxBytes}
	s.mu.Lock()
	defer s.mu.Unlock()
	scaled, ok := s.cache[key]
	if !ok {
		if scaled, err = scale(part.Data, maxSide, maxBytes); err != nil {
			return part
		}
		s.store(key, scaled)
	}
	part.MediaType = scaled.mediaType
	part.Data = scaled.data
	return part
}

// store adds to the cache, and empties it first if it would grow too large. The caller holds mu.
func (s *imageScaler) store(key scaleKey, scaled encodedImage) {
	if s.cache == nil || s.cachedBytes+len(scaled.data) > maxCachedBytes {
		s.cache = map[scaleKey]encodedImage{}
		s.cachedBytes = 0
	}
	s.cache[key] = scaled
	s.cachedBytes += len(scaled.data)
}

// scale makes a PNG, which keeps a screenshot's text sharp. If the image was a JPEG, or
// is too large as a PNG, it makes ever smaller JPEGs until one fits.
func scale(data []byte, maxSide, maxBytes int) (encodedImage, error) {
	picture, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return encodedImage{}, err
	}
	picture = shrink(picture, maxSide)
	var out bytes.Buffer
	if format != "jpeg" {
		if err := png.Encode(&out, picture); err != nil {
			return encodedImage{}, err
		}
		if out.Len() <= maxBytes {
			return encodedImage{"image/png", out.Bytes()}, nil
		}
	}
	for {
		out.Reset()
		if err := jpeg.Encode(&out, onWhite(picture), &jpeg.Options{Quality: jpegQuality}); err != nil {
			return encodedImage{}, err
		}
		if out.Len() <= maxBytes {
			return encodedImage{"image/jpeg", out.Bytes()}, nil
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
