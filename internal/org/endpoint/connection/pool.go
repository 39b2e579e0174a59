// Package connection talks to the servers behind endpoints. It discovers their tools, calls
// them, and diagnoses why one cannot be reached.
//
// A [Pool] keeps one [Conn] for each endpoint in use, and replaces it when the endpoint
// changes. Where each person has their own login, each has their own Conn too.
//
// Everything that a Conn sends goes through its transport, which adds the
// credentials for the endpoint's own origin only. Everything that comes back has those
// secrets redacted before it leaves this package. What an attempt shows of the server's
// health is noted in the endpoint's report.
package connection

import (
	"context"
	"net/http"
	"sync"

	"github.com/toolroom-dev/toolroom/internal/base/pool"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/platform"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/login"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/cluster"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Pool keeps this process's connections to endpoints. It must not be copied after its
// first use.
type Pool struct {
	DB       *db.DB
	Cluster  *cluster.Cluster
	Records  *record.Store
	Logins   *login.Service
	Client   *http.Client // from egress, which holds it to the outbound rules
	Platform *platform.Tools
	Schemas  *tool.Compiler
	Limits   endpoint.Limits

	closing sync.WaitGroup // the connections that wait for their calls to end

	mu    sync.Mutex
	conns map[string]*Conn    // by endpoint id
	own   map[string]*ownConn // by the id of a person's login
}

// get returns the shared connection of an endpoint's present revision. It asks the database
// each time, as another process may have changed the endpoint.
func (p *Pool) get(ctx context.Context, orgID, id string) (*Conn, error) {
	status, err := record.ReadStatus(p.DB.Read(ctx), orgID, id)
	if err != nil {
		return nil, err
	}
	// The record is read under the lock, so that a change which commits meanwhile finds
	// the new connection in the map, and retires it.
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.conns[id]
	if c == nil || c.record.Revision < status.Revision {
		r, err := p.Records.Find(p.DB.Read(ctx), orgID, id)
		if err != nil {
			return nil, err
		}
		p.retire(id)
		c = p.newConn(r, p.Logins.Stored(r))
		c.quota = p.Cluster.Quota(r.ID, r.MaxConcurrency, r.RequestsPerMinute)
		if p.conns == nil {
			p.conns = map[string]*Conn{}
		}
		p.conns[id] = c
	}
	c.serverFailing.Store(status.ServerFailing)
	return c, nil
}

// ForAdmin returns the connection to an endpoint even if it is switched off, so that an admin
// can look into it. One that the config file no longer declares is refused: its command
// must not be started again. With per_person it has the admin's own login, if they have one.
func (p *Pool) ForAdmin(ctx context.Context, r record.Record, admin auth.Principal) (*Conn, error) {
	if r.Undeclared() {
		return nil, r.Unusable()
	}
	shared, err := p.get(ctx, r.OrgID, r.ID)
	if err != nil || admin.MemberID == "" {
		return shared, err
	}
	return p.forOwner(ctx, shared, login.Owner{Principal: admin})
}

// DisconnectAfter ends this process's connection to an endpoint once tx commits. It belongs
// in each write that changes or deletes one, so that sessions and processes end at once.
// Calls in progress finish first.
func (p *Pool) DisconnectAfter(tx *db.Tx, endpointID string) {
	tx.AfterCommit(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.retire(endpointID)
	})
}

// retire takes an endpoint's connections out of the pool, and closes each once its calls have
// ended. The caller holds p.mu.
func (p *Pool) retire(id string) {
	for loginID, own := range p.own {
		if own.record.ID == id {
			p.retireOwn(loginID)
		}
	}
	if c := p.conns[id]; c != nil {
		delete(p.conns, id)
		p.closing.Go(c.close)
	}
}

// Close ends every session and process, and waits until they are gone.
func (p *Pool) Close() error {
	p.mu.Lock()
	for id := range p.conns {
		p.retire(id)
	}
	for loginID := range p.own { // whose endpoint was retired while they were being made
		p.retireOwn(loginID)
	}
	p.mu.Unlock()
	p.closing.Wait()
	return nil
}

// Quota returns what limits the calls to an endpoint. It is nil if the endpoint cannot be
// read, and then the call itself will say why.
func (p *Pool) Quota(ctx context.Context, orgID, id string) *pool.Pool {
	c, err := p.get(ctx, orgID, id)
	if err != nil {
		return nil
	}
	return c.quota
}
