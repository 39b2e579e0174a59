package bench

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"
)

// This file is the baseline: the least that completes the standard run, with
// Toolroom's JSON library but with no checks, no storage and no API in front.

type bareMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []bareCall `json:"tool_calls,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero"`
}

type bareCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

const standardFunction = `{"name":"get_weather","description":"Get the current weather in a city",` +
	`"parameters":{"type":"object","properties":{"location":{"type":"string"}},"required":["location"]}}`

func bareRun(client *http.Client, server string) (answer string, err error) {
	messages := []bareMessage{{Role: "system", Content: "Answer briefly."}, {Role: "user", Content: "Weather in Oslo?"}}
	for {
		turn, err := bareTurn(client, server, messages)
		if err != nil || len(turn.ToolCalls) == 0 {
			return turn.Content, err
		}
		results := make([]bareMessage, len(turn.ToolCalls))
		var round errgroup.Group
		for i, call := range turn.ToolCalls {
			round.Go(func() (err error) {
				results[i], err = bareResult(client, server, call)
				return err
			})
		}
		if err := round.Wait(); err != nil {
			return "", err
		}
		messages = append(append(messages, turn), results...)
	}
}

func bareTurn(client *http.Client, server string, messages []bareMessage) (turn bareMessage, err error) {
	body, err := json.Marshal(struct {
		Model    string         `json:"model"`
		Stream   bool           `json:"stream"`
		Messages []bareMessage  `json:"messages"`
		Tools    jsontext.Value `json:"tools"`
	}{"m", true, messages, jsontext.Value(`[{"type":"function","function":` + standardFunction + `}]`)})
	if err != nil {
		return turn, err
	}
	resp, err := client.Post(server+"/chat/completions", "application/json", bytes.NewReader(body))
	if err != nil {
		return turn, err
	}
	defer resp.Body.Close()
	turn.Role = "assistant"
	lines := bufio.NewScanner(resp.Body)
	for lines.Scan() {
		var chunk struct {
			Choices []struct {
				Delta bareMessage `json:"delta"`
			} `json:"choices"`
		}
		if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok && json.Unmarshal(data, &chunk) == nil && len(chunk.Choices) > 0 {
			turn.Content += chunk.Choices[0].Delta.Content
			turn.ToolCalls = append(turn.ToolCalls, chunk.Choices[0].Delta.ToolCalls...)
		}
	}
	return turn, lines.Err()
}

func bareResult(client *http.Client, server string, call bareCall) (bareMessage, error) {
	var arguments map[string]string
	if err := json.Unmarshal([]byte(call.Function.Arguments), &arguments); err != nil {
		return bareMessage{}, err
	}
	resp, err := client.Get(server + "/tool?location=" + url.QueryEscape(arguments["location"]))
	if err != nil {
		return bareMessage{}, err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	return bareMessage{Role: "tool", ToolCallID: call.ID, Content: string(text)}, err
}
