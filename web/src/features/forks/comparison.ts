import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { body, type Schemas } from "@/api/client";
import { exactAPI } from "@/api/exactAPI";
import { isActive, type RunSummary } from "@/domain/runs/transcript";
import { useProject } from "@/session/access";

export type Comparison = Schemas["RunComparison"];
export type Difference = Schemas["RunDifference"];

/** Compares two runs, and again whenever the status of one of them changes. */
export function useComparison(left: RunSummary, right: RunSummary) {
  const project = useProject();
  const path = { id: left.id, other: right.id };
  return useQuery({
    queryKey: ["run", project, path, ...[left, right].map(({ status, updated_at }) => `${status} ${updated_at}`)],
    queryFn: () => body(exactAPI.GET("/api/v1/runs/{id}/compare/{other}", { params: { path, query: { project } } })),
    placeholderData: keepPreviousData,
  });
}

/** Says in a sentence where two runs part, if they do. */
export function verdict({ first_difference: difference, left, right }: Comparison): string {
  if (!difference) {
    return `The two runs have done the same${isActive(left) || isActive(right) ? " so far" : ""}.`;
  }
  return `First difference, in turn ${difference.turn}: ${describe(difference)}.`;
}

function describe({ kind, left, right }: Difference): string {
  const one = left.call?.name;
  const other = right.call?.name;
  switch (kind) {
    case "message":
      return "the user's message before it";
    case "turn":
      return "only one of the runs got this far";
    case "result":
      return `the result of ${one}`;
    case "text":
      return "the model's text";
    case "call":
      return one === other ? `the arguments of ${one}` : `${other ?? "no call"} in place of ${one ?? "no call"}`;
  }
}
