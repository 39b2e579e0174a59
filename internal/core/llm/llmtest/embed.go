package llmtest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
)

// What an EmbeddingServer takes.
const (
	EmbeddingKey   = "sk-made-up-key-for-embeddings"
	EmbeddingModel = "embedder"
)

// EmbeddingOptions say how an EmbeddingServer behaves.
type EmbeddingOptions struct {
	// Topics are the dimensions of a vector. Each is words with spaces between, and a text has
	// the dimension once for each of those that it holds.
	Topics   []string
	MaxTexts int // of one request; 0 for 100
	MaxBytes int // of one text, past which it fails as llama.cpp does; 0 for 1,000
	// Before, if set, is called with each valid request. It may block, or answer and return false.
	Before func(w http.ResponseWriter, r *http.Request, texts []string) (goOn bool)
}

// An EmbeddingServer is a strict fake of OpenAI's route for embeddings, under /v1, and of
// Gemini's. It is safe for concurrent use.
type EmbeddingServer struct {
	URL string

	mu       sync.Mutex
	options  EmbeddingOptions
	requests int
	embedded []string
}

// StartEmbeddings runs an EmbeddingServer until the test ends.
func StartEmbeddings(tb testing.TB, options EmbeddingOptions) *EmbeddingServer {
	s := &EmbeddingServer{options: options}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/embeddings", s.serve(readOpenAIEmbed, openAIVectors))
	mux.HandleFunc("POST /v1beta/models/"+EmbeddingModel+":batchEmbedContents", s.serve(readGeminiEmbed, geminiVectors))
	server := httptest.NewServer(mux)
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// SetOptions changes how later requests are answered.
func (s *EmbeddingServer) SetOptions(options EmbeddingOptions) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.options = options
}

// Take returns the number of requests since it was last called, and the texts that got a vector, sorted.
func (s *EmbeddingServer) Take() (requests int, embedded []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, embedded = s.requests, slices.Sorted(slices.Values(s.embedded))
	s.requests, s.embedded = 0, nil
	return requests, embedded
}

func (s *EmbeddingServer) serve(read func(*http.Request) ([]string, error), reply func([][]float32) object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests++
		options := s.options
		s.mu.Unlock()

		texts, err := read(r)
		if status, refusal := options.refusal(texts, err); refusal != "" {
			w.WriteHeader(status)
			_ = json.MarshalWrite(w, object{"error": object{"message": refusal}}) // the client may have left
			return
		}
		if options.Before != nil && !options.Before(w, r, texts) {
			return
		}
		s.mu.Lock()
		s.embedded = append(s.embedded, texts...)
		s.mu.Unlock()
		_ = json.MarshalWrite(w, reply(options.vectors(texts)))
	}
}

func (o EmbeddingOptions) refusal(texts []string, err error) (status int, message string) {
	switch {
	case err != nil:
		return http.StatusBadRequest, err.Error()
	case len(texts) == 0, slices.Contains(texts, ""):
		return http.StatusBadRequest, "the input is empty"
	case len(texts) > cmp.Or(o.MaxTexts, 100):
		return http.StatusBadRequest, "the batch has too many texts"
	case slices.ContainsFunc(texts, func(text string) bool { return len(text) > cmp.Or(o.MaxBytes, 1000) }):
		return http.StatusInternalServerError, "input is too large to process. increase the physical batch size"
	default:
		return http.StatusOK, ""
	}
}

func (o EmbeddingOptions) vectors(texts []string) (vectors [][]float32) {
	for _, text := range texts {
		vector := make([]float32, len(o.Topics)+1)
		vector[len(o.Topics)] = 0.1 // all texts have something in common
		for i, topic := range o.Topics {
			for word := range strings.FieldsSeq(topic) {
				vector[i] += float32(strings.Count(text, word))
			}
		}
		vectors = append(vectors, vector)
	}
	return vectors
}

func readOpenAIEmbed(r *http.Request) ([]string, error) {
	var body struct {
		Model string   `json:"model"`
		Input []string `json:"input"`
	}
	if err := json.UnmarshalRead(r.Body, &body, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	if given := r.Header.Get("Authorization"); given != "Bearer "+EmbeddingKey || body.Model != EmbeddingModel {
		return nil, fmt.Errorf("there is no model %s for %s", body.Model, given)
	}
	return body.Input, nil
}

// openAIVectors lists them last first, which their indexes allow.
func openAIVectors(vectors [][]float32) object {
	var data []object
	for i, vector := range slices.Backward(vectors) {
		data = append(data, object{"object": "embedding", "index": i, "embedding": vector})
	}
	return object{"object": "list", "data": data}
}

func readGeminiEmbed(r *http.Request) (texts []string, err error) {
	var body struct {
		Requests []struct {
			Model    string `json:"model"`
			TaskType string `json:"taskType"`
			Content  struct {
				Parts [1]struct {
					Text string `json:"text"`
				} `json:"parts"`
			} `json:"content"`
		} `json:"requests"`
	}
	if err := json.UnmarshalRead(r.Body, &body, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	if r.Header.Get("X-Goog-Api-Key") != EmbeddingKey {
		return nil, errors.New("the key is not valid")
	}
	for _, each := range body.Requests {
		isForSearch := each.TaskType == "RETRIEVAL_QUERY" || each.TaskType == "RETRIEVAL_DOCUMENT"
		if each.Model != "models/"+EmbeddingModel || !isForSearch {
			return nil, errors.New("a request has the wrong model or task")
		}
		texts = append(texts, each.Content.Parts[0].Text)
	}
	return texts, nil
}

func geminiVectors(vectors [][]float32) object {
	var embeddings []object
	for _, vector := range vectors {
		embeddings = append(embeddings, object{"values": vector})
	}
	return object{"embeddings": embeddings}
}
