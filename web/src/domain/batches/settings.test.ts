import { expect, test } from "vitest";
import { readSettings, settingsForm } from "./settings";

const budget = (budget_usd: string) => readSettings({ ...settingsForm({}), budget_usd }).budget_usd;

test("settings come back from their form unchanged", () => {
  const settings = { name: "March", try: 5, budget_usd: 1e-7, budget_tokens: 0, concurrency: 64, max_failures: 10 };
  expect(readSettings(settingsForm(settings))).toEqual(settings);
});

test("a budget is read as people type it", () => {
  expect(["", " 12.50 ", "$3", ".5"].map(budget)).toEqual([0, 12.5, 3, 0.5]);
});

test.each(["1,500", "-1", "$", "ten"])("a budget of %j is refused, and not taken for no limit", (text) => {
  expect(() => budget(text)).toThrow("budget_usd: must be an amount");
});
