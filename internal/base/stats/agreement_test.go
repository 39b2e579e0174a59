package stats

import (
	"math"
	"testing"
)

// agreementOf reads a table whose rows are the first rater's categories, and whose columns are the second's.
func agreementOf(table [][]int) *Agreement {
	var a Agreement
	for first, row := range table {
		for second, runs := range row {
			a.Add(float64(first), float64(second), runs)
		}
	}
	return &a
}

func TestKappaOfKnownTables(t *testing.T) {
	for _, test := range []struct {
		name         string
		table        [][]int
		runs         int
		share, kappa float64
	}{
		{"fair agreement", [][]int{{20, 5}, {10, 15}}, 50, 0.7, 0.4},
		{"like margins", [][]int{{45, 15}, {25, 15}}, 100, 0.6, 0.1304},
		{"the same share with unlike margins", [][]int{{25, 35}, {5, 35}}, 100, 0.6, 0.2593},
		{"three categories", [][]int{{88, 14, 18}, {10, 40, 10}, {2, 6, 12}}, 200, 0.7, 0.4915},
		{"always agreeing", [][]int{{3, 0}, {0, 4}}, 7, 1, 1},
		{"never agreeing", [][]int{{0, 5}, {5, 0}}, 10, 0, -1},
		{"a judge that always says yes", [][]int{{0, 10}, {0, 90}}, 100, 0.9, 0},
	} {
		a := agreementOf(test.table)
		if a.Runs() != test.runs || *a.Share() != test.share || math.Abs(*a.Kappa()-test.kappa) > 5e-5 {
			t.Errorf("%s: got %d runs, a share of %v and a kappa of %v", test.name, a.Runs(), *a.Share(), *a.Kappa())
		}
	}
}

func TestKappaIsNilWhereItIsUndefined(t *testing.T) {
	var a Agreement
	if a.Share() != nil || a.Kappa() != nil {
		t.Error("no runs have a share or a kappa")
	}
	a.Add(1, 1, 30)
	if *a.Share() != 1 || a.Kappa() != nil {
		t.Errorf("one category has a share of %v and a kappa of %v", *a.Share(), a.Kappa())
	}
}
