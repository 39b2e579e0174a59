import { expect, test } from "vitest";
import type { Entry } from "@/domain/runs/transcript";
import { layOut } from "./spans";

const step = (start: number, latency_ms: number) => ({ started_at: new Date(start).toISOString(), latency_ms });
const turn = (timing: object, ...calls: object[]) => ({ kind: "turn", ...timing, calls }) as Entry;

test("the timeline overlaps parallel calls and cuts a long wait short", () => {
  const spans = layOut([turn(step(0, 250), step(250, 500), step(250, 100)), turn(step(86_400_000, 250))]);
  expect(spans.map(({ left, width }) => [left, width].map((part) => Math.round(part * 1040)))).toEqual([
    [0, 250],
    [250, 500],
    [250, 100],
    [790, 250],
  ]);
});
