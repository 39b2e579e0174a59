import type { Schemas } from "@/api/client";
import { asText, printJSON } from "@/api/json";
import { count, facts } from "@/components/format";
import { formatRate } from "@/domain/suites/checks/figures";
import { describeResult, promptOf } from "@/domain/suites/checks/format";
import type { Check } from "@/domain/suites/checks/queries";
import type { Case } from "@/domain/suites/queries";

// How the parts of a suite are said in a few words.

type Variant = Schemas["SuiteVariant"];
type Mock = Schemas["SuiteMock"];

export function describeSettings(settings: Variant["settings"] = {}): string {
  return Object.entries(settings)
    .map(([name, value]) => `${name}: ${printJSON(value)}`)
    .join(", ");
}

/** Says in what a variant differs from its suite. */
export function describeVariant({ prompt, model, settings }: Variant): string {
  const source = typeof prompt === "object" ? "a prompt of its own" : prompt;
  return facts(source, model, describeSettings(settings)) || "The suite's prompt and model";
}

/** Says which calls of its tool a mock takes. */
export function describeMockCalls({ when, times }: Mock): string {
  if (!times) {
    return when ? `If ${when}` : "All";
  }
  return `The first${times > 1 ? ` ${times}` : ""}${when ? `, if ${when}` : ""}`;
}

/** Says what becomes of a call that a mock takes. */
export function describeMockAnswer({ live, simulate, error, result }: Mock): string {
  if (live) {
    return "The call is really sent";
  }
  if (simulate) {
    return facts(`Simulated by ${simulate.model}`, simulate.instructions);
  }
  if (error) {
    return `Error: ${error}`;
  }
  return result === undefined ? "Images or PDFs" : asText(result);
}

export function describeScore({ judge, cel }: Schemas["Score"]): string {
  return judge ? `${judge.model} judges: ${judge.question}` : (cel ?? "Python code");
}

/** Says what a case's run is given. */
export function describeInputs({
  variables = {},
  messages = [],
  follow_ups = [],
  user,
  tools = [],
  mocks = [],
  files = [],
}: Case): string[] {
  const some = (items: unknown[], noun: string) => (items.length > 0 ? [count(items.length, noun)] : []);
  const last = messages.at(-1)?.content;
  return [
    ...Object.entries(variables).map(([name, value]) => `${name}: ${asText(value)}`),
    ...(typeof last === "string" && last ? [`“${last}”`] : some(messages, "message")),
    ...some(follow_ups, "follow-up"),
    ...(user ? [`simulated user: ${user.goal}`] : []),
    ...some(tools, "tool"),
    ...some(mocks, "mock"),
    ...some(files, "file"),
  ];
}

/** Says what a check has run, as in "support v3 on local/qwen3" or "cheaper, reworded against today". */
export function describeTested(check: Check): string {
  const [baseline, ...others] = check.variants;
  if (baseline && others.length > 0) {
    return `${others.map(({ name }) => name).join(", ")} against ${baseline.name}`;
  }
  return facts(`${promptOf(check)} on ${check.model}`, describeSettings(baseline?.settings));
}

/** Is describeResult for a list, where nothing else says that a comparison is of only some of the cases. */
export function describeOutcome(check: Check): string {
  const hasVerdicts = check.variants.some(({ against_baseline }) => against_baseline?.cases);
  const caveats: Partial<Record<Check["status"], string>> = {
    running: ", so far",
    cancelled: ", on the cases that ran",
  };
  return describeResult(check) + ((hasVerdicts && caveats[check.status]) || "");
}

/** Gives each variant's rate, since a comparison of few cases may be unclear however far apart they are. */
export function describeRates({ variants }: Check): string {
  return facts(...variants.map(({ name, rate }) => `${name}: ${formatRate(rate)}`));
}
