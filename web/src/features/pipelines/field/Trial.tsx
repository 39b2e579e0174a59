import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ArrowUpRight, Play, Square } from "lucide-react";
import { useState } from "react";
import { body } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { faultUnder } from "@/api/problem";
import { StatusBadge } from "@/components/Badge";
import { Button, buttonClass } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { Empty, ErrorState } from "@/components/States";
import { Follower } from "@/components/scroll/AutoScroll";
import { useShortcut } from "@/components/useShortcut";
import type { PipelineField, Variable } from "@/domain/pipelines/document";
import { Variables } from "@/domain/playground/Variables";
import { type Answering, AnsweringContext, resultsToSend, type TypedResponses } from "@/domain/runs/answering";
import { Conversation } from "@/domain/runs/Conversation";
import { runStatuses } from "@/domain/runs/status";
import { hasEnded, isActive } from "@/domain/runs/transcript";
import { useRun } from "@/domain/runs/useRun";
import { useProject } from "@/session/access";
import { useBuilding } from "../context";
import { Pane } from "../Pane";
import { trialOf } from "../sample";
import styles from "./Field.module.css";

type Props = { field: PipelineField; reads: Variable[] };

function useTrial({ field, reads }: Props) {
  const params = { query: { project: useProject() } };
  const { sample } = useBuilding();
  const [runID, setRunID] = useState<string>();
  const [responses, onResponses] = useState<TypedResponses>({});
  const run = useRun(runID);
  const { summary } = run.transcript;
  const results = resultsToSend(run.transcript, responses);

  const steps = {
    Try: async () => {
      const { id } = await body(exactAPI.POST("/api/v1/field-trials", { params, body: trialOf(field, reads, sample) }));
      setRunID(id);
    },
    Send: () => run.perform({ kind: "respond", results }).then(() => onResponses({})),
    Stop: () => run.perform({ kind: "cancel" }),
  };
  const step: keyof typeof steps = results.length > 0 ? "Send" : summary && !hasEnded(summary) ? "Stop" : "Try";
  const take = useMutation({ mutationFn: () => steps[step]() });
  const answering: Answering = {
    responses,
    onResponses,
    decide: (decision) => run.perform({ kind: "decide", decision }),
    sendLabel: "Send",
  };
  return { run, step, take, answering };
}

/** Runs an LLM field of the draft on a sample row, as a task would. */
export function Trial(props: Props) {
  const { sample, setSample } = useBuilding();
  const { run, step, take, answering } = useTrial(props);
  const { summary } = run.transcript;
  const refusal = faultUnder(take.error, "pipeline.nodes[0].fields[0]") ?? take.error;
  useShortcut("Enter", () => step !== "Stop" && !take.isPending && take.mutate());

  const actions = (
    <>
      <span role="status" aria-label="Run status">
        {summary && <StatusBadge {...runStatuses[summary.status]} />}
      </span>
      <Button size="sm" icon={step === "Stop" ? Square : Play} busy={take.isPending} onClick={() => take.mutate()}>
        {step}
      </Button>
    </>
  );
  return (
    <Pane label="Trial" title="Sample row" actions={actions}>
      <div className={styles.sample}>
        <Variables names={props.reads.map(({ name }) => name)} values={sample} onChange={setSample} />
        {refusal && <Notice tone="danger">{refusal.message}</Notice>}
      </div>
      <Follower key={summary?.id} growing={isActive(summary)}>
        {run.error && <ErrorState error={run.error} onRetry={run.reload} />}
        {summary ? (
          <AnsweringContext value={answering}>
            <Conversation transcript={run.transcript} summary={summary} />
            <div className={styles.openRun}>
              <Link
                to="/runs/$id"
                params={{ id: summary.id }}
                className={buttonClass({ variant: "ghost", size: "sm" })}
              >
                <ArrowUpRight aria-hidden />
                Open run
              </Link>
            </div>
          </AnsweringContext>
        ) : (
          <Empty icon={Play} title="Try the field">
            Fill in a row and press Try. Its tools are really called, and there is no need to publish first.
          </Empty>
        )}
      </Follower>
    </Pane>
  );
}
