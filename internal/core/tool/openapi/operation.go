package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-json-experiment/json"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// maxDescriptionBytes bounds a tool's description, as some providers refuse a longer one.
const maxDescriptionBytes = 1024

// An operation is one method of one path.
type operation struct {
	*openapi3.Operation
	source, pathItem *node
	method           string // in upper case
	path             string // as the document spells it
	name             string
}

// servers returns the operation's own list of servers, or nil.
func (op *operation) servers() *node {
	for _, owner := range []*node{op.source, op.pathItem} {
		if list := owner.get("servers"); len(list.children('[')) > 0 {
			return list
		}
	}
	return nil
}

func isMethod(name string) bool {
	return slices.Contains([]string{"GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE"}, name)
}

// operations lists and names the document's operations, in its order.
func (r *reader) operations() ([]*operation, error) {
	var operations []*operation
	for _, path := range r.members(r.root.get("paths")) {
		if strings.HasPrefix(path.name, "x-") {
			continue
		}
		item := r.pathItem(path.node)
		for _, m := range item.children('{') {
			op := &operation{pathItem: item, method: strings.ToUpper(m.name), path: path.name}
			if !isMethod(op.method) {
				continue
			}
			op.source = r.object(m.node)
			if op.source == nil {
				continue
			}
			if len(operations) == r.MaxTools {
				return nil, fault.New(fault.KindTooLarge, "the document has more than the limit of %d operations (--max-endpoint-tools)", r.MaxTools)
			}
			op.Operation = decode[openapi3.Operation](r, op.source, "operationId", "summary", "description", "tags", "deprecated")
			operations = append(operations, op)
		}
	}
	if !r.withinWorkLimit() {
		return nil, r.workLimitError()
	}
	if len(operations) == 0 {
		r.warn(cmp.Or(r.root.get("paths"), r.root), "the document has no operations")
	}
	r.name(operations)
	return operations, nil
}

// pathItem joins a path's own members to those that it refers to.
func (r *reader) pathItem(path *node) *node {
	item := r.object(path)
	if path.get("$ref") == nil {
		return item
	}
	return newObject(slices.Concat(item.children('{'), path.members)...)
}

// annotations tell people which operation a tool is.
type annotations struct {
	Method     string   `json:"method"`
	Path       string   `json:"path"`
	Tags       []string `json:"tags,omitempty"`
	Deprecated bool     `json:"deprecated,omitzero"`
}

// tool makes an operation's tool, with about schemaBytes of schema at most.
func (r *reader) tool(op *operation, schemaBytes int) tool.Discovered {
	rt := route{Method: op.method, Rebase: r.rebase(op), Accept: r.accept(op)}
	declared := r.declarations(op)
	arguments := r.readParameters(op, declared, &rt)
	arguments = append(arguments, r.readBody(op, declared, &rt)...)
	nameArguments(arguments)
	for _, a := range arguments {
		rt.Parameters = append(rt.Parameters, a.parameter)
		if a.In == inQuery {
			rt.Supplied = r.Supplied
		}
	}

	found := tool.Discovered{
		Name:        op.name,
		Description: op.describe(),
		Parameters:  r.bundle(op, r.argumentsSchema(arguments), schemaBytes),
		ReadOnly:    op.method == http.MethodGet || op.method == http.MethodHead,
	}
	// Neither type has anything that JSON cannot hold.
	found.Route, _ = json.Marshal(rt, json.Deterministic(true))
	found.Annotations, _ = json.Marshal(annotations{op.method, op.path, op.Tags, op.Deprecated})
	return found
}

// describe returns the tool's description. It ends with the method and the path, however much
// of the document's text has to be cut.
func (op *operation) describe() string {
	summary, description := strings.TrimSpace(op.Summary), strings.TrimSpace(op.Description)
	if summary == "" && description == "" {
		summary, description = op.pathItem.get("summary").String(), op.pathItem.get("description").String()
	}
	if strings.HasPrefix(description, summary) {
		summary = ""
	}
	text := paragraphs(summary, description)
	if op.Deprecated {
		text = paragraphs("Deprecated.", text)
	}
	line := truncate(op.method+" "+op.path, maxDescriptionBytes/4)
	return paragraphs(truncate(text, maxDescriptionBytes-len(line)-len("\n\n")), line)
}

// paragraphs joins the texts that are not blank.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n\n")
}

// truncate shortens text to maxBytes, ellipsis included, without splitting a character.
func truncate(text string, maxBytes int) string {
	const ellipsis = "…"
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes-len(ellipsis)], "") + ellipsis
}

// accept returns the operation's Accept header: the JSON media type that a successful reply
// can have, or "" if there is none.
func (r *reader) accept(op *operation) string {
	var offered []content
	if r.version == version20 {
		offered = r.listedContents(op, "produces", nil)
	}
	for _, response := range op.source.get("responses").children('{') {
		if r.spend(memberCost) && strings.HasPrefix(response.name, "2") {
			offered = append(offered, r.contents(r.object(response.node))...)
		}
	}
	if best := preferred(offered); formatOf(best.mediaType) == formatJSON {
		return sendable(best.mediaType)
	}
	return ""
}
