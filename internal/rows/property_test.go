package rows

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/fault"
	"github.com/toolroom-dev/toolroom/internal/rawjson"
)

func randomText(random *rand.Rand) string {
	pieces := []string{
		"a", "é", "😀", "007", "1,234", " ", ",", ";", "\t", "|", "\n", `"`, "'", "=", "-", "+", "@", "<", "&", "]]>",
		"_x0041", "_", "\x00", "\x1b", "\uFFFF", byteOrderMark, "```", "sep=", "text",
	}
	var text strings.Builder
	for n := 1 + random.IntN(5); n > 0 || strings.TrimSpace(text.String()) == ""; n-- {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func randomNumber(random *rand.Rand) string {
	switch random.IntN(3) {
	case 0:
		return fmt.Sprintf("%d.%02d5", random.IntN(200)-100, random.IntN(100))
	case 1:
		return strconv.FormatInt(random.Int64()>>random.IntN(63), 10)
	default:
		return formatFloat(random.NormFloat64() * 1e3)
	}
}

func TestAnExportReadsBackTheSame(t *testing.T) {
	inputs := []Input{{Name: "text"}, {Name: "n", Type: Number}, {Name: "b", Type: Boolean}, {Name: "d", Type: DateTime}, {Name: "j", Type: JSONValue}}
	columns := []string{"text", "n", "b", "d", "j", "note"}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		width := []int{1, len(columns)}[random.IntN(2)]
		known := min(width, len(inputs))
		var rows [][]jsontext.Value
		var want []string
		for range 1 + random.IntN(20) {
			row := []jsontext.Value{
				rawjson.Quote(randomText(random)),
				jsontext.Value(randomNumber(random)),
				jsontext.Value(strconv.FormatBool(random.IntN(2) == 0)),
				rawjson.Quote(time.Unix(random.Int64N(4e9), 0).In(time.FixedZone("", 1800*(random.IntN(9)-4))).Format(time.RFC3339)),
				rawjson.EncodeList(rawjson.Quote(randomText(random))),
				rawjson.Quote(randomText(random)),
			}[:width]
			var object rawjson.Object
			for i, value := range row {
				object.Set(columns[i], value)
			}
			rows, want = append(rows, row), append(want, string(object[:known].Encode())+string(object[known:].Encode()))
		}
		for _, format := range writable {
			wantRows(t, export(t, format, columns[:width], rows...), Options{Format: format, Inputs: inputs[:known]}, want...)
		}
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

// However a column spells its values, each is read rightly or refused.
func TestASpellingIsNeverMisread(t *testing.T) {
	layouts := []string{"02/01/2006", "01/02/2006", "2/1/2006", "1-2-2006", "02.01.2006", "2 Jan 2006", "January 2, 2006", "2006/01/02"}
	marks := [][2]string{{",", "."}, {".", ","}, {" ", ","}, {"'", "."}, {"", ","}, {"", "."}}
	inputs := []Input{{Name: "d", Type: DateTime}, {Name: "n", Type: Number}}
	read := 0
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		layout, mark := layouts[random.IntN(len(layouts))], marks[random.IntN(len(marks))]
		content, want := "d;n\n", []string(nil)
		for range 1 + random.IntN(4) {
			day := time.Unix(random.Int64N(4e9), 0).UTC()
			whole := strconv.Itoa(random.IntN(1e8) >> random.IntN(27))
			spelt := whole
			for i := len(whole) - 3; i > 0; i -= 3 {
				spelt = spelt[:i] + mark[0] + spelt[i:]
			}
			if decimals := "1234"[:random.IntN(5)]; decimals != "" {
				whole, spelt = whole+"."+decimals, spelt+mark[1]+decimals
			}
			content += day.Format(layout) + ";" + spelt + "\n"
			want = append(want, fmt.Sprintf(`{"d":%q,"n":%s}{}`, day.Format(time.DateOnly), whole))
		}
		switch got, err := readAll(content, Options{Format: CSV, Inputs: inputs}); {
		case err == nil && got == strings.Join(want, "\n"):
			read++
		case err == nil || !strings.Contains(err.Error(), "do not settle it"):
			t.Fatalf("seed %d: %q gives %s, %v", seed, content, got, err)
		}
	}
	if read < 750 {
		t.Errorf("only %d files of 1000 were read", read)
	}
}

// FuzzOpen wants, of any file, valid JSON for each row that Open counted, or a
// fault. A workbook is fuzzed through its sheet, as checksums guard its bytes.
func FuzzOpen(f *testing.F) {
	f.Add("Title\nq;n;d;j\n\"a\n\"\"b\";1.234,5;3/4/26 1pm;{}\n", uint8(0))
	f.Add("sep=|\nq|q|\n1|2|3\n", uint8(0))
	f.Add(`{"rows":[{"q":"a","n":"(5)","d":"4 Mar 2026"},{"j":[1],"":null}]}`, uint8(1))
	f.Add("{\"q\":1,\"n\":2}\r\n{}\n", uint8(2))
	f.Add(textRow("q", "n", "d")+`<row r="3"><c t="s"><v>0</v></c><c r="B3"><f/><v>1e3</v></c><c s="1"><v>60.5</v></c></row>`, uint8(3))
	f.Fuzz(func(t *testing.T, content string, kind uint8) {
		opts := Options{Format: []Format{CSV, JSON, JSONL, XLSX}[kind%4], Limits: Limits{MaxRowBytes: 4096}, Inputs: []Input{
			{Name: "q"}, {Name: "n", Type: Number, Optional: true}, {Name: "d", Type: DateTime, Optional: true}, {Name: "j", Type: JSONValue, Optional: true},
		}}
		if opts.Format == XLSX {
			content = testBook{sheets: []string{content}, strings: "<si><t>a</t></si>", styles: `<cellXfs><xf/><xf numFmtId="22"/></cellXfs>`}.zip(t)
		}
		isFault := func(err error) bool {
			if _, ok := errors.AsType[*fault.Error](err); err != nil && !ok {
				t.Fatalf("not a fault: %v", err)
			}
			return err != nil
		}
		table, err := openString(content, opts)
		if isFault(err) {
			return
		}
		defer table.Close()
		isFault(table.Check())
		count := 0
		for row, err := range table.Rows() {
			if count++; !isFault(err) && (!row.Inputs.Encode().IsValid() || !row.Extra.Encode().IsValid()) {
				t.Fatalf("not JSON: %s %s", row.Inputs.Encode(), row.Extra.Encode())
			}
		}
		if count != table.Count {
			t.Fatalf("%d rows, and a count of %d", count, table.Count)
		}
	})
}
