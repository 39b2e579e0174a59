package login

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file keeps what a sign-in puts aside between two of its steps, which may be taken in
// different processes. An edit that ends the endpoint's logins removes all of that too.

// putAside stores a value, sealed, until it is taken or expires. A person has one at most for
// each endpoint: it replaces that of their earlier sign-in.
func (s *Service) putAside(tx *db.Tx, r record.Record, o Owner, id string, value any, expiry time.Time) error {
	sealed, err := s.Vault.SealJSON(id, value)
	if err != nil {
		return err
	}
	var loginID string
	if !o.IsNobody() {
		loginID = s.ID(r.ID, o)
	}
	_, err = tx.Exec(`DELETE FROM endpoint_sign_ins WHERE endpoint_id = $1 AND (expires_at < $2 OR login_id = NULLIF($3, ''))`,
		r.ID, db.Time(new(db.Now())), loginID)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`
		INSERT INTO endpoint_sign_ins (id, org_id, endpoint_id, pending, expires_at, login_id, member_id, project_id)
		VALUES ($1, $2, $3, $4, $5, $6, NULLIF($7, ''), NULLIF($8, ''))`,
		id, r.OrgID, r.ID, sealed, db.Time(&expiry), loginID, o.MemberID, o.ProjectID)
	return err
}

// writeAside calls apply under the lock of the endpoint that has put something aside under id,
// with its record as it is then. If there is none, it returns unknown.
func (s *Service) writeAside(ctx context.Context, id string, unknown error, apply func(*db.Tx, record.Record) error) error {
	var orgID, endpointID string
	err := s.DB.Read(ctx).Row(`SELECT org_id, endpoint_id FROM endpoint_sign_ins WHERE id = $1`, id).Scan(&orgID, &endpointID)
	if db.NoRows(err) {
		return unknown
	}
	if err != nil {
		return err
	}
	return s.Records.Write(ctx, orgID, endpointID, apply)
}

// take removes what is put aside under id, and decodes it into the value that target points
// to. If it is gone or has expired, the error is unknown.
func (s *Service) take(tx *db.Tx, id string, unknown error, target any) error {
	sealed, err := db.Column[[]byte](tx.Row(`DELETE FROM endpoint_sign_ins WHERE id = $1 AND expires_at >= $2 RETURNING pending`, id, db.Time(new(db.Now()))))
	if db.NoRows(err) {
		return unknown
	}
	if err != nil {
		return err
	}
	return s.Vault.OpenJSON(id, sealed, target)
}
