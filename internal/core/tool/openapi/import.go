// Package openapi turns the operations of an OpenAPI document into tools, and
// their calls into HTTP requests. It stores nothing and sends nothing.
//
// [Import] parses a document into nodes and makes a tool of each operation. A converter turns
// the operation's schemas into JSON Schema, a bundler makes one self-contained schema of
// them, and a route records where each argument goes. [NewRequest] needs only that route,
// so the document is not read again for a call.
//
// A document is read into kin-openapi's types one object at a time, because its
// loader refuses a whole document over one flaw. Schemas stay JSON throughout,
// so that they keep the order of their properties and the digits of their numbers.
package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// Options say where a document came from and how large it may be.
type Options struct {
	Location string // the document's URL, for relative servers; empty if it was pasted
	MaxBytes int
	MaxDepth int
	MaxTools int
	// Supplied names the headers and query parameters that the endpoint fills in
	// itself. No argument can set them.
	Supplied []string
}

func (o Options) limits() document.Limits {
	return document.Limits{MaxBytes: o.MaxBytes, MaxDepth: o.MaxDepth, Flag: "--max-spec-bytes", KeepRepeats: true}
}

// An API is what a document describes.
type API struct {
	tool.Catalog
	Title   string
	BaseURL string // empty if the document names no absolute server
}

// Import reads an OpenAPI 2.0, 3.0 or 3.1 document, in JSON or YAML. It follows no reference
// out of the document. A flaw that it can work around becomes a warning. Its error, a
// *fault.Error, says that the document is not OpenAPI or is past a limit.
func Import(data []byte, opts Options) (*API, error) {
	r := newReader(opts)
	if err := r.parse(data); err != nil {
		return nil, err
	}
	if err := r.readVersion(); err != nil {
		return nil, err
	}
	operations, err := r.operations()
	if err != nil {
		return nil, err
	}
	api := &API{
		Title:   truncate(r.root.get("info").get("title").String(), maxDescriptionBytes),
		BaseURL: r.readBaseURL(operations),
	}
	for _, op := range operations {
		r.warnOfMissingCredentials(op)
		found := r.tool(op, min(maxSchemaBytes, schemaBytesFactor*opts.MaxBytes/len(operations)))
		if !r.spend(len(found.Parameters) + len(found.Route)) {
			return nil, r.workLimitError()
		}
		api.Tools = append(api.Tools, found)
	}
	api.Warnings = r.allWarnings()
	return api, nil
}

// parse reads the document into r.root.
func (r *reader) parse(data []byte) error {
	text, err := r.asJSON(data)
	if err != nil {
		return err
	}
	p := parser{limits: r.limits()}
	r.root, err = p.parse(text)
	if errors.Is(err, errTooDeep) {
		return fault.New(fault.KindMalformed, "the document nests deeper than the limit of %d levels (--max-nesting)", r.MaxDepth)
	}
	for _, n := range p.repeated {
		r.warn(n, "it is given twice, and the last was kept")
	}
	return err
}

// asJSON returns the document as JSON. Unlike document.Parse it accepts an object that repeats
// a name: that is one flaw, and should not cost the whole document.
func (r *reader) asJSON(data []byte) (jsontext.Value, error) {
	if len(data) <= r.MaxBytes && jsontext.Value(data).IsValid(lenientOptions()...) {
		return data, nil
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return nil, notOpenAPI("it is HTML or XML; give the JSON or YAML file, not the page that shows it")
	}
	source, err := document.Parse(data, r.limits())
	if err != nil {
		return nil, err
	}
	if !source.JSON.IsValid(lenientOptions()...) {
		return nil, source.Decode(new(jsontext.Value)) // decoding fails too, with an error that has the position
	}
	return source.JSON, nil
}

// readVersion sets r.version. A version later than 3.1 is read as 3.1, with a warning.
func (r *reader) readVersion() error {
	stated := cmp.Or(r.root.get("openapi"), r.root.get("swagger"), r.root.get("swaggerVersion"))
	if stated == nil {
		return notOpenAPI(`it has no "openapi" or "swagger" field at the top`)
	}
	major, rest, _ := strings.Cut(stated.String(), ".")
	switch minor, _, _ := strings.Cut(rest, "."); {
	case major == "2":
		r.version = version20
	case major != "3":
		return fault.Invalid(stated.key, "the version is %.20q, but Toolroom reads OpenAPI 2.0, 3.0 and 3.1", stated)
	case minor == "0" || minor == "":
		r.version = version30
	default:
		r.version = version31
		if minor != "1" {
			r.warn(stated, "version %.20s was read as 3.1, without what it adds", stated)
		}
	}
	return nil
}

func notOpenAPI(reason string) error {
	return fault.Invalid("", "the document is not OpenAPI: %s", reason)
}
