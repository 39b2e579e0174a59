package prompt

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// fixedArguments are set by a binding, in place of the model.
type fixedArguments map[string]jsontext.Value

// hasParameter reports whether a tool's schema has a parameter that a binding could fix.
func hasParameter(schema jsontext.Value, name string) bool {
	return rawjson.ParseObject(rawjson.ParseObject(schema).Get("properties")).Get(name) != nil
}

// fix takes those of the arguments that a tool has out of its schema.
func (p *planner) fix(t *plannedTool, fixed fixedArguments) error {
	if len(fixed) == 0 {
		return nil
	}
	schema := rawjson.ParseObject(t.Parameters)
	t.Fixed = fixedArguments{}
	for _, name := range slices.Sorted(maps.Keys(fixed)) {
		if !hasParameter(t.Parameters, name) {
			continue
		}
		var err error
		if t.Fixed[name], err = p.fit(schema, name, fixed[name]); err != nil {
			return fault.Invalid("fixed."+name, "for %s, %v", t.Name, err)
		}
	}
	if len(t.Fixed) == 0 {
		t.Fixed = nil
		return nil
	}
	t.Parameters = t.Fixed.hideIn(t.Parameters)
	if _, err := p.Schemas.Compile(t.Parameters); err != nil {
		return fault.Invalid("fixed", "without these parameters, the schema of %s %v", t.Name, err)
	}
	return nil
}

// fit checks a value against its parameter. A variable is always filled in as
// text, so text that does not fit is also tried as the JSON that it spells.
func (p *planner) fit(schema rawjson.Object, name string, value jsontext.Value) (jsontext.Value, error) {
	if !p.forRun {
		var known bool
		if value, known = constant(value); !known {
			return value, nil
		}
	}
	alone := slices.DeleteFunc(slices.Clone(schema), func(m rawjson.Member) bool {
		return !slices.Contains([]string{"$schema", "$id", "$defs", "definitions", "properties"}, m.Name)
	})
	check := func(value jsontext.Value) error {
		return p.Schemas.Deferred(alone.Encode()).Validate(rawjson.Object{{Name: name, Value: value}}.Encode())
	}
	err := check(value)
	if spelled := jsontext.Value(document.AsText(value)); err != nil && spelled.IsValid() && spelled.Kind() != 'n' && check(spelled) == nil {
		return spelled, nil
	}
	return value, err
}

// constant returns what a fixed argument sends, unless that depends on a variable.
func constant(template jsontext.Value) (value jsontext.Value, known bool) {
	known = true
	filled := fillJSON(string(template), func(string) string {
		known = false
		return ""
	})
	return jsontext.Value(filled), known
}

// check refuses a reference to a secret, which the endpoint would get in place of the secret.
func (f fixedArguments) check() error {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		var reference string
		rawjson.ReplaceStrings(string(f[name]), func(literal jsontext.Value) jsontext.Value {
			reference = cmp.Or(reference, secretIn(document.AsText(literal)))
			return literal
		})
		if reference != "" {
			return fault.Invalid("fixed."+name, `cannot hold a secret: give the endpoint its own credential, or write \%s to send that text`, reference)
		}
	}
	return nil
}

// hideIn returns a schema that neither names nor requires the arguments.
func (f fixedArguments) hideIn(text jsontext.Value) jsontext.Value {
	schema := rawjson.ParseObject(text)
	if schema == nil {
		return text
	}
	for i, keyword := range schema {
		switch items := rawjson.ParseList[jsontext.Value](keyword.Value); keyword.Name {
		case "properties":
			schema[i].Value = f.without(keyword.Value).Encode()
		case "required":
			schema[i].Value = rawjson.EncodeList(slices.DeleteFunc(items, func(name jsontext.Value) bool { return f[document.AsText(name)] != nil })...)
		case "allOf", "anyOf", "oneOf":
			for j := range items {
				items[j] = f.hideIn(items[j])
			}
			schema[i].Value = rawjson.EncodeList(items...)
		}
	}
	if string(schema.Get("required")) == "[]" {
		schema.Remove("required") // draft 4 does not allow it to be empty
	}
	return schema.Encode()
}

func (f fixedArguments) without(object jsontext.Value) rawjson.Object {
	return slices.DeleteFunc(rawjson.ParseObject(object), func(m rawjson.Member) bool { return f[m.Name] != nil })
}

// around returns a backend that sends the arguments whatever the model has said.
func (f fixedArguments) around(backend tool.Backend) tool.Backend {
	if len(f) == 0 {
		return backend
	}
	return tool.BackendFunc(func(ctx context.Context, call tool.Call) (tool.Result, error) {
		call.Arguments = f.addTo(call.Arguments)
		return backend.Call(ctx, call)
	})
}

// addTo puts the arguments last, where they win even at a server that ignores the case of names.
func (f fixedArguments) addTo(models jsontext.Value) jsontext.Value {
	if len(f) == 0 {
		return models
	}
	arguments := f.without(models)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		arguments.Set(name, f[name])
	}
	return arguments.Encode()
}
