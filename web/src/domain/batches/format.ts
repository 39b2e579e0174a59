import { count, dollars, duration } from "@/components/format";
import type { AnyBatch, BatchKind } from "./kind";

/**
 * Reports whether a batch has reached a budget. If its budget has paused it and this is false, a run's cost was
 * unknown.
 */
export function hasSpentBudget({ cost_usd, budget_usd, tokens, budget_tokens }: AnyBatch): boolean {
  const spentDollars = budget_usd > 0 && cost_usd !== null && cost_usd >= budget_usd;
  const spentTokens = budget_tokens > 0 && tokens >= budget_tokens;
  return spentDollars || spentTokens;
}

/** Gives the dollars spent, and the budget if there is one. */
export function dollarsSpent({ cost_usd, budget_usd }: AnyBatch): string {
  const spent = cost_usd === null ? "Unknown" : dollars(cost_usd);
  return budget_usd > 0 ? `${spent} of ${dollars(budget_usd)}` : spent;
}

/** Gives the tokens spent, and the budget if there is one. */
export function tokensSpent({ tokens, budget_tokens }: AnyBatch): string {
  return (budget_tokens > 0 ? [tokens, budget_tokens] : [tokens]).map((n) => n.toLocaleString("en")).join(" of ");
}

/** Gives a batch's speed, as in "12 a minute", or "" if it is not known. */
export function rate({ tasks_per_minute: perMinute }: AnyBatch): string {
  const rounded = (n: number) => n.toLocaleString("en", { maximumSignificantDigits: 2 });
  if (perMinute === 0) {
    return "";
  }
  return perMinute < 1 ? `${rounded(perMinute * 60)} an hour` : `${rounded(perMinute)} a minute`;
}

/** Gives the time that a batch should still take, or "" if it is not known. */
export function timeLeft({ seconds_left }: AnyBatch): string {
  if (seconds_left === null) {
    return "";
  }
  return seconds_left < 60 ? `${Math.max(1, seconds_left)} s` : duration(seconds_left * 1000);
}

/** Says what the remaining items should cost, and which fields that leaves out. It is "" while there is no estimate. */
export function estimate(batch: AnyBatch, kind: BatchKind): string {
  const { counts, estimated_rest_usd: usd, estimated_rest_tokens: tokens, unpriced_fields: unpriced = [] } = batch;
  const price = [usd && dollars(usd), tokens && count(tokens, "token")].filter(Boolean).join(" and ");
  if (!price) {
    return "";
  }
  const rest = counts.pending > 0 ? `The other ${kind.items(counts.pending)}` : "The rest";
  return unpriced.length === 0
    ? `${rest} should take about ${price}.`
    : `${rest} should take about ${price}, and more for what is not yet priced, as no row has come to it: ${unpriced.join(", ")}.`;
}
