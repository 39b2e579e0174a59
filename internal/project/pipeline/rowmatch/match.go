// Package rowmatch works out which rows of an uploaded file have been uploaded before.
//
// Rows have no ids, and between two uploads a person may edit, add, remove and reorder
// them. [New] pairs the rows that are unchanged. [Match.Links] then says of each other row
// whether it is new or an edit of an earlier one, or that this cannot be told. The answer
// decides whether a write could be sent twice, so it errs toward not knowing.
//
// The package reads no storage. Package pipeline gives it the rows, and acts on the links.
package rowmatch

import (
	"slices"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
)

// An EarlierRow is a row of an earlier upload, as its latest task has it.
type EarlierRow struct {
	Fingerprint Fingerprint
	// TaskIDs are those of all the tasks that the row has had, oldest first. There is at least one.
	TaskIDs []string
	// Position is its place in the last upload, from 1, or 0 if it had left the file before that.
	Position int
	Status   batch.ItemStatus
}

func (e *EarlierRow) taskID() string { return e.TaskIDs[len(e.TaskIDs)-1] }

func (e *EarlierRow) isFinished() bool { return e.Status == batch.ItemFinished }

// A Match pairs the rows of a file with those that it had before.
type Match struct {
	same   []*EarlierRow       // by the index of the file's row; nil if that is edited or new
	shared int                 // how many of those are not nil
	gone   map[int]*EarlierRow // by position: the last upload's rows that are edited or left out

	// revises says that a row which stands where a finished one did is taken for that row, changed.
	revises bool
}

// New pairs the rows that have all their cells in common and then, of the others, those
// that have the same inputs. Equal rows are paired one to one, in their order. last has the
// counts of the last upload's batch.
func New(file []Fingerprint, earlier []EarlierRow, last batch.Counts) Match {
	m := Match{same: make([]*EarlierRow, len(file)), gone: map[int]*EarlierRow{}}
	unpaired := finishedFirst(earlier)
	unpaired = m.pair(file, unpaired, func(f Fingerprint) Digest { return f.allCells })
	unpaired = m.pair(file, unpaired, func(f Fingerprint) Digest { return f.inputs })

	// A file that shares no row with a batch which has begun all its own may be the next
	// day's list under the same name. It does not take the place of rows that are under way.
	isAnotherList := m.shared == 0 && last.Pending == 0
	m.revises = !isAnotherList || last.Failed > 0
	for _, e := range unpaired {
		goesOn := isAnotherList && e.Status == batch.ItemInProgress
		if e.Position > 0 && !goesOn {
			m.gone[e.Position] = e
		}
	}
	return m
}

// finishedFirst orders rows for pairing. If one of two equal rows has been edited, that is
// more likely the one that had not finished.
func finishedFirst(earlier []EarlierRow) []*EarlierRow {
	var finished, others []*EarlierRow
	for i := range earlier {
		if e := &earlier[i]; e.isFinished() {
			finished = append(finished, e)
		} else {
			others = append(others, e)
		}
	}
	return append(finished, others...)
}

// pair gives each row of the file that is still alone the first candidate with the same key.
// It returns the candidates that are left.
func (m *Match) pair(file []Fingerprint, candidates []*EarlierRow, key func(Fingerprint) Digest) []*EarlierRow {
	byKey := map[Digest][]*EarlierRow{}
	for _, e := range candidates {
		byKey[key(e.Fingerprint)] = append(byKey[key(e.Fingerprint)], e)
	}
	paired := map[*EarlierRow]bool{}
	for i, row := range file {
		equal := byKey[key(row)]
		if m.same[i] != nil || len(equal) == 0 {
			continue
		}
		m.same[i] = equal[0]
		m.shared++
		paired[equal[0]] = true
		byKey[key(row)] = equal[1:]
	}
	return slices.DeleteFunc(candidates, func(e *EarlierRow) bool { return paired[e] })
}

// HasEdits reports whether the file has some of its earlier rows and also some others,
// which may then be edits of the earlier rows that it lacks.
func (m Match) HasEdits() bool { return m.shared > 0 && m.shared < len(m.same) }

// A Kind says how a row of the file is related to the earlier ones.
type Kind string

// The kinds of link.
const (
	Same    Kind = "same"    // it has the inputs of an earlier row
	Edited  Kind = "edited"  // it is an edit of a row that had not finished
	Revised Kind = "revised" // it is an edit of a row that had finished
	Unsure  Kind = "unsure"  // it may be an edit of an unfinished row that has written
)

// A Link relates one row of the file to the earlier ones.
type Link struct {
	Kind   Kind
	TaskID string // of the earlier row's latest task; empty if the kind is Unsure
}

// Links returns a link for each row of the file that is not simply new, by its position
// from 1. An edit is recognized only if all the changed rows stand just where the missing
// ones did. Otherwise Links asks hasWritten about the tasks of the missing rows, and its
// error is the only one that Links returns.
func (m Match) Links(hasWritten func(taskID string) (bool, error)) (map[int]Link, error) {
	inPlace := m.isEditedInPlace()
	var unsure bool
	if !inPlace {
		var err error
		unsure, err = m.lacksRowThatWrote(hasWritten)
		if err != nil {
			return nil, err
		}
	}
	links := map[int]Link{}
	for i, same := range m.same {
		position := i + 1
		replaced := m.gone[position]
		switch {
		case same != nil:
			links[position] = Link{Same, same.taskID()}
		case unsure:
			links[position] = Link{Kind: Unsure}
		case inPlace && !replaced.isFinished():
			links[position] = Link{Edited, replaced.taskID()}
		case inPlace && m.revises:
			links[position] = Link{Revised, replaced.taskID()}
		}
	}
	return links, nil
}

// isEditedInPlace reports whether the changed rows stand just where those that are gone did.
func (m Match) isEditedInPlace() bool {
	for i, same := range m.same {
		if same == nil && m.gone[i+1] == nil {
			return false
		}
	}
	changed := len(m.same) - m.shared
	return changed == len(m.gone)
}

// lacksRowThatWrote reports whether an unfinished row that is gone has written. Any of the
// file's new rows may be an edit of that one.
func (m Match) lacksRowThatWrote(hasWritten func(taskID string) (bool, error)) (bool, error) {
	for _, e := range m.gone {
		if e.isFinished() {
			continue
		}
		for _, id := range e.TaskIDs {
			wrote, err := hasWritten(id)
			if err != nil || wrote {
				return wrote, err
			}
		}
	}
	return false, nil
}
