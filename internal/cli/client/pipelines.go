package client

import (
	"cmp"
	"context"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/toolroom-dev/toolroom/internal/project/batch"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
)

// ValidatePipeline returns a document's faults and warnings, and saves nothing.
func (c *Client) ValidatePipeline(ctx context.Context, doc graph.Document) (report pipeline.Report, err error) {
	err = c.call(ctx, http.MethodPost, "/checks/pipeline", doc, &report)
	return report, err
}

// Pipeline returns a pipeline's latest version.
func (c *Client) Pipeline(ctx context.Context, name string) (v pipeline.Version, err error) {
	err = c.call(ctx, http.MethodGet, "/pipelines/"+url.PathEscape(name), nil, &v)
	return v, err
}

// Publish publishes a document as its pipeline's next version.
func (c *Client) Publish(ctx context.Context, doc graph.Document) (v pipeline.Version, err error) {
	err = c.call(ctx, http.MethodPost, "/pipelines", doc, &v)
	return v, err
}

// Upload makes a batch of a file, or finds the one that has the idempotency key. The media
// type may be empty, if the query has the format.
func (c *Client) Upload(ctx context.Context, ref string, file io.Reader, mediaType string, query url.Values, key string) (b pipeline.Batch, err error) {
	maps.DeleteFunc(query, func(_ string, values []string) bool { return slices.Equal(values, []string{""}) }) // flags that were not given
	header := http.Header{"Idempotency-Key": {key}, "Content-Type": {cmp.Or(mediaType, "application/octet-stream")}}
	resp, err := c.send(ctx, http.MethodPost, "/pipelines/"+ref+"/tasks?"+query.Encode(), file, header)
	if err != nil {
		return b, err
	}
	err = c.decode(resp, &b)
	return b, err
}

// Batch returns a batch once it is not busy, or as it is after wait.
func (c *Client) Batch(ctx context.Context, id string, wait time.Duration) (b pipeline.Batch, err error) {
	err = c.call(ctx, http.MethodGet, "/batches/"+id+"?wait="+wait.String(), nil, &b)
	return b, err
}

// PauseBatch pauses a batch.
func (c *Client) PauseBatch(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPost, "/batches/"+id+"/pause", nil, new(pipeline.Batch))
}

// ResumeBatch resumes a batch with new settings.
func (c *Client) ResumeBatch(ctx context.Context, id string, patch batch.SettingsPatch) (b pipeline.Batch, err error) {
	err = c.call(ctx, http.MethodPost, "/batches/"+id+"/resume", patch, &b)
	return b, err
}

// ConfigureBatch changes a batch's settings.
func (c *Client) ConfigureBatch(ctx context.Context, id string, patch batch.SettingsPatch) error {
	return c.call(ctx, http.MethodPatch, "/batches/"+id, patch, new(pipeline.Batch))
}

// RetryBatch runs a batch's failed tasks again.
func (c *Client) RetryBatch(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodPost, "/batches/"+id+"/retry", nil, new(pipeline.Batch))
}

// FirstFailure returns the first failed task of a batch, if it has one.
func (c *Client) FirstFailure(ctx context.Context, b pipeline.Batch) ([]pipeline.Task, error) {
	var list struct {
		Items []pipeline.Task `json:"items"`
	}
	err := c.call(ctx, http.MethodGet, "/pipelines/"+b.PipelineID+"/tasks?status=failed&limit=1&batch="+b.ID, nil, &list)
	return list.Items, err
}

// TaskHistories yields each of a batch's tasks with its runs. An error ends the sequence.
func (c *Client) TaskHistories(ctx context.Context, b pipeline.Batch) iter.Seq2[pipeline.TaskHistory, error] {
	return func(yield func(pipeline.TaskHistory, error) bool) {
		type listed struct {
			ID string `json:"id"`
		}
		tasks, err := listAll[listed](ctx, c, "/pipelines/"+b.PipelineID+"/tasks?batch="+b.ID)
		if err != nil {
			yield(pipeline.TaskHistory{}, err)
		}
		for _, task := range tasks {
			var history pipeline.TaskHistory
			err := c.call(ctx, http.MethodGet, "/tasks/"+task.ID, nil, &history)
			if !yield(history, err) || err != nil {
				return
			}
		}
	}
}

// Export writes a batch's tasks to w.
func (c *Client) Export(ctx context.Context, w io.Writer, b pipeline.Batch, format string) error {
	query := url.Values{"batch": {b.ID}, "format": {format}}
	resp, err := c.send(ctx, http.MethodGet, "/pipelines/"+b.PipelineID+"/export?"+query.Encode(), nil, http.Header{})
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, err = io.Copy(w, resp.Body)
	return err
}
