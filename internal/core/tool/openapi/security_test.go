package openapi_test

import (
	"fmt"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
)

func TestACredentialThatTheEndpointDoesNotSendIsAWarning(t *testing.T) {
	const document = v31 + `
security: %s
paths: {/a: {get: {%s}}, /b: {get: {%[2]s}}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Shop-Key}
    session: {type: apiKey, in: cookie, name: sid}
    token: {type: http, scheme: bearer}
    login: {type: oauth2}
    certificate: {type: mutualTLS}`
	for _, c := range []struct{ security, own, supplied, scheme, want string }{
		{"[{key: []}]", "", "", "key", `an API key as "X-Shop-Key" in the header`},
		{"[{key: []}]", "", "X-API-Key", "key", "X-Shop-Key"},
		{"[{key: [], token: []}]", "", "X-Shop-Key", "token", "a bearer token"},
		{"[{session: []}, {key: []}]", "", "", "session", `"sid" in the cookie`},
		{"[]", "security: [{login: []}]", "", "login", "an OAuth token"},

		{"[{key: []}]", "", "x-shop-key", "", ""},
		{"[{session: []}]", "", "Cookie", "", ""},
		{"[{key: []}, {login: []}]", "", "Authorization", "", ""},
		{"[{key: []}, {}]", "", "", "", ""},
		{"[{key: []}]", "security: []", "", "", ""},
		{"[{certificate: [], undeclared: []}]", "", "", "", ""},
	} {
		opts := defaults()
		opts.Supplied = []string{c.supplied}
		api := importWith(t, fmt.Sprintf(document, c.security, c.own), opts)
		if c.want != "" {
			wantWarning(t, api, "/components/securitySchemes/"+c.scheme, c.want)
		}
		expect.DeepEqual(t, fmt.Sprint("warnings of ", c), len(api.Warnings), min(len(c.want), 1))
	}

	api := mustImport(t, v20+`
security: [{b: []}]
securityDefinitions: {b: {type: basic}}
paths: {/a: {get: {}}}`)
	wantWarning(t, api, "/securityDefinitions/b", "(Basic)")
}
