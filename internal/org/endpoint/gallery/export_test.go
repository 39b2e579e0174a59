package gallery

import "testing"

// ReplaceListings replaces the listings until the test, which must not be parallel, ends.
func ReplaceListings(t *testing.T, listings string) {
	embedded := listingsJSON
	listingsJSON = []byte(listings)
	t.Cleanup(func() { listingsJSON = embedded })
}
