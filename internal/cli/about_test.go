package cli_test

import (
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestOneVersionIsStatedEverywhere(t *testing.T) {
	t.Parallel()
	line := env{}.run(t, "version").exits(0).stdout
	env{}.run(t, "--version").exits(0).prints(line)
	version := strings.Fields(line)[2]

	in, backend := Start(t), StartBackend(t)
	model := in.Model(Calls(`read {}`), Says("Done."))
	in.Run(Tools(HTTPTool("read", "get", backend.URL+"/read")))
	in.Get("//openapi.json").Has("info.version", version)
	for _, agent := range []string{model.Requests()[0].Header.Get("User-Agent"), backend.Requests("/read")[0].Get("User-Agent")} {
		if agent != "Toolroom/"+version {
			t.Errorf("the User-Agent is %q", agent)
		}
	}
	if want := `toolroom_build_info{version="` + version + `"} 1`; !strings.Contains(in.Get("//metrics").Body, want) {
		t.Errorf("the metrics lack %s", want)
	}
}

func TestLicensesCoverGoAndTheWebApp(t *testing.T) {
	t.Parallel()
	text := env{}.run(t, "licenses").exits(0).stdout
	for _, want := range []string{"The Go standard library", "github.com/riverqueue/river", "## lucide-react", "SIL OPEN FONT LICENSE"} {
		if !strings.Contains(text, want) {
			t.Errorf("the licences lack %q", want)
		}
	}
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	const documents, folders, nothing = "yaml yml json :8", ":16", ":4" // in cobra's protocol
	for line, want := range map[string]string{
		"run":                    documents,
		"run p.yaml":             nothing,
		"run --var":              nothing,
		"batch p.yaml":           "csv tsv xlsx jsonl ndjson json :8",
		"batch --format":         "csv tsv xlsx jsonl openai :4",
		"batch -o":               ":0",
		"check --prompt":         documents,
		"restore":                "gz tgz :8",
		"restore --data":         folders,
		"serve":                  nothing,
		"serve --max-tool-calls": nothing,
		"doctor --config":        documents,
		"reset-password":         nothing,
	} {
		args := append(strings.Fields("__complete "+line), "")
		if got := strings.Join(strings.Fields(env{}.run(t, args...).exits(0).stdout), " "); got != want {
			t.Errorf("after %q: %q, want %q", line, got, want)
		}
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if script := (env{}).run(t, "completion", shell).exits(0).stdout; !strings.Contains(script, "__complete") {
			t.Errorf("the script for %s is %q", shell, script)
		}
	}
}
