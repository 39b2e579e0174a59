package rows

import (
	"slices"
	"strings"
	"testing"
)

// wantNotes wants so many rows, and notes that start as given.
func wantNotes(t *testing.T, content string, opts Options, count int, notes ...string) {
	t.Helper()
	table, err := openString(content, opts)
	if err != nil {
		t.Fatalf("%.200q: %v", content, err)
	}
	defer table.Close()
	read := 0
	for range table.Rows() {
		read++
	}
	if table.Count != count || read != count || !slices.EqualFunc(table.Notes, notes, strings.HasPrefix) {
		t.Errorf("%.200q gives %d rows, a count of %d and %q; want %d and %q", content, read, table.Count, table.Notes, count, notes)
	}
}

func TestTotalsAndFootnotesAreLeftOutAndNoted(t *testing.T) {
	const table = "name,amount\nann,10\nbob,20\n"
	opts := named(CSV, "name")
	for end, notes := range map[string][]string{
		"Total,30\n":                      {`line 4: "Total, 30" is left out, as a row of totals`},
		"\nGRAND TOTAL:, $30.00 \n,\n":    {`line 5: "GRAND TOTAL:`},
		"Итого,\"30,0\"\n":                {`line 4: "Итого, 30,0" is left out`},
		"Total,=SUM(B2:B3)\n":             {`line 4: "Total, =SUM(B2:B3)" is left out`},
		"Total,\n":                        {`line 4: "Total" is left out`},
		",30\n":                           {`line 4: "30" is left out, as a row of totals`},
		"Total,30\nPrices include VAT\n":  {`line 4: "Total, 30"`, `line 5: "Prices include VAT" is left out, as a note under the table`},
		"\nSource: the shop,\nMarch,\n":   {`line 5: "Source: the shop" is left out`, `line 6: "March" is left out`},
		"Total amount,30\n":               {`line 4: "Total amount, 30" is left out`},
		"**Total**,30\n":                  {`line 4: "**Total**, 30" is left out`},
		"Total,30\nAverage,15\nCount,2\n": {"line 4", `line 5: "Average, 15" is left out, as a row of statistics`, "line 6"},
		"Mean,15.0\nTotal,30\n":           {`line 4: "Mean, 15.0" is left out`, `line 5: "Total, 30" is left out`},
		"(2 rows)\n":                      {`line 4: "(2 rows)" is left out`},
	} {
		wantNotes(t, table+end, opts, 2, notes...)
	}
	wantRows(t, table+"Total,30\n", opts, `{"name":"ann"}{"amount":"10"}`, `{"name":"bob"}{"amount":"20"}`)
	wantNotes(t, table+"\nPrices include VAT\n", named(CSV, "name", "amount"), 2, `line 5: "Prices include VAT" is left out`)
	wantNotes(t, "name;amount\nann;1.000,33\nbob;0,33\nSumme;1.000,67\n", opts, 2, `line 4: "Summe, 1.000,67" is left out`)
	for _, content := range []string{
		"name,n\nann,10%\nbob,20%\nTotal,30%\n", "name,n\nann,10 kg\nbob,20 kg\nTotal,30 kg\n", "name,city\nann,Oslo\nbob,Rome\nTotal,2\n",
	} {
		wantNotes(t, content, opts, 2, `line 4: "Total`)
	}
	wantNotes(t, "region,name,n\nEast,ann,10\nEast,bob,20\nEast,Total,30\nWest,cy,5\nWest,Total,5\n", opts, 3, `line 4: "East, Total, 30"`, "line 6")
	wantNotes(t, "name,views\nTotal,30\nann,10\nbob,20\n", opts, 2, `line 2: "Total, 30" is left out`)
	wantNotes(t, "name,n\nann,10\nTotal,10\n", opts, 1, `line 3: "Total, 10" is left out`)
	wantNotes(t, "name,n\nEast,1\nEast,2\nEast Total,3\nWest,5\nSubtotal,5\nGrand Total,8\n", opts, 3, "line 4", "line 6", "line 7")
}

func TestDataThatLooksLikeASummaryStays(t *testing.T) {
	const table = "name,amount\nann,10\nbob,20\n"
	opts := named(CSV, "name")
	wantNotes(t, table+"Total,7\n", opts, 3, `line 4: "Total, 7" is read as a row, as it does not have the sums`)
	wantNotes(t, table+"\nCy Young\n", opts, 3, `line 5: "Cy Young" is read as a row`)
	for _, end := range []string{"cy,30\n", "Total Recall,30\n", "\ncy\n", "Notes on a Scandal\n"} {
		wantNotes(t, table+end, opts, 3)
	}
	wantNotes(t, table+"Total,7\ncy,1\n", opts, 4)
	wantNotes(t, table+"\nSource code\ncy,1\n", opts, 4)
	for _, rows := range []string{
		"Shell,1.5\nTotal,1.6\nBP,1.2\n", "Shell,1\nTotal,1\nBP,1\n", "Total,4\nShell,1\nBP,1\n", "abs,a\nsum,\nmax,b\n", "Good,4\nPoor,2\nAverage,3\n",
	} {
		wantNotes(t, "name,n\n"+rows, opts, 3)
	}
	wantNotes(t, "name,n\nGood,4\nGood,5\nSubtotal,9\nAverage,3\n", opts, 3, `line 4: "Subtotal, 9" is left out`)
	wantNotes(t, "country,name,n\nFR,Elf,1\nFR,Total,1\nUK,BP,2\n", opts, 3)
	wantNotes(t, "name,faults,sales\nShell,0,5\nBP,0,6\nTotal,0,7\n", opts, 3, `line 4: "Total, 0, 7" is read as a row`)
	wantNotes(t, "name,year,sales\nShell,2026,5\nTotal,2026,7\n", opts, 2, `line 3: "Total, 2026, 7" is read as a row`)
	wantNotes(t, "name\nShell\nTotal\n", opts, 2)
	wantNotes(t, `[{"name": "ann", "n": 1}, {"name": "Total", "n": 1}]`, named(JSON, "name"), 2)
}
