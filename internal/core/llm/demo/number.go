package demo

import (
	stdjson "encoding/json"
	"iter"
	"math/big"
	"slices"
)

// numbers yields numbers within the shape's bounds: whole ones from as near to
// 1 as they allow, and then the fractions of a range that holds no whole one.
func numbers(sh shape, variant int) iter.Seq[any] {
	low, high, step := numberBounds(sh)
	start := big.NewRat(1, 1)
	if low != nil && low.Cmp(start) > 0 {
		start = low
	}
	if high != nil && high.Cmp(start) < 0 {
		start = high
	}
	var values []any
	add := func(r *big.Rat) {
		digits, _ := r.FloatPrec()
		values = append(values, stdjson.Number(r.FloatString(digits)))
	}
	for _, stride := range []*big.Rat{step, new(big.Rat).Neg(step)} {
		next := multipleNear(start, step)
		for range 12 + variant {
			add(next)
			next.Add(next, stride)
		}
	}
	if low != nil && high != nil {
		middle := new(big.Rat).Add(low, high)
		add(middle.Quo(middle, big.NewRat(2, 1)))
	}
	return slices.Values(values)
}

// numberBounds treats exclusive bounds as inclusive, as validation sorts that out.
func numberBounds(sh shape) (low, high, step *big.Rat) {
	step = big.NewRat(1, 1)
	for _, s := range sh {
		for _, bound := range []*big.Rat{s.Minimum, s.ExclusiveMinimum} {
			if bound != nil && (low == nil || bound.Cmp(low) > 0) {
				low = bound
			}
		}
		for _, bound := range []*big.Rat{s.Maximum, s.ExclusiveMaximum} {
			if bound != nil && (high == nil || bound.Cmp(high) < 0) {
				high = bound
			}
		}
		if s.MultipleOf != nil {
			step = s.MultipleOf
		}
	}
	return low, high, step
}

// multipleNear returns the least multiple of step that is not below r.
func multipleNear(r, step *big.Rat) *big.Rat {
	steps := new(big.Rat).Quo(r, step)
	floor := new(big.Int).Div(new(big.Int).Neg(steps.Num()), steps.Denom())
	return steps.Mul(steps.SetInt(floor.Neg(floor)), step)
}
