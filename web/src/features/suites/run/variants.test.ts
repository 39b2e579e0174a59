import { expect, test } from "vitest";
import { allVariants, keptVariants } from "./variants";

const blank = { prompt: "", model: "", settings: "" };

test("an added variant is the baseline but for what it changes, and is named after that", () => {
  const baseline = { name: "today", prompt: "p@1", model: "a/m", settings: { seed: 1 } };
  const added = [
    { ...blank, prompt: "p@2" },
    { ...blank, model: " hub/org/small ", settings: "temperature: 0" },
    blank,
    blank,
  ];
  expect(allVariants([baseline], added)).toEqual([
    baseline,
    { ...baseline, name: "p v2", prompt: "p@2" },
    { ...baseline, name: "org small, temperature: 0", model: "hub/org/small", settings: { seed: 1, temperature: 0 } },
    { ...baseline, name: "again" },
    { ...baseline, name: "again (2)" },
  ]);
});

test("a suite without variants is its own baseline", () => {
  expect(keptVariants([], [])).toEqual([{ name: "baseline" }]);
  expect(keptVariants([{ name: "a" }, { name: "b" }], ["a"])).toEqual([{ name: "b" }]);
});

test.each(["temperature=0", "temperature:0", "{seed: 1", "hot"])(
  "the settings %s are refused at their field",
  (settings) => {
    expect(() => allVariants([{ name: "a" }], [{ ...blank, settings }])).toThrow(
      "variants[1].settings: must be written like",
    );
  },
);
