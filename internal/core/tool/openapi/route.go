package openapi

// A route is all that a request is built from. Its JSON form is stored with
// endpoints and runs, so a field never changes its meaning.
type route struct {
	Method     string      `json:"method"`
	Path       string      `json:"path"`           // escaped, but for its placeholders
	Query      string      `json:"query,omitzero"` // what the document wrote into the path, escaped
	Rebase     *rebase     `json:"rebase,omitzero"`
	Accept     string      `json:"accept,omitzero"`
	Parameters []parameter `json:"parameters,omitempty"`
	Body       *body       `json:"body,omitzero"`
	Supplied   []string    `json:"supplied,omitempty"` // query keys that the endpoint sets, and no argument may
}

// A rebase replaces the end of the base URL's path, for an operation that names its own
// server.
type rebase struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// A parameter says where an argument goes.
type parameter struct {
	Argument string   `json:"argument"`
	In       location `json:"in"`
	Name     string   `json:"name"`
	encoding
}

// A location is the part of a request that an argument goes to.
type location string

const (
	inPath   location = "path"
	inQuery  location = "query"
	inHeader location = "header"
	inCookie location = "cookie"
	inField  location = "field" // one property of the body
	inBody   location = "body"  // the whole of it
)

// prefix returns the word that tells an argument from another of the same name, as in body_id.
func (l location) prefix() string {
	switch l {
	case inField:
		return "body"
	case inBody:
		return "request"
	default:
		return string(l)
	}
}

// An encoding says how a value is written: in a style, or else as a media type.
type encoding struct {
	Style         string `json:"style,omitzero"`
	Explode       bool   `json:"explode,omitzero"`
	AllowReserved bool   `json:"allow_reserved,omitzero"`
	MediaType     string `json:"media_type,omitzero"`
	File          bool   `json:"file,omitzero"`
}

// A body says how a request's body is written.
type body struct {
	MediaType string              `json:"media_type"`
	Required  bool                `json:"required,omitzero"`
	File      bool                `json:"file,omitzero"`
	Fields    map[string]encoding `json:"fields,omitempty"` // of a form, where they are not plain
}
