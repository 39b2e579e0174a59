import type { ServerResponse } from "node:http";
import { startBackend, type Toolroom } from "../harness";

/** Text, reasoning, a call with its arguments as JSON, or a signal that the stream waits for. */
export type Piece = string | { reasoning: string } | { call: string; with: string } | Promise<unknown>;

export type ChatRequest = {
  messages: { role: string; content: string }[];
  tools?: { function: { name: string; parameters: unknown } }[];
  tool_choice?: unknown;
  temperature?: number;
};

export const scripted = "local/chat";

/** Adds the provider of `scripted`, which streams the given turns in order. A number is a status to refuse with. */
export async function scriptModel(toolroom: Toolroom, ...turns: (Piece[] | number)[]): Promise<ChatRequest[]> {
  const requests: ChatRequest[] = [];
  await addModel(toolroom, (request) => ({ turn: turns[requests.push(request) - 1] ?? 400 }));
  return requests;
}

type Reply = { turn: Piece[] | number; inputTokens?: number; cachedTokens?: number };

/** Adds the provider of `scripted`, with a function for its model, and with any more fields of a provider. */
export async function addModel(toolroom: Toolroom, reply: (request: ChatRequest) => Reply, provider = {}) {
  const backend = await startBackend(({ url, body }, response) => {
    if (url.pathname.endsWith("/models")) {
      return { object: "list", data: [{ id: "chat" }, { id: "chat-mini" }] };
    }
    const { turn, inputTokens = 1000, cachedTokens = 0 } = reply(JSON.parse(body));
    if (typeof turn !== "number") {
      const input = { prompt_tokens: inputTokens, prompt_tokens_details: { cached_tokens: cachedTokens } };
      return stream(turn, { ...input, completion_tokens: 20, total_tokens: inputTokens + 20 }, response);
    }
    response.statusCode = turn;
    return { error: { message: "the script says no" } };
  });
  await toolroom.api("POST /providers", {
    name: "local",
    kind: "openai-chat",
    base_url: backend.url,
    prices: { chat: { input: 2, output: 10 } },
    ...provider,
  });
}

async function stream(pieces: Piece[], usage: object, response: ServerResponse) {
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  const send = (choice: object, usage?: object) =>
    response.write(`data: ${JSON.stringify({ id: "chat", choices: [{ index: 0, ...choice }], usage })}\n\n`);
  let calls = 0;
  for (const piece of pieces) {
    if (piece instanceof Promise) {
      await piece;
    } else if (typeof piece === "string") {
      send({ delta: { content: piece } });
    } else if ("reasoning" in piece) {
      send({ delta: { reasoning_content: piece.reasoning } });
    } else {
      const call = { name: piece.call, arguments: piece.with };
      send({ delta: { tool_calls: [{ index: calls, id: `c${calls++}`, type: "function", function: call }] } });
    }
  }
  send({ delta: {}, finish_reason: calls > 0 ? "tool_calls" : "stop" }, usage);
  response.end("data: [DONE]\n\n");
}

/** A signal for a test to give. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
