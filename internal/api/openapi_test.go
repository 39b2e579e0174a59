package api_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	. "github.com/toolroom-dev/toolroom/internal/app/apptest"
)

func TestRepliesMatchTheOpenAPIDocument(t *testing.T) {
	t.Parallel()
	in, backend := Start(t), StartBackend(t)
	parse := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	schemas := jsonschema.NewCompiler()
	if err := schemas.AddResource("openapi.json", parse(in.Get("//openapi.json").Body)); err != nil {
		t.Fatal(err)
	}

	in.Model(Calls(`find {}`, `find {"n":`, `ask {}`))
	find := HTTPTool("find", "get", backend.URL)
	waiting := in.Run(Tools(find, Tool("ask")), `"tool_choice": {"name": "find"}`, `"settings": {"stop": "x"}`)
	in.Do("POST /tools", find)
	in.Do("POST /secrets", `{"name": "S", "value": "v", "origins": ["https://a.example"]}`)
	owner := in.Join("owner@example.com", "owner")
	owner.WithToken("service", "runner")
	link := in.Do("POST /invitations", invitation("new@example.com", "admin"))
	in.Do("POST /endpoints", endpointBody("e", backend.URL))
	for name, reply := range map[string]Reply{
		"Run":                   waiting,
		"RunOrigin":             in.Get(waiting.Path() + "/origin"),
		"RunSummaryList":        in.Get("/runs"),
		"PromptVersionList":     in.Get("/prompts"),
		"PromptProjectToolList": in.Get("/tools"),
		"ProviderList":          in.Get("/providers"),
		"SecretList":            in.Get("/secrets"),
		"ProjectList":           in.Get("/projects"),
		"TokenList":             in.Get("/tokens"),
		"Session":               owner.Get("/session"),
		"PersonList":            in.Get("/people"),
		"InvitationLink":        link,
		"InvitationPreview":     preview(owner, link.Field("token")),
		"AuditEntryList":        in.Get("/audit"),
		"EndpointList":          owner.Get("/endpoints"),
		"ErrorModel":            in.Send("POST /runs", "{}"),
	} {
		schema, err := schemas.Compile("openapi.json#/components/schemas/" + name)
		if err == nil {
			err = schema.Validate(parse(reply.Body))
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheDocumentSaysWhatARequestMayLeaveOut(t *testing.T) {
	t.Parallel()
	Start(t).Get("//openapi.json").Has(
		"paths./api/v1/runs.post.requestBody.required", "true",
		"paths./api/v1/runs/{id}/retry.post.requestBody.required", Absent,
		`paths./api/v1/runs.get.parameters.#(name=="status").allowEmptyValue`, Absent,
		`paths./api/v1/runs.get.parameters.#(name=="cursor").allowEmptyValue`, "true",
	)
}
