package auth

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestPasswordsAreSaltedArgon2id(t *testing.T) {
	ctx, h := t.Context(), newHasher()
	first, _ := h.hash(ctx, "password", "the password")
	second, _ := h.hash(ctx, "password", "the password")
	if first == second || !strings.HasPrefix(first, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Fatalf("the hashes are %q and %q", first, second)
	}
	cheaper, _ := h.derive(ctx, hashParams{memoryKiB: 64, passes: 1, threads: 2, salt: []byte("some salt")}, "the password")
	for _, c := range []struct {
		hash, password string
		want           bool
	}{
		{first, "the password", true},
		{cheaper, "the password", true},
		{first, "The password", false},
		{"", "", false},
	} {
		if got, err := h.matches(ctx, c.hash, c.password); got != c.want || err != nil {
			t.Errorf("%+v gave %v, %v", c, got, err)
		}
	}
}

func TestHashingWaitsForASlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHasher()
		for h.slots.TryAcquire(1) {
			continue
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, err := h.matches(ctx, "", "a guess"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with every slot taken, a guess at a missing account gave %v", err)
		}
	})
}

func TestThrottleAllowsABurstAndThenATrickle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		throttle := newThrottle(3, time.Minute)
		want := func(when string, attempts int) {
			got := 0
			for throttle.take("key") {
				got++
			}
			if got != attempts {
				t.Errorf("%s it allowed %d attempts, want %d", when, got, attempts)
			}
		}
		want("at first", 3)
		for i := range 4 * throttleSlots {
			throttle.take(fmt.Sprint(i))
		}
		want("after a flood of other keys", 0)
		throttle.giveBack("key")
		want("after a right password", 1)
		<-time.After(time.Minute)
		want("after a minute", 1)
		<-time.After(time.Hour)
		want("after an hour", 3)
	})
}

// withAdmin returns an install that has been set up, and its admin.
func withAdmin(t *testing.T) (*Service, Caller) {
	s, err := Open(t.Context(), dbtest.Open(t), "")
	if err != nil {
		t.Fatal(err)
	}
	in, err := s.SetUp(t.Context(), Setup{Token: s.setupToken, Email: "admin@example.com", Name: "Admin", Password: "the password"})
	if err != nil {
		t.Fatal(err)
	}
	return s, in.Caller
}

func TestAClientThatIsCutOffCannotLockOthersOut(t *testing.T) {
	s, admin := withAdmin(t)
	s.byClient = newThrottle(2, time.Hour)
	other := "b"
	for s.byClient.slot(other) == s.byClient.slot("a") {
		other += "b"
	}
	for i := range 20 {
		_, err := s.SignIn(t.Context(), "a", Credentials{admin.Email, "a guess"})
		if fault.Is(err, fault.KindTooMany) != (i >= 2) {
			t.Fatalf("attempt %d gave %v", i, err)
		}
	}
	if _, err := s.SignIn(t.Context(), other, Credentials{admin.Email, "the password"}); err != nil {
		t.Error(err)
	}
}

func TestARequestInFlightHandsOnNothingThatWasTakenAway(t *testing.T) {
	ctx := t.Context()
	s, admin := withAdmin(t)
	token, _ := s.CreateToken(ctx, admin, TokenParams{Name: "ci"})
	inFlight, _ := s.ByToken(ctx, token.Token)
	if err := s.DeleteToken(ctx, admin, token.ID); err != nil {
		t.Fatal(err)
	}
	_, tokenErr := s.CreateToken(ctx, inFlight, TokenParams{Name: "more"})
	_, _, invitationErr := s.Invite(ctx, inFlight, InvitationParams{"new@example.com", []Grant{{Role: Admin}}})
	_, rolesErr := s.SetRoles(ctx, inFlight, admin.ID, []Grant{{Role: Admin}})
	for _, err := range []error{tokenErr, invitationErr, rolesErr} {
		if !fault.Is(err, fault.KindUnauthorized) {
			t.Errorf("a revoked token got %v", err)
		}
	}
}

func TestNarrowedRolesAllowExactlyWhatBothDo(t *testing.T) {
	all := grants{{Role: Admin}}
	for _, role := range []Role{Owner, Runner, Viewer, Tasker, Reviewer} {
		all = append(all, Grant{role, "a"}, Grant{role, "b"})
	}
	some := rapid.SliceOfN(rapid.SampledFrom(all), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		token, person := grants(some.Draw(t, "token")), grants(some.Draw(t, "person"))
		narrowed := token.intersect(person)
		for _, g := range all {
			if narrowed.include(g) != (token.include(g) && person.include(g)) {
				t.Fatalf("%v is wrong about %v", narrowed, g)
			}
		}
	})
}
