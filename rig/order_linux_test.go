package rig

import (
	"fmt"
	"strings"
)

// A kind is what a step asks for. Those of calls are also the names of the tools.
type kind string

const (
	turn  kind = "turn"
	read  kind = "read"
	put   kind = "put" // a write that is declared idempotent
	write kind = "write"
)

// A step is a turn or a call of one order. An order is the work of one run: a single
// one, or that of a batch's row or of a check's case. Its JSON form is the arguments of a call.
type step struct {
	Order string `json:"order"`
	Name  string `json:"step"`
}

// script has the calls of each turn of an order. The last turn is the answer.
var script = [][]string{
	{"read-stock", "write-reservation"},
	{"write-payment", "write-letter", "put-status"},
	{},
}

// stepsPerOrder counts the script's turns and calls.
const stepsPerOrder = 8

// callsOf returns the calls that the model makes in an order's n-th turn.
func callsOf(order string, n int) []string {
	if isCase(order) {
		return nil
	}
	return script[n]
}

func turnOf(order string, n int) step { return step{order, fmt.Sprint("turn-", n)} }

func answerOf(order string) step { return turnOf(order, len(script)-1) }

func (s step) String() string { return s.Order + "/" + s.Name }

func (s step) kind() kind {
	first, _, _ := strings.Cut(s.Name, "-")
	return kind(first)
}

func provider(services string) string {
	return fmt.Sprintf(`{"name": "rig", "kind": "openai-chat", "base_url": "%s/model"}`, services)
}

func prompt(services string) string {
	tool := func(name kind, method string) string {
		return fmt.Sprintf(`{
			"type": "function",
			"definition": {"schema": {"name": %[1]q, "description": "One step of an order.", "parameters": {"type": "object"}}},
			"request": {"type": "http", "method": %[2]q, "url": "%[3]s/backend"},
			"idempotent": %[4]t,
			"timeout_ms": 600000
		}`, name, method, services, name == put)
	}
	return fmt.Sprintf(`{
		"name": "order",
		"model": "rig/script",
		"messages": [{"role": "user", "content": "{{order}}"}],
		"tools": [%s, %s, %s]
	}`, tool(read, "get"), tool(put, "put"), tool(write, "post"))
}

const pipeline = `{
	"name": "orders",
	"inputs": ["order"],
	"nodes": [{"id": "fill", "kind": "subtask", "fields": [{"name": "answer", "type": "long_text", "source": "llm", "prompt": "order"}]}]
}`
