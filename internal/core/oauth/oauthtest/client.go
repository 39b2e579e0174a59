package oauthtest

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

type client struct {
	ID              string   `json:"client_id"`
	Secret          string   `json:"client_secret,omitzero"`
	RedirectURLs    []string `json:"redirect_uris"`
	GrantTypes      []string `json:"grant_types"`
	AuthMethod      string   `json:"token_endpoint_auth_method"`
	ApplicationType string   `json:"application_type"`
}

func (c client) mayRedirectTo(address string) bool {
	if c.ID == ClientID {
		return address != ""
	}
	return slices.Contains(c.RedirectURLs, address)
}

func (c client) mayUse(grantType string) bool {
	return c.ID == ClientID || slices.Contains(c.GrantTypes, grantType)
}

func (s *Server) register(w http.ResponseWriter, r *http.Request) {
	var c client
	if json.UnmarshalRead(r.Body, &c) != nil || c.ID != "" || len(c.RedirectURLs) == 0 || c.ApplicationType == "" {
		(&refusal{"invalid_client_metadata", "give redirect_uris and application_type, and no client_id"}).write(w)
		return
	}
	c.ID = rand.Text()
	if c.AuthMethod != "none" {
		c.Secret = rand.Text()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients[c.ID] = c
	s.registrations++
	reply(w, http.StatusCreated, c)
}

// readDocument learns of a client whose ID is the address of its metadata.
func (s *Server) readDocument(id string) {
	if s.options.Documents == nil || !strings.HasPrefix(id, "https://") {
		return
	}
	resp, err := s.options.Documents.Get(id)
	if err != nil {
		return
	}
	defer resp.Body.Close()
	var c client
	if json.UnmarshalRead(resp.Body, &c) == nil && c.ID == id {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.clients[id] = c
	}
}

// authenticate returns the client that makes a request for a token.
func (s *Server) authenticate(r *http.Request) (client, *refusal) {
	id, secret := r.PostFormValue("client_id"), r.PostFormValue("client_secret")
	if user, password, ok := r.BasicAuth(); ok {
		if secret != "" {
			return client{}, &refusal{"invalid_request", "the secret was sent in two ways"}
		}
		id, _ = url.QueryUnescape(user) // a faulty one is empty, and so unknown
		secret, _ = url.QueryUnescape(password)
	}
	c, known := s.clients[id]
	if !known || c.Secret != secret {
		return client{}, &refusal{"invalid_client", "the client or its secret is unknown"}
	}
	return c, nil
}
