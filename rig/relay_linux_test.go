package rig

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"sync/atomic"
)

const lostCommits = "commits whose reply was lost"

// A relay is the network between Toolroom and PostgreSQL. When it is faulty it cuts
// connections in place of a reply, so that what was asked is done, and nobody knows it.
type relay struct {
	net.Listener
	ledger *ledger
	faulty atomic.Bool
}

func (r *rig) newRelay() *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { listener.Close() })
	return &relay{Listener: listener, ledger: r.ledger}
}

func (y *relay) serve(server string) {
	for {
		client, err := y.Accept()
		if err != nil {
			return
		}
		go y.connect(client, server)
	}
}

func (y *relay) connect(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	for reply := make([]byte, 32<<10); ; {
		n, err := server.Read(reply)
		if err != nil || y.loses(reply[:n]) {
			return
		}
		if _, err := client.Write(reply[:n]); err != nil {
			return
		}
	}
}

func (y *relay) loses(reply []byte) bool {
	switch {
	case !y.faulty.Load():
		return false
	case !bytes.Contains(reply, []byte("COMMIT\x00")):
		return rand.N(100) == 0
	case rand.N(3) > 0:
		return false
	}
	y.ledger.count(lostCommits)
	return true
}
