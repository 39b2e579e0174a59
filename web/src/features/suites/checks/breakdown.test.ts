import { expect, test } from "vitest";
import type { Variant } from "@/domain/suites/checks/queries";
import { joinSubstitutions, mostUnlisted, rankTags } from "./breakdown";

function withTags(rates: Record<string, [cases: number, rate: number]>): Variant {
  const tags = Object.entries(rates).map(([name, [cases, rate]]) => [name, { cases, rate }]);
  return { tags: Object.fromEntries(tags) } as Variant;
}

test("tags are ranked by cases behind the baseline, then by cases failed, then by name", () => {
  const same: Record<string, [number, number]> = { t10: [5, 1], t9: [5, 1], hard: [10, 0.2] };
  const baseline = withTags({ ...same, tiny: [1, 1], large: [200, 0.9] });
  const other = withTags({ ...same, tiny: [1, 0], large: [200, 0.8], constructor: [3, 1] as [number, number] });
  expect(rankTags([baseline, other])).toEqual(["large", "tiny", "hard", "constructor", "t9", "t10"]);
});

test("substitutions are joined over variants, and one that a full list lacks is not taken for none", () => {
  const of = (name: string, ...counts: number[]) =>
    ({
      name,
      substitutions: counts.map((cases, i) => ({ expected: "find", called: `${name}${i}`, cases })),
    }) as Variant;
  const [today, cheaper] = [of("today", 2, 1), of("cheaper", 5)];
  cheaper.substitutions.push({ expected: "find", called: "today1", cases: 3 });
  expect(joinSubstitutions([today, cheaper]).map(({ called, cases }) => [called, Object.fromEntries(cases)])).toEqual([
    ["cheaper0", { cheaper: 5 }],
    ["today1", { today: 1, cheaper: 3 }],
    ["today0", { today: 2 }],
  ]);
  expect([today, of("full", ...Array(20).fill(4))].map(mostUnlisted)).toEqual([0, 4]);
});
