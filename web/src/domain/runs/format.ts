import type { Schemas } from "@/api/client";
import { count, dollars, duration, facts } from "@/components/format";
import { type Call, type Entry, isFinal, totals } from "./transcript";

/** Gives nothing for a model that reports no usage. */
export function tokens({ input_tokens, output_tokens }: Schemas["Usage"]): string {
  return input_tokens + output_tokens === 0
    ? ""
    : `${input_tokens.toLocaleString("en")} in, ${output_tokens.toLocaleString("en")} out`;
}

/** Says what a run's turns have used so far, in tokens and in dollars. What is unknown is left out. */
export function costOf(entries: Entry[]): string {
  const { usage, cost } = totals(entries);
  const used = tokens(usage);
  return facts(used && `Tokens: ${used}`, cost !== null && dollars(cost));
}

/** Says how a call was answered, as in "Edited · 2 attempts · 120 ms". */
export function callFacts(call: Call): string {
  return facts(
    call.edited && "Edited",
    call.recorded && (call.reused_from ? "Not sent again" : "Recorded"),
    call.replaced && "Result changed",
    call.attempts > 0 && count(call.attempts, "attempt"),
    call.attempts > 0 && isFinal(call) && duration(call.latency_ms),
  );
}
