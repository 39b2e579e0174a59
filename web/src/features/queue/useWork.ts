import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { hasStatus, Problem } from "@/api/problem";
import { dismissToast } from "@/components/Toast";
import { type Assignment, isBlank, submittedFields } from "@/domain/assignments/answer";
import { useProject } from "@/session/access";
import { assignmentAPI } from "./assignments";
import { useAnswer } from "./useAnswer";

/** The ways to be done with an assignment. */
export type Ending = "submit" | "pass" | "fail" | "skip" | "release";

/** What a person may ask for. With `claim`, an ending follows a new claim. `regenerate` names a field. */
export type Step = { claim?: boolean; ending?: Ending; regenerate?: string };

/** The state of the person's claim on an assignment. A lapsed claim can be made again, and a lost one cannot. */
type ClaimState = "available" | "held" | "lapsed" | "lost" | "submitted";

export type Work = ReturnType<typeof useWork>;

/** A person's work on one assignment, from the claim to its ending. `loadError` is that of the latest refresh. */
export function useWork(assignment: Assignment, loadError: Error | null, onEnd: (ending: Ending) => Promise<void>) {
  const server = assignmentAPI(useProject(), assignment.id);
  const [isEnding, setEnding] = useState(false);
  const draft = useAnswer(assignment, isEnding);

  async function end(ending: Ending) {
    if (ending === "skip" || ending === "release") {
      return server.release().catch(unlessGone);
    }
    const { reason, regenerate } = draft.answer;
    if (ending === "fail" && !reason?.trim()) {
      throw Problem.invalid("reason", "is required to fail a review");
    }
    const fields = submittedFields(assignment.fields, draft.answer);
    const verdict = ending === "pass" ? { pass: true, reason } : { pass: false, reason, regenerate };
    await server.submit(ending === "submit" ? { fields } : { fields, ...verdict });
  }

  /** What was typed over the old value goes with it. */
  async function generateAnew(field: string) {
    const others = Object.entries(draft.answer.fields ?? {}).filter(([name]) => name !== field);
    await server.regenerate(field);
    draft.setAnswer({ ...draft.answer, fields: Object.fromEntries(others) });
  }

  const step = useMutation({
    async mutationFn({ claim, ending, regenerate }: Step) {
      if (claim) {
        await server.claim();
        draft.retry();
      }
      if (regenerate) {
        await generateAnew(regenerate);
      }
      if (ending) {
        setEnding(true);
        await end(ending);
        draft.discard();
      }
    },
    onError: () => setEnding(false),
  });

  const conflict = [step.error, loadError, draft.error].find((error) => hasStatus(error, 409)) ?? undefined;

  function claimState(): ClaimState {
    if (isEnding) {
      return "held";
    }
    if (assignment.status === "submitted") {
      return "submitted";
    }
    if (conflict) {
      const claimWasRefused = conflict === step.error && step.variables?.claim;
      return conflict === loadError || claimWasRefused ? "lost" : "lapsed";
    }
    if (assignment.status === "claimed") {
      return "held";
    }
    return isBlank(draft.answer) ? "available" : "lapsed";
  }

  return {
    assignment,
    draft,
    claimState: claimState(),
    conflict,
    /** Any other refusal of the last step. */
    error: hasStatus(step.error, 409) ? null : step.error,
    lastStep: step.variables,
    isBusy: step.isPending || isEnding,
    act(next: Step) {
      if (!step.isPending && !isEnding) {
        dismissToast(); // the last one's "Submitted" must not stand beside a refusal of this one
        // This callback is dropped if the person has left the page meanwhile.
        step.mutate(next, { onSuccess: () => next.ending && onEnd(next.ending) });
      }
    },
  };
}

/** Rethrows an error of a release, unless it says that the person no longer holds the assignment. */
function unlessGone(error: unknown) {
  if (!hasStatus(error, 409)) {
    throw error;
  }
}
