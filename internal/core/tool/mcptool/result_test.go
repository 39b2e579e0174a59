package mcptool_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/pdf/pdftest"
	"github.com/toolroom-dev/toolroom/internal/base/picture/picturetest"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/mcptool/mcptest"
)

var dot = picturetest.Padded(100)

func encoded(data string) string { return `"` + base64.StdEncoding.EncodeToString([]byte(data)) + `"` }

func TestEveryBlockReachesTheModelOrLeavesATrace(t *testing.T) {
	for name, tt := range map[string]struct {
		block, text string
		images      int
	}{
		"text":             {`{"type":"text","text":"a\nb"}`, "a\nb", 0},
		"broken text":      {"{\"type\":\"text\",\"text\":\"a\xffb\\ud800\"}", "a\uFFFDb\uFFFD", 0},
		"image":            {`{"type":"image","mimeType":"image/png","data":` + encoded(dot) + `}`, "[image, image/png, 100 bytes]", 1},
		"mislabelled":      {`{"type":"image","mimeType":"image/jpeg","data":` + encoded(dot) + `}`, "[image, image/png, 100 bytes]", 1},
		"SVG":              {`{"type":"image","mimeType":"image/svg+xml","data":` + encoded("<svg/>") + `}`, "[image, image/svg+xml, 6 bytes, left out]", 0},
		"not base64":       {`{"type":"image","mimeType":"image/png","data":"?"}`, "[image, image/png, not valid base64, left out]", 0},
		"audio":            {`{"type":"audio","mimeType":"audio/wav","data":"AAAA"}`, "[audio, audio/wav, 3 bytes, left out]", 0},
		"link":             {`{"type":"resource_link","uri":"file:///a","name":"A","description":"The first"}`, "[link to resource file:///a, A, The first]", 0},
		"text resource":    {`{"type":"resource","resource":{"uri":"x:a","mimeType":"text/csv","text":"1,2"}}`, "[resource x:a, text/csv]\n1,2", 0},
		"text in a blob":   {`{"type":"resource","resource":{"uri":"x:a","blob":` + encoded("héllo") + `}}`, "[resource x:a]\nhéllo", 0},
		"image in a blob":  {`{"type":"resource","resource":{"uri":"x:a","blob":` + encoded(dot) + `}}`, "[resource x:a, image/png, 100 bytes]", 1},
		"binary resource":  {`{"type":"resource","resource":{"uri":"x:a","mimeType":"application/zip","blob":"AAAA"}}`, "[resource x:a, application/zip, 3 bytes, left out]", 0},
		"a file as text":   {`{"type":"text","text":"\ufffdPNG\r\n\u001a\n\u0000\u0000\u0000\rIHDR"}`, "[binary data sent as text, 18 bytes, left out]", 0},
		"a kind to come":   {`{"type":"video"}`, `[content of type "video", left out]`, 0},
		"a malformed kind": {`{"type":"text","text":[5]}`, "[malformed content, left out]", 0},
	} {
		t.Run(name, func(t *testing.T) {
			client := answering(t, "tools/call", `{"content":[{"type":"text","text":"<"},`+tt.block+`,{"type":"text","text":">"}]}`)
			result, err := call(t.Context(), client, "any", "{}")
			expect.Equal(t, "error", err, nil)
			expect.Equal(t, "text", result.Text, "<\n"+tt.text+"\n>")
			expect.Equal(t, "images", len(result.Images), tt.images)
			for _, kept := range result.Images {
				expect.Equal(t, "image", kept.MediaType+string(kept.Data), "image/png"+dot)
			}
		})
	}
}

func TestAnEmbeddedPDFIsAttached(t *testing.T) {
	file := pdftest.New(1)
	client := answering(t, "tools/call", `{"content":[{"type":"resource","resource":{"uri":"x:a","blob":`+encoded(file)+`}}]}`)
	result, err := call(t.Context(), client, "any", "{}")
	expect.Equal(t, "error", err, nil)
	expect.Equal(t, "text", result.Text, "[resource x:a, application/pdf, 101 bytes]")
	expect.DeepEqual(t, "PDFs", result.PDFs, []tool.PDF{{Data: []byte(file)}})
}

