import type { Schemas } from "@/api/client";
import { allCalls, type Entry, type RunFile, type SummaryTurn, type Totals, type Turn } from "./transcript";

const nothing: Totals = {
  turns: 0,
  rounds: 0,
  calls: 0,
  messages: 0,
  usage: { input_tokens: 0, cached_tokens: 0, cache_write_tokens: 0, output_tokens: 0, reasoning_tokens: 0 },
  cost: null,
  cacheSaved: 0,
  workMS: 0,
  marks: [],
  summaries: [],
  given: [],
  written: [],
};

const sumsUpTo = new WeakMap<Entry, Totals>();

/**
 * Adds up a run's entries, or its first few, which the run's summary does only when the status changes. It reads only
 * the last entry, and gives the same object until that changes.
 */
export function totals(entries: Entry[]): Totals {
  const last = entries.at(-1);
  if (!last) {
    return nothing;
  }
  const sum = sumsUpTo.get(last) ?? including(last);
  sumsUpTo.set(last, sum);
  return sum;
}

function including(entry: Entry): Totals {
  const { before } = entry;
  switch (entry.kind) {
    case "message":
      return { ...before, messages: before.messages + 1, given: withFiles(before.given, entry.files ?? []) };
    case "summary":
      return { ...includingAnyTurn(entry), summaries: [...before.summaries, entry.number] };
    case "turn": {
      const calls = allCalls(entry);
      const files = calls.flatMap(({ files = [] }) => files);
      return {
        ...includingAnyTurn(entry),
        rounds: before.rounds + Math.min(1, calls.length),
        calls: before.calls + calls.length,
        messages: before.messages + 1 + entry.calls.length,
        window: windowOf(entry),
        written: withFiles(before.written, files),
      };
    }
  }
}

/** An estimate with no limit to hold it against says nothing, so it is left out. */
function windowOf({ window, usage }: Turn): Totals["window"] {
  const { tokens, limit } = window ?? {};
  const estimated = usage.input_tokens === 0;
  return tokens && (limit || !estimated) ? { tokens, limit, estimated } : undefined;
}

function includingAnyTurn(turn: Turn | SummaryTurn): Totals {
  const { before, cost_usd, cache_saved_usd = 0 } = turn;
  const costSoFar = before.turns === 0 ? 0 : before.cost;
  return {
    ...before,
    turns: before.turns + 1,
    usage: addUsage(before.usage, turn.usage),
    cost: costSoFar === null || cost_usd === null ? null : costSoFar + cost_usd,
    cacheSaved: before.cacheSaved + cache_saved_usd,
    workMS: before.workMS + workOf(turn),
  };
}

function addUsage(a: Schemas["Usage"], b: Schemas["Usage"]): Schemas["Usage"] {
  return {
    input_tokens: a.input_tokens + b.input_tokens,
    cached_tokens: a.cached_tokens + b.cached_tokens,
    cache_write_tokens: a.cache_write_tokens + b.cache_write_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
    reasoning_tokens: a.reasoning_tokens + b.reasoning_tokens,
  };
}

/** Returns the time of a turn and its calls. Where calls overlap, that time counts once. */
function workOf(turn: Turn | SummaryTurn): number {
  if (turn.kept) {
    return 0;
  }
  const calls = turn.kind === "turn" ? allCalls(turn) : [];
  const periods = calls.flatMap(({ started_at, latency_ms }) =>
    started_at ? [{ start: Date.parse(started_at), ms: latency_ms }] : [],
  );
  let workMS = turn.latency_ms;
  let busyUntil = 0;
  for (const { start, ms } of periods.sort((a, b) => a.start - b.start)) {
    workMS += Math.max(0, start + ms - Math.max(start, busyUntil));
    busyUntil = Math.max(busyUntil, start + ms);
  }
  return workMS;
}

function withFiles(last: RunFile[], files: RunFile[]): RunFile[] {
  return files.length === 0 ? last : [...new Map([...last, ...files].map((file) => [file.name, file])).values()];
}
