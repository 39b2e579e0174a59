import { printJSON } from "@/api/json";
import { type Part, partsOf, textOf } from "@/domain/runs/content";
import { type Call, type Entry, isTurn, type Message } from "@/domain/runs/transcript";
import { mapMessageTemplates, unlessEmpty } from "./document";
import { escapeText } from "./template";

export type Role = Message["role"];
export type ExampleCall = NonNullable<Message["tool_calls"]>[number];

export type MessageAction = { at: number } & (
  | { kind: "insert"; role: Role }
  | { kind: "remove" }
  | { kind: "move"; to: number }
  | { kind: "setRole"; role: Role }
  | { kind: "change"; change: Partial<Message> }
  | { kind: "setParts"; parts: Part[] }
  | { kind: "attach"; part: Part }
  | { kind: "addCall"; call: Omit<ExampleCall, "id"> }
  | { kind: "setCall"; index: number; call?: ExampleCall }
);

/** Applies an action to a prompt's messages. Messages that it leaves alone keep their identity. */
export function editMessages(messages: Message[], action: MessageAction): Message[] {
  const { at } = action;
  if (action.kind === "insert") {
    return messages.toSpliced(at, 0, withRole({ role: action.role, content: "" }, action.role, messages, at));
  }
  const message = messages[at];
  if (!message) {
    return messages;
  }
  const changed = (change: Partial<Message>) => messages.with(at, { ...message, ...change });
  switch (action.kind) {
    case "remove":
      return messages.toSpliced(at, 1);
    case "move":
      return action.to < 0 ? messages : messages.toSpliced(at, 1).toSpliced(action.to, 0, message);
    case "setRole":
      return messages.with(at, withRole(message, action.role, messages, at));
    case "change":
      return changed(action.change);
    case "setParts":
      return changed({ content: asContent(action.parts) });
    case "attach":
      return changed({ content: [...partsOf(message), action.part] });
    case "addCall":
      return changed({ tool_calls: [...(message.tool_calls ?? []), { id: freeIDs(messages)(), ...action.call }] });
    case "setCall":
      return withCall(messages, at, action.index, action.call);
  }
}

/** Returns who usually speaks after a message. */
export function roleAfter(message?: Message): Role {
  return message?.role === "user" || message?.role === "tool" ? "assistant" : "user";
}

/** Reports whether a message could take a role and lose nothing. */
export function canBecome(message: Message, role: Role): boolean {
  if (message.tool_calls?.length) {
    return role === "assistant";
  }
  return role === "user" || role === "tool" || partsOf(message).every(({ type }) => type === "text");
}

function withRole({ content, tool_calls }: Message, role: Role, messages: Message[], at: number): Message {
  return { role, content, tool_calls, tool_call_id: role === "tool" ? unanswered(messages, at) : undefined };
}

/** Returns the id of the first call that a tool message could answer if it stood at that index. */
function unanswered(messages: Message[], at: number): string | undefined {
  const asker = messages.findLastIndex(({ role }, i) => i < at && role !== "tool");
  const answered = responsesTo(messages, asker).map(({ tool_call_id }) => tool_call_id);
  return messages[asker]?.tool_calls?.find(({ id }) => !answered.includes(id))?.id;
}

/** Returns the tool messages that directly follow a message. */
function responsesTo(messages: Message[], at: number): Message[] {
  const end = messages.findIndex(({ role }, i) => i > at && role !== "tool");
  return messages.slice(at + 1, end < 0 ? undefined : end);
}

/** Replaces or removes a call. Its response follows a change of its id. */
function withCall(messages: Message[], at: number, index: number, call?: ExampleCall): Message[] {
  const calls = messages[at]?.tool_calls ?? [];
  const response = responsesTo(messages, at).find(({ tool_call_id }) => tool_call_id === calls[index]?.id);
  return messages.map((message, i) => {
    if (i === at) {
      return { ...message, tool_calls: unlessEmpty(call ? calls.with(index, call) : calls.toSpliced(index, 1)) };
    }
    return call && message === response ? { ...message, tool_call_id: call.id } : message;
  });
}

function asContent(parts: Part[]): Message["content"] {
  const isPlain = parts.length <= 1 && parts.every(({ type }) => type === "text");
  return isPlain ? (parts[0]?.text ?? "") : parts;
}

/** Returns a source of ids that no call in the messages has. Some providers refuse a repeated one. */
function freeIDs(messages: Message[]): () => string {
  const taken = new Set(messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id)));
  let n = 0;
  return () => {
    do {
      n++;
    } while (taken.has(`example_${n}`));
    return `example_${n}`;
  };
}

/**
 * Adds the exchange that ends with a run's turn as a worked example, before the prompt's own closing question.
 * Braces in it are escaped, so that they stay text. Messages that have that example already are returned as they are.
 */
export function withExample(messages: Message[], entries: Entry[], turn: number): Message[] {
  const end = entries.findIndex((entry) => isTurn(entry) && entry.number === turn);
  const start = entries.findLastIndex(
    (entry, i) => i < end && entry.kind === "message" && entry.message.role !== "tool",
  );
  const nextID = freeIDs(messages);
  const example = entries.slice(Math.max(start, 0), end + 1).flatMap((entry): Message[] => {
    if (!isTurn(entry)) {
      return entry.kind === "message" && entry.message.role === "user" ? [entry.message] : [];
    }
    const calls = entry.calls.map((call, i) => ({
      ...call,
      id: nextID(),
      name: entry.message.tool_calls?.[i]?.name ?? call.name, // as the model knows it
    }));
    const tool_calls = unlessEmpty(calls.map(({ id, name, arguments: values }) => ({ id, name, arguments: values })));
    return [{ role: "assistant", content: textOf(entry.message), tool_calls }, ...calls.map(responseOf)];
  });
  const escaped = example.map((message) => mapMessageTemplates(message, escapeText));
  const at = messages.at(-1)?.role === "user" ? messages.length - 1 : messages.length;
  return hasExample(messages, escaped) ? messages : messages.toSpliced(at, 0, ...escaped);
}

/** The ids of calls do not count, as each copy of an example has its own. */
function hasExample(messages: Message[], example: Message[]): boolean {
  const fingerprint = ({ role, content, tool_calls = [] }: Message) =>
    printJSON([role, content ?? "", tool_calls.map((call) => [call.name, call.arguments])]);
  const present = messages.map(fingerprint);
  const wanted = example.map(fingerprint);
  return present.some((_, start) => wanted.every((message, i) => present[start + i] === message));
}

function responseOf({ id, status, result, error, images = [] }: Call): Message {
  const text = status === "ok" ? result : `Error: ${error}`;
  const content = asContent([{ type: "text", text }, ...images.map((image) => ({ type: "image", ...image }))]);
  return { role: "tool", tool_call_id: id, content, is_error: status !== "ok" || undefined };
}
