import type { Schemas } from "@/api/client";
import { count, dollars, duration, facts } from "@/components/format";
import { totals } from "./totals";
import { type Call, type Entry, isFinal, type SummaryTurn, type Turn } from "./transcript";

/** Gives nothing for a model that reports no usage. */
export function tokens({ input_tokens, output_tokens }: Schemas["Usage"]): string {
  return input_tokens + output_tokens === 0
    ? ""
    : `${input_tokens.toLocaleString("en")} in, ${output_tokens.toLocaleString("en")} out`;
}

/** Says how many of the input's tokens were read from a cache, and written to one. Gives nothing if none were. */
export function cacheTokens({ cached_tokens, cache_write_tokens }: Schemas["Usage"]): string {
  const read = cached_tokens > 0 && `${cached_tokens.toLocaleString("en")} read`;
  const written = cache_write_tokens > 0 && `${cache_write_tokens.toLocaleString("en")} written`;
  return [read, written].filter(Boolean).join(", ");
}

/** Says what a cache has taken off a cost. Until it is read, writing to it only adds to that. */
export function cacheSaving(usd: number): string {
  const isNothing = Math.abs(usd) < 1e-9; // what is left when a saving and a cost cancel out
  return isNothing ? "" : usd > 0 ? `saved ${dollars(usd)}` : `cost ${dollars(-usd)} extra`;
}

/** Says what a run's turns have used so far, in tokens and in dollars. What is unknown is left out. */
export function costOf(entries: Entry[]): string {
  const { usage, cost, cacheSaved } = totals(entries);
  const used = tokens(usage);
  const saving = cost !== null && cacheSaving(cacheSaved);
  return facts(used && `Tokens: ${used}`, cost !== null && dollars(cost), saving && `Cache ${saving}`);
}

/** Says what a turn took, as in "1.2 s · 900 in, 20 out · $0.002". */
export function turnFacts(turn: Turn | SummaryTurn): string {
  if (turn.kept) {
    return "Kept";
  }
  const cached = cacheTokens(turn.usage);
  return facts(
    duration(turn.latency_ms),
    turn.attempts > 1 && count(turn.attempts, "attempt"),
    turn.images_left_out ? `${count(turn.images_left_out, "image")} not shown` : null,
    turn.unmetered ? "Tokens not reported" : tokens(turn.usage),
    turn.cost_usd !== null && dollars(turn.cost_usd),
    cached && `Cache: ${cached}`,
  );
}

/** Names who gets the result of a call, or the reason for denying it. */
export function readerOf({ parent_id, direct }: Pick<Call, "parent_id" | "direct">): string {
  if (parent_id) {
    return "program";
  }
  return direct ? "client" : "model";
}

/** Says who learns that a person has edited a call's arguments. */
export function editHint(call: Pick<Call, "parent_id" | "direct">): string {
  const reader = readerOf(call);
  return reader === "model"
    ? "The model is told of the change."
    : `The ${reader} gets the result as that of its own call.`;
}

/** Says how a call was answered, as in "Edited · 2 attempts · 120 ms". */
export function callFacts(call: Call): string {
  return facts(
    call.edited && "Edited",
    standIn(call),
    call.replaced && "Result changed",
    call.attempts > 0 && count(call.attempts, "attempt"),
    call.attempts > 0 && isFinal(call) && duration(call.latency_ms),
  );
}

/** Says what has answered a call in its backend's place, or which mock has let it through to that. */
function standIn(call: Call): string {
  const { mock, recorded, simulated, replaced, reused_from, answers = [] } = call;
  const isWrittenByPerson = replaced || answers.some(({ action }) => action === "respond");
  if (!mock) {
    return recorded ? (reused_from ? "Not sent again" : "Recorded") : "";
  }
  if (isWrittenByPerson) {
    return "";
  }
  if (simulated) {
    return call.status === "ok" ? `Made up by a simulator (${mock})` : `Left to a simulator (${mock})`;
  }
  if (recorded) {
    return `Answered by a mock (${mock})`;
  }
  return call.attempts > 0 ? `Sent live by a mock (${mock})` : "";
}
