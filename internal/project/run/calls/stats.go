package calls

import (
	"time"

	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/store/db"
)

// ToolStats sum up the calls of one tool. Latencies are of the calls that were sent.
type ToolStats struct {
	Endpoint string `json:"endpoint"`
	Tool     string `json:"tool"`
	Calls    int    `json:"calls"`
	Errors   int    `json:"errors" doc:"Calls that failed or were invalid."`
	MedianMS int64  `json:"median_ms"`
	P95MS    int64  `json:"p95_ms"`
}

// CallVolume counts the calls of one hour.
type CallVolume struct {
	Hour   time.Time `json:"hour"`
	Calls  int       `json:"calls"`
	Errors int       `json:"errors"`
}

// Stats sums up the calls of a pipeline's runs: for each of the 200 most called tools, and
// for each hour that has had a call. It reads only the index.
func Stats(r db.Reader, scope auth.Scope, pipelineID string) (tools []ToolStats, hours []CallVolume, err error) {
	scanTool := func(row db.Row) (t ToolStats, err error) {
		err = row.Scan(&t.Endpoint, &t.Tool, &t.Calls, &t.Errors, &t.MedianMS, &t.P95MS)
		return t, err
	}
	tools, err = db.All(r, scanTool, `
		SELECT endpoint, name, COUNT(*), COUNT(*) FILTER (WHERE status IN ('error', 'invalid')),
			COALESCE(MIN(latency_ms) FILTER (WHERE sent AND share >= 0.5), 0),
			COALESCE(MIN(latency_ms) FILTER (WHERE sent AND share >= 0.95), 0)
		FROM (
			SELECT endpoint, name, status, latency_ms, sent AND status IN ('ok', 'error') AS sent,
				CUME_DIST() OVER (PARTITION BY endpoint, name, sent AND status IN ('ok', 'error') ORDER BY latency_ms) AS share
			FROM tool_calls WHERE project_id = $1 AND pipeline_id = $2 AND pipeline_id <> '') calls
		GROUP BY endpoint, name ORDER BY 3 DESC, 1, 2 LIMIT 200`, scope.ProjectID, pipelineID)
	if err != nil {
		return nil, nil, err
	}
	scanHour := func(row db.Row) (v CallVolume, err error) {
		err = row.Scan(db.Time(&v.Hour), &v.Calls, &v.Errors)
		return v, err
	}
	hours, err = db.All(r, scanHour, `
		SELECT created_at / 3600000 * 3600000, COUNT(*), COUNT(*) FILTER (WHERE status IN ('error', 'invalid'))
		FROM tool_calls WHERE project_id = $1 AND pipeline_id = $2 AND pipeline_id <> '' GROUP BY 1 ORDER BY 1`, scope.ProjectID, pipelineID)
	return tools, hours, err
}
