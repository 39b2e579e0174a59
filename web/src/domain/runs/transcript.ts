import type { Schemas } from "@/api/client";

export type Call = Schemas["RunCall"];
export type Message = Schemas["PromptMessage"];
export type RunSummary = Schemas["RunSummary"];
export type Progress = Schemas["RunProgressEvent"];
export type RunFile = Schemas["RunFile"];

/** Where an entry stands in its run. */
type Position = {
  /** Of the turn, from 1, as the API counts them: summaries too. A message has that of the turn that follows it. */
  number: number;
  /** Of the entry's first message among the run's. A summary has no message, and has the index of the next. */
  index: number;
  /**
   * What the entries before it add up to, so that nothing has to walk a long run again at each event. Its marks include
   * those that were made for this turn's request.
   */
  before: Totals;
};

/** A reply of the model. Each of its `calls` gives the run one more message, and its `programCalls` give none. */
export type Turn = Schemas["RunTurnEvent"] & Position & { kind: "turn"; calls: Call[]; programCalls: Call[] };
/** A turn in which the model has summarised earlier ones. */
export type SummaryTurn = Schemas["RunSummaryEvent"] & Position & { kind: "summary" };
/** A message of the prompt, or a user's next one. */
export type Input = Position & { kind: "message"; message: Message; files?: RunFile[] };
export type Entry = Turn | SummaryTurn | Input;

/** What has been done to a message to make room. More than one can be, by different turns. */
export type Mark = { cut?: boolean; cleared?: boolean; summarized?: boolean };

/** What some entries of a run add up to. A list in it is a new object only when it has changed. */
export type Totals = {
  turns: number;
  rounds: number;
  /** With those of programs. */
  calls: number;
  messages: number;
  usage: Schemas["Usage"];
  /** In dollars. It is null unless there is a turn, and every turn has a cost. */
  cost: number | null;
  cacheSaved: number;
  /** The time for which the model or a tool was at work. */
  workMS: number;
  /** How full the latest request was, other than one for a summary. */
  window?: { tokens: number; limit?: number; estimated: boolean };
  /** By the index of the message. */
  marks: (Mark | undefined)[];
  /** The numbers of the turns that are summaries. */
  summaries: number[];
  /** These have the newest file of each name. */
  given: RunFile[];
  written: RunFile[];
};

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

export const emptyTranscript: Transcript = {
  lastID: 0,
  entries: [],
  partial: { text: "", reasoning: "" },
  progress: {},
};

export function isTurn(entry: Entry): entry is Turn {
  return entry.kind === "turn";
}

/** Returns the entries of the turns from `first` to `last`, with the messages that lead to each. */
export function entriesOfTurns(entries: Entry[], first: number, last = first): Entry[] {
  return entries.slice(startOfTurn(entries, first), startOfTurn(entries, last + 1));
}

/** Finds, by halving, the first entry whose number is at least the given one. */
function startOfTurn(entries: Entry[], number: number): number {
  let low = 0;
  let high = entries.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((entries[middle]?.number ?? number) < number) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/** Reports whether the model no longer sees any of a message. */
export function isUnseen(mark?: Mark): boolean {
  return Boolean(mark?.cleared || mark?.summarized);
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
  return !isFinal(call) && !call.simulated && !["pending", "running", "handed_over"].includes(call.status);
}

/** Reports whether a run works for a suite's check, as a try or as a side run. */
export function isInCheck({ batch_id }: RunSummary): boolean {
  return batch_id?.startsWith("check_") ?? false;
}

/** Returns the model's calls of a turn, and then those that their programs made. */
export function allCalls({ calls, programCalls }: Turn): Call[] {
  return [...calls, ...programCalls];
}

/** Returns the calls of a run that a person can answer now. */
export function openCalls({ summary, entries }: Transcript): Call[] {
  const turn = entries.findLast(isTurn);
  return turn && !hasEnded(summary) ? allCalls(turn).filter(isOpen) : [];
}
