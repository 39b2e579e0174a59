package vault

import "github.com/go-json-experiment/json"

// SealJSON seals the JSON form of value for the row with that id.
func (v *Vault) SealJSON(id string, value any) ([]byte, error) {
	text, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return v.Seal(id, string(text)), nil
}

// OpenJSON opens what SealJSON sealed for the same id, and decodes it into the value that
// target points to.
func (v *Vault) OpenJSON(id string, sealed []byte, target any) error {
	text, err := v.Open(id, sealed)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), target)
}
