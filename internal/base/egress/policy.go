// Package egress owns every outbound request: which addresses may be dialled,
// and that a credential goes to its own origin and nowhere else.
package egress

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

// A Policy decides which addresses may be dialled. The zero value allows only
// public ones.
type Policy struct {
	personal bool
	networks []netip.Prefix
	hosts    []string
}

// NewPolicy returns the policy of an install. A personal one may reach loopback
// and private addresses; any other, only the networks and hosts in allow.
func NewPolicy(personal bool, allow []string) (Policy, error) {
	p := Policy{personal: personal}
	for _, entry := range allow {
		if network, err := netip.ParsePrefix(entry); err == nil {
			p.networks = append(p.networks, network)
		} else if addr, err := netip.ParseAddr(entry); err == nil {
			addr = destination(addr)
			p.networks = append(p.networks, netip.PrefixFrom(addr, addr.BitLen()))
		} else if entry != "" && !strings.ContainsAny(entry, "/:*@, ") && !numericHost.MatchString(entry) {
			p.hosts = append(p.hosts, canonicalHost(entry))
		} else {
			return Policy{}, fault.Invalid("--allow-net", "%q is not a network (10.0.0.0/8), an address or a host name without a port", entry)
		}
	}
	return p, nil
}

// Check decides whether addr, which host resolved to, may be dialled. The error
// is a *fault.Error that says how to allow it, where it can be allowed.
func (p Policy) Check(host string, addr netip.Addr) error {
	addr = destination(addr)
	switch {
	case isForbidden(addr):
		return fault.New(fault.KindInvalid, "%s is a link-local, multicast or cloud metadata address, which Toolroom never calls", describe(host, addr))
	case !isPrivate(addr), p.personal, slices.Contains(p.hosts, canonicalHost(host)), within(addr, p.networks):
		return nil
	default:
		return fault.New(fault.KindInvalid, "%s is a loopback or private address; to call it, start Toolroom with --allow-net %s", describe(host, addr), host)
	}
}

var (
	// Metadata services that clouds put outside the link-local ranges.
	metadata = []netip.Prefix{
		netip.MustParsePrefix("100.100.100.200/32"),
		netip.MustParsePrefix("168.63.129.16/32"),
		netip.MustParsePrefix("fd00:ec2::254/128"),
	}
	// Ranges that are not public, beyond those that netip knows.
	special = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("100.64.0.0/10"),
		netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("64:ff9b:1::/48"),
		netip.MustParsePrefix("fec0::/10"),
	}
	nat64     = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

// destination returns where addr leads: an IPv6 address may wrap an IPv4 one.
func destination(addr netip.Addr) netip.Addr {
	addr = addr.WithZone("").Unmap()
	bytes := addr.As16()
	switch {
	case nat64.Contains(addr):
		return netip.AddrFrom4([4]byte(bytes[12:]))
	case sixToFour.Contains(addr):
		return netip.AddrFrom4([4]byte(bytes[2:6]))
	default:
		return addr
	}
}

func isForbidden(addr netip.Addr) bool {
	return addr.IsLinkLocalUnicast() || addr.IsMulticast() || within(addr, metadata)
}

func isPrivate(addr netip.Addr) bool {
	return addr.IsLoopback() || addr.IsPrivate() || within(addr, special)
}

func within(addr netip.Addr, networks []netip.Prefix) bool {
	return slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(addr) })
}

func canonicalHost(host string) string { return strings.ToLower(strings.TrimSuffix(host, ".")) }

func describe(host string, addr netip.Addr) string {
	if host == addr.String() {
		return host
	}
	return host + " (" + addr.String() + ")"
}
