import type { Schemas } from "@/api/client";
import { printJSON } from "@/api/json";
import { count } from "@/components/format";

const endings = {
  answer: "ends within its limits",
  round_limit: "ends at its limit on rounds",
  budget: "ends at its budget",
};

/** Says each of a case's expectations in a few words. */
export function describeExpectations(expect: Schemas["SuiteExpectations"] = {}): string[] {
  const { calls = [], not_called = [], answer = {} } = expect;
  const given = <T>(value: T | null | undefined, say: (value: T) => string) =>
    value !== undefined && value !== null && say(value);
  return [
    ...calls.map(describeCall),
    expect.in_order && "in that order",
    expect.only && (calls.length > 0 ? "no other call" : "no call"),
    ...not_called.map((tool) => `never ${tool}`),
    given(expect.rounds, (rounds) => count(rounds, "round")),
    given(expect.max_rounds, (rounds) => `at most ${count(rounds, "round")}`),
    given(expect.stop_reason, (reason) => endings[reason]),
    given(expect.max_cost_usd, (cost) => `at most $${printJSON(cost)}`),
    given(answer.equals, (text) => `answer is ${printJSON(text)}`),
    ...(answer.contains ?? []).map((text) => `answer has ${printJSON(text)}`),
    given(answer.pattern, (pattern) => `answer matches ${pattern}`),
    given(answer.schema, () => "answer fits a schema"),
    answer.cel,
  ].filter((phrase) => typeof phrase === "string");
}

function describeCall({ tool, arguments: all, including, schema }: Schemas["SuiteExpectedCall"]): string {
  if (schema !== undefined) {
    return `${tool} fitting the schema ${printJSON(schema)}`;
  }
  if (all !== undefined) {
    return `${tool} ${printJSON(all)}`;
  }
  return including === undefined ? tool : `${tool} including ${printJSON(including)}`;
}
