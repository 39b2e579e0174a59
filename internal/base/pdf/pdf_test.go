package pdf_test

import (
	"encoding/ascii85"
	"fmt"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/pdf"
	. "github.com/toolroom-dev/toolroom/internal/base/pdf/pdftest"
)

func TestPagesAreCountedAndFlawsNamed(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"plain", New(3), "3"},
		{"in a stream of objects", New(0, Stream("/Type /ObjStm", "<</Type/Page>><</Type/Page>>")), "2"},
		{"a page that was edited", New(1, "<</Type/Page>>"), "1"},
		{"a long outline", New(2, "<</Type/Outlines/Count 500>>"), "2"},
		{"a page about PDF", New(1, Stream("", "(/Encrypt 5 0 R)")), "1"},
		{"no pages", New(0), "it is damaged or cut short"},
		{"no end", strings.TrimSuffix(New(1), "%%EOF\n"), "it is damaged or cut short"},
		{"encrypted", New(1, "<</Encrypt 5 0 R>>"), "it is encrypted"},
		{"a bomb", New(1, strings.Repeat(Stream("", strings.Repeat(" ", 1<<20)), 49)), "it is too complex to be checked"},
	} {
		document, err := pdf.Parse([]byte(c.file))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(document.Pages())
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func inASCII85(content string) string {
	packed := []byte(Deflate(content))
	encoded := make([]byte, ascii85.MaxEncodedLen(len(packed)))
	return fmt.Sprintf("<</Filter [/ASCII85Decode /FlateDecode]>> stream\n%s~>endstream", encoded[:ascii85.Encode(encoded, packed)])
}

// spellings are the objects of files that each hold the text off-123.
var spellings = map[string][]string{
	"compressed":  {Stream("", "(off-123) Tj")},
	"in ASCII85":  {inASCII85("(off-123) Tj")},
	"spaced":      {Stream("", "[(of) -20 (f\\0551\\\n)] TJ T* <32 33> Tj")},
	"a title":     {"<</Title <FEFF006F00660066002D003100320033>>>"},
	"in metadata": {Stream("/Type/Metadata", "<dc:title>off-123</dc:title>")},
	"in numbered glyphs": {
		Stream("", "(x) Tj <000100020003> Tj <000a000b000c> Tj"),
		Stream("", "begincmap beginbfchar <0001> <006F> endbfchar beginbfrange <0002> <0003> [<FB00> <002D>] <000a> <000c> <0031> endbfrange"),
	},
	"in glyphs of one byte": {
		Stream("", "<01020304 0506> Tj"),
		Stream("", "begincmap beginbfchar <01> <006F> <02> <00660066> <03> <002D> endbfchar beginbfrange <04> <06> <0031> endbfrange"),
	},
}

func TestTextIsFoundHoweverItIsSpelt(t *testing.T) {
	for name, objects := range spellings {
		document, err := pdf.Parse([]byte(New(1, objects...)))
		if err != nil {
			t.Fatal(name, err)
		}
		for wanted, want := range map[string]bool{"off-123": true, "off-124": false} {
			got, err := document.Search(func(text string) bool { return strings.Contains(text, wanted) })
			if got != want || err != nil {
				t.Errorf("%s: the search for %s gave %t, %v", name, wanted, got, err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, objects := range spellings {
		f.Add(New(1, objects...))
	}
	f.Add(New(1, "<<>>stream\nbegincmap beginbfrange <00> <ff> [<41>] endbfrange endstream (a\\"))
	f.Fuzz(func(t *testing.T, file string) {
		document, err := pdf.Parse([]byte(file))
		if err != nil {
			return
		}
		if found, _ := document.Search(func(string) bool { return false }); found || document.Pages() < 1 {
			t.Errorf("found is %t, in %d pages", found, document.Pages())
		}
	})
}
