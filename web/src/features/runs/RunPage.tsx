import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { Play, Square } from "lucide-react";
import { type ReactNode, useCallback, useMemo } from "react";
import { isObject, printJSON } from "@/api/json";
import { StatusBadge } from "@/components/Badge";
import { Button, buttonClass } from "@/components/Button";
import { CodeBlock } from "@/components/code/CodeBlock";
import { dollars, duration, facts } from "@/components/format";
import { PageBody, PageHeader, Section } from "@/components/Page";
import { ErrorState, Loaded, Loading } from "@/components/States";
import { Time } from "@/components/Time";
import { toastError } from "@/components/Toast";
import { TaskLink } from "@/domain/pipelines/TaskLink";
import { type Answering, AnsweringContext, resultsToSend, type TypedResponses } from "@/domain/runs/answering";
import { Conversation } from "@/domain/runs/Conversation";
import { ForkLink } from "@/domain/runs/ForkLink";
import { tokens } from "@/domain/runs/format";
import { originQuery } from "@/domain/runs/queries";
import { DemoBadge, runStatuses, ServedBadge } from "@/domain/runs/status";
import { type Entry, hasEnded, type RunSummary, totals } from "@/domain/runs/transcript";
import { type LiveRun, useRun } from "@/domain/runs/useRun";
import { canBeCase, SaveRuns } from "@/domain/suites/SaveAsSuite";
import { useAccess } from "@/session/access";
import { storagePrefix, useStoredState } from "@/session/useStoredState";
import { Lineage } from "./Lineage";
import styles from "./Runs.module.css";
import { layOut } from "./spans";
import { Timeline } from "./Timeline";
import { usePromptOf } from "./usePromptOf";

export function RunPage() {
  const { id } = useParams({ from: "/shell/runs/$id" });
  const run = useRun(id);
  const { summary } = run.transcript;
  if (summary && !run.error) {
    return <LoadedRun key={id} run={run} summary={summary} />;
  }
  return (
    <>
      <PageHeader title={id} parent={<Link to="/runs">Runs</Link>} />
      {run.error ? <ErrorState error={run.error} onRetry={run.reload} /> : <Loading />}
    </>
  );
}

function LoadedRun({ run, summary }: { run: LiveRun; summary: RunSummary }) {
  const { canEdit } = useAccess();
  const { transcript } = run;
  const action = useMutation({ mutationFn: run.perform, onError: toastError });
  const [responses = {}, onResponses] = useStoredState<TypedResponses>(`${storagePrefix(summary.id)}responses`);
  const { spans, workMS } = useMemo(() => layOut(transcript.entries), [transcript.entries]);
  const results = resultsToSend(transcript, responses);
  const decide: Answering["decide"] = (decision) => run.perform({ kind: "decide", decision });
  const hasPrompt = usePromptOf(summary).exists;
  const navigate = useNavigate();
  const fork = useCallback(
    (turn: number) => navigate({ to: "/runs/$id/fork", params: { id: summary.id }, search: { turn } }),
    [navigate, summary.id],
  );

  return (
    <>
      <PageHeader
        title={summary.id}
        parent={<Link to="/runs">Runs</Link>}
        detail={<StatusBadge {...runStatuses[summary.status]} />}
      >
        <TaskLink of={summary} />
        {hasPrompt && (
          <Link
            to="/prompts/$name"
            params={{ name: summary.prompt }}
            search={{ run: summary.id }}
            className={buttonClass()}
          >
            Open in Playground
          </Link>
        )}
        <ForkLink runID={summary.id} />
        {canBeCase(summary) && <SaveRuns runs={[summary]} />}
        {canEdit && !hasEnded(summary) && (
          <Button icon={Square} onClick={() => action.mutate({ kind: "cancel" })}>
            Stop
          </Button>
        )}
        {results.length > 0 && (
          <Button
            variant="primary"
            icon={Play}
            busy={action.isPending}
            onClick={() => action.mutate({ kind: "respond", results }, { onSuccess: () => onResponses(undefined) })}
          >
            Continue
          </Button>
        )}
      </PageHeader>
      <PageBody>
        <Lineage summary={summary} />
        <Overview summary={summary} entries={transcript.entries} workMS={workMS} />
        {spans.length > 0 && (
          <Section title="Timeline">
            <Timeline spans={spans} />
          </Section>
        )}
        <Section title="Conversation">
          <AnsweringContext value={canEdit ? { responses, onResponses, decide, sendLabel: "Continue" } : undefined}>
            <Conversation
              transcript={transcript}
              summary={summary}
              onRetry={canEdit ? () => action.mutate({ kind: "retry" }) : undefined}
              onFork={canEdit ? fork : undefined}
            />
          </AnsweringContext>
        </Section>
        <Origin summary={summary} />
      </PageBody>
    </>
  );
}

function Overview({ summary, entries, workMS }: { summary: RunSummary; entries: Entry[]; workMS: number }) {
  const { usage, cost, rounds, calls } = totals(entries);
  const { isDeleted } = usePromptOf(summary);
  const partsOfUsage = facts(
    usage.cached_tokens > 0 && `${usage.cached_tokens.toLocaleString("en")} cached`,
    usage.reasoning_tokens > 0 && `${usage.reasoning_tokens.toLocaleString("en")} reasoning`,
  );
  const whyNoCost = summary.unmetered ? "Unknown" : "No price";
  const figures: Record<string, ReactNode> = {
    Prompt: (
      <>
        {facts(
          summary.prompt || "Unnamed",
          summary.prompt_version ? `v${summary.prompt_version}` : "unsaved",
          isDeleted && "deleted",
        )}{" "}
        <ServedBadge served={summary.served} />
      </>
    ),
    Model: (
      <>
        {summary.model} <DemoBadge model={summary.model} />
      </>
    ),
    Started: <Time at={summary.created_at} />,
    "Time at work": duration(workMS),
    Rounds: rounds,
    "Tool calls": calls,
    Tokens: facts(
      tokens(usage) || "Not reported",
      partsOfUsage,
      summary.unmetered && tokens(usage) && "some not reported",
    ),
    Cost: cost === null ? whyNoCost : dollars(cost),
  };
  return (
    <dl className={styles.overview}>
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Origin({ summary }: { summary: RunSummary }) {
  const origin = useQuery(originQuery(useAccess().project, summary.id));
  return (
    <Section title="Started from">
      <Loaded query={origin}>
        {({ variables, document }) =>
          Object.entries({ Variables: variables, Metadata: summary.metadata, "Prompt document": document })
            .filter(([, value]) => isObject(value) && Object.keys(value).length > 0)
            .map(([name, value]) => (
              <figure key={name} className={styles.origin}>
                <figcaption>{name}</figcaption>
                <CodeBlock code={printJSON(value)} />
              </figure>
            ))
        }
      </Loaded>
    </Section>
  );
}
