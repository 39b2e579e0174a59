package pipeline

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// VersionSuffix makes, of an LLM field's name, that of its version in a filter or an export.
const VersionSuffix = "_version"

// A TaskFilter chooses among a pipeline's tasks. A task must match every field that is set.
type TaskFilter struct {
	IDs     []string `json:"ids,omitzero"     query:"ids"     doc:"Up to 1,000."`
	Batch   string   `json:"batch,omitzero"   query:"batch"`
	Status  Status   `json:"status,omitzero"  query:"status"  enum:"pending,in_progress,finished,failed,cancelled,quarantined"`
	Node    string   `json:"node,omitzero"    query:"node"    doc:"Where the task is now."`
	Version int      `json:"version,omitzero" query:"version" minimum:"1" doc:"That the task is on. NAME_version is the one that generated the LLM field NAME."`
	Flag    Flag     `json:"flag,omitzero"    query:"flag"    enum:"tool_error,round_limit,budget,max_tokens,stale,regenerate_failed"`
	Review  Verdict  `json:"review,omitzero"  query:"review"  enum:"passed,failed" doc:"The latest."`
	Search  string   `json:"search,omitzero"  query:"search"  doc:"Text in any input, extra column or field, in any letter case."`

	// FieldVersions has all other members, such as answer_version: 2. validate refuses what is not of that form.
	FieldVersions map[string]jsontext.Value `json:",embed" hidden:"true"` //nolint:staticcheck,nolintlint // an option of this JSON
}

// validate refuses a filter with a value that no task could have, or with a member that
// would have no effect. Every filter from a user passes it before it is used.
func (f TaskFilter) validate(r db.Reader, pipelineID string) error {
	choosesNoID := f.IDs != nil && len(f.IDs) == 0 // which must not be taken for all tasks
	switch {
	case choosesNoID || len(f.IDs) > 1000:
		return fault.Invalid("ids", "must hold from 1 to 1000 ids")
	case f.Status != "" && !f.Status.isKnown():
		return fault.Invalid("status", "must be pending, in_progress, finished, failed, cancelled or quarantined")
	case f.Flag != "" && f.Flag.bit() == 0:
		return fault.Invalid("flag", "must be tool_error, round_limit, budget, max_tokens, stale or regenerate_failed")
	case f.Review != "" && f.Review != Passed && f.Review != Rejected:
		return fault.Invalid("review", "must be passed or failed")
	case len(f.Search) > 1000:
		return fault.Invalid("search", "is longer than 1000 bytes")
	}
	if err := fault.Between("version", f.Version, 0, 1<<30); err != nil {
		return err
	}
	if len(f.FieldVersions) == 0 {
		return nil
	}
	names, err := valueNamesOf(r, pipelineID)
	if err != nil {
		return err
	}
	return f.validateFieldVersions(names.generated)
}

// validateFieldVersions is given the names of the LLM fields of all the pipeline's versions.
func (f TaskFilter) validateFieldVersions(generated []string) error {
	for _, name := range slices.Sorted(maps.Keys(f.FieldVersions)) {
		field, isVersion := strings.CutSuffix(name, VersionSuffix)
		switch {
		case !isVersion:
			return fault.Invalid(name, "unknown field; a filter has ids, batch, status, node, version, NAME_version, flag, review and search")
		case !slices.Contains(generated, field):
			return fault.Invalid(name, "the pipeline has no LLM field %q", field)
		case f.versionIn(name) < 1:
			return fault.Invalid(name, "must be a whole number from 1")
		}
	}
	return nil
}

// versionIn returns the number in a member of FieldVersions, or 0 if it is not a whole number.
func (f TaskFilter) versionIn(name string) int {
	version, _ := strconv.Atoi(string(f.FieldVersions[name]))
	return version
}

// ofPipeline chooses the tasks of the pipeline $1, but for those of a batch that is being
// imported or deleted.
const ofPipeline = `WHERE pipeline_id = $1 AND batch_id NOT IN (SELECT id FROM batches WHERE hidden)`

// query selects the tasks of a pipeline that the filter chooses.
func (f TaskFilter) query(pipelineID string) *db.Query {
	return f.narrow(db.Select(selectTasks+ofPipeline, pipelineID))
}

// narrow adds the filter's conditions to a query of the table tasks. The conditions on
// node and flags that look needless let the database use their partial indexes.
func (f TaskFilter) narrow(q *db.Query) *db.Query {
	for _, name := range slices.Sorted(maps.Keys(f.FieldVersions)) {
		// Not LIKE, which in SQLite would take answer for Answer.
		q.If(true, "REPLACE(field_versions, ?, '') <> field_versions", versionTag(strings.TrimSuffix(name, VersionSuffix), f.versionIn(name)))
	}
	pattern := "%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(withoutNUL(strings.ToLower(f.Search))) + "%"
	return q.In("id", f.IDs).
		If(f.Batch != "", "batch_id = ?", f.Batch).
		If(f.Status != "", "status = ?", f.Status).
		If(f.Node != "", "node <> ''").
		If(f.Node != "", "node = ?", f.Node).
		If(f.Version != 0, "version = ?", f.Version).
		If(f.Flag != "", "flags <> 0").
		If(f.Flag != "", "flags & ? <> 0", f.Flag.bit()).
		If(f.Review != "", "review = ?", f.Review).
		If(f.Search != "", `words LIKE ? ESCAPE '\'`, pattern)
}
