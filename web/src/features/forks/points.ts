import type { Entry, RunSummary } from "@/domain/runs/transcript";

/** A point at which a run can be forked: just before one of its model's turns. It keeps the first `kept` entries. */
export type ForkPoint = { turn: number; label: string; kept: number };

/** Lists a run's fork points in order. A run that has not come to its answer has one at its end too. */
export function forkPoints(
  entries: Entry[],
  { status, stop_reason }: Pick<RunSummary, "status" | "stop_reason">,
): ForkPoint[] {
  const indexes = entries.flatMap((entry, index) => (entry.kind === "message" ? [] : index));
  if (status !== "completed" || stop_reason === "tool_calls") {
    indexes.push(entries.length);
  }
  let followUps = 0;
  let summaries = 0;
  function labelAfter(last?: Entry): string {
    if (last?.kind === "summary") {
      summaries++;
      return `After summary ${summaries}`;
    }
    const round = last?.kind === "turn" && last.calls[0]?.round;
    if (round) {
      return `After round ${round}`;
    }
    followUps++;
    return `After follow-up ${followUps}`;
  }
  return indexes.map((kept, i) => ({
    turn: i + 1,
    label: i === 0 ? "The start" : labelAfter(entries[kept - 1]),
    kept,
  }));
}
