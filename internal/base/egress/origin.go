package egress

import (
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// ParseURL reads an address that a user wants called. Its errors never quote
// the text, which may hold a credential.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil || !isHTTP(u):
		return nil, errors.New("must be a URL that starts with http:// or https:// and names a host")
	case !hasValidPort(u):
		return nil, errors.New("has a port above 65535")
	case u.User != nil:
		return nil, errors.New("must not hold a user name or password, which would be stored and shown in clear")
	default:
		return u, nil
	}
}

// defaultPorts has the schemes that Toolroom calls.
var defaultPorts = map[string]string{"http": "80", "https": "443"}

func isHTTP(u *url.URL) bool { return defaultPorts[u.Scheme] != "" && u.Hostname() != "" }

func hasValidPort(u *url.URL) bool {
	if u.Port() == "" {
		return true
	}
	_, err := strconv.ParseUint(u.Port(), 10, 16)
	return err == nil
}

// Origin returns the scheme, host and port of u in a canonical form, so that origins can be compared as
// strings. The host is in lower case, and a default port is left out.
func Origin(u *url.URL) string {
	host, port := strings.ToLower(u.Hostname()), u.Port()
	if port == "" || port == defaultPorts[u.Scheme] {
		return u.Scheme + "://" + strings.TrimSuffix(net.JoinHostPort(host, ""), ":")
	}
	return u.Scheme + "://" + net.JoinHostPort(host, port)
}
