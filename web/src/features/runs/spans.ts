import type { Call, Entry, SummaryTurn, Turn } from "@/domain/runs/transcript";

/** A step of a run, and where its bar lies: `left` and `width` are fractions of the timeline. */
export type Span = { turn: Turn | SummaryTurn; call?: Call; left: number; width: number };

/** The most of the timeline that one pause may take, as a part of the time at work. */
const longestPause = 0.04;

/**
 * Lays out turns and the model's calls in time. Pauses are cut short, as one wait for a person can outlast all the work.
 * It is for a page of turns, and not for a whole long run.
 */
export function layOut(entries: Entry[]): Span[] {
  const turns = entries.filter((entry) => entry.kind !== "message").filter(({ kept }) => !kept);
  const steps = turns.flatMap((turn) => {
    const start = Date.parse(turn.started_at);
    const end = start + turn.latency_ms;
    const calls = (turn.kind === "turn" ? turn.calls : []).map((call) => {
      const start = call.started_at ? Date.parse(call.started_at) : end;
      return { turn, call, start, end: start + call.latency_ms };
    });
    return [{ turn, call: undefined, start, end }, ...calls];
  });

  const pauses: { until: number; ms: number }[] = [];
  const inOrder = steps.toSorted((a, b) => a.start - b.start);
  const origin = inOrder[0]?.start ?? 0;
  let busyUntil = origin;
  for (const { start, end } of inOrder) {
    pauses.push({ until: start, ms: Math.max(0, start - busyUntil) });
    busyUntil = Math.max(busyUntil, end);
  }
  const workMS = busyUntil - origin - pauses.reduce((sum, { ms }) => sum + ms, 0);

  const kept = Math.max(workMS, 1) * longestPause;
  const offsetOf = (time: number) =>
    pauses.reduce((at, { until, ms }) => (until <= time ? at - Math.max(0, ms - kept) : at), time - origin);
  const length = offsetOf(busyUntil) || 1;
  return steps.map(({ turn, call, start, end }) => ({
    turn,
    call,
    left: offsetOf(start) / length,
    width: (end - start) / length,
  }));
}
