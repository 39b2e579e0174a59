package eval

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/expect"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
)

// rowsOf reads Rows from JSON. Their file is q.csv unless that names another.
func rowsOf(tb testing.TB, written, data string) Rows {
	tb.Helper()
	r := Rows{File: "q.csv", Data: []byte(data)}
	if err := document.Decode([]byte(written), &r); err != nil {
		tb.Fatal(err)
	}
	return r
}

// expand returns each row's case as JSON, for a prompt that needs {{q}} in a suite that has a case "taken".
func expand(r Rows) (cases, notes []string, err error) {
	s := &Service{Config: Config{MaxSuiteBytes: 1000}}
	notes, err = s.expandRows(r, []string{"q"}, []Case{{Name: "taken"}}, func(c Case) error {
		text, err := json.Marshal(c, json.Deterministic(true))
		cases = append(cases, string(text))
		return err
	})
	return cases, notes, err
}

func TestRowsBecomeCases(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, rows, data string
		want             []string // a part of each case
	}{
		{"other columns are variables", `{"expect": {"answer": {"contains": ["{{total}}"]}}}`, "Q;Total;My note\n1+1; 2 ;007\n",
			[]string{`{"name":"1+1","variables":{"My note":"007","q":"1+1","total":" 2 "},"expect":{"answer":{"contains":["2"]}}}`}},
		{"a cell is filled in once", `{"messages": [{"role": "user", "content": "{{a}} \\{{a}}"}]}`, "q,a\n1,{{q}}\n", []string{`"content":"{{q}} {{a}}"`}},
		{"a cell cannot end a string", `{"mocks": [{"tool": "t", "result": {"say": "<{{q}}>", "{{k}}": 1}}]}`, "q,k\n\"\"\",\"\"x\",key\n",
			[]string{`"result":{"say":"<\",\"x>","key":1}`}},
		{"a pattern quotes it", `{"expect": {"answer": {"pattern": "^{{q}}?$", "schema": {"pattern": "{{q}}", "const": "{{q}}"}}}}`, "q\n1.5|.*\n",
			[]string{`"pattern":"^(?:1\\.5\\|\\.\\*)?$","schema":{"pattern":"(?:1\\.5\\|\\.\\*)","const":"1.5|.*"}`}},
		{"one tag takes its type", `{"types": {"n": "number"}, "expect": {"calls": [{"tool": "{{q}}", "including": {"n": ["{{n}}", "{{n}}!"], "id": "{{id}}"}}]}}`,
			"q;n;id\nfind;1.234,5;007\n", []string{`"calls":[{"tool":"find","including":{"n":[1234.5,"1234.5!"],"id":"007"}}]`}},
		{"a number has no exponent in a text", `{"types": {"q": "number"}, "expect": {"answer": {"contains": ["{{q}}"]}}}`, "q\n1.5E+03\n1e99\n",
			[]string{`"contains":["1500"]`, `"contains":["1e99"]`}},
		{"a whole object is JSON", `{"recording": [{"tool": "t", "arguments": "{{a}}", "result": "{{a.n}}"}], "expect": {"calls": [{"tool": "t", "arguments": "{{a}}"}]}}`,
			"q,a\n1,\"{\"\"n\"\": 2}\"\n", []string{`"recording":[{"tool":"t","arguments":{"n":2},"result":2}],"expect":{"calls":[{"tool":"t","arguments":{"n":2}}]}`}},
		{"a heading may have dots", `{"user": {"model": "a/b", "goal": "Get {{order.id}}"}}`, "q,Order.ID\n1,A1\n", []string{`"goal":"Get A1"`}},
		{"a chosen column beats a heading", `{"columns": {"q": "Ask"}}`, "Ask,q\nyes,no\n", []string{`"variables":{"q":"yes"}`}},
		{"defaults", `{"variables": {"tone": "calm", "q": "{{a}}?"}}`, "a,Tone\n1,\n2,rude\n",
			[]string{`"variables":{"a":"1","q":"1?","tone":"calm"}`, `"variables":{"a":"2","q":"2?","tone":"rude"}`}},
		{"an empty cell is no variable", `{}`, "q,a\n1, \n", []string{`"variables":{"q":"1"}`}},
		{"empty items are left out", `{"variables": {"b": ""}, "follow_ups": ["{{q}}", "{{b}}"], "expect": {"answer": {"contains": ["{{q}}", "{{b}}"]}}}`, "q,b\n1,\n",
			[]string{`"follow_ups":["1"],"expect":{"answer":{"contains":["1"]}}`}},
		{"tags", `{"tags": ["all", "{{kind}}"]}`, "q,kind\n1,\n2,all\n3,\"two\nlines\"\n", []string{`"tags":["all"]`, `"tags":["all"]`, `"tags":["all","two lines"]`}},
		{"a list gives items", `{"file": "q.jsonl", "tags": ["{{kinds}}"]}`, `{"q": 1, "kinds": ["a", "", "b"]}` + "\n" + `{"q": 2, "kinds": []}`,
			[]string{`"tags":["a","b"],"variables":{"kinds":["a","","b"],"q":1}`, `{"name":"2","variables"`}},
		{"tools are not templates", `{"tools": [{"name": "t", "description": "{{other}}"}]}`, "q\n1\n", []string{`"description":"{{other}}"`}},
		{"names stay distinct", `{}`, "q\ntaken\na\na\na (2)\n", []string{`"taken (2)"`, `"name":"a"`, `"name":"a (2)"`, `"name":"a (2) (2)"`}},
		{"an id names a case", `{}`, "q,ID\n1,A-7\n2,\n", []string{`"name":"A-7"`, `"name":"row 3"`}},
		{"a name is a template", `{"name": "{{kind}} {{q}}"}`, "q,kind\n1,sum\n2,\n", []string{`"name":"sum 1"`, `"name":"2"`}},
		{"a charset", `{"charset": "windows-1252"}`, "q\nZ\xfcrich\n", []string{`"q":"Zürich"`}},
	} {
		t.Run(test.name, func(t *testing.T) {
			cases, _, err := expand(rowsOf(t, test.rows, test.data))
			if err != nil || len(cases) != len(test.want) {
				t.Fatalf("got %q and the error %v, want %d cases", cases, err, len(test.want))
			}
			for i, want := range test.want {
				expect.Contains(t, cases[i], want)
			}
		})
	}
}

