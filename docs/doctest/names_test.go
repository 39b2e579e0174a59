//go:build unix

package doctest

import (
	"encoding/json"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
)

// names are the commands, flags, variables and routes that the program has.
type names struct {
	flags     map[string][]string // by command
	variables []string
	paths     map[string]map[string]any
	openAPI   any
}

// ownVariable matches a variable that the program or its tests read.
var ownVariable = regexp.MustCompile(`\b(TOOLROOM|TEST|RIG|LIVE|BENCH)_[A-Z0-9_]*[A-Z0-9]\b`)

func learnNames(t *testing.T, r *reader) names {
	help := func(command string) string {
		r.run(t, 0, "sh", "-ec", "toolroom "+command+" --help")
		return r.printed
	}
	n := names{flags: map[string][]string{}}
	_, commands, _ := strings.Cut(help(""), "Usage:")
	for _, command := range captures(`(?m)^  ([a-z][a-z-]+) +[A-Z]`, commands) {
		n.flags[command] = captures(`(?m)^ +(?:-\w, )?(--[a-z0-9-]+)`, help(command))
		for _, flag := range n.flags[command] {
			n.variables = append(n.variables, "TOOLROOM"+strings.ToUpper(strings.ReplaceAll(flag[1:], "-", "_")))
		}
	}
	source := regexp.MustCompile(`\.(go|ts|ya?ml)$|^(\.ci|deploy)/[\w-]+\.\w+$`)
	for _, file := range modulePaths(t) {
		if source.MatchString(file) && !strings.HasPrefix(file, "docs/") {
			for line := range strings.Lines(readText(filepath.Join(testenv.Root(t), file))) {
				if strings.Contains(line, "_") { // which spares the pattern most lines
					n.variables = append(n.variables, ownVariable.FindAllString(line, -1)...)
				}
			}
		}
	}
	text := r.request(t, http.MethodGet, "/openapi.json", "")
	var document struct{ Paths map[string]map[string]any }
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	n.paths, n.openAPI = document.Paths, must(jsonschema.UnmarshalJSON(strings.NewReader(text)))
	return n
}

// checkPage fails for each command, flag, route and variable of a page that the program lacks.
func (n names) checkPage(t *testing.T, p page) {
	for _, text := range p.code() {
		text = strings.ReplaceAll(text, "\\\n", " ")
		n.checkCommands(t, text)
		n.checkRoutes(t, text)
		for _, name := range ownVariable.FindAllString(text, -1) {
			if !slices.Contains(n.variables, name) {
				t.Errorf("nothing reads the variable %s", name)
			}
		}
	}
	all := slices.Concat(slices.Collect(maps.Values(n.flags))...)
	for _, flag := range captures(`(?m)^(--[a-z][a-z0-9-]*[a-z0-9])(?:[ =]|$)`, strings.Join(p.spans(), "\n")) {
		if !slices.Contains(all, flag) {
			t.Errorf("no command has the flag %s; write another program's flag after that program's name", flag)
		}
	}
}

var (
	commandLine = regexp.MustCompile(`(?m)(?:(?:^|[=(|&;] ?|=\S* |/bin/)toolroom|go run \.) ([a-z][a-z-]+)([^\n|&;#)]*)`)
	request     = regexp.MustCompile(`(?m)^(GET|POST|PUT|PATCH|DELETE) (/[^\s?]*)`)
)

func (n names) checkCommands(t *testing.T, text string) {
	for _, line := range commandLine.FindAllStringSubmatch(text, -1) {
		flags, ok := n.flags[line[1]]
		if !ok {
			t.Errorf("there is no command toolroom %s", line[1])
		}
		for _, flag := range captures(` (--[a-z][a-z0-9-]*)`, line[2]) {
			if !slices.Contains(flags, flag) {
				t.Errorf("toolroom %s has no flag %s", line[1], flag)
			}
		}
	}
}

func (n names) checkRoutes(t *testing.T, text string) {
	for _, line := range request.FindAllStringSubmatch(text, -1) {
		if !strings.Contains(line[2], "…") && n.route(line[1], line[2]) == "" {
			t.Errorf("there is no route %s", line[0])
		}
	}
	for _, path := range captures(`(/api/v1/[^\s?"']+)`, text) {
		if n.route("", path) == "" {
			t.Errorf("there is no route %s", path)
		}
	}
}

// route returns the OpenAPI document's path for a request, or "". An empty method is any.
func (n names) route(method, path string) string {
	for _, template := range slices.Sorted(maps.Keys(n.paths)) { // which puts fixed segments before parameters
		pattern := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(strings.TrimPrefix(template, "/api/v1"), "[^/]+")
		_, allowed := n.paths[template][strings.ToLower(method)]
		methodFits := allowed || method == ""
		if methodFits && regexp.MustCompile("^(/api/v1)?"+pattern+"$").MatchString(path) {
			return template
		}
	}
	return ""
}

var requestWithBody = regexp.MustCompile(`(?m)^([A-Z]+) (\S+)\s+(\{.*(?:\n[ }].*)*)`)

// checkRequests takes requests that each have a method, a path and a JSON body.
func (n names) checkRequests(t *testing.T, text string) {
	for _, req := range requestWithBody.FindAllStringSubmatch(text, -1) {
		n.checkBody(t, req[1], req[2], req[3])
	}
	if rest := strings.TrimSpace(requestWithBody.ReplaceAllString(text, "")); rest != "" {
		t.Errorf("this is no method, path and JSON body: %s", rest)
	}
}

// checkBody validates JSON by the schema of a route's requests.
func (n names) checkBody(t *testing.T, method, path, body string) {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("openapi.json", n.openAPI); err != nil {
		t.Fatal(err)
	}
	operation := strings.ReplaceAll(n.route(method, path), "/", "~1") + "/" + strings.ToLower(method)
	schema, err := compiler.Compile("openapi.json#/paths/" + operation + "/requestBody/content/application~1json/schema")
	if err != nil {
		t.Fatalf("%s %s takes no JSON: %v", method, path, err)
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(body))
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		t.Errorf("%s %s: %v", method, path, err)
	}
}
