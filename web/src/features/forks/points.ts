import { type Entry, isTurn, type RunSummary } from "@/domain/runs/transcript";

/** A point at which a run can be forked: just before one of its model's turns. */
export type ForkPoint = { turn: number; label: string; kept: Entry[] };

/** Lists a run's fork points in order. A run that has not come to its answer has one at its end too. */
export function forkPoints(
  entries: Entry[],
  { status, stop_reason }: Pick<RunSummary, "status" | "stop_reason">,
): ForkPoint[] {
  const indexes = entries.flatMap((entry, index) => (isTurn(entry) ? index : []));
  if (status !== "completed" || stop_reason === "tool_calls") {
    indexes.push(entries.length);
  }
  let followUps = 0;
  function labelAfter(last?: Entry): string {
    const round = last && isTurn(last) && last.calls[0]?.round;
    if (round) {
      return `After round ${round}`;
    }
    followUps++;
    return `After follow-up ${followUps}`;
  }
  return indexes.map((index, i) => {
    const kept = entries.slice(0, index);
    return { turn: i + 1, label: i === 0 ? "The start" : labelAfter(kept.at(-1)), kept };
  });
}
