import type { Schemas } from "@/api/client";
import { Problem } from "@/api/problem";
import { limitText, wholeNumber } from "@/components/useFields";

export type Settings = Pick<Schemas["PipelineBatch"], keyof Schemas["PipelineSettingsPatch"]>;

/** A batch's settings as they are typed. A blank is no limit, or the default. */
export type SettingsForm = Record<keyof Settings, string>;

/** Returns the form as it opens. `readSettings` is its inverse. */
export function settingsForm(settings: Partial<Settings>): SettingsForm {
  return {
    name: settings.name ?? "",
    try: limitText(settings.try),
    budget_usd: settings.budget_usd
      ? settings.budget_usd.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 20 })
      : "",
    budget_tokens: limitText(settings.budget_tokens),
    concurrency: limitText(settings.concurrency),
    max_failures: limitText(settings.max_failures),
  };
}

/** Throws the Problem of the first field at fault. */
export function readSettings(form: SettingsForm): Settings {
  return {
    name: form.name.trim(),
    try: wholeNumber("try", form.try),
    budget_usd: amount("budget_usd", form.budget_usd),
    budget_tokens: wholeNumber("budget_tokens", form.budget_tokens),
    concurrency: wholeNumber("concurrency", form.concurrency),
    max_failures: wholeNumber("max_failures", form.max_failures),
  };
}

/** Whether a budget in dollars has been typed. One of 0 is no limit. */
export function hasDollarBudget(form: SettingsForm): boolean {
  return /[1-9]/.test(form.budget_usd);
}

/** A comma is refused, as 1,500 may be a thousand times what was meant. */
function amount(field: string, text: string): number {
  const digits = /^(?:\$?(\d+\.?\d*|\.\d+))?$/.exec(text.trim());
  if (!digits) {
    throw Problem.invalid(field, "must be an amount such as 12.50");
  }
  return Number(digits[1] ?? 0);
}
