import type { Schemas } from "@/api/client";
import { count } from "@/components/format";
import { dollars, duration } from "../runs/format";

export type Batch = Schemas["PipelineBatch"];

export function batchName({ name, id }: Batch): string {
  return name || id;
}

export function openTasks({ counts }: Batch): number {
  return counts.pending + counts.in_progress;
}

/** Gives the dollars spent, and the budget if there is one. */
export function dollarsSpent({ cost_usd, budget_usd }: Batch): string {
  const spent = cost_usd === null ? "No price" : dollars(cost_usd);
  return budget_usd > 0 ? `${spent} of ${dollars(budget_usd)}` : spent;
}

export function tokensSpent({ tokens, budget_tokens }: Batch): string {
  return (budget_tokens > 0 ? [tokens, budget_tokens] : [tokens]).map((n) => n.toLocaleString("en")).join(" of ");
}

export function rate({ tasks_per_minute: perMinute }: Batch): string {
  const rounded = (n: number) => n.toLocaleString("en", { maximumSignificantDigits: 2 });
  return perMinute === 0 ? "" : perMinute < 1 ? `${rounded(perMinute * 60)} an hour` : `${rounded(perMinute)} a minute`;
}

export function timeLeft({ seconds_left }: Batch): string {
  return seconds_left === null
    ? ""
    : seconds_left < 60
      ? `${Math.max(1, seconds_left)} s`
      : duration(seconds_left * 1000);
}

/** Says what the pending rows should take, or nothing if the others give no clue. */
export function estimate({ counts, estimated_rest_usd: usd, estimated_rest_tokens: tokens }: Batch): string {
  const price = [usd && dollars(usd), tokens && count(tokens, "token")].filter(Boolean).join(" and ");
  return price && counts.pending > 0 ? `The other ${count(counts.pending, "row")} should take about ${price}.` : "";
}
