package prompt

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
)

// Content is what a message says. It is written as text, or as a list of text, image and
// PDF parts.
type Content []llm.Part

// UnmarshalJSON implements json.Unmarshaler.
func (c *Content) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '"':
		*c = llm.Text(document.AsText(data))
		return nil
	case '[', 'n':
		return document.Decode(data, (*[]llm.Part)(c))
	default:
		// YAML reads an unquoted {{variable}} or JSON text as an object.
		return fault.Invalid("", "must be text or a list of parts; if it is text, put it in quotes")
	}
}

// MarshalJSONTo implements json.MarshalerTo.
func (c Content) MarshalJSONTo(out *jsontext.Encoder) error {
	if c.isPlainText() {
		return json.MarshalEncode(out, llm.Message{Parts: c}.Text())
	}
	return json.MarshalEncode(out, []llm.Part(c))
}

// isPlainText reports whether the content can be written as one string.
func (c Content) isPlainText() bool {
	if len(c) == 1 {
		return c[0].Type == llm.PartText
	}
	return len(c) == 0
}

func (c Content) validate(role llm.Role) error {
	for i, part := range c {
		if err := validatePart(part, role); err != nil {
			return fault.At("content", i, err)
		}
	}
	return nil
}

func validatePart(p llm.Part, role llm.Role) error {
	hasURL := p.URL != ""
	hasData := len(p.Data) > 0
	hasFile := hasURL || hasData
	switch {
	case p.Type == llm.PartText && hasFile:
		return fault.Invalid("type", "must be image or pdf when there is a url or data")
	case p.Type == llm.PartText:
		return nil
	case p.Type != llm.PartImage && p.Type != llm.PartPDF:
		return fault.Invalid("type", "must be text, image or pdf")
	case role != llm.RoleUser && role != llm.RoleTool:
		return fault.Invalid("type", "only user and tool messages can hold images and PDFs")
	case p.Text != "":
		return fault.Invalid("text", "belongs in a text part")
	case hasURL == hasData:
		return fault.Invalid("", "takes either url or data")
	case !slices.Contains([]string{"", "auto", "low", "high"}, p.Detail):
		return fault.Invalid("detail", "must be auto, low or high")
	case hasVariables(p.URL):
		return nil // forModel validates the URL once it is filled in
	default:
		_, err := normalizeFile(p)
		return err
	}
}

// forModel returns the parts as a model gets them. Their variables must be filled in.
func (c Content) forModel() ([]llm.Part, error) {
	var parts []llm.Part
	for i, part := range c {
		if part.Type == llm.PartText {
			parts = append(parts, llm.Text(part.Text)...)
			continue
		}
		file, err := normalizeFile(part)
		if err != nil {
			return nil, fault.At("content", i, err)
		}
		parts = append(parts, file)
	}
	return parts, nil
}

// normalizeFile returns an image or a PDF in one of two forms: with a web address, or with data
// and a media type that providers accept. It decodes a data: URL, and fetches nothing.
func normalizeFile(p llm.Part) (llm.Part, error) {
	if rest, ok := strings.CutPrefix(p.URL, "data:"); ok {
		mediaType, encoded, _ := strings.Cut(rest, ";base64,")
		data, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil || len(data) == 0 {
			return p, fault.Invalid("url", "must have the form data:TYPE;base64,DATA")
		}
		p.URL, p.Data, p.MediaType = "", data, mediaType
	}
	if len(p.Data) == 0 {
		if _, err := egress.ParseURL(p.URL); err != nil {
			return p, fault.Invalid("url", "%v", err)
		}
		return p, nil
	}
	accepted := []string{"image/png", "image/jpeg", "image/gif", "image/webp"}
	if p.Type == llm.PartPDF {
		accepted = []string{"application/pdf"}
	}
	p.MediaType = strings.ToLower(cmp.Or(p.MediaType, http.DetectContentType(p.Data)))
	if !slices.Contains(accepted, p.MediaType) {
		return p, fault.Invalid("media_type", "must be %s", strings.Join(accepted, " or "))
	}
	return p, nil
}
