import { count, facts } from "@/components/format";
import type { SuiteSummary } from "../queries";
import { formatRate } from "./figures";
import type { Check, Result, Variant } from "./queries";

/** Says in a few words what a check has found, as in "2 of 40 cases failed" or "cheaper is worse than today". */
export function describeResult(check: Pick<Check, "cases" | "variants">): string {
  const [baseline, ...others] = check.variants;
  if (baseline && others.length > 0) {
    return describeVerdicts(baseline, others);
  }
  const { passed_cases = 0, failed_cases = 0, error_cases = 0 } = baseline ?? {};
  const [n, verb] = failed_cases > 0 ? [failed_cases, "failed"] : [passed_cases, "passed"];
  const errors = error_cases > 0 ? `, ${error_cases.toLocaleString("en")} had an error` : "";
  return `${n.toLocaleString("en")} of ${count(check.cases, "case")} ${verb}${errors}`;
}

function describeVerdicts(baseline: Variant, others: Variant[]): string {
  if (others.every(({ against_baseline }) => !against_baseline?.cases)) {
    return "No case has been compared";
  }
  const clear = (["worse", "better"] as const).flatMap((verdict) => {
    const found = others.filter(({ against_baseline }) => against_baseline?.verdict === verdict);
    const who = found.length === 1 ? `${found[0]?.name} is` : `${found.length} variants are`;
    return found.length > 0 ? `${who} ${verdict}` : [];
  });
  return clear.length > 0
    ? `${clear.join(" and ")} than ${baseline.name}`
    : `No clear difference from ${baseline.name}`;
}

/** Names the prompt that a check's baseline, or one of its variants, ran, as in "support v3". */
export function promptOf(of: Pick<Check, "prompt" | "prompt_version" | "prompt_deleted">): string {
  const { prompt, prompt_version, prompt_deleted } = of;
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
  return `Each case is tried ${repeat} times, and ${passRate === 1 ? "all" : formatRate(passRate)} must pass.`;
}

/** Gives "2 of 3 tries passed (66.7%)". Tries with an error are in no rate, so they are counted apart. */
export function describeTries({ tries, passed_tries, error_tries }: Result): string {
  const rated = tries.length - error_tries;
  return facts(
    rated > 0 &&
      `${passed_tries} of ${rated} ${rated === 1 ? "try" : "tries"} passed (${formatRate(passed_tries / rated)})`,
    error_tries > 0 && count(error_tries, "error"),
  );
}
