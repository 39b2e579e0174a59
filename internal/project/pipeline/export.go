package pipeline

import (
	"context"
	"iter"

	"github.com/toolroom-dev/toolroom/internal/base/document"
	"github.com/toolroom-dev/toolroom/internal/base/fault"
	"github.com/toolroom-dev/toolroom/internal/base/rows"
	"github.com/toolroom-dev/toolroom/internal/core/llm"
	"github.com/toolroom-dev/toolroom/internal/core/loop"
	"github.com/toolroom-dev/toolroom/internal/org/auth"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/export"
	"github.com/toolroom-dev/toolroom/internal/project/pipeline/graph"
	"github.com/toolroom-dev/toolroom/internal/store/db"
	"github.com/toolroom-dev/toolroom/internal/store/versions"
)

// FineTuning is the format of conversations that OpenAI's fine-tuning takes.
const FineTuning = "openai"

// ExportOptions say which tasks to export, and as what.
type ExportOptions struct {
	TaskFilter
	Format string `query:"format" default:"csv" enum:"csv,tsv,xlsx,jsonl,openai" doc:"openai is the conversations of LLM fields, for fine-tuning."`
	Field  string `query:"field" doc:"For openai: one LLM field, in place of all."`
}

// Export validates the options, and returns a file of the chosen tasks in the order of
// their rows. The tasks are read as the file is written, for which ctx must still last.
func (s *Service) Export(ctx context.Context, scope auth.Scope, ref string, opts ExportOptions) (export.File, error) {
	if opts.Field == "" { // a version only says which LLM fields there are, so it would have no effect
		if err := versions.Pipeline.RefuseSelector("", ref); err != nil {
			return export.File{}, err
		}
	}
	v, err := s.findVersion(ctx, scope, ref)
	if err != nil {
		return export.File{}, err
	}
	if err := opts.validate(s.DB.Read(ctx), v.pipelineID); err != nil {
		return export.File{}, err
	}
	if opts.Field != "" {
		if _, err := v.llmField(opts.Field); err != nil {
			return export.File{}, err
		}
	}

	tasks := s.filteredTasks(ctx, v.pipelineID, opts.TaskFilter)
	if opts.Format == FineTuning {
		return export.FineTuning(v.Name, s.examples(ctx, tasks, opts.Field)), nil
	}
	format, ok := rows.FormatOf(opts.Format)
	if !ok {
		return export.File{}, fault.Invalid("format", "must be csv, tsv, xlsx, jsonl or openai")
	}
	columns, err := taskColumns(s.DB.Read(ctx), v.pipelineID, opts.Batch)
	if err != nil {
		return export.File{}, err
	}
	return export.Table(v.Name, format, columns, tasks), nil
}

// examples yields one for each whole value that a run has given a task, or only for those
// of one field.
func (s *Service) examples(ctx context.Context, tasks iter.Seq2[*task, error], onlyField string) iter.Seq2[export.Example, error] {
	return func(yield func(export.Example, error) bool) {
		for t, err := range tasks {
			if err != nil {
				yield(export.Example{}, err)
				return
			}
			for _, field := range t.values {
				isChosen := onlyField == "" || onlyField == field.Name
				if !isChosen || !t.Origins[field.Name].isExample() {
					continue
				}
				if !yield(s.example(ctx, t, field.Name)) {
					return
				}
			}
		}
	}
}

// isExample reports whether a run has given the value, and it is whole. Release 0.1
// kept answers that were cut off, which only a person's correction makes whole.
func (o origin) isExample() bool {
	isWhole := !o.Flags.has(MaxTokens) || o.isCorrected()
	return o.RunID != "" && isWhole
}

// example returns the conversation that has given a field its value, with that value, and
// so any person's correction, as the answer.
func (s *Service) example(ctx context.Context, t *task, name string) (export.Example, error) {
	runID := t.Origins[name].RunID
	transcript, err := s.Runs.Transcript(ctx, t.scope, runID)
	if err != nil {
		return export.Example{}, err
	}
	exchanges := transcript.Exchanges
	if len(exchanges) > 1 {
		field, err := s.fieldOfRun(s.DB.Read(ctx), t.version.pipelineID, runID)
		if err != nil {
			return export.Example{}, err
		}
		exchanges = upToAcceptedAnswer(exchanges, field)
	}
	return export.Example{
		Messages: withoutReasks(exchanges, transcript.Reader),
		Tools:    transcript.Tools,
		Answer:   document.AsText(t.values.Get(name)),
	}, nil
}

// fieldOfRun returns the field that one of a pipeline's runs was started for, as it was in
// the version whose prompt the run had.
func (s *Service) fieldOfRun(r db.Reader, pipelineID, runID string) (*graph.CompiledField, error) {
	started, err := scanFieldRun(r.Row(selectFieldRuns+`WHERE run_id = $1`, runID))
	if err != nil {
		return nil, err
	}
	v, err := s.loadVersion(r, versionKey{pipelineID, started.version})
	if err != nil {
		return nil, err
	}
	return v.Field(started.field), nil
}

// upToAcceptedAnswer ends a run's exchanges with the one whose answer its field has taken,
// which is the first that fits. Any later ones are those of a person who has continued the run.
func upToAcceptedAnswer(exchanges []loop.Exchange, field *graph.CompiledField) []loop.Exchange {
	for i, exchange := range exchanges {
		if len(exchange.Turns) == 0 {
			continue
		}
		last := exchange.Turns[len(exchange.Turns)-1]
		isAnswer := last.Stop != "" // a summary, say, is none
		if _, err := field.Read(last.Message.Text()); isAnswer && err == nil {
			return exchanges[:i+1]
		}
	}
	return exchanges
}

// withoutReasks returns the messages of exchanges of which only the last has an answer that
// fits. The answers that did not, and the messages that asked again, are nothing to learn
// from, so it leaves them out. It keeps all the calls, as the answer may rest on them.
func withoutReasks(exchanges []loop.Exchange, reader string) []llm.Message {
	merged := loop.Exchange{Input: exchanges[0].Input, Files: exchanges[0].Files}
	for i, exchange := range exchanges {
		isLast := i == len(exchanges)-1
		for _, turn := range exchange.Turns {
			if isLast || len(turn.Calls) > 0 {
				merged.Turns = append(merged.Turns, turn)
			}
		}
	}
	conversation := loop.Conversation{Exchanges: []loop.Exchange{merged}, Reader: reader}
	return conversation.Messages()
}
