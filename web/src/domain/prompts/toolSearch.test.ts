import { expect, test } from "vitest";
import { findTools } from "./toolSearch";

const tools = [
  { name: "list_orders", description: "Gives a customer's past purchases" },
  { name: "list", description: "Lists anything" },
  { name: "refund", description: "Gives the money back" },
  { name: "cancel", description: "Stops an order, with no money back" },
];

test.each([
  ["", ["refund"], ["list_orders", "list", "refund", "cancel"]],
  ["money back", ["cancel", "unknown", "list"], ["cancel", "list", "refund"]],
  ["st_ORD", ["cancel"], ["list_orders", "cancel"]],
  ["list", ["refund", "list_orders"], ["list", "list_orders", "refund"]],
  ["money", undefined, ["refund", "cancel"]],
])("%j, ranked as %j", (search, ranked, names) => {
  expect(findTools(tools, search, ranked).map(({ name }) => name)).toEqual(names);
});
