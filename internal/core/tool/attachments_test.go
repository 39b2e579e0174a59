package tool_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color/palette"
	"image/gif"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/pdf/pdftest"
	"github.com/toolroom-dev/toolroom/internal/base/picture/picturetest"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
)

func TestFilesAreTakenOutOfTextAndWhatMayBePassedOnStays(t *testing.T) {
	file := func(start string, size int) []byte { return []byte(start + strings.Repeat("\xfb", size-len(start))) }
	const pngStart = "\x89PNG\r\n\x1a\n"
	encode := base64.StdEncoding.EncodeToString
	png, pdf := encode([]byte(picturetest.Padded(4000))), file("%PDF-1.7", 5000)
	const pngLabel, pdfLabel = "[file, image/png, 4000 bytes]", "[file, application/pdf, 5000 bytes, left out: it is damaged or cut short]"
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

func TestOnlyWhatProvidersTakeIsAttached(t *testing.T) {
	var animation strings.Builder
	frame := image.NewPaletted(image.Rect(0, 0, 2, 2), palette.Plan9)
	expect.Equal(t, "error", gif.EncodeAll(&animation, &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{1, 1}}), nil)
	whole := picturetest.PNG(50, 50)
	huge := whole[:8] + picturetest.Chunk("IHDR", "\x00\x01\x00\x00\x00\x01\x00\x00\x08\x00\x00\x00\x00")
	wrongChecksum := picturetest.With(strings.Replace(picturetest.Chunk("tEXt", "a\x00b"), "b", "c", 1))

	for _, c := range []struct{ data, label, attached string }{
		{picturetest.PNG(1, 8000), "[file, image/png, ", "1×8000"},
		{picturetest.PNG(8004, 8), "[file, scaled down, image/png, ", "2000×1"},
		{picturetest.Padded(3_750_001), "[file, scaled down, image/png, ", "1×1"},
		{animation.String(), "[file, first frame, image/png, ", "2×2"},
		{wrongChecksum, "[file, image/png, ", "1×1"},
		{whole[:len(whole)-20], "left out: it is damaged", ""},
		{huge, "left out: it has more than 64000000 pixels", ""},
		{"\uFEFF\n" + pdftest.New(100), "[file, application/pdf, ", "%PDF-"},
		{pdftest.New(101), "up to 100 pages, and it has 101", ""},
		{pdftest.New(1) + strings.Repeat(" ", 10<<20), "up to 10485760 bytes", ""},
		{pdftest.New(1)[:60], "left out: it is damaged or cut short", ""},
	} {
		var files tool.Attachments
		label := files.Attach("file", "text/html", []byte(c.data))
		var attached []string
		for _, kept := range files.Images {
			pixels, _, err := image.Decode(bytes.NewReader(kept.Data))
			if err != nil {
				t.Fatal(label, err)
			}
			attached = append(attached, fmt.Sprintf("%d×%d", pixels.Bounds().Dx(), pixels.Bounds().Dy()))
		}
		for _, kept := range files.PDFs {
			attached = append(attached, string(kept.Data[:5]))
		}
		if !strings.Contains(label, c.label) || strings.Join(attached, " ") != c.attached {
			t.Errorf("got %s with %q, want %s with %q", label, attached, c.label, c.attached)
		}
	}
}

func TestPDFsInJSONShareFewPages(t *testing.T) {
	encoded := func(pages int) string {
		return base64.StdEncoding.EncodeToString([]byte(pdftest.New(pages) + strings.Repeat(" ", 4000)))
	}
	var files tool.Attachments
	text := files.AttachFilesIn(fmt.Sprintf("[%q, %q, %q]", encoded(15), encoded(6), encoded(5)))
	if len(files.PDFs) != 2 || !strings.Contains(text, "up to 20 pages, and it has 6") {
		t.Errorf("got %d PDFs and %.300s", len(files.PDFs), text)
	}
}

func TestAFileThatHoldsASecretIsLeftOut(t *testing.T) {
	const key = "hush-4711"
	for name, holding := range map[string]func(text string) string{
		"a comment": func(text string) string { return picturetest.With(picturetest.Chunk("tEXt", "URL\x00"+text)) },
		"a compressed comment": func(text string) string {
			return picturetest.With(picturetest.Chunk("zTXt", "URL\x00\x00"+pdftest.Deflate(strings.Repeat(text, 50))))
		},
		"an international comment": func(text string) string {
			return picturetest.With(picturetest.Chunk("iTXt", "URL\x00\x01\x00en\x00\x00"+pdftest.Deflate(strings.Repeat(text, 50))))
		},
		"a page": func(text string) string {
			return pdftest.New(1, pdftest.Stream("", fmt.Sprintf("[(%s) 9 (%s)] TJ", text[:3], text[3:])))
		},
	} {
		for text, want := range map[string]int{key: 0, "hush-4712": 1} {
			var files tool.Attachments
			label := files.Attach("file", "", []byte(holding(text)))
			got := files.Result(label, "the file, "+key).Redacted(secret.NewRedactor(key))
			if givesFile := got.ProgramText != ""; givesFile != (want == 1) || strings.Contains(got.ProgramText, key) {
				t.Errorf("%s with %s: a program gets %q", name, text, got.ProgramText)
			}
			if want == 0 {
				label = strings.TrimSuffix(label, "]") + ", left out: it holds a secret]"
			}
			if got.Text != label || len(got.Images)+len(got.PDFs) != want {
				t.Errorf("%s with %s: got %s with %d images and %d PDFs", name, text, got.Text, len(got.Images), len(got.PDFs))
			}
		}
	}
}

func TestAProgramGetsNoFileThatHoldsASecret(t *testing.T) {
	const key = "hush-4711"
	for name, holding := range map[string]func(string) []byte{
		"a recording": func(text string) []byte { return []byte("OggS\x00" + text) },
		"an archive": func(text string) []byte {
			var data bytes.Buffer
			archive := zip.NewWriter(&data)
			member, _ := archive.Create("a.txt")
			fmt.Fprint(member, strings.Repeat(text, 50))
			archive.Close()
			return data.Bytes()
		},
	} {
		for text, want := range map[string]string{key: "", "hush-4712": "the file"} {
			var files tool.Attachments
			label := files.Attach("file", "", holding(text))
			if got := files.Result(label, "the file").Redacted(secret.NewRedactor(key)); got.ProgramText != want {
				t.Errorf("%s with %s: a program gets %q", name, text, got.ProgramText)
			}
		}
	}
}

// BenchmarkRedacted shows that the speed does not fall as a result grows, even if it is full
// of echoes and of near misses.
func BenchmarkRedacted(b *testing.B) {
	secrets := secret.NewRedactor("/hush-4711")
	for name, unit := range map[string]string{"prose": "some words here ", "echoes": `\/hush-4711 hush`, "backslashes": `\\\\\\\\\\\\hush`} {
		for _, mebibytes := range []int{1, 10} {
			result := tool.Result{Text: strings.Repeat(unit, mebibytes<<20/len(unit))}
			b.Run(fmt.Sprintf("%s/%dMiB", name, mebibytes), func(b *testing.B) {
				b.SetBytes(int64(len(result.Text)))
				for b.Loop() {
					result.Redacted(secrets)
				}
			})
		}
	}
}
