import { changes } from "@/api/changes";
import type { Schemas } from "@/api/client";
import { Problem } from "@/api/problem";
import { limitText, wholeNumber } from "@/components/useFields";

export type Provider = Schemas["Provider"];
export type Kind = Schemas["ProviderDraft"]["kind"];
export type PriceRow = { model: string; input: string; cached: string; cache_write: string; output: string };
export type ModelRow = { model: string; window: string; images: keyof typeof imageChoices };

/** The values of a model's `images`, by their text. */
export const imageChoices = {
  "": { label: "Default", images: undefined },
  true: { label: "Yes", images: true },
  false: { label: "No", images: false },
};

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
      ([model, { input, cached, cache_write, output }]): PriceRow => ({
        model,
        input: String(input),
        cached: String(cached ?? ""),
        cache_write: String(cache_write ?? ""),
        output: String(output),
      }),
    ),
    models: Object.entries(provider?.models ?? {}).map(
      ([model, { context_window, images }]): ModelRow => ({
        model,
        window: limitText(context_window),
        images: `${images ?? ""}`,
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
    prices: byModel("prices", form.prices, readPrice),
    models: byModel("models", form.models, readCapabilities),
  };
}

/** Returns only what a form changes of a provider. */
export function providerPatch(provider: Provider, form: ProviderForm): Schemas["ProviderPatch"] {
  const patch = changes(providerRequest(providerForm(provider)), providerRequest(form));
  return form.removeKey ? { ...patch, remove_api_key: true } : patch;
}

/** Makes the map that is named `field` of its rows. It leaves out those that are blank. */
function byModel<Row extends Record<string, string> & { model: string }, Entry>(
  field: string,
  rows: Row[],
  read: (path: string, row: Row) => Entry,
): Record<string, Entry> {
  const entries = new Map<string, Entry>();
  for (const [i, row] of rows.entries()) {
    const model = row.model.trim();
    if (!Object.values(row).some((text) => text.trim())) {
      continue;
    }
    if (!model) {
      throw Problem.invalid(`${field}[${i}].model`, "is required");
    }
    if (entries.has(model)) {
      throw Problem.invalid(`${field}[${i}].model`, "has a row already");
    }
    entries.set(model, read(`${field}.${model}`, row));
  }
  return Object.fromEntries(entries);
}

function readPrice(path: string, row: PriceRow): Schemas["ProviderPrice"] {
  return {
    input: dollars(`${path}.input`, row.input),
    cached: row.cached.trim() ? dollars(`${path}.cached`, row.cached) : undefined,
    cache_write: row.cache_write.trim() ? dollars(`${path}.cache_write`, row.cache_write) : undefined,
    output: dollars(`${path}.output`, row.output),
  };
}

function readCapabilities(path: string, row: ModelRow): Schemas["ProviderCapabilities"] {
  return {
    context_window: wholeNumber(`${path}.context_window`, row.window) || undefined,
    images: imageChoices[row.images].images,
  };
}

function dollars(field: string, text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) {
    throw Problem.invalid(field, "must be a number");
  }
  return Number(text);
}
