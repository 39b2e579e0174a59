package app

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/base/secret"
)

// errStandIn answers a stand-in's requests to authorization servers. One of those may
// replace a refresh token when it is used, and the real install would lose its login.
var errStandIn = errors.New("a stand-in renews no login")

// StandIn returns the options of a throwaway install in dir, which holds a copy of
// this one's providers and endpoints, to try them on.
func (o Options) StandIn(dir string, key secret.Key) Options {
	standIn := o
	standIn.DataDir, standIn.DatabaseURL, standIn.Retention, standIn.standsInFor = dir, "", 0, cmp.Or(o.DataDir, ".")
	standIn.Getenv = func(name string) string {
		if name == KeyVariable {
			return base64.StdEncoding.EncodeToString(key[:])
		}
		return o.Getenv(name)
	}
	return standIn
}

func (o Options) isStandIn() bool { return o.standsInFor != "" }

// oauthClient returns the client for authorization servers.
func (o Options) oauthClient(client *http.Client) *http.Client {
	if o.isStandIn() {
		return &http.Client{Transport: noLogins{}}
	}
	return client
}

type noLogins struct{}

func (noLogins) RoundTrip(*http.Request) (*http.Response, error) { return nil, errStandIn }
