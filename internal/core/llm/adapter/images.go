package adapter

import (
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/base/picture"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

const maxCachedBytes = 32 << 20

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
	cache       map[scaleKey]picture.File
	cachedBytes int
}

type scaleKey struct {
	digest            [sha256.Size]byte
	maxSide, maxBytes int
}

// fit returns the image with at most maxSide pixels each way, in at most maxBytes.
// One that it cannot read, or that has only a URL, is left for the provider to judge.
func (s *imageScaler) fit(part llm.Part, maxSide, maxBytes int) llm.Part {
	if picture.Fits(part.Data, maxSide, maxBytes) {
		return part
	}
	key := scaleKey{sha256.Sum256(part.Data), maxSide, maxBytes}
	s.mu.Lock()
	defer s.mu.Unlock()
	scaled, ok := s.cache[key]
	if !ok {
		var err error
		if scaled, err = picture.Scale(part.Data, maxSide, maxBytes); err != nil {
			return part
		}
		s.store(key, scaled)
	}
	part.MediaType = scaled.MediaType
	part.Data = scaled.Data
	return part
}

// store adds to the cache, and empties it first if it would grow too large. The caller holds mu.
func (s *imageScaler) store(key scaleKey, scaled picture.File) {
	if s.cache == nil || s.cachedBytes+len(scaled.Data) > maxCachedBytes {
		s.cache = map[scaleKey]picture.File{}
		s.cachedBytes = 0
	}
	s.cache[key] = scaled
	s.cachedBytes += len(scaled.Data)
}
