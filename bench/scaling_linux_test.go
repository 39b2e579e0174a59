package bench

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/toolroom-dev/toolroom/internal/app/apptest"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

const (
	addedRoundTrip = 2 * time.Millisecond
	rowsPerBatch   = 300
	minScaling     = 2.5
)

// BenchmarkThreeBatches compares the rows a second of one process on one batch with those
// of three processes on three batches, and of one process on three. PostgreSQL is 2 ms away,
// so a batch's rate is set by how long its writes hold their lock, and not by the CPU.
func BenchmarkThreeBatches(b *testing.B) {
	instant := start(b, "./instant")
	one, three := startDistantInstall(b, instant, 1), startDistantInstall(b, instant, 3)
	runBatches(one, 1, 64) // these open the connections, and let the processes learn of each other
	runBatches(three, 3, 64)

	var oneOnOne, oneOnThree, threeOnThree time.Duration
	for b.Loop() {
		oneOnOne += runBatches(one, 1, rowsPerBatch)
		threeOnThree += runBatches(three, 3, rowsPerBatch)
		oneOnThree += runBatches(one, 3, rowsPerBatch)
	}
	rate := func(batches int, taken time.Duration) float64 {
		return float64(b.N*batches*rowsPerBatch) / taken.Seconds()
	}
	base := rate(1, oneOnOne)
	scaling, inOneProcess := rate(3, threeOnThree)/base, rate(3, oneOnThree)/base
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(base, "one-rows/s")
	b.ReportMetric(scaling, "three-processes-x")
	b.ReportMetric(inOneProcess, "one-process-x")
	if scaling < minScaling {
		b.Fatalf("one process on one batch does %.1f rows a second, and three on three do %.2f times that, want at least %v (one on three: %.2f)",
			base, scaling, minScaling, inOneProcess)
	}
}

// startDistantInstall starts the processes of an install whose database is behind a
// delaying proxy, and gives it a pipeline "p" with one LLM field. Its model answers in
// the first turn, which keeps the CPU of a small machine from being what is measured.
func startDistantInstall(b *testing.B, instant process, processes int) []apptest.Client {
	address, err := url.Parse(dbtest.URL(b))
	if err != nil {
		b.Fatal(err)
	}
	address.Host = startDelayingProxy(b, address.Host)
	apis := make([]apptest.Client, processes)
	for i := range apis {
		_, apis[i] = serve(b, "--database-url", address.String())
	}
	addPrompt(apis[0], "direct", instant, "/direct")
	publish(apis[0], "p", apptest.Subtask("n", "end", apptest.LLMField("answer", "long_text", `"direct"`)))
	return apis
}

// runBatches uploads batches at once, to the processes in turn, and returns how long it took to finish them all.
func runBatches(apis []apptest.Client, batches, rows int) time.Duration {
	began := time.Now()
	var uploads sync.WaitGroup
	for i := range batches {
		uploads.Go(func() { upload(apis[i%len(apis)], "p", "wait=10m", rows).Has("counts.finished", fmt.Sprint(rows)) })
	}
	uploads.Wait()
	return time.Since(began)
}

// startDelayingProxy returns a loopback address that leads to server, with addedRoundTrip
// before each reply.
func startDelayingProxy(b *testing.B, server string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relayWithDelay(client, server)
		}
	}()
	return listener.Addr().String()
}

// relayWithDelay holds back what the client sends. A client of PostgreSQL sends a
// statement in one piece and then waits, so each round trip is delayed once.
func relayWithDelay(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(client, server) // it ends with either connection
		client.Close()
	}()
	delay, err := newPreciseTimer()
	if err != nil {
		return
	}
	defer delay.file.Close()
	request := make([]byte, 256<<10)
	for {
		n, err := client.Read(request)
		if err != nil {
			return
		}
		if err := delay.sleep(addedRoundTrip); err != nil {
			return
		}
		if _, err := server.Write(request[:n]); err != nil {
			return
		}
	}
}

// A preciseTimer is a timer of the kernel. In a process that other traffic keeps waking,
// time.Sleep is late by up to a millisecond, which would slow the busier install's round trips.
type preciseTimer struct {
	fd   int
	file *os.File
}

func newPreciseTimer() (preciseTimer, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return preciseTimer{}, err
	}
	return preciseTimer{fd: fd, file: os.NewFile(uintptr(fd), "timer")}, nil
}

func (t preciseTimer) sleep(d time.Duration) error {
	if err := unix.TimerfdSettime(t.fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(d.Nanoseconds())}, nil); err != nil {
		return err
	}
	var expirations [8]byte
	_, err := t.file.Read(expirations[:])
	return err
}
