package vault_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/secret"
	"github.com/toolroom-dev/toolroom/internal/org/vault"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/db/dbtest"
)

func TestFaultyParamsNameTheirField(t *testing.T) {
	f := open(t, dbtest.Open(t))
	for _, test := range []struct {
		name, value, origins, want string
	}{
		{"MY KEY", value, shop, "name: must be 1 to 128"},
		{db.NewID("sec"), value, shop, "name: must not have the form of an id"},
		{"KEY", "", shop, "value: is required"},
		{"KEY", "  ", shop, "value: is required"},
		{"KEY", value + "\r\n", shop, "value: must not contain line breaks"},
		{"KEY", value, "", "origins: must name where"},
		{"KEY", value, shop + " shop.example", "origins[1]: must be a URL"},
		{"KEY", value, shop + "/v1", "origins[0]: must be only a scheme"},
		{"KEY", value, shop + "?key=" + value, "origins[0]: must be only a scheme"},
		{"KEY", value, "https://*.example", "origins[0]: must be only a scheme"},
	} {
		_, err := f.Create(t.Context(), f.ours, vault.Params{Name: test.name, Value: test.value, Origins: strings.Fields(test.origins)})
		wantFault(t, err, fault.KindInvalid, test.want)
	}
}

func TestSecretsBelongToTheirProject(t *testing.T) {
	ctx, f := t.Context(), open(t, dbtest.Open(t))
	created := must(f.Create(ctx, f.ours, paramsNamed("KEY")))
	for _, ref := range []string{created.ID, created.Name} {
		_, got := f.Get(ctx, f.theirs, ref)
		_, updated := f.Update(ctx, f.theirs, ref, vault.Patch{Value: "theirs"})
		for _, err := range []error{got, updated, f.Delete(ctx, f.theirs, ref)} {
			wantFault(t, err, fault.KindNotFound, "there is no secret")
		}
		if grants := must(f.Grants(ctx, f.theirs, []string{ref})); len(grants) > 0 {
			t.Errorf("another project was granted %v", grants)
		}
	}
	_, err := f.Create(ctx, f.ours, paramsNamed("KEY"))
	wantFault(t, err, fault.KindConflict, "name: ")
	must(f.Create(ctx, f.theirs, paramsNamed("KEY")))
	must(f.Create(ctx, f.ours, paramsNamed("A")))

	first := must(f.List(ctx, f.ours, db.Page{Limit: 1}))
	last := must(f.List(ctx, f.ours, db.Page{Limit: 1, Cursor: *first.NextCursor}))
	if first.Items[0].Name != "A" || last.Items[0].ID != created.ID || last.NextCursor != nil {
		t.Errorf("listed %+v and %+v", first, last)
	}

	f.wantGrant("KEY", value, shop)
	if err := f.Delete(ctx, f.ours, "KEY"); err != nil {
		t.Fatal(err)
	}
	f.wantGrant("KEY", "")
}

func TestAddingAnOriginTakesTheValueAgain(t *testing.T) {
	ctx, f := t.Context(), open(t, dbtest.Open(t))
	must(f.Create(ctx, f.ours, paramsNamed("KEY")))
	_, err := f.Update(ctx, f.ours, "KEY", vault.Patch{Origins: []string{shop, bank}})
	wantFault(t, err, fault.KindInvalid, "value: give the value again")
	f.wantGrant("KEY", value, shop)

	must(f.Update(ctx, f.ours, "KEY", vault.Patch{Value: "second", Origins: []string{shop, "HTTPS://Bank.example:443/", bank}}))
	f.wantGrant("KEY", "second", bank, shop)
	must(f.Update(ctx, f.ours, "KEY", vault.Patch{Origins: []string{bank}}))
	f.wantGrant("KEY", "second", bank)
	must(f.Update(ctx, f.ours, "KEY", vault.Patch{Value: "third"}))
	f.wantGrant("KEY", "third", bank)
	must(f.Update(ctx, f.ours, "KEY", vault.Patch{Value: " "}))
	f.wantGrant("KEY", "third", bank)
}

func TestDeclareCreatesOrReplaces(t *testing.T) {
	f := open(t, dbtest.Open(t))
	for _, d := range []vault.Params{paramsNamed("KEY"), {Name: "KEY", Value: "second", Origins: []string{bank}}} {
		if err := f.Declare(t.Context(), f.ours, d); err != nil {
			t.Fatal(err)
		}
		f.wantGrant("KEY", d.Value, d.Origins...)
	}
}

func TestCaptureGivesOneSecretForACredentialAndOrigin(t *testing.T) {
	ctx, f := t.Context(), open(t, dbtest.Open(t))
	capture := func(value, origin string) string {
		return captured(f.Capture(ctx, f.ours, vault.Literal{Label: "x-api-key", Value: value, Origins: []string{origin}}))
	}
	names := make([]string, 8)
	var group sync.WaitGroup
	for i := range names {
		group.Go(func() { names[i] = capture(value, shop) })
	}
	group.Wait()
	name := names[0]
	if len(slices.Compact(names)) != 1 || !strings.HasPrefix(name, "X_API_KEY_") {
		t.Fatalf("the names are %q", names)
	}
	f.wantGrant(capture(value, bank), value, bank)
	f.wantGrant(capture("another", shop), "another", shop)
	f.wantGrant(name, value, shop)

	must(f.Update(ctx, f.ours, name, vault.Patch{Value: "rotated"}))
	f.wantGrant(capture(value, shop), value, shop)
}

func TestCaptureKeepsTheRulesOfASecret(t *testing.T) {
	ctx, f := t.Context(), open(t, dbtest.Open(t))
	for _, label := range []string{"", "clé secrète", strings.Repeat("a", 500)} {
		if name := captured(f.Capture(ctx, f.ours, vault.Literal{Label: label, Value: value + label, Origins: []string{shop}})); !secret.ValidName(name) {
			t.Errorf("the label %q gave the name %q", label, name)
		}
	}
	_, _, err := f.Capture(ctx, f.ours, vault.Literal{Label: "key", Value: value + "\n", Origins: []string{shop}})
	wantFault(t, err, fault.KindInvalid, "must not contain line breaks")
}

func captured(name string, _ bool, err error) string { return must(name, err) }
