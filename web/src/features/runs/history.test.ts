import { expect, test } from "vitest";
import type { Message } from "@/domain/runs/transcript";
import { countRepeated } from "./history";

const system = (content: string): Message => ({ role: "system", content });
const user = (content: string): Message => ({ role: "user", content });
const says = (content: string): Message => ({ role: "assistant", content });
const calls = (id: string): Message => ({ role: "assistant", tool_calls: [{ id, name: "find", arguments: {} }] });
const result: Message = { role: "tool", content: "Found" };

test.each<[string, Message[], number, number]>([
  ["goes on", [system("10:01"), user("Hi"), calls("b"), result, says(" Hello\n"), user("Hi"), says("Again")], 1, 5],
  ["has no calls in its history", [user("Hi"), says("Hello"), user("More"), says("Yes")], 1, 2],
  ["gives a result", [user("Hi"), calls("b"), { ...result, content: "Other" }, says("Well")], 1, 2],
  ["asks the same again", [user("Hi"), calls("b"), result, says("Hello")], 2, 0],
  ["has an edited history", [user("Hi"), says("Edited"), user("More"), says("Yes")], 1, 1],
  ["is another conversation", [user("Bye"), says("Hello"), user("More"), says("Yes")], 1, 0],
  ["has no reply yet", [user("Hi"), says("Hello"), user("More")], 0, 2],
])("a run that %s", (_, messages, replies, repeated) => {
  const first = { messages: [system("10:00"), user("Hi"), calls("a"), result, says("Hello")], replies: 2 };
  const between = { messages: [user("Name this chat"), says("Greetings")], replies: 1 };
  expect(countRepeated([first, between, { messages, replies }])).toEqual([0, 0, repeated]);
});
