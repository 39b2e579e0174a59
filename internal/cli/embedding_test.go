package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/app"
	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

const embeddingModel = "vectors/" + llmtest.EmbeddingModel

func withEmbeddingModel(o *app.Options) { o.EmbeddingModel = embeddingModel }

func addEmbeddingProvider(t *testing.T, in *Install) *llmtest.EmbeddingServer {
	server := llmtest.StartEmbeddings(t, llmtest.EmbeddingOptions{Topics: []string{"forecast umbrella"}})
	in.Do("POST /providers", `{"name": "vectors", "kind": "openai", "base_url": "%s/v1", "api_key": %q}`, server.URL, llmtest.EmbeddingKey)
	return server
}

func TestAnEmbeddingModelThatCannotWorkIsRefused(t *testing.T) {
	t.Parallel()
	run := []string{"run", file(t, "p.yaml", "{model: demo/scripted, messages: [{role: user, content: Hello}]}")}
	config := file(t, "config.yaml", "{embedding_model: demo/m, mcpServers: {}}")
	env{}.run(t, append(run, "--embedding-model", "small")...).exits(2, "--embedding-model", "provider/model-id")
	env{}.run(t, append(run, "--config", config)...).exits(2, `"demo"`, "no route for embeddings")
	env{"TOOLROOM_EMBEDDING_MODEL": "absent/m"}.run(t, append(run, "--config", config)...).exits(2, `no provider "absent"`)
}

func TestDoctorTriesTheEmbeddingModel(t *testing.T) {
	t.Parallel()
	in, install := startWithoutSandbox(t, withEmbeddingModel)
	serverOf(in).doctor(t, 1).finds("embedding "+embeddingModel, "failed", `no provider "vectors"`)
	addEmbeddingProvider(t, in) // which lists no models, and so fails its own check
	install.doctor(t, 1, "--embedding-model", embeddingModel).finds("embedding "+embeddingModel, "ok", "dimensions: 2")
	install.doctor(t, 1, "--embedding-model", "demo/m").finds("embedding demo/m", "failed", "no route for embeddings")
}

func TestVectorsAreBackedUpAndMoveToPostgreSQL(t *testing.T) {
	t.Parallel()
	in := Start(t, OnSQLite, withEmbeddingModel)
	server := addEmbeddingProvider(t, in)
	in.MCP("shop", mcptest.Tool{Name: "forecast"}, mcptest.Tool{Name: "invoice"})
	search := func(c Client) (embedded []string) {
		c.Await("/tool-search?q=umbrella&endpoint=shop", "ranked_by", "words_and_meaning").Has("items.0.name", "forecast")
		_, embedded = server.Take()
		return embedded
	}
	search(in.Client)
	in.Stop()

	backup, dir := backUp(t, in.Options.DataDir, "--with-key"), filepath.Join(t.TempDir(), "restored")
	env{}.run(t, "restore", backup, "--data", dir, "--nothing-ran-since").exits(0)
	in.Options.DataDir = dir
	in.Restart()
	expect.DeepEqual(t, "the texts embedded after a restore", search(in.Client), []string{"umbrella"})
	in.Stop()

	t.Run("on PostgreSQL", func(t *testing.T) {
		target, key := dbtest.URL(t), keyOf(dir)
		key.run(t, "copy-to-postgres", "--data", dir, "--database-url", target).exits(0, " 2 tool_vectors\n")
		moved := Start(t, withEmbeddingModel, func(o *app.Options) { o.DatabaseURL, o.Getenv = target, key.get })
		expect.DeepEqual(t, "the texts embedded after the move", search(moved.Client), []string{"umbrella"})
	})
}
