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
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("must be a URL that starts with http:// or https:// and names a host")
	}
	if _, err := strconv.ParseUint(u.Port(), 10, 16); err != nil && u.Port() != "" {
		return nil, errors.New("has a port above 65535")
	}
	if u.User != nil {
		return nil, errors.New("must not hold a user name or password, which would be stored and shown in clear")
	}
	return u, nil
}

// Origin returns the scheme, host and port of u, spelled one way only.
func Origin(u *url.URL) string {
	host, port := strings.ToLower(u.Hostname()), u.Port()
	if port == "" || u.Scheme == "http" && port == "80" || u.Scheme == "https" && port == "443" {
		return u.Scheme + "://" + strings.TrimSuffix(net.JoinHostPort(host, ""), ":")
	}
	return u.Scheme + "://" + net.JoinHostPort(host, port)
}
