package record

import (
	"fmt"

	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// ReadReport returns the endpoint's present report.
func (r Record) ReadReport(reader db.Reader) (report endpoint.Report, err error) {
	err = reader.Row(`SELECT report FROM endpoints WHERE id = $1`, r.ID).Scan(db.JSON(&report))
	return report, db.OrNotFound(err, "endpoint", r.ID)
}

// UpdateReport changes the endpoint's report. That makes no new revision.
func (r Record) UpdateReport(tx *db.Tx, update func(*endpoint.Report)) error {
	report, err := r.ReadReport(tx.Reader)
	if err != nil {
		return err
	}
	update(&report)
	_, err = tx.Exec(`UPDATE endpoints SET report = $2 WHERE id = $1`, r.ID, db.JSON(report))
	return err
}

// A Failure is something that went wrong with an endpoint, to be put in its report.
type Failure struct {
	In  endpoint.Activity
	Err error // with no secret in its text
	// OfServer says that a successful call would show that the failure is over. That is
	// not so of a failure to read a document or a list of tools.
	OfServer bool
}

const maxFailureChars = 2000

// Text returns the failure's message as the report will have it.
func (f Failure) Text() string { return fmt.Sprintf("%.*s", maxFailureChars, f.Err.Error()) }

// SetFailure makes f the endpoint's last failure.
func (r Record) SetFailure(tx *db.Tx, f Failure) error {
	return r.writeFailure(tx, endpoint.Failure{Error: f.Text(), FailedIn: f.In, FailedAt: db.Now()}, f.OfServer)
}

// ClearFailure notes that the endpoint works again.
func (r Record) ClearFailure(tx *db.Tx) error { return r.writeFailure(tx, endpoint.Failure{}, false) }

func (r Record) writeFailure(tx *db.Tx, failure endpoint.Failure, ofServer bool) error {
	if _, err := tx.Exec(`UPDATE endpoints SET server_failing = $2 WHERE id = $1`, r.ID, ofServer); err != nil {
		return err
	}
	return r.UpdateReport(tx, func(report *endpoint.Report) { report.Failure = failure })
}
