package fault_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

func TestTextAndKind(t *testing.T) {
	bad := fault.Invalid("url", "is %s", "bad")
	for _, test := range []struct {
		err  error
		kind fault.Kind
		want string
	}{
		{&fault.Error{Kind: fault.KindMalformed, Line: 3, Field: "a", Message: "b"}, fault.KindMalformed, "line 3: a: b"},
		{fault.NotFound("prompt", "a\nb"), fault.KindNotFound, `there is no prompt "a\nb"`},
		{fault.Taken("secret", "100%"), fault.KindConflict, `name: the secret "100%" exists already`},
		{fault.Conflict("run %d is over", 1), fault.KindConflict, "run 1 is over"},
		{fault.Between("n", 0, 1, 10_000_000), fault.KindInvalid, "n: must be from 1 to 10000000"},
		{fault.Between("p", math.NaN(), 0, 0.5), fault.KindInvalid, "p: must be from 0 to 0.5"},
		{fault.At("tools", 2, fault.Under("request", bad)), fault.KindInvalid, "tools[2].request.url: is bad"},
		{fault.At("rows", 0, fault.At("", 1, bad)), fault.KindInvalid, "rows[0][1].url: is bad"},
		{fault.Under("model", fault.NotFound("provider", "x")), fault.KindNotFound, `model: there is no provider "x"`},
		{fmt.Errorf("a.yaml: %w", bad), fault.KindInvalid, "a.yaml: url: is bad"},
		{bad, fault.KindInvalid, "url: is bad"}, // unchanged by its uses above
	} {
		if test.err.Error() != test.want || !fault.Is(test.err, test.kind) || fault.Is(test.err, fault.KindUpstream) {
			t.Errorf("got %#v, want %q of kind %d", test.err, test.want, test.kind)
		}
	}
}

func TestWhatIsNotAFaultPasses(t *testing.T) {
	for _, err := range []error{nil, io.EOF} {
		if !errors.Is(fault.Under("a", err), err) || !errors.Is(fault.At("a", 0, err), err) || fault.Is(err, fault.KindInvalid) {
			t.Errorf("%v was taken for a fault", err)
		}
	}
}

func TestBetweenIncludesItsEnds(t *testing.T) {
	for _, n := range []int{1, 20} {
		if err := fault.Between("n", n, 1, 20); err != nil {
			t.Errorf("%d gave %v", n, err)
		}
	}
	for _, n := range []int{0, 21} {
		if err := fault.Between("n", n, 1, 20); !fault.Is(err, fault.KindInvalid) || err.Error() != "n: must be from 1 to 20" {
			t.Errorf("%d gave %v", n, err)
		}
	}
}
