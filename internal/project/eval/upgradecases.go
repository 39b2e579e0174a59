package eval

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// UpgradeCases moves the cases of an earlier release out of its suites and its checks' plans, and
// gives each check its one variant. It leaves the bytes of every prompt as they are, for the
// later steps of the upgrade.
func UpgradeCases(tx *db.Tx) error {
	type version struct {
		scope  auth.Scope
		id     string
		number int
	}
	scan := func(row db.Row) (v version, err error) {
		err = row.Scan(&v.scope.OrgID, &v.scope.ProjectID, &v.id, &v.number)
		return v, err
	}
	all, err := db.All(tx.Reader, scan, `
		SELECT v.org_id, v.project_id, v.document_id, v.version FROM document_versions v JOIN documents d ON d.id = v.document_id
		WHERE d.kind = 'suite'`)
	if err != nil {
		return err
	}
	for _, v := range all {
		if err := upgradeVersion(tx, v.scope, v.id, v.number); err != nil {
			return err
		}
	}
	checks, err := storedChecks(tx.Reader, `set_id = ''`)
	if err != nil {
		return err
	}
	for _, c := range checks {
		if err := upgradePlan(tx, c.scope, c.id); err != nil {
			return err
		}
	}
	return nil
}

// moveCases takes the cases out of a suite, and stores them as a set.
func moveCases(tx *db.Tx, scope auth.Scope, suite *rawjson.Object) (setID string, err error) {
	var cases []Case
	if err := json.Unmarshal(suite.Get("cases"), &cases, jsontext.AllowDuplicateNames(true)); err != nil {
		return "", err
	}
	suite.Remove("cases")
	set := caseSet{written: len(cases), cases: make([]storedCase, len(cases))}
	for i, c := range cases {
		if set.cases[i], err = storedForm(c); err != nil {
			return "", err
		}
	}
	return set.store(scope, func(_ string, apply func(*db.Tx) error) error { return apply(tx) })
}

func upgradeVersion(tx *db.Tx, scope auth.Scope, id string, version int) error {
	const isVersion = `document_id = $1 AND version = $2`
	suite, err := db.ScanJSON[rawjson.Object](tx.Row(`SELECT document FROM document_versions WHERE `+isVersion, id, version))
	if err != nil {
		return err
	}
	setID, err := moveCases(tx, scope, &suite)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(`UPDATE document_versions SET document = $3 WHERE `+isVersion, id, version, db.JSON(&suite)); err != nil {
		return err
	}
	return linkCases(tx, scope, id, version, setID)
}

func upgradePlan(tx *db.Tx, scope auth.Scope, checkID string) error {
	c, err := findSummary(tx.Reader, scope, checkID)
	if err != nil {
		return err
	}
	var p rawjson.Object
	tested := Tested{Name: SoleVariant, Prompt: c.Prompt, PromptVersion: c.PromptVersion, Model: c.Model}
	err = tx.Row(`SELECT plan, prompt_id FROM suite_check_plans JOIN suite_checks ON id = check_id WHERE id = $1`, checkID).Scan(db.JSON(&p), &tested.PromptID)
	if err != nil {
		return err
	}
	suite := rawjson.ParseObject(p.Get("suite"))
	setID, err := moveCases(tx, scope, &suite)
	if err != nil {
		return err
	}
	variant := rawjson.Object{{Name: "name", Value: rawjson.Quote(SoleVariant)}, {Name: "prompt", Value: p.Get("prompt")}}
	p.Remove("prompt")
	p.Set("suite", suite.Encode())
	p.Set("variants", rawjson.EncodeList(variant.Encode()))
	p.Set("set_id", rawjson.Quote(setID))
	p.Set("cases", jsontext.Value(jsonOf(c.Cases)))
	p.Set("written", p.Get("cases"))
	if _, err := tx.Exec(`UPDATE suite_check_plans SET plan = $2 WHERE check_id = $1`, checkID, db.JSON(&p)); err != nil {
		return err
	}
	c.Variants = []VariantResult{{Tested: tested}}
	_, err = tx.Exec(`UPDATE suite_checks SET set_id = $2, summary = $3 WHERE id = $1`, checkID, setID, db.JSON(&c))
	return err
}
