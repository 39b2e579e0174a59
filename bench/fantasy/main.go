// Fantasy makes the standard run with charm.land/fantasy's in-memory agent, for
// BenchmarkAgainstFantasy. Its argument is the instant server's URL. It prints its
// own, makes a batch of runs for each request, and ends when its input does.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/openaicompat"
	"golang.org/x/sync/errgroup"
)

func main() {
	agent, err := newAgent(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	http.HandleFunc("GET /batch", func(w http.ResponseWriter, r *http.Request) {
		runs, _ := strconv.Atoi(r.FormValue("runs"))
		atOnce, _ := strconv.Atoi(r.FormValue("at_once"))
		var group errgroup.Group
		group.SetLimit(atOnce)
		for range runs {
			group.Go(func() error { return standardRun(r.Context(), agent) })
		}
		if err := group.Wait(); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		fmt.Fprint(w, runs)
	})
	go func() { log.Fatal(http.Serve(listener, nil)) }()
	fmt.Printf("http://%s\n", listener.Addr())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func newAgent(server string) (fantasy.Agent, error) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}
	provider, err := openaicompat.New(openaicompat.WithBaseURL(server), openaicompat.WithHTTPClient(client))
	if err != nil {
		return nil, err
	}
	model, err := provider.LanguageModel(context.Background(), "m")
	if err != nil {
		return nil, err
	}
	return fantasy.NewAgent(model, fantasy.WithSystemPrompt("Answer briefly."), fantasy.WithTools(weather(client, server))), nil
}

type place struct {
	Location string `json:"location"`
}

func weather(client *http.Client, server string) fantasy.AgentTool {
	return fantasy.NewParallelAgentTool("get_weather", "Get the current weather in a city",
		func(_ context.Context, in place, _ fantasy.ToolCall) (fantasy.ToolResponse, error) {
			resp, err := client.Get(server + "/tool?location=" + url.QueryEscape(in.Location))
			if err != nil {
				return fantasy.ToolResponse{}, err
			}
			defer resp.Body.Close()
			text, err := io.ReadAll(resp.Body)
			return fantasy.NewTextResponse(string(text)), err
		})
}

func standardRun(ctx context.Context, agent fantasy.Agent) error {
	result, err := agent.Stream(ctx, fantasy.AgentStreamCall{Prompt: "Weather in Oslo?"})
	if err != nil {
		return err
	}
	results := 0
	for _, step := range result.Steps {
		for _, r := range step.Content.ToolResults() {
			if r.Result.GetType() == fantasy.ToolResultContentTypeText {
				results++
			}
		}
	}
	answer := result.Response.Content.Text()
	if results != 6 || answer != strings.Repeat("word ", 20) {
		return fmt.Errorf("after %d results, the answer is %q", results, answer)
	}
	return nil
}
