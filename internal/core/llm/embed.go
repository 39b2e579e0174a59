package llm

import "context"

// An Embedder turns texts into vectors, such that texts of like meaning lie close together.
// An adapter is one if its API has a route for that. It is safe for concurrent use.
type Embedder interface {
	// Embed makes one request. It returns a vector for each text, in order and all of one
	// length. The error is ctx's or an *Error.
	Embed(ctx context.Context, req EmbedRequest) ([][]float32, error)
	// Space identifies a model of this server, and holds no key. Only vectors of one space
	// can be compared.
	Space(model string) string
}

// An EmbedRequest asks for the vectors of texts, none of which is empty.
type EmbedRequest struct {
	Model string
	Texts []string
	// Queries says that the texts are searched with, and not for. Some models embed those differently.
	Queries bool
}
