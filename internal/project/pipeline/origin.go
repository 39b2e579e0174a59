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

// An origin is where an LLM field's value came from. Its JSON form is stored.
type origin struct {
	RunID   string  `json:"run_id"`
	Version int     `json:"version,omitzero"` // of the pipeline, whose prompt the run had
	History bool    `json:"history,omitzero"` // that version had tool_history
	Flags   flags   `json:"flags,omitzero"`
	Read    digests `json:"read,omitempty"`

	Original jsontext.Value `json:"original,omitzero"` // if a person has changed the value
	Unwanted bool           `json:"unwanted,omitzero"` // a reviewer has asked that the rework drop their change
}

func (o origin) corrected() bool { return o.Original != nil }

// digests stand for the values that other fields had when a prompt read them, by name.
type digests map[string]string

// digestOf is the same for two values that a prompt cannot tell apart.
func digestOf(value jsontext.Value) string {
	var text string
	if value != nil && value.Kind() != 'n' {
		text = document.AsText(value)
	}
	sum := sha256.Sum256([]byte(text))
	return base64.RawStdEncoding.EncodeToString(sum[:9])
}

// digestsFor returns the present digests of the fields that a slot of the task's
// generator reads. Inputs are left out, as nobody can change them.
func (t *task) digestsFor(slot *graph.CompiledField) digests {
	read := digests{}
	for _, name := range slot.Reads {
		if t.generator.Field(name) != nil {
			name = t.ownName(name)
			read[name] = digestOf(t.values.Get(name))
		}
	}
	return read
}

// stale returns the LLM fields, sorted, that were generated from a value which has
// since changed, or which is itself stale.
func (t *task) stale() (fields []string) {
	present, readers := digests{}, map[string][]string{}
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
	for len(unvisited) > 0 {
		field := unvisited[0]
		unvisited = unvisited[1:]
		if !slices.Contains(fields, field) {
			fields, unvisited = append(fields, field), append(unvisited, readers[field]...)
		}
	}
	slices.Sort(fields)
	return fields
}

// correct replaces a generated value by a person's, and keeps the model's. Putting
// the model's own back undoes the correction.
func (t *task) correct(field string, value jsontext.Value) {
	from := t.Origins[field]
	if !from.corrected() {
		from.Original = t.values.Get(field)
	}
	if slices.Equal(value, from.Original) {
		from.Original = nil
	}
	put(&t.Origins, field, from)
	t.values.Set(field, value)
}

// markFresh notes that a person has corrected a field in view of what it reads now.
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

// versionTags returns fieldVersions in the form that a filter searches.
func (t *task) versionTags() string {
	var tags strings.Builder
	versions := t.fieldVersions()
	for _, field := range slices.Sorted(maps.Keys(versions)) {
		tags.WriteString(versionTag(field, versions[field]))
	}
	return tags.String()
}

func versionTag(field string, version int) string {
	return "[" + field + "@" + strconv.Itoa(version) + "]"
}
