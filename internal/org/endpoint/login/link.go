package login

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// This file has the links by which people come to connect. A link only says who is to connect
// to what, and proves nothing: a member also has to be signed in, and an application has to
// confirm who its user was. It is sealed and not stored, so a new one costs no write.

// linkTime is how long a link can be used.
const linkTime = 15 * time.Minute

// linkSeal stands in for a row's id when a link is sealed.
const linkSeal = "login link"

// A Link leads one person to the page where they connect to one endpoint.
type Link struct {
	URL       string    `json:"login_url" doc:"Open this in the person's browser. It works once."`
	ExpiresAt time.Time `json:"expires_at"`
}

// A ticket is what a link holds.
type ticket struct {
	ID         string    `json:"id"`
	OrgID      string    `json:"org"`
	EndpointID string    `json:"endpoint"`
	Owner      Owner     `json:"owner"`
	TokenID    string    `json:"token,omitzero"` // the delegate token to whose application its user returns
	Expiry     time.Time `json:"expiry"`
}

// NewLink returns a link for the scope's person. If that is an application's user, the scope's
// caller must be a delegate token.
func (s *Service) NewLink(scope auth.Scope, r record.Record) (Link, error) {
	t := ticket{ID: rand.Text(), OrgID: r.OrgID, EndpointID: r.ID, Owner: OwnerIn(scope), Expiry: db.Now().Add(linkTime)}
	if err := requireConnectable(r, t.Owner); err != nil {
		return Link{}, err
	}
	if t.Owner.User != "" {
		t.TokenID = scope.CallerID
	}
	sealed, err := s.Vault.SealJSON(linkSeal, t)
	// The ticket follows #, so that no log of requests gets it, and no preview of the link uses it up.
	return Link{URL: s.PageURL + "#" + base64.RawURLEncoding.EncodeToString(sealed), ExpiresAt: t.Expiry}, err
}

// A Visitor is the browser in which someone connects.
type Visitor struct {
	MemberID string // of the person who is signed in there, if anyone is
	Browser  string // a secret that only this browser has, in a cookie
}

// A visit is a link that its visitor may use, with what it refers to.
type visit struct {
	ticket
	record      record.Record
	application auth.Application // zero for a member's link
}

var (
	errBadLink  = fault.New(fault.KindNotFound, "this link is incomplete, or no longer valid; get a new one where you got it")
	errOldLink  = fault.New(fault.KindNotFound, "this link has expired; get a new one where you got it")
	errUsedLink = fault.New(fault.KindNotFound, "this link has been used; if you are not connected yet, get a new one where you got it")
)

// open returns what a link is for, and does not use it up. text is the part that follows #.
func (s *Service) open(reader db.Reader, text string, by Visitor) (v visit, err error) {
	sealed, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || s.Vault.OpenJSON(linkSeal, sealed, &v.ticket) != nil {
		return v, errBadLink
	}
	if db.Now().After(v.Expiry) {
		return v, errOldLink
	}
	spent, err := db.Column[bool](reader.Row(`SELECT EXISTS (SELECT 1 FROM spent_login_links WHERE id = $1)`, v.ID))
	switch {
	case err != nil:
		return v, err
	case spent:
		return v, errUsedLink
	case v.Owner.User != "":
		v.application, err = findApplication(reader, v.TokenID, v.Owner.ProjectID)
	case by.MemberID == "":
		err = fault.New(fault.KindUnauthorized, "sign in to Toolroom to use this link")
	case by.MemberID != v.Owner.MemberID:
		err = fault.Forbidden("this link is for another person than the one who is signed in")
	}
	if err != nil {
		return v, err
	}
	if v.record, err = s.Records.Find(reader, v.OrgID, v.EndpointID); err != nil {
		return v, err
	}
	return v, requireConnectable(v.record, v.Owner)
}

