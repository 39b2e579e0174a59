package mcptool

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"

	"github.com/toolroom-dev/toolroom/internal/base/egress"
)

// withCookies returns a client for one session, which sends back the cookies that the origin
// sets. By them a load balancer finds the process that has the session.
func withCookies(client *http.Client, origin string) *http.Client {
	jar, _ := cookiejar.New(nil) // it never fails
	own := *client
	own.Jar = originJar{jar, origin}
	return &own
}

// An originJar keeps to one origin. An ordinary jar would share its cookies with the
// host's other ports and subdomains, where a redirect may lead.
type originJar struct {
	jar    http.CookieJar
	origin string
}

func (j originJar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	if egress.Origin(u) == j.origin {
		j.jar.SetCookies(u, cookies)
	}
}

func (j originJar) Cookies(u *url.URL) []*http.Cookie {
	if egress.Origin(u) != j.origin {
		return nil
	}
	return j.jar.Cookies(u)
}
