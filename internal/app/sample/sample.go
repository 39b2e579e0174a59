// Package sample owns the backend of the seeded example: a real HTTP server
// inside the process, with made-up weather.
package sample

import (
	"context"
	"hash/crc32"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// Host is the name that tools reach the backend by, whatever its port.
const Host = "sample.toolroom.internal"

// A Backend is the running server.
type Backend struct {
	Addr   string // on loopback
	server *http.Server
}

// Start starts the backend on a free port. The caller routes requests for Host to its Addr.
func Start(ctx context.Context) (*Backend, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /weather", weather)
	b := &Backend{Addr: listener.Addr().String(), server: &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}}
	go b.server.Serve(listener) //nolint:errcheck // it ends with Close
	return b, nil
}

// Close stops the backend.
func (b *Backend) Close() error { return b.server.Close() }

// A report is the reply to GET /weather.
type report struct {
	Location string `json:"location"`
	Celsius  int    `json:"celsius"`
	Sky      string `json:"sky"`
	Source   string `json:"source"`
}

// weather gives each place the same made-up report every time.
func weather(w http.ResponseWriter, r *http.Request) {
	location := strings.TrimSpace(r.URL.Query().Get("location"))
	if location == "" {
		http.Error(w, "location is required", http.StatusBadRequest)
		return
	}
	skies := []string{"clear", "cloudy", "light rain", "fog", "windy"}
	n := int(crc32.ChecksumIEEE([]byte(strings.ToLower(location))) >> 1)
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, report{Location: location, Celsius: n % 28, Sky: skies[n%len(skies)], Source: "made-up sample data"})
}
