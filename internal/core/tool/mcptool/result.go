package mcptool

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// maxBlocks bounds the memory that a reply of empty blocks can claim. It is more blocks of
// text than fit in the default limit on a reply, so a real result is never cut.
const maxBlocks = 500_000

// A reply is the result of tools/call.
type reply struct {
	Type       string         `json:"resultType"`
	Content    boundedList    `json:"content"`
	Structured jsontext.Value `json:"structuredContent"`
	IsError    bool           `json:"isError"`

	Questions map[string]question `json:"inputRequests"`
	State     string              `json:"requestState"`
}

// A block has the members of every kind of content.
type block struct {
	Type        string `json:"type"`
	Text        string `json:"text"`
	Data        string `json:"data"`
	Blob        string `json:"blob"`
	MediaType   string `json:"mimeType"`
	URI         string `json:"uri"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Resource    *block `json:"resource"`
}

// render puts a reply in the form that a model reads: a line or more of text
// for each block, in order, then the notes. With wantsNative, the result
// also has the reply as it is.
func (r reply) render(notes []string, wantsNative bool) (tool.Result, error) {
	if r.Type != "" && r.Type != "complete" {
		return tool.Result{}, &tool.Failure{Message: fmt.Sprintf("the server answered with a result of type %q, which Toolroom does not follow", r.Type)}
	}
	out := rendering{given: map[string]bool{}, encoded: map[string]bool{}}
	for _, text := range r.Content.items {
		out.add(text)
	}
	if r.Content.more > 0 {
		out.lines = append(out.lines, tool.Label(fmt.Sprintf("%d more blocks, past the limit of %d", r.Content.more, maxBlocks)))
	}
	forProgram := slices.Clone(out.lines)
	if data := out.programData(r.Structured, r.Content.items); data != nil {
		forProgram = []string{rawjson.Unescape(asText(data))}
	}
	out.omitEncoded()
	out.addStructured(r.Structured, r.Content.items)
	text := strings.Join(append(out.lines, notes...), "\n")
	if r.IsError {
		return tool.Result{}, &tool.Failure{Kind: tool.Refused, Message: cmp.Or(text, "the tool failed, and did not say why")}
	}
	result := out.files.Result(text, strings.Join(append(forProgram, notes...), "\n"))
	if isAllThatIsSaid := len(notes) == 0 && r.Content.more == 0; wantsNative && isAllThatIsSaid {
		result.Native = r.native(&out, text)
	}
	return result, nil
}

// native returns the reply as it is, or nothing if that is no more than the text.
func (r reply) native(out *rendering, text string) (n tool.Native) {
	if len(r.Structured) > 0 && r.Structured.Kind() != 'n' {
		n.Structured = r.Structured
	}
	isOnlyText := len(r.Content.items) == 1 && slices.Equal(out.texts, []string{text})
	if isOnlyText && n.Structured == nil {
		return n
	}
	n.Content = rawjson.EncodeList(r.Content.items...)
	n.Files = slices.Concat(out.files.All(), out.textFiles)
	return n
}

// A rendering is a result that is being turned into text. It remembers what the blocks held,
// so that the model is not given the same thing twice.
type rendering struct {
	lines   []string
	texts   []string // of the text blocks alone
	files   tool.Attachments
	given   map[string]bool // the text or the base64 of each block
	encoded map[string]bool // the base64 alone

	textFiles [][]byte // the resources in base64 that are text
}

// add adds the line for one block of content.
func (r *rendering) add(text jsontext.Value) {
	var b block
	if decode(text, &b) != nil {
		r.lines = append(r.lines, tool.Label("malformed content, left out"))
		return
	}
	var line string
	switch {
	case b.Type == "text":
		line = rawjson.Unescape(r.text(b.Text))
		r.texts = append(r.texts, b.Text)
	case b.Type == "image", b.Type == "audio":
		line = r.media(b)
	case b.Type == "resource_link":
		line = tool.Label("link to resource "+b.URI, b.Name, b.MediaType, b.Description)
	case b.Type == "resource" && b.Resource != nil && b.Resource.Blob != "":
		line = r.blob(*b.Resource)
	case b.Type == "resource" && b.Resource != nil:
		line = tool.Label("resource "+b.Resource.URI, b.Resource.MediaType) + "\n" + r.text(b.Resource.Text) // a file keeps its escapes
	default:
		line = tool.Label(fmt.Sprintf("content of type %q, left out", b.Type))
	}
	r.lines = append(r.lines, line)
}

// text returns a block's text, or a label in its place if it is binary data.
func (r *rendering) text(text string) string {
	r.given[text] = true
	if tool.LooksBinary(text) {
		return tool.Label("binary data sent as text", fmt.Sprintf("%d bytes", len(text)), "left out")
	}
	return text
}

// omitEncoded takes base64 out of the lines: that of a block, and that of any other file.
func (r *rendering) omitEncoded() {
	const repeated = "the data of another block"
	for i, line := range r.lines {
		switch {
		case len(r.encoded) == 0:
		case len(line) >= minRepeat && r.encoded[tool.TrimDataURL(line)]:
			line = tool.Label(repeated)
		default:
			line = replaceLong(line, func(value string) (string, bool) { return tool.Label(repeated), r.encoded[tool.TrimDataURL(value)] })
		}
		r.lines[i] = r.files.AttachFilesIn(line)
	}
}

// media returns the line for an image or a sound, and attaches it if a model can take it.
func (r *rendering) media(b block) string {
	data, ok := r.decodeData(b.Data)
	if !ok {
		return tool.Label(b.Type, b.MediaType, notBase64)
	}
	return r.files.Attach(b.Type, b.MediaType, data)
}

// blob is media for an embedded resource, which may also be text in base64.
func (r *rendering) blob(resource block) string {
	what := "resource " + resource.URI
	data, ok := r.decodeData(resource.Blob)
	switch {
	case !ok:
		return tool.Label(what, resource.MediaType, notBase64)
	case isText(data):
		r.textFiles = append(r.textFiles, data)
		return tool.Label(what, resource.MediaType) + "\n" + string(data)
	default:
		return r.files.Attach(what, resource.MediaType, data)
	}
}

const notBase64 = "not valid base64, left out"

// decodeData decodes a block's base64, and remembers it so that its repeats are left out.
func (r *rendering) decodeData(encoded string) (data []byte, ok bool) {
	r.given[encoded] = true
	r.encoded[encoded] = true
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	return data, err == nil
}

func isText(data []byte) bool {
	return strings.HasPrefix(http.DetectContentType(data), "text/") && utf8.Valid(data) && !tool.LooksBinary(string(data))
}

// asText returns JSON on one line, as valid UTF-8.
func asText(value jsontext.Value) string {
	value = value.Clone()
	_ = value.Compact(lenient()) // on failure it stays as it was
	return strings.ToValidUTF8(string(value), "\uFFFD")
}
