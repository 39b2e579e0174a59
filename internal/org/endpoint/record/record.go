// Package record stores endpoints: each one's sealed definition, its pasted OpenAPI
// document, and the report of how it has fared. It decides nothing about them.
//
// A [Record] carries the revision that it was read at. Its callers often contact a server
// between reading and saving, so [Store.Save] refuses a record that has changed meanwhile.
package record

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/org/audit"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A Record is an endpoint's row, without its report and its document, which can be large.
// The zero value stands for an endpoint that does not exist yet.
type Record struct {
	endpoint.Definition
	ID     string
	OrgID  string
	Source endpoint.Source
	Active bool // an admin's switch; see Unusable
	// Digest identifies the declaration of an endpoint from the config file. It is empty
	// for other endpoints, and for one that the file no longer declares.
	Digest string
	// Revision counts the saves. It is 0 until the first.
	Revision int64
	// Discovered says that the stored tools were found with this definition.
	Discovered bool
	CreatedAt  time.Time
}

// New returns the record of an endpoint that is switched on and not saved yet.
func New(orgID string, source endpoint.Source, params endpoint.Params) Record {
	return Record{
		Definition: endpoint.Definition{Params: params},
		ID:         db.NewID("ep"),
		OrgID:      orgID,
		Source:     source,
		Active:     true,
		CreatedAt:  db.Now(),
	}
}

// Lock returns the lock of every write to the endpoint's definition, report, tools or login.
func (r Record) Lock() db.Lock { return db.EndpointLock(r.ID) }

// IsNew reports whether the record had never been saved when it was read or made.
func (r Record) IsNew() bool { return r.Revision == 0 }

// Undeclared reports whether the endpoint came from the config file and is no longer in it.
func (r Record) Undeclared() bool { return r.Source == endpoint.FromConfig && r.Digest == "" }

// Unusable returns a fault that says why no run may call the endpoint now, or nil.
func (r Record) Unusable() error {
	switch {
	case r.Undeclared():
		return fault.Invalid("", "the endpoint %q is no longer declared in the config file", r.Name)
	case !r.Active:
		return fault.Invalid("", "the endpoint %q is switched off", r.Name)
	default:
		return nil
	}
}

// Conflict returns the fault for work that began with this record and found the endpoint
// changed when it came to save.
func (r Record) Conflict() error {
	return fault.Conflict("the endpoint %q was changed meanwhile; try again", r.Name)
}

// Audited returns the audit log's entry for an action on the endpoint.
func (r Record) Audited(action audit.Action) audit.Change {
	return audit.New(action, audit.Endpoint, r.ID, r.Name)
}

// Changes returns the log of the changes to the endpoint's tools.
func (r Record) Changes() toolchange.Source {
	return toolchange.Source{OrgID: r.OrgID, ID: r.ID, Name: r.Name}
}
