package endpoint

import "testing"

// ListInGallery replaces the listings until the test, which must not be parallel, ends.
func ListInGallery(t *testing.T, listings string) {
	embedded := galleryJSON
	galleryJSON = []byte(listings)
	t.Cleanup(func() { galleryJSON = embedded })
}
