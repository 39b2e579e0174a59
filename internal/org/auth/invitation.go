package auth

import (
	"context"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const invitationLifetime = 7 * 24 * time.Hour

// An Invitation offers roles to whoever has its link. It can be accepted once.
type Invitation struct {
	ID        string    `json:"id"`
	Email     string    `json:"email"`
	Roles     []Grant   `json:"roles"`
	MadeBy    string    `json:"made_by" doc:"The id of a person or a token. Revoking that token withdraws it."`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// An InvitationDraft describes a new invitation.
type InvitationDraft struct {
	Email string  `json:"email"`
	Roles []Grant `json:"roles" doc:"An owner may give roles only in their own projects."`
}

// An offer is an invitation's row.
type offer struct {
	Invitation // without Roles
	orgID      string
	grants     grants
}

const selectOffers = `SELECT id, email, made_by, created_at, expires_at, org_id, roles FROM invitations WHERE expires_at > $1 `

func scanOffer(row db.Row) (o offer, err error) {
	err = row.Scan(&o.ID, &o.Email, &o.MadeBy, db.Time(&o.CreatedAt), db.Time(&o.ExpiresAt), &o.orgID, db.JSON(&o.grants))
	return o, err
}

func (o offer) invitation(names directory) Invitation {
	o.Roles = names.show(o.grants)
	return o.Invitation
}

// Invite makes an invitation, and returns it with its token, of which only a hash is stored.
func (s *Service) Invite(ctx context.Context, c Caller, draft InvitationDraft) (made Invitation, token string, err error) {
	now := db.Now()
	o := offer{Invitation: Invitation{ID: db.NewID("inv"), MadeBy: c.ID, CreatedAt: now, ExpiresAt: now.Add(invitationLifetime)}}
	if o.Email, err = checkedEmail(draft.Email); err != nil {
		return made, "", err
	}
	if len(draft.Roles) == 0 {
		return made, "", fault.Invalid("roles", "must hold at least one role")
	}
	token, hash := newSecret("")
	err = s.writeAs(ctx, c, func(tx *db.Tx, c Caller) (err error) {
		if o.grants, err = c.resolve(tx.Reader, draft.Roles); err != nil {
			return err
		}
		if !c.grants.holdIn(Owner, o.grants) {
			return fault.Under("roles", fault.Forbidden("you can invite only into projects that you own"))
		}
		if err := tx.DeleteExpired("invitations", "id", `expires_at <= $1`, db.Time(&now)); err != nil {
			return err
		}
		_, err = tx.Exec(`
			INSERT INTO invitations (id, org_id, person_id, made_by, email, roles, hash, created_at, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			o.ID, c.OrgID, c.personID, o.MadeBy, o.Email, db.JSON(o.grants), hash, db.Time(&now), db.Time(&o.ExpiresAt))
		if err != nil {
			return err
		}
		names, err := readDirectory(tx.Reader, c.OrgID)
		if err != nil {
			return err
		}
		made = o.invitation(names)
		return c.audit(tx, withRoles(audit.New(audit.Create, audit.Invitation, made.ID, made.Email), made.Roles))
	})
	return made, token, err
}

// Invitations lists, oldest first, the open invitations into projects that the caller may view.
func (s *Service) Invitations(ctx context.Context, c Caller, page db.Page) (db.List[Invitation], error) {
	names, err := readDirectory(s.db.Read(ctx), c.OrgID)
	if err != nil {
		return db.List[Invitation]{}, err
	}
	offers, err := db.All(s.db.Read(ctx), scanOffer, selectOffers+`AND org_id = $2 AND id > $3 ORDER BY id`, db.Time(new(db.Now())), c.OrgID, page.Cursor)
	var invitations []Invitation
	for _, o := range offers {
		if c.grants.holdIn(Viewer, o.grants) {
			invitations = append(invitations, o.invitation(names))
		}
	}
	return db.Paged(page, invitations, func(i Invitation) string { return i.ID }), err
}

// DeleteInvitation withdraws an invitation that the caller could have made.
func (s *Service) DeleteInvitation(ctx context.Context, c Caller, id string) error {
	return s.db.WriteLocked(ctx, db.OrgLock(c.OrgID), func(tx *db.Tx) error {
		o, err := scanOffer(tx.Row(selectOffers+`AND org_id = $2 AND id = $3`, db.Time(new(db.Now())), c.OrgID, id))
		switch {
		case err != nil:
			return db.OrNotFound(err, "invitation", id)
		case !c.grants.holdIn(Viewer, o.grants):
			return fault.NotFound("invitation", id)
		case !c.grants.holdIn(Owner, o.grants):
			return fault.Forbidden("you can withdraw only invitations into projects that you own")
		}
		return c.withdraw(tx, o)
	})
}

func (c Caller) withdraw(tx *db.Tx, o offer) error {
	if err := deleteOffer(tx, o.ID); err != nil {
		return err
	}
	return c.audit(tx, audit.New(audit.Delete, audit.Invitation, o.ID, o.Email))
}

func deleteOffer(tx *db.Tx, id string) error {
	_, err := tx.Exec(`DELETE FROM invitations WHERE id = $1`, id)
	return err
}

// withdrawInvitations withdraws those of the open invitations that rest on a person, or
// that a token has made, which these roles do not allow.
func (c Caller) withdrawInvitations(tx *db.Tx, makerID string, held grants) error {
	offers, err := db.All(tx.Reader, scanOffer, selectOffers+`AND $2 IN (person_id, made_by) ORDER BY id`, db.Time(new(db.Now())), makerID)
	for i := 0; i < len(offers) && err == nil; i++ {
		if !held.holdIn(Owner, offers[i].grants) {
			err = c.withdraw(tx, offers[i])
		}
	}
	return err
}
