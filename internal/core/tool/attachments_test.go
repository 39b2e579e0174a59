package tool_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestFilesAreTakenOutOfTextAndWhatMayBePassedOnStays(t *testing.T) {
	file := func(start string, size int) []byte { return []byte(start + strings.Repeat("\xfb", size-len(start))) }
	const pngStart = "\x89PNG\r\n\x1a\n"
	encode := base64.StdEncoding.EncodeToString
	png, pdf := encode(file(pngStart, 4000)), file("%PDF-1.7", 5000)
	const pngLabel, pdfLabel = "[file, image/png, 4000 bytes]", "[file, application/pdf, 5000 bytes, left out]"
	for name, c := range map[string]struct {
		text, want string
		images     int
	}{
		"the whole text":    {png + "\n", pngLabel, 1},
		"a data URL":        {"data:image/jpeg;base64," + png, pngLabel, 1},
		"in JSON, twice":    {`{"n": 1.50, "a": "` + png + `", "b": ["` + png + `"]}`, `{"n": 1.50, "a": "` + pngLabel + `", "b": ["` + pngLabel + `"]}`, 1},
		"in lines":          {`["` + png[:60] + `\n` + png[60:] + `\n"]`, `["` + pngLabel + `"]`, 1},
		"a URL's alphabet":  {`["` + base64.URLEncoding.EncodeToString(pdf) + `"]`, `["` + pdfLabel + `"]`, 0},
		"an icon":           {text: `["` + encode(file(pngStart, 3000)) + `", "` + strings.Repeat("x", 200) + `"]`},
		"a token":           {text: `["` + encode(file("BM", 5000)) + `"]`},
		"a text file":       {text: `["` + encode([]byte(strings.Repeat("words ", 1000))) + `"]`},
		"a part of a page":  {text: `<img src="data:image/png;base64,` + png + `">`},
		"followed by words": {text: `["` + png + ` is the logo"]`},
	} {
		if c.want == "" {
			c.want = c.text
		}
		var result tool.Attachments
		if got := result.AttachFilesIn(c.text); got != c.want || len(result.Images) != c.images {
			t.Errorf("%s: %d images and %.200s, want %d and %.200s", name, len(result.Images), got, c.images, c.want)
		}
	}
}
