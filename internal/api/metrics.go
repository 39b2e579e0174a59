package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const metricsPattern = "GET /metrics"

func (s *server) addMetricsRoute() {
	s.mux.HandleFunc(metricsPattern, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		s.Telemetry.ServeMetrics(w, r)
	})
}

// admitScraper keeps the metrics, which name every org's tools and models, for the
// operator: the holder of the metrics token, or an admin of the first org. The token needs
// no database, and so works in an outage.
func (s *server) admitScraper(r *http.Request) error {
	if s.isMetricsToken(bearerToken(r)) {
		return nil
	}
	caller, err := s.authenticate(r)
	if err != nil {
		return err
	}
	if !caller.IsAdmin() || caller.OrgID != s.Auth.Home().OrgID {
		return fault.Forbidden("this takes TOOLROOM_METRICS_TOKEN, or an admin of the first org")
	}
	return nil
}

// isMetricsToken compares digests, so that its time does not give away the token's length.
func (s *server) isMetricsToken(token string) bool {
	if s.MetricsToken == "" {
		return false
	}
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.MetricsToken))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}
