package pipeline

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// UpgradeOrigins brings the tasks of release 0.1 up to date. Each generated value
// gets its version and a record of what its prompt read, and a task that had failed
// only at generating a field again goes back to where it was.
func (s *Service) UpgradeOrigins(tx *db.Tx) error {
	defer s.forgetVersions()
	begun := func() *db.Query { return db.Select(selectTasks + `WHERE status <> 'pending'`) }
	for t, err := range s.walkTasks(tx.Reader, begun) {
		if err != nil {
			return err
		}
		if err := s.upgradeTask(tx, t); err != nil {
			return err
		}
	}
	return nil
}

// upgradeTask leaves the time of the task's last change alone, unless its status may change.
func (s *Service) upgradeTask(tx *db.Tx, t *task) error {
	for field := range t.Origins {
		if err := s.upgradeOrigin(tx.Reader, t, field); err != nil {
			return err
		}
	}
	if t.status == Failed && t.Regenerating != nil {
		b, err := scanBatch(tx.Row(selectBatches+`AND id = $1`, t.batchID))
		if err != nil {
			return err
		}
		t.updateStatus()
		t.regenerationFailure = "" // the batch has counted this failure
		if err := s.saveTask(tx, b, t); err != nil {
			return err
		}
		return b.Save(tx)
	}
	_, err := tx.Exec(`UPDATE tasks SET progress = $2, flags = $3, field_versions = $4 WHERE id = $1`,
		t.id, db.JSON(&t.progress), t.flags(), t.versionTags())
	return err
}

// upgradeOrigin fills in the version and the digests of one field's origin.
func (s *Service) upgradeOrigin(r db.Reader, t *task, field string) error {
	from := t.Origins[field]
	var began time.Time
	err := r.Row(`SELECT version, created_at FROM generations WHERE run_id = $1`, from.RunID).Scan(&from.Version, db.Time(&began))
	if db.NoRows(err) {
		return nil // a person has corrected a value that no model gave
	}
	if err != nil {
		return err
	}
	v, err := s.loadVersion(r, versionKey{t.version.pipelineID, from.Version})
	if err != nil {
		return err
	}
	from.Read = digests{}
	for _, name := range v.Field(field).Reads {
		if v.Field(name) == nil {
			continue // it is an input
		}
		from.Read[name], err = t.digestAsRead(r, name, field, began)
		if err != nil {
			return err
		}
	}
	t.Origins[field] = from
	return nil
}

// digestAsRead works out from the order of events what value a field had when the run of
// its reader began, and returns the digest of that value.
func (t *task) digestAsRead(r db.Reader, field, reader string, began time.Time) (string, error) {
	from := t.Origins[field]
	if from.RunID > t.Origins[reader].RunID { // ids are in the order of time
		return "replaced", nil // that value is lost, and this is the digest of none
	}
	if from.isCorrected() {
		since, err := correctedSince(r, t.id, field, reader, began)
		if err != nil {
			return "", err
		}
		if since {
			return digestOf(from.Original), nil
		}
	}
	return digestOf(t.values.Get(field)), nil
}

// correctedSince reports whether a person has corrected one field after a time, and
// nobody has corrected its reader then or later.
func correctedSince(r db.Reader, taskID, field, reader string, after time.Time) (since bool, err error) {
	answers, err := db.All(r, db.ScanJSON[Answer],
		`SELECT answer FROM assignments WHERE task_id = $1 AND status = 'submitted' AND updated_at > $2 ORDER BY id`, taskID, db.Time(&after))
	for _, answer := range answers {
		if answer.Fields[reader] != nil {
			since = false
		} else if answer.Fields[field] != nil {
			since = true
		}
	}
	return since, err
}
