package stats

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestStudentsQuantile(t *testing.T) {
	t.Parallel()
	for _, n := range []float64{2, 2.5, 10, 1000, 100_000} {
		for _, alpha := range []float64{0.05, 0.05 / 9} {
			want := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1 - alpha/2)
			if got := studentQuantile(n, alpha); math.Abs(got-want) > 1e-6 {
				t.Errorf("for %v values at %v it is %v, want %v", n, alpha, got, want)
			}
		}
	}
}
