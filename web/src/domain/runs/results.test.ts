import { expect, test } from "vitest";
import { extentOf, foundTools, hasMore } from "./results";
import type { Call } from "./transcript";

const call = (more: Partial<Call>) => ({ status: "ok", result: "", truncated: false, ...more }) as Call;
const part = {
  truncated: true,
  result_bytes: 2 ** 20,
  result: 'abc\n[…] call read_result with {"result": "r3", "offset": 8192}',
};
const read = { built_in: "read_result", handle: "r4" } as const;

test.each<[Partial<Call>, string | undefined, boolean]>([
  [{ result: part.result, handle: "r3" }, undefined, false],
  [{ ...part, handle: "r3" }, "1 MiB in all. The model was shown the first 8 KiB.", true],
  [{ ...part, parent_id: "program" }, "1 MiB in all. The program got all of it.", true],
  [part, "Cut to fit the limit. The rest was not kept.", false],
  [{ ...part, ...read, arguments: { result: "r3", offset: 4096 } }, "Read from r3: byte 4,096 to 8,192.", false],
  [{ ...read, arguments: { result: "r3", offset: null } }, "Read from r3: byte 0 to its end.", false],
  [{ ...read, arguments: { result: "r3", pattern: "a+" } }, "The passages of r3 that match the pattern.", false],
  [{ ...read, status: "error", arguments: { result: "r9" } }, undefined, false],
])("the extent of result %#", (fields, words, more) => {
  expect([extentOf(call(fields)), hasMore(call(fields))]).toEqual([words, more]);
});

test("only what search_tools has found is listed as tools", () => {
  const tools = [{ name: "get_order", description: "Gets an order." }];
  const result = JSON.stringify({ tools });
  expect(foundTools(call({ built_in: "search_tools", result }))).toEqual(tools);
  expect(foundTools(call({ result }))).toBeUndefined();
  expect(foundTools(call({ built_in: "search_tools", result: '{"tools": [1]}' }))).toBeUndefined();
});
