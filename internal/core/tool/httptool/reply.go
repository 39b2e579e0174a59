package httptool

import (
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

// successResult returns the result of a reply with a 2xx status. An image or a PDF is
// attached, whatever type the reply declares.
func successResult(resp *http.Response, body []byte) tool.Result {
	var files tool.Attachments
	if tool.IsMedia(body) {
		label := files.Attach("file", "", body)
		return tool.Result{Text: label, Media: files.Media}
	}
	text := successText(resp, body)
	return files.Result(files.AttachFilesIn(text), text)
}

// successText returns the text of a reply with a 2xx status. Where the body says nothing,
// the status and any Location do: they are how a model learns what it has made.
func successText(resp *http.Response, body []byte) string {
	text := replyText(resp.Header, body)
	content := strings.TrimSpace(text)
	saysNothing := slices.Contains([]string{"", "{}", "null", `""`, "[]", http.StatusText(resp.StatusCode)}, content)
	location := resp.Header.Get("Location")
	switch {
	case saysNothing && location != "":
		return egress.StatusLine(resp.StatusCode) + "\nLocation: " + strings.ToValidUTF8(location, string(utf8.RuneError))
	case content == "" && resp.StatusCode != http.StatusOK: // with 200, it is an empty document
		return egress.StatusLine(resp.StatusCode)
	default:
		return text
	}
}

// replyText returns a body as a model reads it: decoded from its declared character
// set or else from UTF-8, and without JSON's needless escapes. Of a body that is not
// text it gives the size and type. Secrets must be redacted from the result, not before.
func replyText(header http.Header, body []byte) string {
	mediaType, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	encoding, err := htmlindex.Get(params["charset"])
	if err != nil {
		encoding = unicode.UTF8
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), body) // decoders replace what they cannot read
	text := strings.ToValidUTF8(string(decoded), string(utf8.RuneError))

	malformed := encoding == unicode.UTF8 && !utf8.Valid(body)
	compression := header.Get("Content-Encoding")
	isCompressed := compression != "" && compression != "identity"
	if malformed && isCompressed {
		return fmt.Sprintf("[%d bytes compressed with %s, which was not asked for]", len(body), compression)
	}
	if !isText(mediaType) && !couldBeText(text, malformed) {
		return fmt.Sprintf("[%d bytes of %s, which is not text]", len(body), mediaType)
	}
	rawLooksBinary := !isUTF16(params["charset"], body) && tool.LooksBinary(string(body))
	if rawLooksBinary || tool.LooksBinary(text) {
		sniffed, _, _ := strings.Cut(http.DetectContentType(body), ";")
		return fmt.Sprintf("[%d bytes of %s, which is not text]", len(body), sniffed)
	}
	return rawjson.Unescape(text)
}

// couldBeText is the strict test for a body whose media type does not say that it is text.
func couldBeText(decoded string, malformed bool) bool {
	return !malformed && !strings.ContainsFunc(decoded, tool.IsBinaryControl)
}

func isText(mediaType string) bool {
	return mediaType == "" || strings.HasPrefix(mediaType, "text/") ||
		strings.HasSuffix(mediaType, "json") || strings.HasSuffix(mediaType, "xml")
}

// isUTF16 reports whether a body is in the one character set whose text is full of zero bytes.
func isUTF16(charset string, body []byte) bool {
	return strings.HasPrefix(strings.ToLower(charset), "utf-16") || strings.Contains(http.DetectContentType(body), "utf-16")
}
