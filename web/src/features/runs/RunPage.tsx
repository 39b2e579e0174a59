import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { Play, Square } from "lucide-react";
import { useCallback } from "react";
import { flushSync } from "react-dom";
import { StatusBadge } from "@/components/Badge";
import { Button, buttonClass } from "@/components/Button";
import { PageBody, PageHeader, Section } from "@/components/Page";
import { ErrorState, Loading } from "@/components/States";
import { toastError } from "@/components/Toast";
import { TaskLink } from "@/domain/pipelines/TaskLink";
import { type Answering, AnsweringContext, resultsToSend, type TypedResponses } from "@/domain/runs/answering";
import { Conversation } from "@/domain/runs/Conversation";
import { ForkLink } from "@/domain/runs/ForkLink";
import { isLong, useFolding } from "@/domain/runs/folding";
import { originQuery } from "@/domain/runs/queries";
import { RunScores } from "@/domain/runs/scores/RunScores";
import { ScoreButton } from "@/domain/runs/scores/ScoreDialog";
import { runLook } from "@/domain/runs/status";
import { totals } from "@/domain/runs/totals";
import { hasEnded, type RunSummary } from "@/domain/runs/transcript";
import { type LiveRun, useRun } from "@/domain/runs/useRun";
import { canBeCase, SaveRuns } from "@/domain/suites/SaveAsSuite";
import { useAccess } from "@/session/access";
import { storagePrefix, useStoredState } from "@/session/useStoredState";
import { Latest } from "./Latest";
import { Lineage } from "./Lineage";
import { Origin } from "./Origin";
import { CallOverview, Overview } from "./Overview";
import { SideRunNotice, SideRunsOf } from "./SideRuns";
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
  const { project, canEdit } = useAccess();
  const { transcript } = run;
  const action = useMutation({ mutationFn: run.perform, onError: toastError });
  const [responses = {}, onResponses] = useStoredState<TypedResponses>(`${storagePrefix(summary.id)}responses`);
  const { turns } = totals(transcript.entries);
  const folding = useFolding([turns]);
  const { unfold } = folding;
  const show = useCallback(
    (turn: number, anchor: string) => {
      flushSync(() => unfold(turn));
      document.getElementById(anchor)?.scrollIntoView();
    },
    [unfold],
  );
  const results = resultsToSend(transcript, responses);
  const decide: Answering["decide"] = (decision) => run.perform({ kind: "decide", decision });
  const hasModel = !summary.toolset;
  const hasPrompt = usePromptOf(summary).exists;
  // The fork of a bare model's run looks like any other, but has no messages of its own for a suite to test.
  const hasMessages = Boolean(useQuery(originQuery(project, summary.id)).data?.document.messages?.length);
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
        detail={<StatusBadge {...runLook(summary)} />}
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
        {!summary.side_run && <ScoreButton runID={summary.id} />}
        {hasModel && <ForkLink runID={summary.id} />}
        {canBeCase(summary) && (hasMessages || !summary.forked_from) && <SaveRuns runs={[summary]} />}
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
        {summary.side_run ? <SideRunNotice summary={summary} /> : <SideRunsOf summary={summary} />}
        {hasModel ? (
          <Overview summary={summary} entries={transcript.entries} />
        ) : (
          <CallOverview summary={summary} entries={transcript.entries} />
        )}
        {!summary.side_run && <RunScores runID={summary.id} />}
        {isLong(turns) && <Latest transcript={transcript} summary={summary} onShow={show} />}
        {hasModel && <Timeline entries={transcript.entries} served={summary.served} onShow={show} />}
        <Section title={hasModel ? "Conversation" : "Call"}>
          <AnsweringContext value={canEdit ? { responses, onResponses, decide, sendLabel: "Continue" } : undefined}>
            <Conversation
              transcript={transcript}
              summary={summary}
              onRetry={canEdit ? () => action.mutate({ kind: "retry" }) : undefined}
              folding={folding}
              onFork={canEdit ? fork : undefined}
            />
          </AnsweringContext>
        </Section>
        <Origin summary={summary} />
      </PageBody>
    </>
  );
}