func TestFaultsOfRowsNameTheirPlace(t *testing.T) {
	t.Parallel()
	const contains = `"expect": {"answer": {"contains": ["{{a}}"]}}`
	for _, test := range []struct{ rows, data, want string }{
		{`{"file": "q.pdf"}`, "q\n1\n", "rows.file: must be the name of a file that ends in .csv"},
		{`{}`, "", "rows: q.csv: the file is empty"},
		{`{}`, "q\n", "rows: q.csv: the file has no rows"},
		{`{}`, "ask,b\n1,2\n", `rows: q.csv: the file has no column for "q"; its columns are "ask", "b"`},
		{`{"tags": ["{{knid}}"]}`, "q,kind\n1,2\n", `rows: q.csv: the file has no column for "knid"`},
		{`{"types": {"n": "number"}}`, "q\n1\n", `no column for "n"`},
		{`{"types": {"q": "file"}}`, "q\n1\n", "rows.types.q: must be text, number"},
		{`{"types": {"q": "number"}}`, "q,b\n1,1\nten,1\n", "rows: q.csv: line 3: q: "},
		{`{"charset": "windows-1252"}`, "q\nZürich\n", "rows.charset: q.csv reads as UTF-8, and windows-1252 would garble it"},
		{`{"sheet": "One"}`, "q\n1\n", "rows.sheet: is for a workbook"},
		{`{}`, "q\nZ\xfcrich\n", "rows.charset: q.csv: line 2: the text here is not UTF-8; save the file as UTF-8, or name its charset here"},
		{`{` + contains + `}`, "q,a\n1,2\n3,\n4,5\n", `rows: q.csv: line 3: a: has no value; fill it in, or give "a" a default in rows.variables`},
		{`{"file": "q.json", ` + contains + `}`, `[{"q": 1, "a": 2}, {"q": 3}]`, "rows: q.json: rows[1].a: has no value"},
		{`{"variables": {"a": ""}, ` + contains + `}`, "q,a\n1,\n", "rows.expect.answer.contains: q.csv: line 2: is empty for this row"},
		{`{"variables": {"a": null}, ` + contains + `}`, "q,a\n1,\n", "line 2: has no value for {{a}}, which expect.answer.contains needs"},
		{`{"variables": {"a": ""}, "expect": {"answer": {"pattern": "x|{{a}}"}}}`, "q\n1\n", "rows.expect.answer.pattern: q.csv: line 2: has an empty {{a}}"},
		{`{"instruction": "{{a.b}}"}`, "q,a\n1,{}\n", "line 2: has no value for {{a.b}}, which instruction needs"},
		{`{"mocks": [{"tool": "t", "result": {"a": 1, "{{q}}": 2}}]}`, "q\na\n", "rows.mocks: q.csv: line 2: has an object with the same key twice"},
		{`{"expect": {"answer": {"cel": "answer == '{{q}}'"}}}`, "q\n1\n", `rows.expect.answer.cel: cannot have {{q}}, as a cell would become code; read it as variables["q"]`},
		{`{"mocks": [{"tool": "t", "when": "arguments.n == {{q}}", "result": 1}]}`, "q\n1\n", "rows.mocks[0].when: cannot have {{q}}"},
		{`{"instruction": "{{q}}{{q}}{{q}}"}`, "q\n" + strings.Repeat("x", 400), "line 2: the row adds more to its case than the limit"},
		{`{}`, "q\n" + strings.Repeat("1\n", maxCases), "rows: q.csv has 100000 rows, which takes the suite past the limit of 100000 cases"},
	} {
		_, _, err := expand(rowsOf(t, test.rows, test.data))
		expect.Error(t, err, test.want)
	}

	_, _, err := expand(Rows{File: "q.csv"})
	expect.Error(t, err, "rows.file: the content of q.csv is missing; run the suite's file with toolroom check")
}

