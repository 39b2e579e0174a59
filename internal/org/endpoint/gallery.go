package endpoint

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

//go:embed gallery.json
var galleryJSON []byte

// A Listing is a well-known MCP server. It is connected by a key if it takes
// one and one is given, or else by OAuth if it has that, or else as it is.
type Listing struct {
	ID          string  `json:"id"`
	Name        string  `json:"name"`
	Description string  `json:"description"`
	URL         string  `json:"url"`
	Open        bool    `json:"open" doc:"It works with no credential."`
	OAuth       bool    `json:"oauth" doc:"An admin can sign in, with no client to register first."`
	Key         *Scheme `json:"key,omitzero"     doc:"How it takes a key, if it does."`
	KeyName     string  `json:"key_name,omitzero" doc:"What the vendor calls the key."`
}

// Gallery returns the listings.
func Gallery() (listings []Listing, err error) {
	err = document.Decode(galleryJSON, &listings)
	return listings, err
}

// A Connect adds an endpoint from the gallery.
type Connect struct {
	Name   string `json:"name,omitzero"   doc:"The listing's id by default."`
	Secret string `json:"secret,omitzero" doc:"The key, for a listing that takes one."`
}

// Connect adds the endpoint of a listing.
func (s *Service) Connect(ctx context.Context, orgID, listingID string, connect Connect) (Endpoint, error) {
	draft, err := connect.draft(listingID)
	if err != nil {
		return Endpoint{}, err
	}
	return s.Create(ctx, orgID, draft)
}

func (c Connect) draft(listingID string) (Draft, error) {
	listings, err := Gallery()
	i := slices.IndexFunc(listings, func(l Listing) bool { return l.ID == listingID })
	if i < 0 {
		return Draft{}, cmp.Or(err, fault.NotFound("listing", listingID))
	}
	listing := listings[i]
	draft := Draft{Name: cmp.Or(c.Name, listing.ID), Kind: MCP, URL: listing.URL}
	switch hasKey := strings.TrimSpace(c.Secret) != ""; {
	case hasKey && listing.Key == nil:
		return draft, fault.Invalid("secret", "%s takes no key", listing.Name)
	case hasKey:
		draft.Auth = Auth{Scheme: *listing.Key, Secret: c.Secret}
	case listing.OAuth:
		draft.Auth.Type = OAuth
	case !listing.Open:
		return draft, fault.Invalid("secret", "is required: give your %s", listing.KeyName)
	}
	return draft, nil
}
