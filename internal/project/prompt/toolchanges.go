package prompt

import (
	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/org/toolchange"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// Changes returns the log of the tool's changes.
func (p ProjectTool) Changes(orgID string) toolchange.Source {
	return toolchange.Source{OrgID: orgID, ID: p.ID, Name: p.Name}
}

func recordEdit(tx *db.Tx, orgID string, old, saved ProjectTool) error {
	differences, err := compareTools(old.tool(), saved.tool())
	if err == nil {
		_, err = old.Changes(orgID).Record(tx, toolchange.Edit, toolchange.Applied, differences)
	}
	return err
}

func (t Tool) forComparison() (map[string]*toolchange.Tool, error) {
	function, policy := t.Definition.Schema, t.policy(0)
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
