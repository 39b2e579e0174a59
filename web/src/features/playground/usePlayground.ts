import { useMutation, useQueryClient } from "@tanstack/react-query";
import { body } from "@/api/client";
import { Problem } from "@/api/problem";
import { exactAPI } from "@/components/code/exactAPI";
import { toastError } from "@/components/Toast";
import { useProject } from "@/shell/access";
import { faultUnder, type PromptDocument, variablesOf } from "../prompts/document";
import { resultsToSend } from "../runs/answering";
import { isActive } from "../runs/transcript";
import { act, useRun } from "../runs/useRun";
import { type Inputs, valuesOf } from "./useInputs";

export type Session = {
  document: PromptDocument;
  /** What to run: the document, or the saved version that it equals. */
  source: PromptDocument | string;
  inputs: Inputs;
  runID: string | undefined;
  onRunID: (id: string | undefined) => unknown;
  /** Gets a fault of the document, for the editor to show. */
  onFault: (fault: Error) => void;
};

/** What the Playground's one button would do now. */
export type Step = "start" | "respond" | "reply" | "stop";

export function usePlayground({ document, source, inputs, runID, onRunID, onFault }: Session) {
  const project = useProject();
  const client = useQueryClient();
  const run = useRun(runID);
  const { summary } = run.transcript;
  const variables = variablesOf(document);
  const results = resultsToSend(run.transcript, inputs.responses);
  const hasMessage = inputs.message.trim() !== "";
  /** A run goes on with its own prompt, but with the editor's model. */
  const model = document.model === summary?.model ? undefined : document.model;

  function nextStep(): Step {
    if (results.length > 0) {
      return "respond";
    }
    if (isActive(summary) || (runID && !summary && !run.error)) {
      return "stop";
    }
    return summary?.status === "completed" && hasMessage ? "reply" : "start";
  }

  /** A run that is left would wait for ever. One that was only opened here is not ours to end. */
  function leaveRun(next?: string) {
    if (summary?.status === "waiting" && summary.id === inputs.startedID) {
      act(project, summary.id, { kind: "cancel" }).catch(toastError);
    }
    inputs.set({ responses: {}, startedID: next });
    return onRunID(next);
  }

  async function start() {
    const values = valuesOf(variables, inputs.variables);
    const missing = variables.find((name) => !Object.hasOwn(values, name));
    if (missing) {
      throw Problem.invalid(`variables.${missing}`, "needs a value");
    }
    const messages = hasMessage && !runID ? [{ role: "user" as const, content: inputs.message }] : undefined;
    const request = { prompt: source, variables: values, messages };
    const { id } = await body(exactAPI.POST("/api/v1/runs", { params: { query: { project } }, body: request }));
    client.invalidateQueries({ queryKey: ["runs"] });
    inputs.set(messages ? { message: "" } : {});
    await leaveRun(id);
  }

  const steps: Record<Step | "retry", () => Promise<unknown>> = {
    start,
    respond: () => run.perform({ kind: "respond", results }).then(() => inputs.set({ responses: {} })),
    reply: () =>
      run.perform({ kind: "continue", content: inputs.message, model }).then(() => inputs.set({ message: "" })),
    retry: () => run.perform({ kind: "retry", model }),
    stop: () => run.perform({ kind: "cancel" }),
  };
  const take = useMutation({
    mutationFn: (step: keyof typeof steps) => steps[step](),
    onError(error) {
      const fault = faultUnder(error, "prompt");
      if (fault) {
        onFault(fault);
      }
    },
  });

  return {
    run,
    variables,
    step: nextStep(),
    busy: take.isPending,
    take: (step: keyof typeof steps) => !take.isPending && take.mutate(step),
    error: faultUnder(take.error, "prompt") ? null : take.error,
    dismissError: () => take.isError && take.reset(),
    clear: () => leaveRun(),
  };
}
