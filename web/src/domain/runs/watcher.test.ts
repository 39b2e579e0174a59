import { afterEach, expect, test, vi } from "vitest";
import { send } from "@/api/client";
import { Problem } from "@/api/problem";
import { createWatcher } from "./watcher";

vi.mock("@/api/client");

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

/** Follows a run whose reads give these statuses of the run, or are refused with these numbers. Returns what is shown. */
async function follow(replies: (string | number)[]) {
  vi.useFakeTimers();
  vi.stubGlobal("Request", Object); // Node's refuses a relative URL
  vi.mocked(send).mockImplementation(async () => {
    const status = replies.shift();
    if (typeof status === "number") {
      throw new Problem(status, {});
    }
    return new Response(`event: status\ndata: ${JSON.stringify({ status })}\n\n`);
  });
  const watcher = createWatcher("default", "run_1");
  const shown: unknown[] = [];
  watcher.subscribe(() =>
    shown.push((watcher.get().error as Problem)?.status ?? watcher.get().transcript.summary?.status),
  );
  await watcher.follow();
  await vi.runAllTimersAsync();
  return shown;
}

test.each([
  { replies: ["running", 503, 429, "completed"], shown: ["running", "completed"] },
  { replies: [503, "completed"], shown: [503, "completed"] },
  { replies: ["running", 404, "completed"], shown: ["running", 404] },
])("reads that give $replies show $shown", async ({ replies, shown }) => {
  expect(await follow(replies)).toEqual(shown);
});
