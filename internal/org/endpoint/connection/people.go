package connection

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file is for endpoints that take each person's own login. Each person has a Conn of
// their own, and so their own MCP session. The endpoint's shared Conn has no login, and
// stands in for whoever has none: it sends nothing, and fails as tool.SignedOut.

// These bound the connections of people that one process keeps, for all endpoints together.
// A person whose connection has been closed gets another with their next call.
const (
	maxOwnConns = 500
	ownConnIdle = 10 * time.Minute
)

// An ownConn is one person's connection to an endpoint.
type ownConn struct {
	*Conn
	serial   string // of the login that it was made for
	lastUsed time.Time
	idle     *time.Timer // closes it
}

// forOwner returns the connection that has a person's login, given the endpoint's shared one.
// Its error is that of login.Service.Serial.
func (p *Pool) forOwner(ctx context.Context, shared *Conn, owner login.Owner) (*Conn, error) {
	r := shared.record
	if !r.Auth.PerPerson {
		return shared, nil
	}
	// The database is asked each time, as the person may have connected again in another process.
	serial, err := p.Logins.Serial(p.DB.Read(ctx), r, owner)
	if err != nil || serial == "" {
		return shared, err
	}
	c := p.useOwn(p.Logins.ID(r.ID, owner), serial, r.Revision, func() *Conn { return p.newConn(r, p.Logins.StoredFor(r, owner, serial)) })
	c.serverFailing.Store(shared.serverFailing.Load())
	return c, nil
}

// useOwn returns the connection of a person's login. It calls connect unless the pool has one
// for that serial and that revision of the endpoint.
func (p *Pool) useOwn(id, serial string, revision int64, connect func() *Conn) *Conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	own := p.own[id]
	if own == nil || own.serial != serial || own.record.Revision != revision {
		own = p.addOwn(id, connect(), serial)
	}
	own.lastUsed = time.Now()
	own.idle.Reset(ownConnIdle)
	return own.Conn
}

// addOwn puts a person's connection into the pool, in place of their earlier one or, if the
// pool is full, of the one that was used least recently. The caller holds p.mu.
func (p *Pool) addOwn(id string, c *Conn, serial string) *ownConn {
	p.retireOwn(id)
	if len(p.own) >= maxOwnConns {
		p.retireOwn(p.leastRecentlyUsed())
	}
	own := &ownConn{Conn: c, serial: serial}
	own.idle = time.AfterFunc(ownConnIdle, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.own[id] == own {
			p.retireOwn(id)
		}
	})
	if p.own == nil {
		p.own = map[string]*ownConn{}
	}
	p.own[id] = own
	return own
}

func (p *Pool) leastRecentlyUsed() (oldest string) {
	for id, own := range p.own {
		if oldest == "" || own.lastUsed.Before(p.own[oldest].lastUsed) {
			oldest = id
		}
	}
	return oldest
}

// retireOwn is retire for the connection of a person's login. The caller holds p.mu.
func (p *Pool) retireOwn(id string) {
	if own := p.own[id]; own != nil {
		delete(p.own, id)
		own.idle.Stop()
		p.closing.Go(own.close)
	}
}

// DisconnectOwnAfter is DisconnectAfter for one person's connection.
func (p *Pool) DisconnectOwnAfter(tx *db.Tx, endpointID string, owner login.Owner) {
	tx.AfterCommit(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.retireOwn(p.Logins.ID(endpointID, owner))
	})
}
