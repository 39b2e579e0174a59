package bridge

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// This file has the headers in which HTTP repeats parts of a message, and which stdio lacks.

const (
	sessionHeader  = "Mcp-Session-Id"
	revisionHeader = "Mcp-Protocol-Version"
	methodHeader   = "Mcp-Method"
	nameHeader     = "Mcp-Name"
)

// ownRevision returns the revision that a request names, as each does if there is no handshake.
func (r *request) ownRevision() string {
	return r.fields.Get("params._meta." + gjson.Escape(sdk.MetaKeyProtocolVersion)).Str
}

func (b *bridge) headerFor(r *request) http.Header {
	header := http.Header{sessionHeader: {b.session}, methodHeader: {headerValue(r.method)}}
	if revision := cmp.Or(r.ownRevision(), b.revision); revision != "" {
		header.Set(revisionHeader, headerValue(revision))
	}
	if name := cmp.Or(r.fields.Get("params.name").Str, r.fields.Get("params.uri").Str); name != "" {
		header.Set(nameHeader, headerValue(name))
	}
	return header
}

// headerValue returns text as it is if a header can hold it, and otherwise in MCP's encoding.
func headerValue(text string) string {
	isPrintable := !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if isPrintable && text != "" && text == strings.TrimSpace(text) && !strings.HasPrefix(text, "=?base64?") {
		return text
	}
	return "=?base64?" + base64.StdEncoding.EncodeToString([]byte(text)) + "?="
}

// paramHeaders maps a tool's name to its schema, if that has arguments repeated in headers
// (x-mcp-header). Few have, so the tools are listed only once a call is refused for its headers.
type paramHeaders struct{ schemas sync.Map }

// add adds the headers for a call's arguments.
func (p *paramHeaders) add(header http.Header, r *request) {
	if schema, ok := p.schemas.Load(header.Get(nameHeader)); ok {
		addParamHeaders(header, schema.(gjson.Result), r.fields.Get("params.arguments"))
	}
}

func addParamHeaders(header http.Header, schema, arguments gjson.Result) {
	for name, property := range schema.Get("properties").Map() {
		value := arguments.Get(gjson.Escape(name))
		if suffix := property.Get("x-mcp-header").Str; suffix != "" && value.Type != gjson.Null {
			header.Set("Mcp-Param-"+suffix, headerValue(value.String()))
		}
		addParamHeaders(header, property, value)
	}
}

// learnParamHeaders reads the present schema of a call's tool. If it cannot, the call is refused again.
func (b *bridge) learnParamHeaders(ctx context.Context, call *request) {
	header := call.header.Clone()
	header.Set(methodHeader, "tools/list")
	header.Del(nameHeader)
	list := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":0,"method":"tools/list","params":{"_meta":%s}}`, call.fields.Get("params._meta").Raw)
	_, _ = b.gateway.Post(ctx, header, list, func(response string) {
		for _, tool := range gjson.Get(response, "result.tools").Array() {
			if name := tool.Get("name").Str; name == call.header.Get(nameHeader) {
				b.params.schemas.Store(name, gjson.Parse(strings.Clone(tool.Get("inputSchema").Raw)))
			}
		}
	})
}
