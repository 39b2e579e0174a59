package upgrade

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/app/redact"
	"github.com/toolroom-dev/toolroom/internal/app/rewrite"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// HideKeys takes out of the database the keys that release 0.1 stored in clear.
// Those of tools become secrets, those in the URLs of endpoints and providers stay only
// sealed, and what backends echoed of any is replaced. It reports whether it found any.
func HideKeys(tx *db.Tx, v *vault.Vault, endpoints *record.Store, providers *provider.Service) (found bool, err error) {
	h := hider{tx: tx, vault: v, found: redact.Keys{}}
	if err := rewrite.Tools(rewrite.Within(tx), h.hideInTool); err != nil {
		return false, err
	}
	if err := h.hideInEndpoints(endpoints); err != nil {
		return false, err
	}
	if err := h.hideInProviders(providers); err != nil {
		return false, err
	}
	if len(h.found) == 0 {
		return false, nil
	}
	return true, h.found.ReplaceEchoes(rewrite.Within(tx))
}

// A hider takes keys out of the places that send them, and collects them.
type hider struct {
	tx    *db.Tx
	vault *vault.Vault
	found redact.Keys
}

// hideInTool turns each key in a stored copy of a tool into a secret.
func (h hider) hideInTool(r rewrite.Row, t *prompt.Tool) error {
	// Release 0.1 sent a secret to the host in a tool's Host header without listing that host
	// among the secret's origins. It is added, so that the tool keeps working.
	for name, origins := range (prompt.Document{Tools: []prompt.Tool{*t}}).SecretOrigins() {
		if len(origins) > 1 {
			if err := h.vault.AddOrigins(h.tx, r.Scope, name, origins); err != nil {
				return err
			}
		}
	}
	return t.CaptureKeys(func(key vault.Literal) (string, error) {
		key.Guessed = true // owners have been shown it until now
		name, err := h.vault.CaptureIn(h.tx, r.Scope, key)
		h.found.Add(r.Scope.ProjectID, redact.Placeholder(name), key.Value)
		return name, err
	})
}

// hideInEndpoints finds the keys that endpoints have now, and those that runs found them with.
func (h hider) hideInEndpoints(endpoints *record.Store) error {
	present, err := endpoints.KeysInURLs(h.tx.Reader)
	if err != nil {
		return err
	}
	for orgID, keys := range present {
		h.found.Add(orgID, secret.Redacted, keys...)
	}
	return rewrite.Objects(rewrite.Within(h.tx), []rewrite.Column{rewrite.EndpointTargets}, func(r rewrite.Row, target *endpoint.Target) error {
		h.found.Add(r.Scope.OrgID, secret.Redacted, target.HideKeys()...)
		return nil
	})
}

// nativeOrigin matches a turn's llm.Native as far as the end of the server's path in its
// origin. No text can match, as its quotes would be escaped.
var nativeOrigin = regexp.MustCompile(`"native":\{"origin":"\S+ [^ "/]+/[^ "]+`)

// hideInProviders finds the keys that base URLs have now, and those that they had at each turn.
func (h hider) hideInProviders(providers *provider.Service) error {
	present, err := providers.SealBaseURLs(h.tx)
	if err != nil {
		return err
	}
	for orgID, keys := range present {
		h.found.Add(orgID, secret.Redacted, keys...)
	}
	return rewrite.Within(h.tx).Rewrite(rewrite.Journal, func(r rewrite.Row) (jsontext.Value, error) {
		return jsontext.Value(nativeOrigin.ReplaceAllStringFunc(r.Value, func(match string) string {
			api, hostAndPath, _ := strings.Cut(match, " ")
			address := "//" + hostAndPath
			h.found.Add(r.Scope.OrgID, secret.Redacted, secret.KeysInURL(address)...)
			return api + " " + strings.TrimPrefix(secret.WithoutKeys(address), "//")
		})), nil
	})
}
