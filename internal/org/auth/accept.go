package auth

import (
	"context"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// An InvitationPreview is what the holder of a link is told before accepting it.
type InvitationPreview struct {
	Invitation
	Org        string `json:"org"         doc:"The org's name."`
	HasAccount bool   `json:"has_account" doc:"Accepting then takes that account's password, and no name."`
}

// An Acceptance takes up an invitation.
type Acceptance struct {
	Token    string `json:"token"`
	Name     string `json:"name,omitzero" doc:"Required for a new account."`
	Password string `json:"password"      doc:"A new one of 8 to 256 characters, or that of the account which the email has."`
}

func invitationGone() error {
	return fault.New(fault.KindNotFound, "this invitation is unknown, used, withdrawn or too old; ask for a new one")
}

// PreviewInvitation describes the invitation that has a token.
func (s *Service) PreviewInvitation(ctx context.Context, token string) (InvitationPreview, error) {
	_, preview, err := openOffer(s.db.Read(ctx), token)
	return preview, err
}

func openOffer(r db.Reader, token string) (o offer, preview InvitationPreview, err error) {
	o, err = scanOffer(r.Row(selectOffers+`AND hash = $2`, db.Time(new(db.Now())), hashSecret(token)))
	if db.NoRows(err) {
		err = invitationGone()
	}
	if err != nil {
		return o, preview, err
	}
	names, err := readDirectory(r, o.orgID)
	if err != nil {
		return o, preview, err
	}
	a, err := accountOf(r, o.Email)
	if err != nil {
		return o, preview, err
	}
	preview = InvitationPreview{Invitation: o.invitation(names), HasAccount: a.orgID == o.orgID}
	preview.Org, err = orgName(r, o.orgID)
	return o, preview, err
}

// Accept uses up an invitation and signs its holder in. Whoever made it has seen
// its link, so for an account that exists the link proves nothing: the password does.
func (s *Service) Accept(ctx context.Context, client string, given Acceptance) (in SignIn, err error) {
	o, preview, err := openOffer(s.db.Read(ctx), given.Token)
	if err != nil {
		return in, err
	}
	var a account
	if preview.HasAccount {
		a, err = s.prove(ctx, client, o.Email, given.Password, fault.Invalid("password", "is not that of the account which %s has", o.Email))
	} else {
		a, err = s.newAccount(ctx, o.orgID, o.Email, given.Name, given.Password)
	}
	if err != nil {
		return in, err
	}
	err = s.db.WriteLocked(ctx, db.OrgLock(o.orgID), func(tx *db.Tx) error {
		if !preview.HasAccount {
			if err := a.insert(tx); err != nil {
				return err
			}
		}
		if err := redeem(tx, given.Token, a.ID); err != nil {
			return err
		}
		if in, err = a.startSession(tx); err != nil {
			return err
		}
		return in.audit(tx, withRoles(audit.New(audit.Accept, audit.Invitation, o.ID, o.Email), preview.Roles))
	})
	return in, err
}

// redeem gives a person what an invitation offers as of this write, and uses it up.
func redeem(tx *db.Tx, token, personID string) error {
	o, _, err := openOffer(tx.Reader, token)
	if err != nil {
		return err
	}
	a, err := findAccount(tx.Reader, o.orgID, personID)
	if err != nil {
		return err
	}
	a.grants = slices.Concat(a.grants, o.grants).tidy()
	if err := a.saveGrants(tx); err != nil {
		return err
	}
	return deleteOffer(tx, o.ID)
}
