// This folder says what a model costs and takes, and where each of those facts comes from.

import type { Schemas } from "@/api/client";

export type ModelFacts = Omit<Schemas["ProviderKnownModel"], "id">;
export type FactSource = NonNullable<ModelFacts["sources"]["price"]>;

/** Names each source of a fact, on its own and within a sentence. */
export const factSources: Record<FactSource, { label: string; phrase: string }> = {
  provider: { label: "Your setting", phrase: "the provider's settings" },
  config: { label: "Config file", phrase: "the config file" },
  table: { label: "Built-in table", phrase: "the built-in table" },
};

const exactDollars = new Intl.NumberFormat("en", {
  style: "currency",
  currency: "USD",
  maximumFractionDigits: 9,
  trailingZeroDisplay: "stripIfInteger",
});

/** Formats the price of a million tokens. Unlike a cost, it is not rounded. */
export function tokenPrice(dollars: number): string {
  return exactDollars.format(dollars);
}

/** Says in one sentence what a model costs, and who says so. It is empty if the model has no price. */
export function describePrice({ price, sources, table, long_context_above: above }: ModelFacts): string {
  if (!price || !sources.price) {
    return "";
  }
  const source = factSources[sources.price].phrase + (sources.price === "table" ? ` (${table})` : "");
  const tier = above ? `, and more past ${above.toLocaleString("en")} tokens of input` : "";
  return `${tokenPrice(price.input)} in and ${tokenPrice(price.output)} out for a million tokens${tier}, from ${source}.`;
}

/** Says what a model costs and takes, for whoever chooses it. */
export function describeModel(facts: ModelFacts): string {
  return [
    describePrice(facts) || "It has no price, so its runs show no cost.",
    facts.context_window && `Its window is ${facts.context_window.toLocaleString("en")} tokens.`,
    facts.images === false && "It takes no images.",
  ]
    .filter(Boolean)
    .join(" ");
}
