import { count } from "@/components/format";
import type { SuiteSummary } from "../queries";
import type { Check } from "./queries";

const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

/** Gives "2 of 40 cases failed", or how many passed if none has. */
export function describeResult({ cases, passed_cases, failed_cases }: Check): string {
  const [n, verb] = failed_cases > 0 ? [failed_cases, "failed"] : [passed_cases, "passed"];
  return `${n.toLocaleString("en")} of ${count(cases, "case")} ${verb}`;
}

/** Names the prompt that a check ran, as in "support v3". */
export function promptOf({ prompt, prompt_version, prompt_deleted }: Check): string {
  if (prompt_deleted) {
    return `${prompt} v${prompt_version} (deleted)`;
  }
  return prompt_version > 0 ? `${prompt} v${prompt_version}` : `${prompt || "A prompt"} (unsaved)`;
}

/** Says so if a check was not of the suite as it is now. */
export function describeSuiteVersion({ suite_version }: Check, suite: SuiteSummary): string | undefined {
  if (suite_version === suite.version) {
    return undefined;
  }
  return suite_version === 0 ? "from a file" : `of the suite's version ${suite_version}`;
}

/** Says what it takes for a case to pass. */
export function describePassRule(repeat: number, passRate: number): string {
  if (repeat === 1) {
    return "Each case is tried once.";
  }
  return `Each case is tried ${repeat} times, and ${passRate === 1 ? "all" : percent.format(passRate)} must pass.`;
}

export function describePassRate(passed: number, tries: number): string {
  return `${passed} of ${tries} tries passed (${percent.format(passed / tries)})`;
}
