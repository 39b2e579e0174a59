package pipeline

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// An origin says where the value of an LLM field came from. Its JSON form is stored.
type origin struct {
	RunID   string  `json:"run_id"`           // empty if a person has corrected a value that no run gave
	Version int     `json:"version,omitzero"` // of the pipeline, whose prompt the run had
	History bool    `json:"history,omitzero"` // the field has tool_history in that version
	Flags   flagSet `json:"flags,omitzero"`
	Read    digests `json:"read,omitempty"` // of the fields that the prompt read

	// Original is the model's value, if a person has corrected it.
	Original jsontext.Value `json:"original,omitzero"`
	// DropCorrection says that a reviewer wants the rework to generate the field again.
	DropCorrection bool `json:"unwanted,omitzero"`
}

func (o origin) isCorrected() bool { return o.Original != nil }

// hasValueFrom reports whether one of the task's values is a run's answer.
func (t *task) hasValueFrom(runID string) bool {
	for _, from := range t.Origins {
		if from.RunID == runID {
			return true
		}
	}
	return false
}

// digests stand for the values that other fields had when a prompt read them, by name.
// They tell whether a value has changed since, without a second copy of it.
type digests map[string]string

// digestOf returns a short hash of a value. It is the same for two values that a prompt
// cannot tell apart, such as null and empty text. It is stored, so it must not change.
func digestOf(value jsontext.Value) string {
	var text string
	if value != nil && value.Kind() != 'n' {
		text = document.AsText(value)
	}
	sum := sha256.Sum256([]byte(text))
	return base64.RawStdEncoding.EncodeToString(sum[:9])
}

// digestsFor returns the present digests of the fields that a field of the task's
// promptVersion reads. Inputs are left out, as nobody can change them.
func (t *task) digestsFor(field *graph.CompiledField) digests {
	read := digests{}
	for _, name := range field.Reads {
		if t.promptVersion.Field(name) != nil {
			own := t.ownName(name)
			read[own] = digestOf(t.values.Get(own))
		}
	}
	return read
}

// staleFields returns the LLM fields, sorted, that were generated from a value which has
// since changed, or which is itself stale.
func (t *task) staleFields() (stale []string) {
	present := digests{}
	readers := map[string][]string{} // by the field that they read
	var unvisited []string
	for field, from := range t.Origins {
		for name, digest := range from.Read {
			if present[name] == "" {
				present[name] = digestOf(t.values.Get(name))
			}
			if present[name] != digest {
				unvisited = append(unvisited, field)
			}
			readers[name] = append(readers[name], field)
		}
	}
	for ; len(unvisited) > 0; unvisited = unvisited[1:] {
		if field := unvisited[0]; !slices.Contains(stale, field) {
			stale = append(stale, field)
			unvisited = append(unvisited, readers[field]...)
		}
	}
	slices.Sort(stale)
	return stale
}

// correct replaces a generated value by a person's, and keeps the model's. Putting
// the model's own back undoes the correction.
func (t *task) correct(field string, value jsontext.Value) {
	from := t.Origins[field]
	if !from.isCorrected() {
		from.Original = t.values.Get(field)
	}
	if slices.Equal(value, from.Original) {
		from.Original = nil
	}
	setEntry(&t.Origins, field, from)
	t.values.Set(field, value)
}

// markFresh ends a field's staleness, as a person has corrected it while they saw the
// present values of what it reads.
func (t *task) markFresh(field string) {
	for name := range t.Origins[field].Read {
		t.Origins[field].Read[name] = digestOf(t.values.Get(name))
	}
}

// fieldVersions returns the version whose prompt generated each LLM field's value.
func (t *task) fieldVersions() map[string]int {
	versions := map[string]int{}
	for field, from := range t.Origins {
		if from.Version != 0 {
			versions[field] = from.Version
		}
	}
	return versions
}

// versionTags returns fieldVersions as the text of a column, which a filter searches for one tag.
func (t *task) versionTags() string {
	var tags strings.Builder
	versions := t.fieldVersions()
	for _, field := range slices.Sorted(maps.Keys(versions)) {
		tags.WriteString(versionTag(field, versions[field]))
	}
	return tags.String()
}

// versionTag is the part of versionTags for one field. No name can have its brackets, so it
// never matches a part of another tag.
func versionTag(field string, version int) string {
	return "[" + field + "@" + strconv.Itoa(version) + "]"
}
