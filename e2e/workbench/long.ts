import { asking, calling } from "../documents";
import { mcpServer, startBackend, type Toolroom } from "../harness";
import { addModel, type ChatRequest, type Piece, scripted } from "./model";

type Task = {
  rounds: number;
  /** The size of each result, roughly. */
  resultBytes: number;
  /** The model's context window, in tokens. */
  window: number;
  /** What the model says with each call. */
  remark?: string;
  /** A signal that the first turn waits for. */
  start?: Promise<unknown>;
};

/** Returns a JSON list of an order's lines that has at most so many bytes. */
export function orderLines(bytes: number): string {
  const line = { sku: 1001, city: "Oslo", ok: true };
  return JSON.stringify(Array(Math.floor((bytes - 1) / (JSON.stringify(line).length + 1))).fill(line));
}

/**
 * Saves the prompt `orders`, whose model reads one order in each round and then answers. It summarises when it is asked
 * to, and reports half of each request as cached.
 */
export async function saveLongTask(toolroom: Toolroom, task: Task) {
  const { rounds, resultBytes, window, remark = "I will read the next order.", start = Promise.resolve() } = task;
  let round = 0;
  function next({ tools }: ChatRequest): Piece[] {
    if (!tools) {
      return [`I have read ${round} orders.`];
    }
    round++;
    return round > rounds ? [`All ${rounds} orders are fine.`] : [start, remark, calling("get_order", { id: round })];
  }
  function reply(request: ChatRequest) {
    const inputTokens = Math.ceil(JSON.stringify(request).length / 4);
    return { turn: next(request), inputTokens, cachedTokens: Math.floor(inputTokens / 2) };
  }
  await addModel(toolroom, reply, {
    models: { chat: { context_window: window } },
    prices: { chat: { input: 2, cached: 0.5, output: 10 } },
  });

  const result = orderLines(resultBytes);
  const shop = await startBackend(
    mcpServer([{ name: "get_order", annotations: { readOnlyHint: true }, call: () => result }]),
  );
  await toolroom.api("POST /endpoints", { name: "shop", kind: "mcp", url: shop.url });
  await toolroom.api("POST /prompts", {
    name: "orders",
    model: scripted,
    messages: asking("Check every order."),
    bindings: [{ max_tool_rounds: 500, endpoints: [{ endpoint: "shop" }] }],
  });
}
