import { expect, test } from "vitest";
import { faultUnder, fieldError, Problem, sentence } from "./problem";

test.each([
  ["auth.secret", "Must be set"],
  ["auth", "auth.secret: must be set"],
  ["auth.sec", undefined],
  ["auth.secret.more", undefined],
  ["url", undefined],
])("a fault of auth.secret says of %s: %s", (field, said) => {
  expect(fieldError(Problem.invalid("auth.secret", "must be set"), field)).toBe(said);
});

test("a fault of one item marks its list, and no other item", () => {
  const problem = Problem.invalid("roles[10].project", "is unknown");
  expect(["roles", "roles[1]", "roles[10]"].filter((field) => fieldError(problem, field))).toEqual([
    "roles",
    "roles[10]",
  ]);
});

test("an error that names no field marks none", () => {
  expect(fieldError(new Problem(409, { detail: "it is in use" }), "name")).toBeUndefined();
  expect(fieldError(new Error("name"), "name")).toBeUndefined();
});

test.each([
  [429, undefined, "The server is busy; try again in a moment"],
  [503, "the server is stopping; the run will go on", "The server is stopping; the run will go on"],
  [429, "too many attempts; try again in 5 minutes", "Too many attempts; try again in 5 minutes"],
  [413, undefined, "The server answered with status 413"],
])("a %i with the detail %j says: %s", (status, detail, said) => {
  expect(new Problem(status, { detail }).message).toBe(said);
});

test.each([
  ["the token is not valid", "The token is not valid"],
  ["skipped, as it is missing", "Skipped, as it is missing"],
  ["base_url: is required", "base_url: is required"],
  ["admin@example.com is the last admin", "admin@example.com is the last admin"],
])("%s is shown as %s", (message, shown) => {
  expect(sentence(message)).toBe(shown);
});

test("a fault belongs only to the part that holds it", () => {
  const fault = Problem.invalid("messages[10].content", "is required");
  expect(faultUnder(fault, "messages[10]")?.field).toBe("content");
  expect(faultUnder(fault, "message")).toBeUndefined();
  expect(faultUnder(fault, "messages[1]")).toBeUndefined();
});