// findApplication returns the application of a delegate token, if a user can return to it.
func findApplication(reader db.Reader, tokenID, projectID string) (auth.Application, error) {
	application, err := auth.FindApplication(reader, tokenID, projectID)
	switch {
	case fault.Is(err, fault.KindNotFound):
		return application, errBadLink
	case err == nil && application.ReturnURL == "":
		return application, fault.Conflict("there is no way back to the application; an admin has to give its token %q a return_url", application.Name)
	default:
		return application, err
	}
}

// spend uses a link up, or fails if another request has.
func (t ticket) spend(tx *db.Tx) error {
	// A row outlasts its link, so that a process whose clock is behind still finds it.
	if _, err := tx.Exec(`DELETE FROM spent_login_links WHERE endpoint_id = $1 AND expires_at < $2`, t.EndpointID, db.Time(new(db.Now().Add(-linkTime)))); err != nil {
		return err
	}
	return tx.ExecOr(errUsedLink, `INSERT INTO spent_login_links (id, endpoint_id, expires_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		t.ID, t.EndpointID, db.Time(&t.Expiry))
}

// A LinkPreview tells the visitor of a link what they are about to do.
type LinkPreview struct {
	Destination
	Application string    `json:"application,omitzero"  doc:"For an application's user: the name of its token."`
	OnBehalfOf  string    `json:"on_behalf_of,omitzero" doc:"And its name for the user."`
	ExpiresAt   time.Time `json:"expires_at"`
}

// PreviewLink returns what a link is for, and changes nothing. It refuses whatever link UseLink would.
func (s *Service) PreviewLink(ctx context.Context, text string, by Visitor) (LinkPreview, error) {
	v, err := s.open(s.DB.Read(ctx), text, by)
	if err != nil {
		return LinkPreview{}, err
	}
	return LinkPreview{Destination: destinationOf(v.record), Application: v.application.Name, OnBehalfOf: v.Owner.User, ExpiresAt: v.Expiry}, nil
}

// An Outcome is where a step of connecting has led.
type Outcome struct {
	Record record.Record
	Owner  Owner // nobody, if the login is the endpoint's one
	// RedirectURL is where the browser goes on: to the authorization server, or back to the
	// application. If it is empty, the login is stored.
	RedirectURL string
}

// UseLink uses a link up, to begin an OAuth sign-in or to take the person's key. After an
// error, such as a fault of the key, the link is still good.
func (s *Service) UseLink(ctx context.Context, text string, by Visitor, key endpoint.Key) (Outcome, error) {
	v, err := s.open(s.DB.Read(ctx), text, by)
	if err != nil {
		return Outcome{}, err
	}
	r := v.record
	outcome := Outcome{Record: r, Owner: v.Owner}
	if r.Auth.Type == endpoint.OAuth && key == (endpoint.Key{}) {
		signIn, err := s.beginSignIn(ctx, r, s.newBinding(v.Owner, by, v.TokenID), v.spend)
		outcome.RedirectURL = signIn.AuthorizationURL
		return outcome, err
	}
	if key, err = r.Auth.NormalizeKey(key); err != nil {
		return Outcome{}, err
	}
	err = s.writeFor(ctx, r, func(tx *db.Tx) (err error) {
		if err := v.spend(tx); err != nil {
			return err
		}
		outcome.RedirectURL, err = s.connectOrAsk(tx, r, v.Owner, v.TokenID, login{Key: key})
		return err
	})
	return outcome, err
}

// SetKey stores a person's key. Its caller vouches for who they are.
func (s *Service) SetKey(ctx context.Context, r record.Record, o Owner, key endpoint.Key) (Connection, error) {
	if err := requireConnectable(r, o); err != nil {
		return Connection{}, err
	}
	key, err := r.Auth.NormalizeKey(key)
	if err != nil {
		return Connection{}, err
	}
	if err := s.writeFor(ctx, r, func(tx *db.Tx) error { return s.connect(tx, r, o, login{Key: key}) }); err != nil {
		return Connection{}, err
	}
	return s.connectionOf(s.DB.Read(ctx), r, o)
}
