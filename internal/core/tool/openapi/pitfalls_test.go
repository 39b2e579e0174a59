package openapi_test

import (
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
)

// Each test here rules out a fault that is common in bridges from OpenAPI to tools.

const orders = v31 + `
paths:
  /orders/{id}:
    patch:
      operationId: ""
      parameters:
        - {name: id, in: path, schema: {type: integer}}
        - {name: filter, in: query, style: deepObject, schema: {type: object}}
        - {name: p, in: query, explode: false, schema: {type: array}}
        - {name: pipes, in: query, style: pipeDelimited, explode: false, schema: {type: array}}
        - {name: id, in: header}
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Order'}}
components:
  schemas:
    Order:
      additionalProperties: false
      properties:
        id: {type: string}
        filter: {type: string}
        note: {type: [string, "null"], default: none}
        parts: {type: array, items: {$ref: '#/components/schemas/Order'}}
`

func TestCommonFaultsInRequests(t *testing.T) {
	found, server := onlyTool(t, orders), newRecorder(t)
	for _, tt := range []struct{ name, arguments, wantURI, wantBody string }{
		{"a circular schema is finite", `{"id":1,"parts":[{"parts":[{"id":"x"}]}]}`, "/orders/1", `{"parts":[{"parts":[{"id":"x"}]}]}`},
		{"deepObject keeps its key", `{"id":1,"filter":{"eq":"v"}}`, "/orders/1?filter%5Beq%5D=v", ""},
		{"explode and style are honoured", `{"id":1,"p":[1,2,3],"pipes":[4,5]}`, "/orders/1?p=1,2,3&pipes=4%7C5", ""},
		{"a property named like a parameter is sent", `{"id":1,"body_id":"x","body_filter":"y"}`, "/orders/1", `{"id":"x","filter":"y"}`},
		{"null is sent", `{"id":1,"note":null}`, "/orders/1", `{"note":null}`},
		{"what is absent is not sent", `{"id":1,"body_id":"x"}`, "/orders/1", `{"id":"x"}`},
		{"a list stays a list", `{"id":1,"parts":[]}`, "/orders/1", `{"parts":[]}`},
		{"every parameter is sent, and none in the body", `{"id":1,"p":[2],"pipes":[3],"header_id":4,"note":"n"}`, "/orders/1?p=2&pipes=3", `{"note":"n"}`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := server.call(t, found, tt.arguments)
			expect.DeepEqual(t, "URI", got.RequestURI, tt.wantURI)
			expect.DeepEqual(t, "body, with nothing added to it", got.body, tt.wantBody)
		})
	}
}

func TestAnEmptyOperationIDGivesANameFromThePath(t *testing.T) {
	expect.DeepEqual(t, "name", onlyTool(t, orders).Name, "patch_orders_by_id")
}

func TestAFormIsNotSentAsJSON(t *testing.T) {
	got := send(t, onlyTool(t, withContent("application/x-www-form-urlencoded: {schema: {properties: {user: {}}}}")), `{"user":"a b"}`)
	expect.DeepEqual(t, "user", got.PostFormValue("user"), "a b")
}

func TestAListOfTypesImports(t *testing.T) {
	found := onlyTool(t, withContent("application/json: {schema: {type: [object, 'null'], properties: {n: {type: [integer, array], enum: [1, [2]]}}}}"))
	expect.DeepEqual(t, "body", send(t, found, `{"n":[2]}`).body, `{"n":[2]}`)
}

func TestAPatternThatDoesNotCompileIsSkipped(t *testing.T) {
	api := withSchemas(t, v30, "S: {type: string, pattern: '([a-z'}")
	wantWarning(t, api, atSchema+"/pattern", "skipped")
	expect.DeepEqual(t, "query", send(t, api.Tools[0], `{"v":"1"}`).URL.RawQuery, "v=1")
}
