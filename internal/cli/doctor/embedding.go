package doctor

import (
	"context"

	"github.com/toolroom-dev/toolroom/internal/cli/client"
)

// examineEmbedding has the install's embedding model embed one word. It finds nothing if there
// is no such model.
func examineEmbedding(ctx context.Context, api *client.Client) []Finding {
	ctx, cancel := context.WithTimeout(ctx, testTimeout)
	defer cancel()
	d, err := api.TestToolSearch(ctx)
	var f Finding
	switch {
	case err != nil:
		f = Embedding.found(Failed, "%s", cause(err)).withRemedy("try again, and read the server's log")
	case d.Model == "":
		return nil
	case d.OK:
		f = Embedding.found(OK, "it answers; dimensions: %d", d.Dimensions)
	default:
		f = Embedding.found(Failed, "%s", d.Message).withRemedy("check --embedding-model and its provider; until then, tools are searched by words alone")
	}
	f.Name = d.Model
	return []Finding{f}
}
