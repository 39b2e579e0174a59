package bench

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolroom-dev/toolroom/internal/base/rows"
)

const (
	fewRows  = 50_000
	manyRows = 500_000
)

// BenchmarkRowsWrite exports made-up orders in each format.
func BenchmarkRowsWrite(b *testing.B) {
	for _, format := range []rows.Format{rows.CSV, rows.TSV, rows.JSONL, rows.XLSX} {
		b.Run(string(format), func(b *testing.B) {
			rowsScale(b, func(n int) { exportOrders(b, io.Discard, format, n) })
		})
	}
}

// BenchmarkRowsRead opens a file of orders and reads every row. The workbook has
// its text in shared strings, as Excel saves it, and no two are the same.
func BenchmarkRowsRead(b *testing.B) {
	for _, format := range []rows.Format{rows.CSV, rows.TSV, rows.JSONL, rows.JSON, rows.XLSX} {
		b.Run(string(format), func(b *testing.B) {
			files := map[int]*os.File{fewRows: ordersFile(b, format, fewRows), manyRows: ordersFile(b, format, manyRows)}
			rowsScale(b, func(n int) { importOrders(b, files[n], format, n) })
		})
	}
}

// rowsScale compares work on many rows with work on few. The short runs come
// before and after the long one, so that both sizes meet the same load.
func rowsScale(b *testing.B, work func(n int)) {
	const (
		maxRatio     = 13
		maxMegabytes = 100 // a third of what the whole server may take
		repeats      = 2
	)
	var few, many rowsCost
	for b.Loop() {
		few.add(repeats, func() { work(fewRows) })
		many.add(1, func() { work(manyRows) })
		few.add(repeats, func() { work(fewRows) })
	}
	ratio := many.seconds() / few.seconds()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(few.seconds(), "50k-s")
	b.ReportMetric(many.seconds(), "500k-s")
	b.ReportMetric(ratio, "500k/50k")
	b.ReportMetric(few.megabytes, "50k-MB")
	b.ReportMetric(many.megabytes, "500k-MB")
	if ratio > maxRatio || many.megabytes > maxMegabytes {
		b.Errorf("ten times the rows take %.1f times as long and %.0f MB; the targets are %d and %d", ratio, many.megabytes, maxRatio, maxMegabytes)
	}
}

// A rowsCost has the most memory that the Go runtime was seen to hold.
type rowsCost struct {
	time      time.Duration
	runs      int
	megabytes float64
}

func (c *rowsCost) seconds() float64 { return c.time.Seconds() / float64(c.runs) }

func (c *rowsCost) add(runs int, work func()) {
	debug.FreeOSMemory()
	stop, stopped := make(chan struct{}), make(chan struct{})
	defer func() { close(stop); <-stopped }()
	go func() {
		defer close(stopped)
		memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for tick := time.Tick(10 * time.Millisecond); ; {
			metrics.Read(memory)
			c.megabytes = max(c.megabytes, float64(memory[0].Value.Uint64()-memory[1].Value.Uint64())/1e6)
			select {
			case <-tick:
			case <-stop:
				return
			}
		}
	}()
	start := time.Now()
	for range runs {
		work()
	}
	c.time, c.runs = c.time+time.Since(start), c.runs+runs
}

func orderQuestion(i int) string {
	return fmt.Sprintf("Where is order %d? I was told that it would come last week, and the tracking page has not changed since then.", i)
}

func exportOrders(b *testing.B, out io.Writer, format rows.Format, n int) {
	w, err := rows.NewWriter(out, format, []string{"id", "question", "amount", "due"})
	for i := 0; i < n && err == nil; i++ {
		err = w.Write([]jsontext.Value{
			fmt.Appendf(nil, `"%07d"`, i), fmt.Appendf(nil, `"%s"`, orderQuestion(i)), fmt.Appendf(nil, "%d.25", i), []byte(`"2026-03-04"`),
		})
	}
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		b.Fatal(err)
	}
}

func importOrders(b *testing.B, file *os.File, format rows.Format, n int) {
	inputs := []rows.Input{{Name: "question"}, {Name: "amount", Type: rows.Number}, {Name: "due", Type: rows.DateTime}}
	table, err := rows.Open(file, rows.Options{Format: format, Inputs: inputs})
	if err != nil {
		b.Fatal(err)
	}
	defer table.Close()
	var last rows.Row
	for last, err = range table.Rows() {
		if err != nil {
			b.Fatal(err)
		}
	}
	want := fmt.Sprintf(`{"question":"%s","amount":%d.25,"due":"2026-03-04"}`, orderQuestion(n-1), n-1)
	if got := string(last.Inputs.Encode()); got != want || table.Count != n {
		b.Fatalf("the last of %d rows is %s", table.Count, got)
	}
}

func ordersFile(b *testing.B, format rows.Format, n int) *os.File {
	file, err := os.Create(filepath.Join(b.TempDir(), "orders"))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { file.Close() })
	out := bufio.NewWriter(file)
	switch format {
	case rows.XLSX:
		saveOrdersAsExcel(b, out, n)
	case rows.JSON:
		fmt.Fprint(out, "[")
		for i := range n {
			fmt.Fprintf(out, `{"id":"%07d","question":"%s","amount":%[1]d.25,"due":"2026-03-04"},`, i, orderQuestion(i))
		}
		fmt.Fprint(out, "{}]")
	default:
		exportOrders(b, out, format, n)
	}
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	return file
}

func saveOrdersAsExcel(b *testing.B, out io.Writer, n int) {
	archive := zip.NewWriter(out)
	part := func(name, start string) io.Writer {
		w, err := archive.Create(name)
		if err != nil {
			b.Fatal(err)
		}
		fmt.Fprint(w, start)
		return w
	}
	part("_rels/.rels", `<Relationships><Relationship Type="officeDocument" Target="book.xml"/></Relationships>`)
	part("_rels/book.xml.rels", `<Relationships><Relationship Id="1" Type="worksheet" Target="sheet.xml"/>
		<Relationship Type="sharedStrings" Target="strings.xml"/><Relationship Type="styles" Target="styles.xml"/></Relationships>`)
	part("book.xml", `<workbook><sheets><sheet name="Orders" r:id="1"/></sheets></workbook>`)
	part("styles.xml", `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`)
	w := part("strings.xml", "<sst><si><t>id</t></si><si><t>question</t></si><si><t>amount</t></si><si><t>due</t></si>")
	for i := range n {
		fmt.Fprintf(w, "<si><t>%07d</t></si><si><t>%s</t></si>", i, orderQuestion(i))
	}
	fmt.Fprint(w, "</sst>")
	w = part("sheet.xml", `<worksheet><sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="s"><v>3</v></c></row>`)
	for i := range n {
		fmt.Fprintf(w, `<row r="%d"><c r="A%[1]d" t="s"><v>%d</v></c><c r="B%[1]d" t="s"><v>%[3]d</v></c>`, i+2, 2*i+4, 2*i+5)
		fmt.Fprintf(w, `<c r="C%d"><v>%d.25</v></c><c r="D%[1]d" s="1"><v>46085</v></c></row>`, i+2, i)
	}
	fmt.Fprint(w, "</sheetData></worksheet>")
	if err := archive.Close(); err != nil {
		b.Fatal(err)
	}
}
