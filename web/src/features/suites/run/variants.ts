import type { Schemas } from "@/api/client";
import { isObject } from "@/api/json";
import { Problem } from "@/api/problem";
import { freeName } from "@/components/freeName";
import { readYAML } from "@/domain/documents/yaml";

export type Variant = Schemas["SuiteVariant"];

/** A variant as it is typed into the run dialog. What is blank is as in the baseline. */
export type Added = { prompt: string; model: string; settings: string };

/** The one variant of a suite that lists none, as the server names it. */
const sole: Variant = { name: "baseline" };

/** Returns the variants that come before any added ones: those of the suite's that are to run. */
export function keptVariants(own: Variant[], leftOut: string[]): Variant[] {
  return own.length > 0 ? own.filter(({ name }) => !leftOut.includes(name)) : [sole];
}

/** Returns the kept variants, and then the added ones with names of their own. It throws the Problem of a field. */
export function allVariants(kept: Variant[], added: Added[]): Variant[] {
  const [baseline = sole] = kept;
  const variants = [...kept];
  for (const row of added) {
    const model = row.model.trim();
    const settings = readSettings(row.settings, `variants[${variants.length}].settings`);
    variants.push({
      name: freeName(nameOf(row), variants),
      prompt: row.prompt || baseline.prompt,
      model: model || baseline.model,
      settings: settings ? { ...baseline.settings, ...settings } : baseline.settings,
    });
  }
  return variants;
}

/** Reads settings such as `temperature: 0, max_tokens: 200`, with or without braces around them. */
function readSettings(typed: string, field: string): Variant["settings"] {
  const text = typed.trim();
  if (text === "") {
    return undefined;
  }
  let settings: unknown;
  try {
    settings = readYAML(text.startsWith("{") ? text : `{${text}}`);
  } catch {
    settings = undefined;
  }
  // To YAML, `temperature=0` is a name with no value.
  if (!isObject(settings) || Object.values(settings).includes(null)) {
    throw Problem.invalid(field, "must be written like temperature: 0, max_tokens: 200");
  }
  return settings;
}

/** Names a variant after what it changes, as in "support v3" or "qwen3". A name can have neither / nor @. */
function nameOf({ prompt, model, settings }: Added): string {
  const parts = [prompt.replace("@", " v"), model.trim().replace(/^[^/]*\//, ""), settings.trim()];
  const name = parts
    .filter(Boolean)
    .join(", ")
    .replace(/[/@\s]+/g, " ");
  return [...name].slice(0, 60).join("").trim() || "again";
}
