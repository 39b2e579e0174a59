package prompt

import (
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
)

// unescapedVariable matches a variable as release 0.1 read it: one word or a dotted path.
// That release had no escapes, and sent all other braces as text.
var unescapedVariable = regexp.MustCompile(`\{\{\s*[\pL_][\pL\pM\pN_-]*(?:\.[\pL\pM\pN_-]+)*\s*\}\}`)

// AddEscapes rewrites a document that release 0.1 stored, so that under today's rules for
// templates it sends what it did then. It must be applied only once.
func (d *Document) AddEscapes() {
	*d = d.mapTemplates(addEscapes, addEscapesToJSON)
	for i := range d.Tools {
		d.Tools[i].AddEscapes()
	}
}

// AddEscapes is Document.AddEscapes for a tool, whose request has never had variables.
func (t *Tool) AddEscapes() {
	if t.Request != nil {
		t.Request = t.Request.mapTags(tag.escaped)
	}
}

func addEscapes(template string) string {
	return addEscapesBetween(template, func(text string) string { return text })
}

// addEscapesToJSON is addEscapes for each string of a JSON template.
func addEscapesToJSON(template string) string {
	if !jsontext.Value(template).IsValid() {
		return addEscapes(template)
	}
	// Variables were looked for in the JSON as it was spelt, so {{citt\u00e0}} was none.
	unquote := func(spelt string) string { return document.AsText(jsontext.Value(`"` + spelt + `"`)) }
	return replaceStrings(template, func(literal jsontext.Value) string {
		return addEscapesBetween(string(literal[1:len(literal)-1]), unquote)
	})
}

// addEscapesBetween decodes and escapes the text between a template's variables.
func addEscapesBetween(template string, decode func(string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range unescapedVariable.FindAllStringIndex(template, -1) {
		variable := tag{text: template[at[0]:at[1]]}
		if variable.isSecret() {
			continue
		}
		text := replaceTags(decode(template[done:at[0]]), tag.escaped)
		backslashes := text[len(strings.TrimRight(text, `\`)):]
		out.WriteString(text + backslashes + variable.text)
		done = at[1]
	}
	return out.String() + replaceTags(decode(template[done:]), tag.escaped)
}

// AddCopies gives each link of a run's document its copy of the tool, which release
// 0.1 kept only in the run's plan. Call AddEscapes afterwards.
func (s *Service) AddCopies(doc *Document, plan Plan) {
	for i, t := range doc.Tools {
		if t.isBareLink() {
			doc.Tools[i] = s.copyOf(plan.find(t.Link))
		}
	}
}

// copyOf is the inverse of planTool. It leaves out the values that are defaults.
func (s *Service) copyOf(planned *plannedTool) Tool {
	t := Tool{Link: planned.Name, Type: "function", Definition: Definition{planned.Function}}
	t.Idempotent = planned.Idempotent
	t.Approval = planned.Approval
	if target := planned.Target; target != nil {
		t.Request = &Request{Method: strings.ToLower(target.Method), URL: target.URL, Headers: target.Headers, Query: target.Query}
		if retry := planned.Retry; retry != nil {
			t.Request.Retry = &Retry{&retry.MaxAttempts, &retry.InitialDelayMS, &retry.Factor}
		}
	}
	byDefault := t.policy(s.Limits.ToolTimeout)
	if planned.ReadOnly != byDefault.ReadOnly {
		t.ReadOnly = &planned.ReadOnly
	}
	if planned.TimeoutMS != byDefault.TimeoutMS {
		t.TimeoutMS = &planned.TimeoutMS
	}
	return t
}
