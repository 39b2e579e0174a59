// Instant is the benchmarks' model and tool backend, on loopback. As a Chat
// Completions server it asks for 3 rounds of 2 calls, and then answers in 20
// chunks. It prints its URL, and ends when its input does.
//
// Under /slow/100ms, each turn takes that long. Under /gated, a tool's reply and
// the second half of an answer wait until the gate is opened.
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	rounds        = 3
	callsPerRound = 2
	answerChunks  = 20
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(http.Serve(listener, routes())) }()
	fmt.Printf("http://%s\n", listener.Addr())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func routes() http.Handler {
	var waiting atomic.Int64
	opened := make(chan struct{})
	open := sync.OnceFunc(func() { close(opened) })
	gate := func() {
		waiting.Add(1)
		<-opened
	}

	mux := http.NewServeMux()
	mux.HandleFunc("POST /chat/completions", func(w http.ResponseWriter, r *http.Request) { complete(w, r, func() {}) })
	mux.HandleFunc("POST /direct/chat/completions", func(w http.ResponseWriter, r *http.Request) { complete(w, r, func() {}) })
	mux.HandleFunc("POST /gated/chat/completions", func(w http.ResponseWriter, r *http.Request) { complete(w, r, gate) })
	mux.HandleFunc("POST /slow/{delay}/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		delay, _ := time.ParseDuration(r.PathValue("delay"))
		time.Sleep(delay)
		complete(w, r, func() {})
	})
	mux.HandleFunc("/tool", weather)
	mux.HandleFunc("/gated/tool", func(w http.ResponseWriter, r *http.Request) {
		gate()
		weather(w, r)
	})
	mux.HandleFunc("GET /gate/waiting", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, waiting.Load()) })
	mux.HandleFunc("GET /gate/open", func(http.ResponseWriter, *http.Request) { open() })
	return mux
}

func weather(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, `{"location":"Oslo","celsius":4,"sky":"light rain","wind":{"speed":3.5,"from":"north"}}`)
}

func complete(w http.ResponseWriter, r *http.Request, midAnswer func()) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(members string) {
		fmt.Fprintf(w, `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"m",%s}`+"\n\n", members)
		_ = http.NewResponseController(w).Flush()
	}
	delta := func(delta, finish string) {
		send(fmt.Sprintf(`"choices":[{"index":0,"delta":%s,"finish_reason":%s}]`, delta, finish))
	}

	results := bytes.Count(body, []byte(`"tool_call_id"`))
	answersAtOnce := strings.HasPrefix(r.URL.Path, "/direct/")
	if results < rounds*callsPerRound && !answersAtOnce {
		for i := range callsPerRound {
			delta(fmt.Sprintf(`{"role":"assistant","tool_calls":[{"index":%d,"id":"call_%d","type":"function",`+
				`"function":{"name":"get_weather","arguments":"{\"location\":\"Oslo\"}"}}]}`, i, results+i), "null")
		}
		delta("{}", `"tool_calls"`)
	} else {
		for i := range answerChunks {
			if i == answerChunks/2 {
				midAnswer()
			}
			delta(`{"content":"word "}`, "null")
		}
		delta("{}", `"stop"`)
	}
	send(`"choices":[],"usage":{"prompt_tokens":100,"completion_tokens":20,"total_tokens":120}`)
	fmt.Fprint(w, "data: [DONE]\n\n")
}
