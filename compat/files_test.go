package compat

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/app/config"
	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/cli"
	"github.com/toolroom-dev/toolroom/internal/project/eval"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
)

const (
	samplesFolder = "files"      // written by hand, and named as NAME.FORMAT.yaml
	meaningsFile  = "files.json" // what the release made of each
)

func TestFilesMeanTheSameAndRun(t *testing.T) {
	eachBaseline(t, meaningsFile, func(t *testing.T, b baseline) {
		in := startForSamples(t, b)
		var was any
		b.readJSON(t, meaningsFile, &was)
		b.report(t, losses(samplesFolder, was, b.meanings(t, in)))

		for _, path := range b.samples(t, "prompt") {
			mustRun(t, in, "run", path, "--var", "city=Oslo")
		}
		for _, path := range b.samples(t, "pipeline") {
			mustRun(t, in, "batch", path, b.path(samplesFolder, "rows.csv"))
		}
		for _, path := range b.samples(t, "suite") {
			mustRun(t, in, "check", path)
		}
	})
}

func writeFiles(t *testing.T, b baseline) {
	if _, err := os.Stat(b.path(samplesFolder)); err != nil {
		t.Fatalf("copy the last baseline's folder %s into %s first", samplesFolder, b)
	}
	unused := unusedFields(
		decoded[prompt.Document](t, b.samples(t, "prompt")),
		decoded[graph.Document](t, b.samples(t, "pipeline")),
		decoded[eval.Suite](t, b.samples(t, "suite")),
		decoded[config.File](t, b.samples(t, "config")),
	)
	if unused != nil {
		t.Fatalf("add these fields to the samples in %s: %s", b.path(samplesFolder), strings.Join(unused, ", "))
	}
	b.writeJSON(t, meaningsFile, b.meanings(t, startForSamples(t, b)))
}

func (b baseline) samples(t *testing.T, format string) []string {
	t.Helper()
	paths, err := filepath.Glob(b.path(samplesFolder, "*."+format+".*"))
	if paths == nil {
		t.Fatalf("%s has no sample of a %s: %v", b, format, err)
	}
	return paths
}

// startForSamples starts an install that has what the samples refer to.
func startForSamples(t *testing.T, b baseline) *Install {
	in := Start(t)
	in.Do("PATCH /providers/demo", `{"prices": {"scripted": {"input": 1, "output": 1}}}`)
	in.Do("POST /tools", Tool("lookup_order"))
	in.Do("POST /secrets", `{"name": "WEATHER_KEY", "value": "made-up", "origins": [%q]}`, sampleURL)
	in.Do("POST /endpoints", `{"name": "forecasts", "kind": "http", "url": %q, "spec": %s}`,
		sampleURL, b.read(t, filepath.Join(samplesFolder, "forecasts.openapi.json")))
	return in
}

// meanings returns each sample as it is stored, by its name.
func (b baseline) meanings(t *testing.T, in *Install) map[string]any {
	meanings := map[string]any{}
	for _, format := range []string{"prompt", "pipeline", "suite"} {
		for _, path := range b.samples(t, format) {
			text, err := os.ReadFile(path)
			must(t, err)
			saved := in.Send("POST /"+format+"s", string(text), "Content-Type: application/yaml").Has("version", "1")
			meanings[filepath.Base(path)] = parseJSON(t, saved.Field("document"))
		}
	}
	for _, path := range b.samples(t, "config") { // only read, as an install would reach for its servers
		getenv := func(name string) string { return map[string]string{"MADE_UP_KEY": "made-up-key"}[name] }
		file, err := config.Read(path, config.DefaultLimits(), getenv)
		must(t, err)
		text, err := json.Marshal(file, json.OmitZeroStructFields(true))
		must(t, err)
		meanings[filepath.Base(path)] = parseJSON(t, string(text))
	}
	return meanings
}

func mustRun(t *testing.T, in *Install, args ...string) {
	t.Helper()
	var output, progress bytes.Buffer
	process := cli.Process{
		Args:   append(args, "--server", in.URL, "--token", in.Token),
		Stdin:  strings.NewReader(""),
		Stdout: &output,
		Stderr: &progress,
		Getenv: func(string) string { return "" },
	}
	if code := cli.Main(t.Context(), process); code != 0 {
		t.Errorf("toolroom %s: exit code %d\n%s%s", strings.Join(args, " "), code, &progress, &output)
	}
}

func decoded[T any](t *testing.T, paths []string) []T {
	values := make([]T, len(paths))
	for i, path := range paths {
		source, err := document.ReadFile(path, config.DefaultLimits().Document())
		must(t, err)
		must(t, source.Decode(&values[i]))
	}
	return values
}

// unusedFields names the fields, at any depth, that are zero in all the values.
func unusedFields(values ...any) []string {
	used := fieldUses{}
	used.add(reflect.ValueOf(values))
	maps.DeleteFunc(used, func(_ string, isUsed bool) bool { return isUsed })
	return slices.Sorted(maps.Keys(used))
}

type fieldUses map[string]bool

func (used fieldUses) add(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		used.add(v.Elem())
	case reflect.Slice, reflect.Map:
		for _, item := range v.Seq2() {
			used.add(item)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if name := v.Type().String() + "." + field.Name; field.IsExported() {
				used[name] = used[name] || !value.IsZero()
				used.add(value)
			}
		}
	default:
	}
}

func TestUnusedFields(t *testing.T) {
	t.Parallel()
	type step struct {
		Name  string
		Tries *int
		Next  []step
	}
	checkBreaks(t, "one unused", unusedFields(step{Next: []step{{Name: "a"}}}), "compat.step.Tries")
	checkBreaks(t, "all used", unusedFields(step{Next: []step{{Name: "a"}}}, &step{Tries: new(0)}), "")
}
