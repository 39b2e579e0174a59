// Package gallery lists well-known MCP servers, so that an admin can add one without
// knowing its address or how it takes a key. To list another, add it to gallery.json.
package gallery

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
)

//go:embed gallery.json
var listingsJSON []byte

// A Listing is a well-known MCP server. It is connected by a key if it takes one and one
// is given, or else by OAuth if it has that, or else with no credential.
type Listing struct {
	ID          string           `json:"id"`
	Name        string           `json:"name"`
	Description string           `json:"description"`
	URL         string           `json:"url"`
	Open        bool             `json:"open" doc:"It works with no credential."`
	OAuth       bool             `json:"oauth" doc:"An admin can sign in, with no client to register first."`
	Key         *endpoint.Scheme `json:"key,omitzero"     doc:"How it takes a key, if it does."`
	KeyName     string           `json:"key_name,omitzero" doc:"What the vendor calls the key."`
}

// List returns all the listings.
func List() (listings []Listing, err error) {
	err = document.Decode(listingsJSON, &listings)
	return listings, err
}

// Connect is what an admin gives to add a listed server.
type Connect struct {
	Name   string `json:"name,omitzero"   doc:"The listing's id by default."`
	Secret string `json:"secret,omitzero" doc:"The key, for a listing that takes one."`
}

// Params returns the endpoint to create for a listing. It refuses a key for a server that
// takes none, and no key for a server that cannot be used without one.
func (c Connect) Params(listingID string) (endpoint.Params, error) {
	listings, err := List()
	if err != nil {
		return endpoint.Params{}, err
	}
	i := slices.IndexFunc(listings, func(l Listing) bool { return l.ID == listingID })
	if i < 0 {
		return endpoint.Params{}, fault.NotFound("listing", listingID)
	}
	listing := listings[i]
	params := endpoint.Params{Name: cmp.Or(c.Name, listing.ID), Kind: endpoint.MCP, URL: listing.URL}
	hasKey := strings.TrimSpace(c.Secret) != ""
	switch {
	case hasKey && listing.Key == nil:
		return params, fault.Invalid("secret", "%s takes no key", listing.Name)
	case hasKey:
		params.Auth = endpoint.Auth{Scheme: *listing.Key, Secret: c.Secret}
	case listing.OAuth:
		params.Auth.Type = endpoint.OAuth
	case !listing.Open:
		return params, fault.Invalid("secret", "is required: give your %s", listing.KeyName)
	}
	return params, nil
}
