import { changes } from "@/api/changes";
import type { Schemas } from "@/api/client";
import { Problem } from "@/api/problem";
import { limitText, wholeNumber } from "@/components/useFields";

export type Provider = Schemas["Provider"];
export type Kind = Schemas["ProviderDraft"]["kind"];
export type PriceRow = { model: string; input: string; cached: string; output: string };

export const kinds: Record<Kind, { label: string; name: string; baseURL: string }> = {
  openai: { label: "OpenAI", name: "openai", baseURL: "https://api.openai.com/v1" },
  anthropic: { label: "Anthropic", name: "anthropic", baseURL: "https://api.anthropic.com" },
  gemini: { label: "Gemini", name: "gemini", baseURL: "https://generativelanguage.googleapis.com" },
  "openai-chat": { label: "OpenAI-compatible", name: "local", baseURL: "https://api.openai.com/v1" },
};

export type ProviderForm = ReturnType<typeof providerForm>;

/** Returns the form as it opens, for a stored provider or a new one. */
export function providerForm(provider?: Provider) {
  return {
    name: provider?.name ?? "",
    kind: provider && provider.kind !== "demo" ? provider.kind : "openai",
    baseURL: provider?.base_url ?? "",
    apiKey: "",
    removeKey: false,
    maxConcurrency: limitText(provider?.max_concurrency),
    requestsPerMinute: limitText(provider?.requests_per_minute),
    maxTools: limitText(provider?.max_tools),
    prices: Object.entries(provider?.prices ?? {}).map(
      ([model, { input, cached, output }]): PriceRow => ({
        model,
        input: String(input),
        cached: String(cached ?? ""),
        output: String(output),
      }),
    ),
  };
}

/** Returns the provider that a form describes. It throws a Problem for a field at fault. */
export function providerRequest(form: ProviderForm): Schemas["ProviderDraft"] {
  return {
    name: form.name.trim() || kinds[form.kind].name,
    kind: form.kind,
    base_url: form.baseURL.trim(),
    api_key: form.removeKey ? "" : form.apiKey.trim(),
    max_concurrency: wholeNumber("max_concurrency", form.maxConcurrency),
    requests_per_minute: wholeNumber("requests_per_minute", form.requestsPerMinute),
    max_tools: wholeNumber("max_tools", form.maxTools),
    prices: prices(form.prices),
  };
}

/** Returns only what a form changes of a provider. */
export function providerPatch(provider: Provider, form: ProviderForm): Schemas["ProviderPatch"] {
  const patch = changes(providerRequest(providerForm(provider)), providerRequest(form));
  return form.removeKey ? { ...patch, remove_api_key: true } : patch;
}

function prices(rows: PriceRow[]): Record<string, Schemas["ProviderPrice"]> {
  const byModel = new Map<string, Schemas["ProviderPrice"]>();
  for (const [i, row] of rows.entries()) {
    const model = row.model.trim();
    if (!Object.values(row).some((text) => text.trim())) {
      continue;
    }
    if (!model) {
      throw Problem.invalid(`prices[${i}].model`, "is required");
    }
    if (byModel.has(model)) {
      throw Problem.invalid(`prices[${i}].model`, "has a price already");
    }
    byModel.set(model, {
      input: dollars(`prices.${model}.input`, row.input),
      cached: row.cached.trim() ? dollars(`prices.${model}.cached`, row.cached) : undefined,
      output: dollars(`prices.${model}.output`, row.output),
    });
  }
  return Object.fromEntries(byModel);
}

function dollars(field: string, text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) {
    throw Problem.invalid(field, "must be a number");
  }
  return Number(text);
}