func TestFaultsOfARowsCaseNameTheRowUnlessTheyArePlaced(t *testing.T) {
	t.Parallel()
	refusedBy := func(refusal error) error {
		s := &Service{Config: Config{MaxSuiteBytes: 1000}}
		_, err := s.expandRows(rowsOf(t, `{}`, "Title\n\nq,a\n1,2\n"), []string{"q"}, nil, func(Case) error { return refusal })
		return err
	}
	expect.Equal(t, "a case's fault", refusedBy(fault.Invalid("tags[0]", "is wrong")).Error(), "rows.tags[0]: q.csv: line 4: is wrong")
	for _, err := range []error{locatedFault{fault.Invalid("model", "is wrong")}, errors.New("the database is down")} {
		expect.Equal(t, "the error", refusedBy(err), err)
	}
}

func TestRowsTellWhatWasLeftOut(t *testing.T) {
	t.Parallel()
	cases, notes, err := expand(rowsOf(t, `{}`, "q,n\na,10\nb,20\nTotal,30\n"))
	if err != nil || len(cases) != 2 || len(notes) != 1 {
		t.Fatalf("got %q, the notes %q and the error %v, want two cases and a note", cases, notes, err)
	}
	expect.Contains(t, notes[0], "q.csv: line 4: ")
}

func TestAWorkbookGivesTheCasesOfItsCSV(t *testing.T) {
	t.Parallel()
	var file bytes.Buffer
	w, err := rows.NewWriter(&file, rows.XLSX, []string{"q", "n"})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(w.Write([]jsontext.Value{[]byte("7"), []byte("2.5")}), w.Close()); err != nil {
		t.Fatal(err)
	}
	cases, _, err := expand(rowsOf(t, `{"file": "q.xlsx"}`, file.String()))
	expect.Equal(t, "the error", err, nil)
	expect.DeepEqual(t, "the cases", cases, []string{`{"name":"7","variables":{"n":"2.5","q":"7"}}`})
}

// BenchmarkExpandRows gives the time of a row, which should not grow with their number. All
// have the same name, which is the worst case for keeping names distinct.
func BenchmarkExpandRows(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		r := rowsOf(b, `{"tags": ["{{kind}}"], "expect": {"answer": {"contains": ["{{sum}}"]}}}`, "q,sum,kind\n"+strings.Repeat("1+1,2,easy\n", count))
		s := &Service{Config: Config{MaxSuiteBytes: 1000}}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := s.expandRows(r, []string{"q"}, nil, func(Case) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/row")
		})
	}
}

func TestACoverSheetLeadsToTheOthers(t *testing.T) {
	t.Parallel()
	workbook, err := os.ReadFile("../../base/rows/testdata/libreoffice.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	_, _, err = expand(rowsOf(t, `{"file": "q.xlsx"}`, string(workbook)))
	expect.Error(t, err, `rows.sheet chooses among the sheets ["Notes" "Orders"`)
}
