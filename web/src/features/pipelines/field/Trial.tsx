import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ArrowUpRight, Play, Square } from "lucide-react";
import { useState } from "react";
import { body } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { faultUnder } from "@/api/problem";
import { Button, buttonClass } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { Empty, ErrorState } from "@/components/States";
import { AutoScroll } from "@/components/scroll/AutoScroll";
import { useShortcut } from "@/components/useShortcut";
import type { PipelineField, Variable } from "@/domain/pipelines/document";
import { Variables } from "@/domain/playground/Variables";
import { type Answering, AnsweringContext, resultsToSend, type TypedResponses } from "@/domain/runs/answering";
import { Conversation } from "@/domain/runs/Conversation";
import { LiveRunStatus } from "@/domain/runs/status";
import { hasEnded, isActive } from "@/domain/runs/transcript";
import { useRun } from "@/domain/runs/useRun";
import { useProject } from "@/session/access";
import { useBuilder } from "../context";
import { Pane } from "../Pane";
import { trialOf } from "../sample";
import styles from "./Field.module.css";
import { type ChosenFiles, readSampleFiles, SampleFiles } from "./SampleFiles";

type Props = { field: PipelineField; reads: Variable[] };

const stepLabels = { try: "Try", send: "Send", stop: "Stop" };

function useTrial({ field, reads }: Props) {
  const params = { query: { project: useProject() } };
  const { pipeline, sample } = useBuilder();
  // A program may read a file that the prompt does not name.
  const fileInputs = pipeline.inputs.filter(({ type }) => type === "file").map(({ name }) => name);
  const [chosen, onChosen] = useState<ChosenFiles>(new Map());
  const [runID, setRunID] = useState<string>();
  const [responses, onResponses] = useState<TypedResponses>({});
  const run = useRun(runID);
  const { summary } = run.transcript;
  const results = resultsToSend(run.transcript, responses);

  const steps = {
    try: async () => {
      const trial = trialOf(field, reads, sample, await readSampleFiles(fileInputs, chosen));
      const { id } = await body(exactAPI.POST("/api/v1/field-trials", { params, body: trial }));
      setRunID(id);
    },
    send: () => run.perform({ kind: "respond", results }).then(() => onResponses({})),
    stop: () => run.perform({ kind: "cancel" }),
  };
  function nextStep(): keyof typeof steps {
    if (results.length > 0) {
      return "send";
    }
    return summary && !hasEnded(summary) ? "stop" : "try";
  }
  const step = nextStep();
  const take = useMutation({ mutationFn: () => steps[step]() });
  const answering: Answering = {
    responses,
    onResponses,
    decide: (decision) => run.perform({ kind: "decide", decision }),
    sendLabel: stepLabels.send,
  };
  return { run, step, take, answering, files: { inputs: fileInputs, chosen, onChosen } };
}

/** Runs an LLM field of the draft on a sample row, as a task would. */
export function Trial(props: Props) {
  const { sample, setSample } = useBuilder();
  const { run, step, take, answering, files } = useTrial(props);
  const typed = props.reads.filter(({ type }) => type !== "file");
  const { summary } = run.transcript;
  const refusal = faultUnder(take.error, "pipeline.nodes[0].fields[0]") ?? take.error;
  useShortcut("Enter", () => step !== "stop" && !take.isPending && take.mutate());

  const actions = (
    <>
      <LiveRunStatus summary={summary} />
      <Button size="sm" icon={step === "stop" ? Square : Play} busy={take.isPending} onClick={() => take.mutate()}>
        {stepLabels[step]}{" "}
      </Button>
    </>
  );
  return (
    <Pane label="Trial" title="Sample row" actions={actions}>
      <div className={styles.sample}>
        <Variables names={typed.map(({ name }) => name)} values={sample} onChange={setSample} />
        <SampleFiles {...files} />
        {refusal && <Notice tone="danger">{refusal.message}</Notice>}
      </div>
      <AutoScroll key={summary?.id} growing={isActive(summary)}>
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
      </AutoScroll>
    </Pane>
  );
}
