package stored

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// AddEscapes keeps each prompt and tool sending what it did in release 0.1, where
// only one word between braces was a variable.
func AddEscapes(tx *db.Tx) error {
	err := RewriteDocuments(tx, func(_ auth.Scope, doc *prompt.Document) error {
		doc.AddEscapes()
		return nil
	})
	if err != nil {
		return err
	}
	return rewrite(within(tx), projectTools(), func(_ row, t *prompt.Tool) error {
		t.AddEscapes()
		return nil
	})
}

// AddCopies gives the origin of each run its copies of the tools that it links, so
// that its forks can have them.
func AddCopies(tx *db.Tx, prompts *prompt.Service) error {
	linking := firstEntries
	linking.only += ` AND entry LIKE '%"link":%'`
	return within(tx).rewrite(linking, func(r row) (jsontext.Value, error) {
		var first struct {
			Plan prompt.Plan `json:"plan"`
		}
		if err := json.Unmarshal([]byte(r.value), &first, jsontext.AllowDuplicateNames(true)); err != nil {
			return nil, err
		}
		return editAt(jsontext.Value(r.value), "origin.document", decoding(func(doc *prompt.Document) error {
			prompts.AddCopies(doc, first.Plan)
			return nil
		}))
	})
}
