import type { Schemas } from "@/api/client";

export type Call = Schemas["RunCall"];
export type Message = Schemas["PromptMessage"];
export type RunSummary = Schemas["RunSummary"];
export type Progress = Schemas["RunProgressEvent"];

type EventData = {
  status: Schemas["RunStatusEvent"];
  message: Message;
  delta: Schemas["RunDeltaEvent"];
  reset: Schemas["RunResetEvent"];
  turn: Schemas["RunTurnEvent"];
  tool_call: Call;
  progress: Progress;
};

/** An event of a run's stream. One that is not in the journal, such as a delta, has no id. */
export type RunEvent = {
  [Name in keyof EventData]: { id?: number; name: Name; data: EventData[Name] };
}[keyof EventData];

export type Turn = Schemas["RunTurnEvent"] & { kind: "turn"; number: number; calls: Call[] };
export type Entry = Turn | { kind: "message"; message: Message };

/** A run as its events tell it. An entry is a new object only when it has changed. */
export type Transcript = {
  lastID: number;
  /** Absent until the first events have come. */
  summary?: RunSummary;
  warnings?: string[];
  entries: Entry[];
  /** What has streamed of the turn in flight. */
  partial: { text: string; reasoning: string };
  /** By call id. */
  progress: Record<string, Progress>;
};

const noPartial = { text: "", reasoning: "" };

export const emptyTranscript: Transcript = { lastID: 0, entries: [], partial: noPartial, progress: {} };

/** Returns a transcript with one more of its run's events. The Playground and the run's page both draw the result. */
export function applyEvent(last: Transcript, event: RunEvent): Transcript {
  return { ...last, lastID: event.id ?? last.lastID, ...changes(last, event) };
}

function changes({ entries, partial, progress }: Transcript, { name, data }: RunEvent): Partial<Transcript> {
  switch (name) {
    case "status":
      return {
        summary: data,
        warnings: data.warnings,
        partial: data.status === "queued" || data.status === "failed" ? noPartial : partial,
      };
    case "message":
      return { entries: [...entries, { kind: "message", message: data }] };
    case "delta":
      return { partial: { text: partial.text + data.text, reasoning: partial.reasoning + (data.reasoning ?? "") } };
    case "reset":
      return { partial: noPartial };
    case "turn": {
      const number = (entries.findLast(isTurn)?.number ?? 0) + 1;
      return { entries: [...entries, { ...data, kind: "turn", number, calls: [] }], partial: noPartial, progress: {} };
    }
    case "tool_call":
      return { entries: withCall(entries, data) };
    case "progress":
      return { progress: { ...progress, [data.call_id]: data } };
  }
}

/** Only the last turn's calls ever change. */
function withCall(entries: Entry[], call: Call): Entry[] {
  const turn = entries.findLast(isTurn);
  if (!turn) {
    return entries;
  }
  const known = turn.calls.findIndex(({ id }) => id === call.id);
  const calls = known < 0 ? [...turn.calls, call] : turn.calls.with(known, call);
  return entries.with(entries.lastIndexOf(turn), { ...turn, calls });
}

export function isTurn(entry: Entry): entry is Turn {
  return entry.kind === "turn";
}

/** Reports whether a run will move on by itself. */
export function isActive(summary?: RunSummary): boolean {
  return summary?.status === "queued" || summary?.status === "running";
}

/** Reports whether a run has completed, failed or been cancelled. One that is still loading has not. */
export function hasEnded(summary?: RunSummary): boolean {
  return summary !== undefined && !isActive(summary) && summary.status !== "waiting";
}

/** Reports whether a call has its result. One that was handed over gets that in a later run. */
export function isFinal({ status }: Call): boolean {
  return status === "ok" || status === "invalid" || status === "error" || status === "denied";
}

/** Reports whether a call waits for a person. */
export function isOpen(call: Call): boolean {
  return !isFinal(call) && !["pending", "running", "handed_over"].includes(call.status);
}

/** Returns the calls of a run that a person can answer now. */
export function openCalls({ summary, entries }: Transcript): Call[] {
  return hasEnded(summary) ? [] : (entries.findLast(isTurn)?.calls.filter(isOpen) ?? []);
}

/** Adds up the turns so far, which the summary does only when the status changes. */
export function totals(entries: Entry[]) {
  const turns = entries.filter(isTurn);
  const sum = (of: (turn: Turn) => number) => turns.reduce((total, turn) => total + of(turn), 0);
  const usage: Schemas["Usage"] = {
    input_tokens: sum(({ usage }) => usage.input_tokens),
    cached_tokens: sum(({ usage }) => usage.cached_tokens),
    output_tokens: sum(({ usage }) => usage.output_tokens),
    reasoning_tokens: sum(({ usage }) => usage.reasoning_tokens),
  };
  const priced = turns.length > 0 && turns.every(({ cost_usd }) => cost_usd !== null);
  return {
    usage,
    cost: priced ? sum(({ cost_usd }) => cost_usd ?? 0) : null,
    turns: turns.length,
    rounds: sum(({ calls }) => Math.min(1, calls.length)),
    calls: sum(({ calls }) => calls.length),
  };
}
