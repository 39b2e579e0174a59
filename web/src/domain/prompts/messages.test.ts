import { expect, test } from "vitest";
import type { Entry, Message } from "@/domain/runs/transcript";
import { canBecome, editMessages, type MessageAction, withExample } from "./messages";

const system: Message = { role: "system", content: "Be brief." };
const question: Message = { role: "user", content: "Weather in {{city}}?" };
const call = { name: "get_weather", arguments: { location: "Oslo" } };

const edit = (messages: Message[], ...actions: MessageAction[]) => actions.reduce(editMessages, messages);

const taught = edit(
  [question],
  { kind: "insert", at: 1, role: "assistant" },
  { kind: "addCall", at: 1, call },
  { kind: "addCall", at: 1, call },
  { kind: "insert", at: 2, role: "tool" },
  { kind: "insert", at: 2, role: "tool" },
);

test("each new tool message answers a call that has no answer", () => {
  expect(taught.map(({ tool_call_id }) => tool_call_id)).toEqual([undefined, undefined, "example_2", "example_1"]);
});

test("a response follows its call's id", () => {
  const renamed = edit(taught, { kind: "setCall", at: 1, index: 0, call: { ...call, id: "oslo" } });
  expect(renamed.map(({ tool_call_id }) => tool_call_id)).toEqual([undefined, undefined, "example_2", "oslo"]);
});

test("an edit shares the messages that it leaves alone", () => {
  const [first, second] = edit([system, question], { kind: "setParts", at: 1, parts: [{ type: "text", text: "Hi" }] });
  expect(first).toBe(system);
  expect(second).toEqual({ role: "user", content: "Hi" });
});

test("a message moves, but not past the ends", () => {
  expect(edit([system, question], { kind: "move", at: 0, to: 1 })).toEqual([question, system]);
  expect(edit([system, question], { kind: "move", at: 0, to: -1 }, { kind: "move", at: 1, to: 2 })).toEqual([
    system,
    question,
  ]);
});

test("a role is offered only if it can hold the message", () => {
  const [pictured] = edit([question], { kind: "attach", at: 0, part: { type: "image", url: "{{photo}}" } });
  const roles = ["system", "user", "assistant", "tool"] as const;
  expect(roles.filter((role) => canBecome(pictured as Message, role))).toEqual(["user", "tool"]);
  expect(roles.filter((role) => canBecome(taught[1] as Message, role))).toEqual(["assistant"]);
});

test("an exchange becomes an example before the closing question, with ids of its own", () => {
  const denied = { ...call, id: "call_9", status: "denied", error: "no" };
  const entries = [
    { kind: "message", message: system },
    { kind: "message", message: { role: "user", content: "Weather in Oslo?" } },
    { kind: "turn", number: 1, message: { role: "assistant" }, calls: [denied] },
    { kind: "turn", number: 2, message: { role: "assistant", content: "Unknown.", reasoning: "Hm." }, calls: [] },
    { kind: "message", message: { role: "user", content: "Why?" } },
  ] as unknown as Entry[];
  const once = withExample([system, question], entries, 2);
  expect(once).toEqual([
    system,
    { role: "user", content: "Weather in Oslo?" },
    { role: "assistant", content: "", tool_calls: [{ id: "example_1", ...call }] },
    { role: "tool", tool_call_id: "example_1", content: "Error: no", is_error: true },
    { role: "assistant", content: "Unknown." },
    question,
  ]);
  expect(withExample(once, entries, 2), "the same example again").toBe(once);
  const other = withExample(once.with(1, { role: "user", content: "Weather in Lima?" }), entries, 2);
  expect(other.flatMap(({ tool_call_id = [] }) => tool_call_id)).toEqual(["example_1", "example_2"]);
});

test("braces in an example stay text", () => {
  const mail = { id: "c", name: "mail", arguments: { body: "Hi {{name}}" }, status: "ok", result: "Sent Hi {{name}}" };
  const entries = [
    { kind: "message", message: { role: "user", content: "Use {{First Name}}" } },
    { kind: "turn", number: 1, message: { role: "assistant", content: "{{ok}}" }, calls: [mail] },
  ] as unknown as Entry[];
  expect(withExample([], entries, 1)).toMatchObject([
    { content: "Use \\{{First Name}}" },
    { content: "\\{{ok}}", tool_calls: [{ arguments: { body: "Hi \\{{name}}" } }] },
    { content: "Sent Hi \\{{name}}" },
  ]);
});