func TestAListOfManyBlocksIsKeptWhole(t *testing.T) {
	const blocks = 12_000
	server := mcptest.Start(t, mcptest.Options{Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) {
		m.reply(w, `"result":{"content":[`+strings.Repeat(`{"type":"text","text":"a"},`, blocks)+`{"type":"text","text":"end"}]}`)
	})})
	client := mcptool.New(at(server.URL), mcptool.Limits{MaxReplyBytes: 10 << 20})
	defer client.Close()
	result, err := call(t.Context(), client, "any", "{}")
	expect.Equal(t, "error", err, nil)
	expect.Equal(t, "whole", result.Text == strings.Repeat("a\n", blocks)+"end", true)
}

func withTexts(structured string, texts ...string) string {
	blocks := make([]string, len(texts))
	for i, text := range texts {
		blocks[i] = fmt.Sprintf(`{"type":"text","text":%q}`, text)
	}
	return `{"content":[` + strings.Join(blocks, ",") + `],"structuredContent":` + structured + `}`
}

func TestStructuredContentIsGivenOnce(t *testing.T) {
	long := strings.Repeat("Dear all. ", 7)
	for name, tt := range map[string]struct{ result, text string }{
		"alone":           {withTexts(`{"z": 12345678901234567890, "a": 1.50}`), `{"z":12345678901234567890,"a":1.50}`},
		"not an object":   {withTexts(`[1]`), `[1]`},
		"null":            {withTexts(`null`, "done"), "done"},
		"with a summary":  {withTexts(`{"a":1}`, "done"), "done\n" + `{"a":1}`},
		"repeated":        {withTexts(`{"a":1,"b":"é"}`, `{"b": "\u00e9", "a": 1}`), `{"b": "é", "a": 1}`},
		"escaped":         {withTexts(`{"city":"\u6771\u4eac","n":1.50}`), `{"city":"東京","n":1.50}`},
		"among words":     {withTexts(`{"a":1,"b":2}`, `Found {"b": 2, "a": 1}.`), `Found {"b": 2, "a": 1}.`},
		"another wrapper": {withTexts(`{"content":"done"}`, "done"), "done"},
		"beside more":     {withTexts(`{"text":"`+long+`","size":70}`, long), long + "\n" + `{"text":"[as above]","size":70}`},
		"other digits":    {withTexts(`[9007199254740993]`, `[9007199254740992]`), "[9007199254740992]\n[9007199254740993]"},
		"wrapped string":  {withTexts(`{"result":"done"}`, "done"), "done"},
		"wrapped list":    {withTexts(`{"result":[1,"b"]}`, "1", "b"), "1\nb"},
		"wrapped empty":   {withTexts(`{"result":[]}`), `{"result":[]}`},
	} {
		t.Run(name, func(t *testing.T) {
			expect.Equal(t, "text", mustCall(t, answering(t, "tools/call", tt.result), "any", "{}"), tt.text)
		})
	}
}

func TestBase64IsNeverText(t *testing.T) {
	data := encoded(picturetest.Padded(4000))
	block, said := `{"type":"image","mimeType":"image/png","data":`+data+`}`, "[image, image/png, 4000 bytes]"
	for name, tt := range map[string]struct{ result, text string }{
		"the block, wrapped": {`{"content":[` + block + `],"structuredContent":{"content":[` + block + `]}}`, said},
		"beside more":        {`{"content":[` + block + `],"structuredContent":{"png":` + data + `,"w":1}}`, said + "\n" + `{"png":"[as above]","w":1}`},
		"in no block":        {`{"structuredContent":{"url":"data:image/png;base64,` + data[1:] + `}}`, `{"url":"[file, image/png, 4000 bytes]"}`},
		"in a text alone":    {withTexts(`{"png":`+data+`}`, `{"png": `+data+`}`), `{"png": "[file, image/png, 4000 bytes]"}`},
		"in both, with more": {withTexts(`{"png":`+data+`,"w":1}`, "["+data+"]"), `["[file, image/png, 4000 bytes]"]` + "\n" + `{"png":"[file, image/png, 4000 bytes]","w":1}`},
		"as a text too":      {`{"content":[{"type":"text","text":` + data + `},` + block + `]}`, "[the data of another block]\n" + said},
		"in a text too":      {fmt.Sprintf(`{"content":[{"type":"text","text":%q},%s]}`, "["+data+"]", block), `["[the data of another block]"]` + "\n" + said},
	} {
		result, err := call(t.Context(), answering(t, "tools/call", tt.result), "any", "{}")
		expect.Equal(t, "error", err, nil)
		expect.Equal(t, name, result.Text, tt.text)
		expect.Equal(t, "images", len(result.Images), 1)
	}
	cursor := `{"cursor":` + encoded(strings.Repeat("\x01\x02", 500)) + `}`
	expect.Equal(t, "a token", mustCall(t, answering(t, "tools/call", withTexts(cursor)), "any", "{}"), cursor)
}

