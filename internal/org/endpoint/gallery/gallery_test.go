package gallery

import (
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

// These tests stop at the params, so that no listed server is contacted.

func TestEveryListingMakesASoundEndpoint(t *testing.T) {
	listings, err := List()
	if err != nil || len(listings) == 0 {
		t.Fatal(len(listings), err)
	}
	seen := map[string]bool{}
	for _, l := range listings {
		if seen[l.ID] || !strings.HasPrefix(l.URL, "https://") || l.Description == "" || (l.Key != nil) != (l.KeyName != "") {
			t.Errorf("%s is repeated or incomplete", l.ID)
		}
		seen[l.ID] = true

		bare, err := Connect{}.Params(l.ID)
		if (err == nil) != (l.Open || l.OAuth) || err == nil && (bare.Validate() != nil || (bare.Auth.Type == endpoint.OAuth) != l.OAuth) {
			t.Errorf("%s without a key: %+v, %v", l.ID, bare, err)
		}
		keyed, err := Connect{Secret: "made-up"}.Params(l.ID)
		if (err == nil) != (l.Key != nil) || err == nil && (keyed.Validate() != nil || keyed.Auth.Secret != "made-up") {
			t.Errorf("%s with a key: %+v, %v", l.ID, keyed, err)
		}
	}
}

func TestAnUnknownListing(t *testing.T) {
	if _, err := (Connect{}).Params("nothing"); err == nil || !strings.Contains(err.Error(), "nothing") {
		t.Error(err)
	}
}
