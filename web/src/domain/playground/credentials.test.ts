import { expect, test } from "vitest";
import { withoutCredentialValues } from "./credentials";

test("the browser keeps no variable that is a credential", () => {
  expect(withoutCredentialValues({ keyword: "a", apiKey: "b", github_token: "c" })).toEqual({ keyword: "a" });
});
