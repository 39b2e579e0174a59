import { expect, test } from "vitest";
import type { Schemas } from "@/api/client";
import { changedLimits, formOf, newLimits } from "./tokenLimits";

const token: Schemas["Token"] = {
  id: "tok_1",
  name: "shop",
  roles: [],
  person: "",
  made_by: "",
  created_at: "2030-01-01T00:00:00Z",
  expires_at: "2031-01-01T12:30:45Z",
  variables: { customer: 7 },
  toolsets: ["shop"],
  delegate: false,
};

test("an untouched form sends no limit", () => {
  expect(newLimits(formOf())).toEqual({});
  expect(changedLimits(formOf(token), token)).toEqual({});
});

test("a change sends only what differs, and keeps a variable's type", () => {
  const form = formOf(token);
  const variables = [...form.variables, { name: "zip", value: "0123" }];
  expect(changedLimits({ ...form, variables, toolsets: [], usd: "$2.50" }, token)).toEqual({
    variables: { customer: 7, zip: "0123" },
    toolsets: null,
    budget: { usd: 2.5, per: "month" },
  });
});

test("what cannot be read is never taken for no limit", () => {
  const form = formOf(token);
  expect(() => newLimits({ ...form, usd: "ten" })).toThrow("must be a number");
  expect(() => newLimits({ ...form, variables: [...form.variables, ...form.variables] })).toThrow("customer twice");
  expect(newLimits({ ...formOf(), toolsets: [" "] })).toEqual({ toolsets: [""] });
});
