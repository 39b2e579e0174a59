package upgrade

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/app/rewrite"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// addEscapes keeps each prompt and tool sending what it did in release 0.1, where
// only one word between braces was a variable.
func addEscapes(tx *db.Tx) error {
	err := rewrite.Prompts(tx, func(_ auth.Scope, doc *prompt.Document) error {
		doc.AddEscapes()
		return nil
	})
	if err != nil {
		return err
	}
	return rewrite.Objects(rewrite.Within(tx), rewrite.ProjectTools(), func(_ rewrite.Row, t *prompt.Tool) error {
		t.AddEscapes()
		return nil
	})
}

// addCopies gives the origin of each run its copies of the tools that it links, so
// that its forks can have them.
func addCopies(tx *db.Tx, prompts *prompt.Service) error {
	linking := rewrite.FirstEntries
	linking.Only += ` AND entry LIKE '%"link":%'`
	return rewrite.Within(tx).Rewrite(linking, func(r rewrite.Row) (jsontext.Value, error) {
		var first struct {
			Plan prompt.Plan `json:"plan"`
		}
		if err := json.Unmarshal([]byte(r.Value), &first, jsontext.AllowDuplicateNames(true)); err != nil {
			return nil, err
		}
		return rewrite.EditAt(jsontext.Value(r.Value), "origin.document", rewrite.Decoding(func(doc *prompt.Document) error {
			prompts.AddCopies(doc, first.Plan)
			return nil
		}))
	})
}
