package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/project/run/journal"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// A fingerprint tells rows apart: by all their cells, and by their inputs alone.
type fingerprint [2][sha256.Size]byte

func (v *version) fingerprint(values, extra rawjson.Object) fingerprint {
	inputs := digestOfInputs(v.Inputs, values)
	return fingerprint{sha256.Sum256(append(inputs[:], extra.Encode()...)), inputs}
}

func digestOfInputs(inputs []graph.Input, values rawjson.Object) [sha256.Size]byte {
	var text []byte
	for _, in := range inputs {
		text = fmt.Appendf(text, "%q", rawjson.Canonical(string(values.Get(in.Name))))
	}
	return sha256.Sum256(text)
}

// An earlierRow is a task of a source's earlier batches that none has carried over.
type earlierRow struct {
	fingerprint
	taskIDs  []string // its ancestors', and last its own
	position int      // in the last batch, or 0 if it had left the file before that
	status   Status
	matched  bool
}

func (e *earlierRow) taskID() string { return e.taskIDs[len(e.taskIDs)-1] }

// A rowMatch pairs the rows of a file with those that it had before.
type rowMatch struct {
	same   []*earlierRow       // by the new row's index; nil if it is changed or new
	gone   map[int]*earlierRow // by position: the last batch's rows that are changed or left out
	shared int                 // rows that are not nil in same

	revises bool // a row that stands where a finished one did may be that row, changed
}

// mends reports whether the file has some of its earlier rows and some others, which may be the rest, mended.
func (m rowMatch) mends() bool { return m.shared > 0 && m.shared < len(m.same) }

// matchRows pairs rows that have the same cells and, of the others, those that have the same inputs.
func (s *Service) matchRows(ctx context.Context, last *taskBatch, v *version, u upload) (m rowMatch, err error) {
	earlier, err := s.earlierRows(ctx, last, v)
	if err != nil {
		return m, err
	}
	var now []fingerprint
	for row, err := range u.Rows() {
		if err != nil {
			return m, err
		}
		now = append(now, v.fingerprint(row.Inputs, row.Extra))
	}
	m = rowMatch{same: make([]*earlierRow, len(now)), gone: map[int]*earlierRow{}}
	for part := range len(fingerprint{}) {
		m.pair(now, earlier, part)
	}
	// A file that shares no row with a batch which has begun all its own may be the next
	// day's list under the same name. It does not take the place of rows that are under way.
	isAnotherList := m.shared == 0 && last.Counts.Pending == 0
	m.revises = !isAnotherList || last.Counts.Failed > 0
	for _, e := range earlier {
		goesOn := isAnotherList && e.status == InProgress
		if !e.matched && e.position > 0 && !goesOn {
			m.gone[e.position] = e
		}
	}
	return m, nil
}

func (m *rowMatch) pair(now []fingerprint, earlier []*earlierRow, part int) {
	unmatched := map[[sha256.Size]byte][]*earlierRow{}
	for _, e := range earlier {
		if !e.matched {
			unmatched[e.fingerprint[part]] = append(unmatched[e.fingerprint[part]], e)
		}
	}
	for i, row := range now {
		if equal := unmatched[row[part]]; m.same[i] == nil && len(equal) > 0 {
			m.same[i], equal[0].matched, unmatched[row[part]] = equal[0], true, equal[1:]
			m.shared++
		}
	}
}

// earlierRows returns the finished ones first: of two equal rows, the one that has been
// mended is not the one that worked. Rows that have left the file count only where rows write.
func (s *Service) earlierRows(ctx context.Context, last *taskBatch, v *version) ([]*earlierRow, error) {
	if err := s.finishCarryingOver(ctx, last); err != nil {
		return nil, err
	}
	var finished, others []*earlierRow
	for b := last; ; {
		for t, err := range s.each(ctx, b.PipelineID, TaskFilter{Batch: b.ID}) {
			if err != nil {
				return nil, err
			}
			e := &earlierRow{fingerprint: v.fingerprint(t.values, t.extra), taskIDs: t.lineOfTasks(), status: t.status}
			if b == last {
				e.position = t.position
			}
			switch {
			case t.Heir != "":
			case t.status == Finished:
				finished = append(finished, e)
			default:
				others = append(others, e)
			}
		}
		if b.Lineage.Continues == "" || !last.Lineage.Wrote {
			return slices.Concat(finished, others), nil
		}
		var err error
		if b, err = findBatch(s.DB.Read(ctx), b.Scope.ProjectID, b.Lineage.Continues); err != nil {
			return nil, err
		}
	}
}

// editedInPlace reports whether the changed rows stand just where those that are gone did.
func (m rowMatch) editedInPlace() bool {
	changed := 0
	for i, same := range m.same {
		if same == nil && m.gone[i+1] == nil {
			return false
		}
		if same == nil {
			changed++
		}
	}
	return changed == len(m.gone)
}

// heritages says what each new row takes over, by its position. With restart, none keeps its progress.
func (m rowMatch) heritages(r db.Reader, last *taskBatch, restart bool) (map[int]heritage, error) {
	inPlace, unsure := m.editedInPlace(), false
	if !inPlace {
		var err error
		if unsure, err = m.lostWrites(r, last); err != nil {
			return nil, err
		}
	}
	heritages := map[int]heritage{}
	for i, same := range m.same {
		switch position, was := i+1, m.gone[i+1]; {
		case same != nil:
			heritages[position] = heritage{From: same.taskID(), Restart: restart}
		case unsure:
			heritages[position] = heritage{Unsure: true}
		case inPlace && was.status != Finished:
			heritages[position] = heritage{From: was.taskID(), Restart: true}
		case inPlace && m.revises:
			heritages[position] = heritage{From: was.taskID(), Restart: true, Revised: true}
		}
	}
	return heritages, nil
}

// lostWrites reports whether an unfinished row that is gone has written. Any new row may be that one, mended.
func (m rowMatch) lostWrites(r db.Reader, last *taskBatch) (bool, error) {
	for _, e := range m.gone {
		for i := 0; i < len(e.taskIDs) && e.status != Finished; i++ {
			runIDs, err := r.Strings(`SELECT run_id FROM generations WHERE task_id = $1`, e.taskIDs[i])
			if err != nil {
				return false, err
			}
			if effects, err := journal.EffectsOf(r, last.Scope, runIDs); effects.Wrote || err != nil {
				return effects.Wrote, err
			}
		}
	}
	return false, nil
}
