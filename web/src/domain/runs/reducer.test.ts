import { expect, test } from "vitest";
import { asText } from "@/api/json";
import { readEvents } from "./events";
import { costOf } from "./format";
import { applyEvents, type RunEvent } from "./reducer";
import { totals } from "./totals";
import { type Call, emptyTranscript, entriesOfTurns, isTurn, openCalls } from "./transcript";

const usage = { input_tokens: 10, cached_tokens: 0, cache_write_tokens: 0, output_tokens: 2, reasoning_tokens: 0 };
const turn = (more = {}) => ["turn", { message: { role: "assistant" }, usage, cost_usd: 0.5, latency_ms: 0, ...more }];
const summary = (more = {}) => ["summary", { summary: "So far.", usage, cost_usd: 0.5, latency_ms: 0, ...more }];
const message = (more = {}) => ["message", { role: "user", ...more }];
const call = (id: string, status: string, more = {}) => ["tool_call", { id, status, latency_ms: 0, ...more }];
const status = (status: string) => ["status", { status }];
const delta = (text: string) => ["delta", { text }];

const asEvents = (events: unknown[][]) => events.map(([name, data]) => ({ name, data }) as RunEvent);
const play = (...events: unknown[][]) => applyEvents(emptyTranscript, asEvents(events));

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

/** Its messages are: 0 the user's, 1 a turn, 2 and 3 its results, 4 a turn, 5 its result, and 6 the answer. */
const longRun = [
  message(),
  turn(),
  call("program", "running"),
  call("b", "ok"),
  call("child", "ok", { parent_id: "program" }),
  call("program", "ok"),
  turn({ window: { tokens: 900, cut: [3] } }),
  call("c", "ok"),
  summary({ window: { tokens: 700, summarized: [1, 2, 3] } }),
  delta("Done"),
  turn({ window: { tokens: 400, limit: 1000, cleared: [5] } }),
];

test("a summary counts as a turn but as no message, and a program's call as neither", () => {
  const { entries } = play(...longRun);
  expect(entries.map(({ kind, number, index }) => [kind, number, index])).toEqual([
    ["message", 1, 0],
    ["turn", 1, 1],
    ["turn", 2, 4],
    ["summary", 3, 6],
    ["turn", 4, 6],
  ]);
  expect(totals(entries)).toMatchObject({ turns: 4, rounds: 2, calls: 4, messages: 7, cost: 2, summaries: [3] });
  expect([entriesOfTurns(entries, 1), entriesOfTurns(entries, 3, 9)]).toEqual([entries.slice(0, 2), entries.slice(3)]);
});

test("marks add up, and the first turns of a run have only their own", () => {
  const { entries } = play(...longRun);
  const summarized = { summarized: true };
  expect({ ...totals(entries).marks }).toEqual({
    1: summarized,
    2: summarized,
    3: { cut: true, summarized: true },
    5: { cleared: true },
  });
  expect({ ...totals(entries.slice(0, 3)).marks }).toEqual({ 3: { cut: true } });
});

test("the window is that of the latest request for a reply", () => {
  const { entries } = play(...longRun);
  expect(totals(entries).window).toEqual({ tokens: 400, limit: 1000, estimated: false });
  expect(totals(entries.slice(0, 4)).window).toEqual({ tokens: 900, estimated: false });
});

test("an estimate of a request's size is given only against a known window", () => {
  const windowAfter = (window: object) => totals(play(turn({ window, usage: { input_tokens: 0 } })).entries).window;
  expect(windowAfter({ tokens: 90 })).toBeUndefined();
  expect(windowAfter({ tokens: 90, limit: 1000 })).toEqual({ tokens: 90, limit: 1000, estimated: true });
});

test("a run that is followed live ends as one that is loaded at once", () => {
  const live = asEvents(longRun).reduce((last, event) => applyEvents(last, [event]), emptyTranscript);
  expect(live).toEqual(play(...longRun));
});

test("an event leaves alone what it does not change, so that it is not drawn again", () => {
  const before = play(...longRun, call("d", "running"));
  expect(applyEvents(before, asEvents([delta("a"), status("running")])).entries).toBe(before.entries);

  const { entries } = applyEvents(before, asEvents([call("d", "ok"), turn()]));
  expect(entries.map((entry, i) => entry === before.entries[i])).toEqual([true, true, true, true, false, false]);
  expect(totals(entries).marks).toBe(totals(before.entries).marks);
});

test("an event is read as often in a long run as in a short one", () => {
  function readsOfFirstTurn(rounds: number) {
    let reads = 0;
    const counted = {
      ...usage,
      get input_tokens() {
        return ++reads;
      },
    };
    const later = Array.from({ length: rounds }, (_, i) => [turn(), call(`c${i}`, "ok")]).flat();
    let transcript = emptyTranscript;
    for (const event of asEvents([turn({ usage: counted }), ...later])) {
      transcript = applyEvents(transcript, [event]);
      totals(transcript.entries);
    }
    return reads;
  }
  expect(readsOfFirstTurn(500)).toBe(readsOfFirstTurn(5));
});

test("a program's call can wait for a person", () => {
  const transcript = play(
    turn(),
    call("program", "pending"),
    call("child", "needs_approval", { parent_id: "program" }),
  );
  expect(openCalls(transcript).map(({ id }) => id)).toEqual(["child"]);
});

test("the time at work counts parallel calls once, and no pause", () => {
  const timed = (start: number, latency_ms: number) => ({ started_at: new Date(start).toISOString(), latency_ms });
  const calls = [call("a", "ok", timed(250, 500)), call("b", "ok", timed(250, 100))];
  const { entries } = play(
    turn({ kept: true, latency_ms: 9 }),
    turn(timed(0, 250)),
    ...calls,
    turn(timed(86_400_000, 250)),
  );
  expect(totals(entries).workMS).toBe(1000);
});

test("a run has the newest file of each name", () => {
  const files = (name: string, size: number) => ({ files: [{ name, size }] });
  const { entries } = play(
    ...[message(files("in.csv", 1)), turn(), call("a", "ok", files("out.csv", 2)), turn()],
    ...[message(files("in.csv", 3)), turn(), call("b", "ok", files("out.csv", 4))],
  );
  expect(totals(entries)).toMatchObject({
    given: [{ name: "in.csv", size: 3 }],
    written: [{ name: "out.csv", size: 4 }],
  });
});

test.each([
  { saved: [-0.25], words: "Tokens: 10 in, 2 out · $0.50 · Cache cost $0.25 extra" },
  { saved: [-0.25, 1], words: "Tokens: 20 in, 4 out · $1.00 · Cache saved $0.75" },
  { saved: [-0.3, 0.1, 0.2], words: "Tokens: 30 in, 6 out · $1.50" },
])("savings of $saved read as they add up", ({ saved, words }) => {
  expect(costOf(play(...saved.map((cache_saved_usd) => turn({ cache_saved_usd }))).entries)).toBe(words);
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
  expect(applyEvents(emptyTranscript, events).lastID).toBe(7);
});
