//go:build unix

package doctest

import (
	"bufio"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// The addresses that the manual shows. The test's servers take free ports in their place.
const (
	toolroomAddress = "http://127.0.0.1:7420"
	shopAddress     = "http://127.0.0.1:7421"
)

type server struct {
	url  string
	stop func()
}

var serving = regexp.MustCompile(`(?m)(toolroom serve|^shop\b)(?:.*\\\n)*.*((?s:.*))`)

// addressServedBy returns the address that a script would listen on, or "", and its lines after that command.
func addressServedBy(script string) (shown, rest string) {
	switch match := serving.FindStringSubmatch(script); {
	case match == nil:
		return "", ""
	case match[1] == "shop":
		return shopAddress, match[2]
	default:
		return toolroomAddress, match[2]
	}
}

func (r *reader) withRealAddresses(text string) string {
	for shown, s := range r.servers {
		text = strings.ReplaceAll(text, shown, s.url)
	}
	return text
}

func (r *reader) withShownAddresses(text string) string {
	for shown, s := range r.servers {
		text = strings.ReplaceAll(text, s.url, shown)
	}
	return text
}

// toolroom returns the URL of the page's server, and starts one if the page has not.
func (r *reader) toolroom(t *testing.T) string {
	if _, started := r.servers[toolroomAddress]; !started {
		r.serve(t, toolroomAddress, "toolroom serve")
	}
	return r.servers[toolroomAddress].url
}

var listening = regexp.MustCompile(` is listening on (\S+)`)

// serve leaves a script running, once it listens. It ends the server that had the address before.
func (r *reader) serve(t *testing.T, shown, script string) {
	if earlier, ok := r.servers[shown]; ok {
		earlier.stop()
		delete(r.servers, shown)
	}
	cmd := r.command("sh", "-ec", script)
	output := must(cmd.StdoutPipe())
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		log.WriteString(lines.Text() + "\n")
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			var draining sync.WaitGroup
			draining.Go(func() { _, _ = io.Copy(io.Discard, output) })
			stop := sync.OnceFunc(func() {
				_ = cmd.Cancel()
				draining.Wait()
				_ = cmd.Wait()
			})
			r.page.Cleanup(stop)
			r.servers[shown] = server{url: match[1], stop: stop}
			r.printed = r.withShownAddresses(log.String())
			return
		}
	}
	t.Fatalf("the server ended: %v\n%s", cmd.Wait(), &log)
}

// post sends a YAML document to the page's server, which must accept it.
func (r *reader) post(t *testing.T, path, document string) {
	r.request(t, http.MethodPost, "/api/v1"+path, r.withRealAddresses(document))
}

func (r *reader) request(t *testing.T, method, path, body string) string {
	req := must(http.NewRequestWithContext(t.Context(), method, r.toolroom(t)+path, strings.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+adminToken)
	req.Header.Set("Content-Type", "application/yaml")
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	reply := string(must(io.ReadAll(res.Body)))
	if res.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %s", method, path, reply)
	}
	return reply
}
