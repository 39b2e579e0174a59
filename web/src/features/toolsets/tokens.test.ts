import { expect, test } from "vitest";
import { lackedBy } from "./tokens";

test("a token lacks a variable unless it has the very part that is read", () => {
  const token = { roles: [], variables: { shop: 0, user: { id: "u1", tags: ["a"] } } };
  const lacked = ["region", "user.name", "user.tags[1]", "shop.id", "constructor"];
  expect(lackedBy(token, ["shop", "user", "user.id", "user.tags[0]", ...lacked])).toEqual(lacked);
  expect(lackedBy({ roles: [] }, ["shop"])).toEqual(["shop"]);
});
