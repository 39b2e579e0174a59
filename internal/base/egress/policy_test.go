package egress_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// The tests here only ask for decisions. They dial nothing.

func newPolicy(t *testing.T, personal bool, allow ...string) egress.Policy {
	t.Helper()
	policy, err := egress.NewPolicy(personal, allow)
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func wantDecision(t *testing.T, subject string, err error, refusal string) {
	t.Helper()
	if refusal == "" && err != nil || refusal != "" && (!fault.Is(err, fault.KindInvalid) || !strings.Contains(err.Error(), refusal)) {
		t.Errorf("%s gave %v, want the refusal %q", subject, err, refusal)
	}
}

func TestDecisionByAddress(t *testing.T) {
	const host, never = "api.example", "never calls"
	for _, class := range []struct {
		addresses       string
		shared, lenient string // the refusals
	}{
		{`203.0.113.7 172.15.255.255 172.32.0.0 100.128.0.0 169.255.0.0 2001:db8::1
		  ::ffff:203.0.113.7 64:ff9b::203.0.113.7 2002:cb00:7107::`, "", ""},
		{`127.0.0.1 127.255.0.1 0.0.0.0 10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.1 192.0.0.1 198.18.0.1
		  255.255.255.255 :: ::1 fd12::1 fec0::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:7f00:1:: fd12::1%eth0`,
			"--allow-net " + host, ""},
		{`169.254.0.0 169.254.169.254 fe80::1 fe80::1%eth0 224.0.0.1 ff02::1 100.100.100.200 168.63.129.16 fd00:ec2::254
		  fd00:ec2::254%eth0 ::ffff:169.254.169.254 64:ff9b::169.254.169.254 2002:a9fe:a9fe::`, never, never},
	} {
		for text := range strings.FieldsSeq(class.addresses) {
			addr := netip.MustParseAddr(text)
			wantDecision(t, text+" by default", egress.Policy{}.Check(host, addr), class.shared)
			wantDecision(t, text+" on a personal install", newPolicy(t, true).Check(host, addr), class.lenient)
			wantDecision(t, text+" by its host", newPolicy(t, false, host).Check(host, addr), class.lenient)
			wantDecision(t, text+" by its network", newPolicy(t, false, "0.0.0.0/0", "::/0").Check(host, addr), class.lenient)
			wantDecision(t, text+" by itself", newPolicy(t, false, text).Check(host, addr), class.lenient)
		}
	}
}

func TestAllowListGoesNoFurtherThanItSays(t *testing.T) {
	policy := newPolicy(t, false, "10.1.2.3/16", "192.168.0.7", "Wiki.Corp.")
	for _, test := range []struct{ host, addr, refusal string }{
		{"a", "10.1.255.255", ""},
		{"a", "10.2.0.0", "a (10.2.0.0) is a loopback or private address"},
		{"a", "::ffff:192.168.0.7", ""},
		{"192.168.0.8", "192.168.0.8", "192.168.0.8 is a loopback"},
		{"WIKI.corp", "172.16.0.1", ""},
		{"old.wiki.corp", "172.16.0.1", "--allow-net old.wiki.corp"},
	} {
		wantDecision(t, test.host+" at "+test.addr, policy.Check(test.host, netip.MustParseAddr(test.addr)), test.refusal)
	}
}

func TestMistypedAllowanceIsRefused(t *testing.T) {
	for _, entry := range []string{"", "10.0.0.0/33", "10.0.0", "10.0.0.256", "wiki:8080", "http://wiki", "*.corp", "a b", "a,b"} {
		_, err := egress.NewPolicy(false, []string{entry})
		wantDecision(t, entry, err, "--allow-net: ")
	}
}

func TestHostIsCheckedBeforeAProxyDialsIt(t *testing.T) {
	for host, refusal := range map[string]string{
		"203.0.113.7": "",
		"10.0.0.1":    "--allow-net",
		"localhost":   "--allow-net localhost",
		"fe80::1":     "never calls",
		"2130706433":  "usual form",
		"0x7f.1":      "usual form",
		"127.1.":      "usual form",
	} {
		wantDecision(t, host, egress.Policy{}.CheckHost(t.Context(), host), refusal)
	}
}
