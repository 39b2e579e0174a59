import { expect, test } from "vitest";
import { tokenVariables } from "./variables";

test("the parts of one variable become an object", () => {
  const values: [string, string][] = [
    ["shop", "7"],
    ["user.id", "u1"],
    ['user["full name"]', "A B"],
    ["constructor.name", "c"],
  ];
  expect(tokenVariables(values)).toEqual({
    shop: "7",
    user: { id: "u1", "full name": "A B" },
    constructor: { name: "c" },
  });
});
