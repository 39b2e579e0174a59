import type { Schemas } from "@/api/client";
import { printJSON } from "@/api/json";
import { partsOf } from "@/domain/runs/content";
import { isFinal, type Message } from "@/domain/runs/transcript";

/** A run's messages, and how many of the model's replies among them are its own. */
export type Told = { messages: Message[]; replies: number };

/**
 * Returns what a run tells, or nothing for one that has not loaded. A call without a result, as one that was handed
 * over, has only a stand-in among the run's messages, and that is left out.
 */
export function toldBy(run?: Schemas["Run"]): Told {
  if (!run) {
    return { messages: [], replies: 0 };
  }
  const unanswered = new Set(run.tool_calls.filter((call) => !isFinal(call)).map(({ id }) => id));
  return {
    messages: run.messages.filter(({ tool_call_id = "" }) => !unanswered.has(tool_call_id)),
    replies: run.turns.filter(({ summary }) => !summary).length,
  };
}

/** The conversations seen so far, as a tree whose edges are messages. */
type Tree = Map<string, Tree>;

/**
 * Returns, for each run of a session, how many of its first messages earlier runs have told already. A client sends its
 * whole conversation with each request, and may go back in it or keep several at once, so any earlier run counts. A
 * run's own replies, and the message that leads to them, never count as told.
 */
export function countRepeated(runs: Told[]): number[] {
  const whole: Tree = new Map();
  const spoken: Tree = new Map(); // for a client that keeps no calls and no results
  return runs.map((run) => {
    const repeated = Math.max(follow(whole, run.messages, isNotSystem), follow(spoken, run.messages, isSpoken));
    return Math.max(0, Math.min(repeated, firstReply(run) - 1));
  });
}

/** System messages often hold the time, so they do not tell conversations apart. */
function isNotSystem({ role }: Message): boolean {
  return role !== "system";
}

function isSpoken({ role, tool_calls = [] }: Message): boolean {
  return role === "user" || (role === "assistant" && tool_calls.length === 0);
}

/** Adds the messages that count to a tree, and returns the index after the last that it had already. */
function follow(tree: Tree, messages: Message[], counts: (message: Message) => boolean): number {
  let node = tree;
  let known = 0;
  for (const [i, message] of messages.entries()) {
    if (counts(message)) {
      const key = identify(message);
      known = node.has(key) ? i + 1 : known;
      const next = node.get(key) ?? new Map();
      node.set(key, next);
      node = next;
    }
  }
  return known;
}

/** It leaves out what clients change in a message that they send back: the ids of calls, and the space around text. */
function identify(message: Message): string {
  const parts = partsOf(message).map((part) => (part.type === "text" ? (part.text ?? "").trim() : part));
  const calls = (message.tool_calls ?? []).map(({ name, arguments: values }) => [name, values]);
  return printJSON([message.role, parts.filter(Boolean), calls]);
}

/** Returns the index of a run's first own reply, or of the end if it has none. */
function firstReply({ messages, replies }: Told): number {
  const indexes = messages.flatMap(({ role }, i) => (role === "assistant" ? [i] : []));
  return indexes[indexes.length - replies] ?? messages.length;
}
