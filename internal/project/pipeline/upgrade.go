package pipeline

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// UpgradeOrigins brings the tasks of release 0.1 up to date. Each generated value
// gets its version and a record of what its prompt read, and a task that had failed
// only at generating a field again goes back to where it was.
func (s *Service) UpgradeOrigins(tx *db.Tx) error {
	defer s.forgetVersions() // a later upgrade may rewrite their prompts
	begun := func() *db.Query { return db.Select(selectTasks + `WHERE status <> 'pending'`) }
	for t, err := range s.walk(tx.Reader, begun) {
		if err == nil {
			err = s.upgradeTask(tx, t)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) forgetVersions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.compiled)
}

func (s *Service) upgradeTask(tx *db.Tx, t *task) error {
	for field := range t.Origins {
		if err := s.upgradeOrigin(tx.Reader, t, field); err != nil {
			return err
		}
	}
	if t.status == Failed && t.Redo != nil {
		b, err := scanBatch(tx.Row(selectBatches+`AND id = $1`, t.batchID))
		if err != nil {
			return err
		}
		t.reassess()
		t.redoFailure = "" // the batch has counted this failure
		if err := s.save(tx, b, t); err != nil {
			return err
		}
		return b.Save(tx)
	}
	_, err := tx.Exec(`UPDATE tasks SET progress = $2, flags = $3, field_versions = $4 WHERE id = $1`,
		t.id, db.JSON(&t.progress), t.flags(), t.versionTags())
	return err
}

// upgradeOrigin works out what a field's run read from the order of events.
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
	v, err := s.version(r, versionKey{t.version.pipelineID, from.Version})
	if err != nil {
		return err
	}
	from.Read = digests{}
	for _, name := range v.Field(field).Reads {
		if v.Field(name) == nil {
			continue
		}
		source := t.Origins[name]
		from.Read[name] = digestOf(t.values.Get(name))
		if source.RunID > from.RunID {
			from.Read[name] = "replaced" // which is no value's digest
		} else if source.corrected() {
			if since, err := correctedSince(r, t.id, name, field, began); err != nil {
				return err
			} else if since {
				from.Read[name] = digestOf(source.Original)
			}
		}
	}
	t.Origins[field] = from
	return nil
}

// correctedSince reports whether a person has corrected one field after a time, and
// nobody has corrected its reader then or later.
func correctedSince(r db.Reader, taskID, field, reader string, after time.Time) (since bool, err error) {
	answers, err := db.All(r, db.ScanJSON[Answer],
		`SELECT answer FROM assignments WHERE task_id = $1 AND status = 'submitted' AND updated_at > $2 ORDER BY id`, taskID, db.Time(&after))
	for _, answer := range answers {
		since = (since || answer.Fields[field] != nil) && answer.Fields[reader] == nil
	}
	return since, err
}
