package login

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file shows people's own logins, without their secrets.

// A Destination is an endpoint, as someone needs to know it who is to give it their login.
type Destination struct {
	EndpointID    string            `json:"endpoint_id"`
	Endpoint      string            `json:"endpoint"       doc:"Its name."`
	Origin        string            `json:"origin"         doc:"The only place that the login is sent to."`
	Type          endpoint.AuthType `json:"type"           enum:"api_key,bearer,basic,oauth"`
	TakesUsername bool              `json:"takes_username" doc:"A key for it has a username."`
}

func destinationOf(r record.Record) Destination {
	return Destination{EndpointID: r.ID, Endpoint: r.Name, Origin: r.Origin(), Type: r.Auth.Type, TakesUsername: r.Auth.TakesUsername()}
}

// A ConnectionStatus says whether a person has a login that works.
type ConnectionStatus string

// The statuses.
const (
	NotConnected ConnectionStatus = "not_connected"
	Connected    ConnectionStatus = "connected"
	Refused      ConnectionStatus = "refused" // by the server, so the person has to connect again
)

// A ConnectionState is how one person's login stands.
type ConnectionState struct {
	Status      ConnectionStatus `json:"status"                enum:"not_connected,connected,refused"`
	Error       string           `json:"error,omitzero"        doc:"With refused: why the person has to connect again."`
	ConnectedAt time.Time        `json:"connected_at,omitzero"`
}

// A Connection is an endpoint that takes each person's own login, and how one person's stands.
type Connection struct {
	Destination
	ConnectionState
	Unusable bool `json:"unusable,omitzero" doc:"The endpoint is switched off, or no longer for this person. It is listed so that their login can be removed."`
}

// connectionOf returns how a person's login for an endpoint stands.
func (s *Service) connectionOf(reader db.Reader, r record.Record, o Owner) (Connection, error) {
	c := Connection{Destination: destinationOf(r)}
	id := s.ID(r.ID, o)
	var sealed []byte
	err := reader.Row(`SELECT login, connected_at FROM person_logins WHERE id = $1`, id).Scan(&sealed, db.Time(&c.ConnectedAt))
	if db.NoRows(err) {
		c.Status = NotConnected
		return c, nil
	}
	if err != nil {
		return c, err
	}
	err = s.readState(id, sealed, &c.ConnectionState)
	return c, err
}

func (s *Service) readState(id string, sealed []byte, state *ConnectionState) error {
	var l login
	err := s.Vault.OpenJSON(id, sealed, &l)
	state.Status, state.Error = Connected, l.Problem
	if !l.connected() {
		state.Status = Refused
	}
	return err
}

// Connections returns a page of the endpoints that take each person's own login, by name,
// with how one person's stands. It has those that are switched on and that mayUse allows, and
// any other at which the person still has a login.
func (s *Service) Connections(ctx context.Context, orgID string, o Owner, mayUse func(record.Record) bool, page db.Page) (list db.List[Connection], err error) {
	records, err := s.Records.All(s.DB.Read(ctx), orgID)
	if err != nil {
		return list, err
	}
	var found []Connection
	for _, r := range records {
		if !r.Auth.PerPerson || r.Name <= page.Cursor {
			continue
		}
		c, err := s.connectionOf(s.DB.Read(ctx), r, o)
		if err != nil {
			return list, err
		}
		c.Unusable = r.Unusable() != nil || !mayUse(r)
		if !c.Unusable || c.Status != NotConnected {
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b Connection) int { return strings.Compare(a.Endpoint, b.Endpoint) }) // as the cursor compares
	return db.Paged(page, found, func(c Connection) string { return c.Endpoint }), nil
}

// A ConnectedPerson is someone who has a login for an endpoint, as an admin sees them.
type ConnectedPerson struct {
	ID         string         `json:"id"`
	Member     *auth.Identity `json:"member,omitzero"       doc:"Absent for an application's user."`
	OnBehalfOf string         `json:"on_behalf_of,omitzero" doc:"The application's name for its user."`
	Project    string         `json:"project,omitzero"      doc:"The name of that user's project."`
	ConnectionState
}

// ConnectedPeople returns a page of those who have a login for an endpoint.
func (s *Service) ConnectedPeople(ctx context.Context, orgID, ref string, page db.Page) (list db.List[ConnectedPerson], err error) {
	r, err := s.Records.LookUp(ctx, orgID, ref)
	if err != nil {
		return list, err
	}
	people, err := db.All(s.DB.Read(ctx), s.scanConnected, `
		SELECT l.id, COALESCE(m.id, ''), COALESCE(m.name, ''), COALESCE(m.email, ''), l.on_behalf_of, COALESCE(p.name, ''), l.login, l.connected_at
		FROM person_logins l LEFT JOIN people m ON m.id = l.member_id LEFT JOIN projects p ON p.id = l.project_id
		WHERE l.endpoint_id = $1 AND l.id > $2
		ORDER BY l.id LIMIT $3`, r.ID, page.Cursor, page.Fetch())
	return db.Paged(page, people, func(p ConnectedPerson) string { return p.ID }), err
}

func (s *Service) scanConnected(row db.Row) (p ConnectedPerson, err error) {
	var member auth.Identity
	var sealed []byte
	if err := row.Scan(&p.ID, &member.ID, &member.Name, &member.Email, &p.OnBehalfOf, &p.Project, &sealed, db.Time(&p.ConnectedAt)); err != nil {
		return p, err
	}
	if member.ID != "" {
		p.Member = &member
	}
	err = s.readState(p.ID, sealed, &p.ConnectionState)
	return p, err
}

// FindOwner returns whose login for an endpoint has that id.
func (s *Service) FindOwner(ctx context.Context, orgID, ref, id string) (o Owner, err error) {
	r, err := s.Records.LookUp(ctx, orgID, ref)
	if err != nil {
		return o, err
	}
	err = s.DB.Read(ctx).Row(`SELECT COALESCE(member_id, ''), COALESCE(project_id, ''), on_behalf_of FROM person_logins WHERE endpoint_id = $1 AND id = $2`,
		r.ID, id).Scan(&o.MemberID, &o.ProjectID, &o.User)
	return o, db.OrNotFound(err, "connection", id)
}

// IsConnectable reports whether a person can give an endpoint a login of their own.
func IsConnectable(r record.Record, o Owner) bool { return requireConnectable(r, o) == nil }

// requireConnectable refuses an endpoint to which a person cannot give a login of their own.
func requireConnectable(r record.Record, o Owner) error {
	switch {
	case o.IsNobody():
		return fault.Forbidden("this request acts for nobody")
	case o.ProjectID != "" && !r.Allows(o.ProjectID):
		return fault.NotFound("endpoint", r.Name)
	case !r.Auth.PerPerson:
		return fault.Conflict("%s does not take a login for each person", r.Name)
	case r.Origin() == "":
		return fault.Conflict("%s has no url yet, so it is not known where a login would be sent; an admin has to give it one", r.Name)
	default:
		return nil
	}
}
