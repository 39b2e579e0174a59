import { expect, test } from "vitest";
import { explainKappa } from "./kappa";

test.each([
  [1, "almost perfect agreement: kappa is 1,"],
  [0.804, "substantial agreement: kappa is 0.8,"],
  [0.5, "moderate agreement: kappa is 0.5,"],
  [0.21, "fair agreement"],
  [0.01, "slight agreement"],
  [-0.001, "no better than chance: kappa is 0,"],
  [-0.4, "no better than chance: kappa is -0.4,"],
  [null, "All verdicts are the same"],
])("a kappa of %s is put in words", (kappa, words) => {
  expect(explainKappa(kappa)).toContain(words);
});
