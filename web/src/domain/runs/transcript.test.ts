import { expect, test } from "vitest";
import { asText } from "@/api/json";
import { readEvents } from "./events";
import { applyEvent, type Call, emptyTranscript, isTurn, openCalls, type RunEvent, totals } from "./transcript";

const usage = { input_tokens: 10, cached_tokens: 0, output_tokens: 2, reasoning_tokens: 0 };
const turn = (more = {}) => ["turn", { message: { role: "assistant" }, usage, cost_usd: 0.5, ...more }];
const call = (id: string, status: string, more = {}) => ["tool_call", { id, status, latency_ms: 0, ...more }];
const status = (status: string) => ["status", { status }];
const delta = (text: string) => ["delta", { text }];

function play(...events: unknown[][]) {
  return events.map(([name, data]) => ({ name, data }) as RunEvent).reduce(applyEvent, emptyTranscript);
}

test("deltas add up until a reset or their turn", () => {
  expect(play(delta("a"), ["reset", {}], delta("b"), delta("c")).partial.text).toBe("bc");
  expect(play(delta("a"), turn()).partial.text).toBe("");
});

test("a stopped turn keeps its text, and a failed one does not", () => {
  expect(play(delta("a"), status("cancelled")).partial.text).toBe("a");
  expect(play(delta("a"), status("failed")).partial.text).toBe("");
});

test("calls keep their order whichever finishes first", () => {
  const { entries } = play(turn(), call("a", "pending"), call("b", "pending"), call("b", "ok"));
  const states = entries.filter(isTurn).flatMap(({ calls }) => calls.map(({ id, status }) => `${id} ${status}`));
  expect(states).toEqual(["a pending", "b ok"]);
});

test("no call of a cancelled run is open", () => {
  const events = [turn(), call("a", "outcome_unknown"), call("b", "ok")];
  expect(openCalls(play(...events, status("waiting"))).map(({ id }) => id)).toEqual(["a"]);
  expect(openCalls(play(...events, status("cancelled")))).toEqual([]);
});

test("a cost is known only if every turn's is", () => {
  expect(totals(play(turn(), call("a", "ok"), turn()).entries)).toMatchObject({ cost: 1, rounds: 1, turns: 2 });
  expect(totals(play(turn(), turn({ cost_usd: null })).entries).cost).toBeNull();
});

test("a stream may be cut at any byte", async () => {
  const text =
    ':\n\nid: 7\nevent: tool_call\ndata: {"arguments":{"é":9007199254740993}}\n\nevent: reset\ndata: {}\n\nid: 8\nev';
  const stream = new ReadableStream({
    start(sink) {
      for (const byte of new TextEncoder().encode(text)) {
        sink.enqueue(Uint8Array.of(byte));
      }
      sink.close();
    },
  });
  const events: RunEvent[] = [];
  for await (const batch of readEvents(stream)) {
    events.push(...batch);
  }
  expect(events.map(({ name }) => name)).toEqual(["tool_call", "reset"]);
  expect(asText((events[0]?.data as Call | undefined)?.arguments)).toBe('{"é":9007199254740993}');
  expect(events.reduce(applyEvent, emptyTranscript).lastID).toBe(7);
});
