import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Problem } from "@/api/problem";
import { useSettled } from "@/components/useSettled";
import type { Pipeline } from "@/domain/pipelines/document";
import { validatePipeline } from "@/domain/pipelines/queries";
import { useAccess } from "@/session/access";
import { withPositions } from "./edits";
import type { Fault } from "./faults";

const typingPauseMS = 350;
const none: Fault[] = [];

/** A document that the server cannot even read is refused, at its first fault. */
function asFaults(error: unknown): { faults: Fault[] } {
  if (error instanceof Problem && error.status === 422) {
    return { faults: [{ location: error.field, message: error.reason }] };
  }
  throw error;
}

/**
 * Returns a draft's faults as of the last pause in typing. Validation turns credentials into secrets, but it never sees
 * a half-typed one: a tool enters a draft only through its dialog or an import, and holds references by then.
 */
export function useFaults(pipeline: Pipeline): Fault[] {
  const { project, canEdit } = useAccess();
  const settled = useSettled(pipeline, typingPauseMS);

  const { data } = useQuery({
    queryKey: ["pipeline-check", project, withPositions(settled)],
    // A pipeline that is yet to be named would get only that fault.
    queryFn: ({ signal }) =>
      validatePipeline(project, { ...settled, name: settled.name || "unnamed" }, signal).catch(asFaults),
    enabled: canEdit,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return data?.faults ?? none;
}
