package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestChangesAreAuditedWithoutTheirSecrets(t *testing.T) {
	t.Parallel()
	const secret = "a-long-secret-0123456789"
	in, backend := Start(t), StartBackend(t)
	admin := in.Join("admin@example.com", "admin")
	member := personID(admin.Join("member@example.com", "viewer"))
	withdrawn := admin.Do("POST /invitations", invitation("new@example.com", "viewer"))

	for _, c := range []struct{ request, body, entry string }{
		{"POST /endpoints", endpointDraft("e", backend.URL, `"auth": {"type": "bearer", "secret": "$SECRET"}`), `"create","endpoint","e"`},
		{"PATCH /endpoints/e", `{"active": false, "auth": {"secret": "$SECRET"}}`, `"update","endpoint","e",["active","auth"]`},
		{"POST /endpoints/e/refresh", "", `"refresh","endpoint","e"`},
		{"PATCH /endpoints/e", fmt.Sprintf(`{"auth": {"type": "oauth", "client_id": "c", "authorization_url": %q, "token_url": %[1]q}}`, backend.URL), `"update","endpoint","e",["auth"]`},
		{"POST /endpoints/e/oauth/start", "", `"connect","endpoint","e"`},
		{"DELETE /endpoints/e/oauth", "", `"disconnect","endpoint","e"`},
		{"DELETE /endpoints/e", "", `"delete","endpoint","e"`},
		{"POST /providers", `{"name": "p", "kind": "openai", "api_key": "$SECRET"}`, `"create","provider","p"`},
		{"PATCH /providers/p", `{"api_key": "$SECRET"}`, `"update","provider","p",["api_key"]`},
		{"DELETE /providers/p", "", `"delete","provider","p"`},
		{"POST /secrets", secretDraft("S", "$SECRET"), `"create","secret","S","default"`},
		{"PATCH /secrets/S", `{"value": "$SECRET"}`, `"update","secret","S",["value"],"default"`},
		{"DELETE /secrets/S", "", `"delete","secret","S","default"`},
		{"POST /projects", `{"name": "a"}`, `"create","project","a"`},
		{"PATCH /projects/a", `{"name": "b"}`, `"update","project","b",["name"]`},
		{"DELETE /projects/b", "", `"delete","project","b"`},
		{"POST /tokens", `{"name": "t"}`, `"create","token","t",["admin"]`},
		{"DELETE /tokens/t", "", `"delete","token","t"`},
		{"POST /invitations", invitation("x@example.com", "tasker"), `"create","invitation","x@example.com",["tasker"]`},
		{"DELETE /invitations/" + withdrawn.Field("id"), "", `"delete","invitation","new@example.com"`},
		{"PUT /people/" + member + "/roles", `{"roles": [{"role": "owner"}]}`, `"update","person","member@example.com",["roles"],["owner"]`},
		{"DELETE /people/" + member, "", `"delete","person","member@example.com"`},
		{"POST /session/password", `{"current_password": "` + Password + `", "new_password": "$SECRET"}`, `"update","person","admin@example.com",["password"]`},
	} {
		admin.Do(c.request, strings.ReplaceAll(c.body, "$SECRET", secret))
		admin.Get("/audit?limit=1").
			Has("items.0.[actor.name,action,target.kind,target.name,fields,roles.#.role,project.name]", `["admin@example.com",`+c.entry+`]`)
	}
	admin.Get("/audit").Lacks(secret).Lacks("••••").Lacks("trm_").Lacks(withdrawn.Field("token"))
	admin.Get("/audit?action=accept").Has("items.#.actor.name", `["member@example.com","admin@example.com"]`)
	in.MustNotHold(secret)
}

func TestAuditIsFilteredAndPaged(t *testing.T) {
	t.Parallel()
	in := Start(t)
	shop := in.Do("POST /projects", `{"name": "shop"}`).Field("id")
	owner := in.WithToken("deploy", "owner of shop")
	owner.Do("POST /secrets?project=shop", secretDraft("A", "value"))
	owner.Send("POST /secrets?project=shop", secretDraft("A", "value")).Refused(http.StatusConflict, "exists")
	in.Do("POST /secrets", secretDraft("B", "value"))
	in.Do("DELETE /secrets/B", "")

	for query, want := range map[string]string{
		"":                           `["B","B","A","deploy","shop"]`,
		"actor=deploy":               `["A"]`,
		"kind=secret&action=create":  `["B","A"]`,
		"target=" + shop:             `["shop"]`,
		"project=shop":               `["A"]`,
		"until=2000-01-01T00:00:00Z": `[]`,
		"since=2999-01-01T00:00:00Z": `[]`,
		"kind=token&since=2000-01-01T00:00:00Z&until=2999-01-01T00:00:00Z": `["deploy"]`,
		"limit=2&cursor=" + in.Get("/audit?limit=2").Field("next_cursor"):  `["A","deploy"]`,
	} {
		in.Get("/audit?"+query).Has("items.#.target.name", want)
	}
	in.Send("GET /audit?kind=prompt", "").Refused(http.StatusUnprocessableEntity, "kind: ")
}