func TestALongListCostsNoMoreForEachItem(t *testing.T) {
	bytesPerItem := func(n int) int64 {
		items := strings.Split(strings.Repeat(`{"b":1,"a":2} `, n), " ")[:n]
		result := `"result":` + withTexts(`{"result":[`+strings.Join(items, ",")+`]}`, items...)
		server := mcptest.Start(t, mcptest.Options{Middleware: intercept("tools/call", func(w http.ResponseWriter, m message) { m.reply(w, result) })})
		client := mcptool.New(at(server.URL), mcptool.Limits{MaxReplyBytes: 1 << 20})
		defer client.Close()
		return allocated(func() { expect.Equal(t, "text", mustCall(t, client, "any", "{}"), strings.Join(items, "\n")) }) / int64(n)
	}
	if few, many := bytesPerItem(300), bytesPerItem(3000); many > 2*few {
		t.Errorf("an item costs %d bytes among 300, and %d among 3,000", few, many)
	}
}

func allocated(work func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

func TestAToolsOwnErrorIsNeverHidden(t *testing.T) {
	_, client := serve(t, mcptest.Options{Middleware: func(next http.Handler) http.Handler {
		next = intercept("tools/list", func(w http.ResponseWriter, m message) {
			m.reply(w, `"result":{"tools":[{"name":"get","outputSchema":{"type":"object","required":["id"]}}]}`)
		})(next)
		return intercept("tools/call", func(w http.ResponseWriter, m message) {
			m.reply(w, `"result":{"isError":true,"content":[{"type":"text","text":"no such order"}]}`)
		})(next)
	}})
	_, err := client.Call(t.Context(), find(t, discover(t, client), "get"), tool.Call{})
	wantFailure(t, err, tool.Refused, "no such order")

	_, err = call(t.Context(), answering(t, "tools/call", `{"isError":true}`), "any", "{}")
	wantFailure(t, err, tool.Refused, "did not say why")
}

func TestAProgramGetsTheDataOfAResult(t *testing.T) {
	file := `{"file":` + encoded(picturetest.Padded(5000)) + `}`
	for name, tt := range map[string]struct {
		texts            []string
		structured, want string
	}{
		"the same in both":   {[]string{`{"a": 1}`}, `{"a":1}`, `{"a": 1}`},
		"prose beside it":    {[]string{"Found one."}, `{"a":1}`, `{"a":1}`},
		"prose around it":    {[]string{`Found {"a":1,"b":2}.`}, `{"a":1,"b":2}`, `{"a":1,"b":2}`},
		"a wrapped string":   {[]string{"sunny"}, `{"result":"sunny"}`, "sunny"},
		"a block for each":   {[]string{`{"a":1}`, `{"a":2}`}, `{"result":[{"a":1},{"a":2}]}`, `[{"a":1},{"a":2}]`},
		"a list of one":      {[]string{`{"a":1}`}, `{"result":[{"a":1}]}`, `[{"a":1}]`},
		"an empty list":      {nil, `{"result":[]}`, `[]`},
		"no blocks":          {nil, `{"orders":[]}`, `{"orders":[]}`},
		"a file in the text": {[]string{file}, "null", file},
		"a file in the data": {[]string{"Here."}, file, file},
	} {
		t.Run(name, func(t *testing.T) {
			var blocks []string
			for _, text := range tt.texts {
				blocks = append(blocks, fmt.Sprintf(`{"type":"text","text":%q}`, text))
			}
			client := answering(t, "tools/call", `{"content":[`+strings.Join(blocks, ",")+`],"structuredContent":`+tt.structured+`}`)
			result, err := call(t.Context(), client, "any", "{}")
			expect.Equal(t, "error", err, nil)
			expect.Equal(t, "text", cmp.Or(result.ProgramText, result.Text), tt.want)
		})
	}
}
