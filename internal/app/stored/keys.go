package stored

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint"
	"github.com/toolroom-dev/toolroom/internal/org/endpoint/record"
	"github.com/toolroom-dev/toolroom/internal/org/provider"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/project/prompt"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// HideKeys takes out of the database the keys that release 0.1 did not know for such.
// Those of tools become secrets, those in the URLs of endpoints and providers stay only
// sealed, and what backends echoed of any is replaced. It reports whether it found any.
func HideKeys(tx *db.Tx, v *vault.Vault, endpoints *record.Store, providers *provider.Service) (found bool, err error) {
	h := hider{tx: tx, vault: v, standIns: map[string]map[string]string{}}
	if err := rewriteTools(within(tx), h.hideInTool); err != nil {
		return false, err
	}
	if err := h.hideInEndpoints(endpoints); err != nil {
		return false, err
	}
	if err := h.hideInProviders(providers); err != nil || len(h.standIns) == 0 {
		return false, err
	}
	return true, h.echoes().replaceAll(within(tx))
}

type hider struct {
	tx       *db.Tx
	vault    *vault.Vault
	standIns map[string]map[string]string // by the id of a project or an org, and by key
}

func (h hider) add(owner, standIn string, keys ...string) {
	for _, key := range keys {
		if h.standIns[owner] == nil {
			h.standIns[owner] = map[string]string{}
		}
		h.standIns[owner][key] = standIn
	}
}

// minEcho is the length under which a key could be an ordinary word of a stored text.
const minEcho = 8

func (h hider) echoes() echoesByOwner {
	longestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) }
	all := echoesByOwner{}
	for owner, standIns := range h.standIns {
		for _, key := range slices.SortedFunc(maps.Keys(standIns), longestFirst) {
			if len(key) >= minEcho {
				all[owner] = append(all[owner], newEcho(key, standIns[key]))
			}
		}
	}
	return all
}

func (h hider) hideInTool(r row, t *prompt.Tool) error {
	// A secret has gone to the site in a tool's Host header, which was not yet among its origins.
	for name, origins := range (prompt.Document{Tools: []prompt.Tool{*t}}).SecretOrigins() {
		if len(origins) > 1 {
			if err := h.vault.AddOrigins(h.tx, r.scope, name, origins); err != nil {
				return err
			}
		}
	}
	return t.CaptureKeys(func(key vault.Literal) (string, error) {
		key.Guessed = true // owners have been shown it until now
		name, err := h.vault.CaptureIn(h.tx, r.scope, key)
		h.add(r.scope.ProjectID, standInFor(name), key.Value)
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
		h.add(orgID, secret.Redacted, keys...)
	}
	return rewrite(within(h.tx), []column{endpointTargets}, func(r row, target *endpoint.Target) error {
		h.add(r.scope.OrgID, secret.Redacted, target.HideKeys()...)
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
		h.add(orgID, secret.Redacted, keys...)
	}
	return within(h.tx).rewrite(journal, func(r row) (jsontext.Value, error) {
		return jsontext.Value(nativeOrigin.ReplaceAllStringFunc(r.value, func(match string) string {
			api, hostAndPath, _ := strings.Cut(match, " ")
			address := "//" + hostAndPath
			h.add(r.scope.OrgID, secret.Redacted, secret.KeysInURL(address)...)
			return api + " " + strings.TrimPrefix(secret.WithoutKeys(address), "//")
		})), nil
	})
}
