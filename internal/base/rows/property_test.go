package rows

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rawjson"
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
