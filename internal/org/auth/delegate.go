package auth

import (
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

const maxReturnURLBytes = 2000

// IsDelegate reports whether the caller is a token that may act for an application's own users.
func (c Caller) IsDelegate() bool { return c.limits.Delegate }

// An Application is the holder of a delegate token, as its users' logins need to know it.
type Application struct {
	Name      string // of the token
	ReturnURL string // where a user's browser goes after a login; empty if none is set
}

// FindApplication returns the application that has a token. It is not found unless that token
// still works, is a delegate, and may start runs in the project.
func FindApplication(r db.Reader, tokenID, projectID string) (Application, error) {
	var c Caller
	err := r.Row(`
		SELECT t.name, t.roles, t.limits FROM tokens t JOIN projects p ON p.org_id = t.org_id
		WHERE t.id = $1 AND p.id = $2`, tokenID, projectID).Scan(&c.Name, db.JSON(&c.grants), db.JSON(&c.limits))
	if err != nil {
		return Application{}, db.OrNotFound(err, "application", tokenID)
	}
	if !c.IsDelegate() || !c.Holds(Runner, projectID) || !c.limits.lastsUntil(time.Now()) {
		return Application{}, fault.NotFound("application", tokenID)
	}
	return Application{Name: c.Name, ReturnURL: c.limits.ReturnURL}, nil
}

func (c Caller) mayDelegate() error {
	if !c.IsAdmin() {
		return fault.Forbidden("only an admin may set this")
	}
	return nil
}

// setDelegate guards both directions. A token that is no delegate uses the logins of the person
// from whom it descends, which a delegate must never reach.
func (c Caller) setDelegate(t *limitedToken, delegate bool) error {
	if !delegate && !t.limits().Delegate {
		return nil
	}
	if err := c.mayDelegate(); err != nil {
		return err
	}
	switch {
	case t.maker.Delegate && !delegate:
		return errInherited
	case t.maker.Delegate:
		return nil // it is one for as long as its maker is
	case delegate && c.IsLimited():
		return fault.Forbidden("a limited token cannot give what it lacks")
	case !delegate && c.IsDelegate():
		return fault.Forbidden("a delegate token cannot take this from another")
	}
	t.own.Delegate = delegate
	if !delegate {
		t.own.ReturnURL = ""
	}
	return nil
}

func (t *limitedToken) setReturnURL(address *string) error {
	inherited := t.maker.ReturnURL
	switch {
	case inherited != "" && (address == nil || *address != inherited):
		return errInherited
	case address == nil:
		t.own.ReturnURL = ""
		return nil
	case !t.limits().Delegate:
		return fault.Invalid("", "is only for a token that has delegate")
	}
	t.own.ReturnURL = *address
	return validateReturnURL(*address)
}

func validateReturnURL(address string) error {
	if len(address) > maxReturnURLBytes {
		return fault.Invalid("", "is longer than %d bytes", maxReturnURLBytes)
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.Contains(address, "#") {
		return fault.Invalid("", "must be an absolute URL, with no user name and no #")
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	isLocal := u.Hostname() == "localhost" || ip.IsLoopback()
	if u.Scheme == "https" || (u.Scheme == "http" && isLocal) {
		return nil
	}
	return fault.Invalid("", "must use https, unless it is on localhost")
}
