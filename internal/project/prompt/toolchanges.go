package prompt

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// ToolChanges returns the log of the edits of the project tool with that id or name.
func (s *Service) ToolChanges(ctx context.Context, scope auth.Scope, idOrName string) (toolchange.Source, error) {
	found, err := versions.Tool.Find(s.DB.Read(ctx), scope.ProjectID, idOrName)
	return changesOf(scope.OrgID, found), err
}

func changesOf(orgID string, t versions.Info) toolchange.Source {
	return toolchange.Source{OrgID: orgID, ID: t.ID, Name: t.Name}
}

// recordEdit logs how a tool differs from its previous version, for impact reports.
func recordEdit(tx *db.Tx, orgID string, previous storedTool, edited Tool) error {
	differences, err := compareTools(previous.Document, edited)
	if err != nil {
		return err
	}
	_, err = changesOf(orgID, previous.Info).Record(tx, toolchange.Edit, toolchange.Applied, differences)
	return err
}

// compareTools returns nil if the two tools tell the model the same and make the same calls.
func compareTools(before, after Tool) ([]toolchange.Difference, error) {
	was, beforeErr := before.forComparison()
	is, afterErr := after.forComparison()
	return toolchange.Compare(was, is), cmp.Or(beforeErr, afterErr)
}

// forComparison returns the tool in the form in which endpoints' tools are compared too.
func (t Tool) forComparison() (map[string]*toolchange.Tool, error) {
	function := t.Definition.Schema
	policy := t.policy(0)
	execution, err := json.Marshal(struct {
		Request   *Request `json:"request,omitzero"`
		TimeoutMS *int     `json:"timeout_ms,omitzero"`
		Approval  bool     `json:"approval,omitzero"`
		Strict    bool     `json:"strict,omitzero"`
	}{t.Request, t.TimeoutMS, t.Approval, function.Strict}, json.Deterministic(true))
	return map[string]*toolchange.Tool{t.Name(): {
		Description: function.Description, Parameters: function.Parameters,
		ReadOnly: policy.ReadOnly, Idempotent: policy.Idempotent, Execution: execution,
	}}, err
}
