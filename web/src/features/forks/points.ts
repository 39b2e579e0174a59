import { type Entry, isTurn, type Summary } from "@/domain/runs/transcript";

/** A place at which a run can be forked: before one of its model's turns. */
export type Point = { turn: number; label: string; kept: Entry[] };

/** Lists them in order. A run that has not come to its answer has one at its end too. */
export function pointsOf(entries: Entry[], { status, stop_reason }: Pick<Summary, "status" | "stop_reason">): Point[] {
  const places = entries.flatMap((entry, place) => (isTurn(entry) ? place : []));
  if (status !== "completed" || stop_reason === "tool_calls") {
    places.push(entries.length);
  }
  let followUps = 0;
  return places.map((place, i) => {
    const kept = entries.slice(0, place);
    const last = kept.at(-1);
    const round = last && isTurn(last) && last.calls[0]?.round;
    const label = i === 0 ? "The start" : round ? `After round ${round}` : `After follow-up ${++followUps}`;
    return { turn: i + 1, label, kept };
  });
}
