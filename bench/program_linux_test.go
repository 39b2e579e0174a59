package bench

import (
	"context"
	"fmt"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/toolroom-dev/toolroom/internal/app"
	"github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/core/llm/llmtest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

const (
	ordersToTotal   = 200
	programMaxShare = 0.05
)

// BenchmarkTotalByProgram compares the bytes of all requests to the model for one task, done in
// three ways: by a program, by one call a round, and by as many calls as a round may have. The last
// is the cheapest way without a program, and the target is held against it. Only the first run binds
// run_code, so only it pays for that description. The scripted model adds up what it is shown.
func BenchmarkTotalByProgram(b *testing.B) {
	runcodetest.Local(b, local.Options{}) // to skip on a machine that has none
	in := apptest.Start(b, func(o *app.Options) { o.Python = runcodetest.Python(b) })
	in.MCP("shop", mcptest.Tool{
		Name: "get_order", Description: "Returns an order, with its items and its total in cents.", ReadOnly: true, Handler: getOrder,
		Schema: `{"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}`,
	})
	const shop = `{"max_tool_rounds": 500, "endpoints": [{"endpoint": "shop"}]`
	providers := 0
	bytesSent := func(bindings string, model llmtest.Script) float64 {
		providers++
		name := fmt.Sprint("fake", providers)
		server := in.Provider(name, llmtest.OpenAIChat, model)
		in.Do("POST /runs?wait=5m", `{"prompt": {"model": "%s/m", "bindings": [%s], "messages": [{"role": "user", "content": "What do the orders 1 to %d total?"}]}}`,
			name, bindings, ordersToTotal).Has("output", "~"+fmt.Sprint(100*ordersToTotal*(ordersToTotal+1)/2))
		size := 0
		for _, request := range server.Requests() {
			size += len(request.Body)
		}
		return float64(size)
	}

	var program, single, batched float64
	for b.Loop() {
		program = bytesSent(shop+`, "from_code": true}, {"endpoints": [{"endpoint": "Platform Tools"}]}`, totalByProgram)
		single = bytesSent(shop+"}", totalByCalls(1))
		batched = bytesSent(shop+"}", totalByCalls(in.Options.Limits.MaxCallsPerRound))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(orderText(ordersToTotal))), "order-bytes")
	b.ReportMetric(program, "program-bytes")
	b.ReportMetric(single, "single-bytes")
	b.ReportMetric(batched, "batched-bytes")
	b.ReportMetric(100*program/single, "%-of-single")
	b.ReportMetric(100*program/batched, "%-of-batched")
	if program/batched > programMaxShare {
		b.Errorf("a program takes %.1f%% of the bytes, and the target is %g%%", 100*program/batched, 100*programMaxShare)
	}
}

func getOrder(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcptest.Text(orderText(gjson.GetBytes(req.Params.Arguments, "id").Int())), nil
}

// orderText returns a small order, as the share falls with the size of the results.
func orderText(id int64) string {
	return fmt.Sprintf(`{"id":%d,"status":"shipped","created_at":"2030-01-02T03:04:05Z","customer":{"id":%d,"country":"PT"},`+
		`"items":[{"sku":"SHOE-42","quantity":1,"cents":%d},{"sku":"LACE-01","quantity":2,"cents":25}],"currency":"EUR","total_cents":%d}`,
		id, 5000+id, 100*id-50, 100*id)
}

func totalByProgram(req llmtest.Request) llmtest.Turn {
	if results := req.Results(); len(results) > 0 {
		return apptest.Says(results[0].Text)
	}
	arguments, _ := json.Marshal(map[string]string{"code": fmt.Sprintf(
		"orders = tools.call_many([('get_order', {'id': n}) for n in range(1, %d)])\nprint(sum(order['total_cents'] for order in orders))", ordersToTotal+1)})
	return apptest.Calls("run_code " + string(arguments))
}

func totalByCalls(perRound int) llmtest.Script {
	return func(req llmtest.Request) llmtest.Turn {
		results := req.Results()
		var calls []string
		for id := len(results) + 1; id <= ordersToTotal && len(calls) < perRound; id++ {
			calls = append(calls, fmt.Sprintf(`get_order {"id":%d}`, id))
		}
		if len(calls) > 0 {
			return apptest.Calls(calls...)
		}
		var total int64
		for _, result := range results {
			total += gjson.Get(result.Text, "total_cents").Int()
		}
		return apptest.Says(fmt.Sprint(total))
	}
}
