// Measures typing, scrolling and long runs, each at a small and a large size in one run. It sets no limit and fails on none:
//
//     npx vitest run --config workbench/speed.config.ts
import type { Locator, Page } from "playwright-core";
import { afterAll } from "vitest";
import { field, mcpServer, press, startBackend, test } from "../harness";
import { saveLongTask } from "./long";
import { gate, scripted, scriptModel } from "./model";
import { openPrompt, weatherTool } from "./page";

const keys = 100;
const frames = 120;
const table: Record<string, { "CPU ms": number; "median ms": number; "p95 ms": number }> = {};

const runs: Record<string, { "CPU ms": number; "wall ms": number; elements: number; "heap MB": number }> = {};

afterAll(() => {
  console.table(table);
  console.table(runs);
});

/** Returns a function that reads one of Chromium's metrics of a page. Its times are the main thread's CPU time. */
async function metricsOf(page: Page) {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  return async (metric: string) => {
    const { metrics } = await devTools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === metric)?.value ?? Number.NaN;
  };
}

/** Records the main thread's CPU time for each step of some work, and the times that the work itself reports. */
async function measure(page: Page, name: string, work: () => Promise<number[]>) {
  const metric = await metricsOf(page);
  const busyMS = async () => 1000 * (await metric("TaskDuration"));
  const before = await busyMS();
  const times = (await work()).sort((a, b) => a - b);
  const round = (ms: number) => Math.round(ms * 10) / 10;
  table[name] = {
    "CPU ms": round(((await busyMS()) - before) / times.length),
    "median ms": round(times[Math.floor(times.length * 0.5)]),
    "p95 ms": round(times[Math.floor(times.length * 0.95)]),
  };
}

/** Returns the time from each key's press to the end of the frame that shows it. */
async function type(input: Locator, word: string): Promise<number[]> {
  const page = input.page();
  const presses = [...word, ...Array.from(word, () => "Backspace")];
  const times: number[] = [];
  await input.click();
  while (times.length < keys) {
    const drawn = await page.evaluateHandle(() => ({
      ms: new Promise<number>((resolve) => {
        const afterFrame = ({ timeStamp }: Event) =>
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        addEventListener("keydown", afterFrame, { once: true });
      }),
    }));
    await page.keyboard.press(presses[times.length % presses.length]);
    times.push(await drawn.evaluate(({ ms }) => ms));
  }
  return times;
}

/** Scrolls the pane around an element by 100 px a frame, turning at its ends, and returns the time between frames. */
function scroll(inside: Locator): Promise<number[]> {
  return inside.evaluate(async (pane, frames) => {
    while (pane.parentElement && getComputedStyle(pane).overflowY !== "auto") {
      pane = pane.parentElement;
    }
    const stamps: number[] = [];
    for (let step = 100; stamps.length <= frames; ) {
      stamps.push(await new Promise(requestAnimationFrame));
      const from = pane.scrollTop;
      pane.scrollTop += step;
      step = pane.scrollTop === from ? -step : step;
    }
    return stamps.slice(1).map((stamp, i) => stamp - stamps[i]);
  }, frames);
}

test.for([10, 200])("%i messages", async (size, { page, toolroom }) => {
  const content = "A message of three lines, with a {{topic}} in it. ".repeat(4);
  const messages = Array.from({ length: size }, (_, i) => ({ role: i % 2 ? "user" : "assistant", content }));
  const { playground, message, run, until } = await openPrompt(page, toolroom, { messages });
  await field(playground, "topic").fill("variable");
  await run();
  await until("Completed");
  await playground.getByText("earlier messages").click();
  const text = message(5).locator("textarea");
  await measure(page, `Type in a message, ${size} messages`, () => type(text, "weather"));
  await measure(page, `Scroll the editor, ${size} messages`, () => scroll(message(5)));
  await measure(page, `Scroll the Playground, ${size} messages`, () => scroll(playground.locator("article").first()));
});

test.for([2, 64])("a result of %i KiB", async (size, { page, toolroom }) => {
  const row = { id: 1001, city: "Oslo", ok: true };
  const rows = Array(Math.floor((size * 1024 - 1) / (JSON.stringify(row).length + 1))).fill(row);
  const backend = await startBackend(() => rows);
  await scriptModel(toolroom, [{ call: "get_weather", with: '{"location":"Oslo"}' }], ["Done."]);
  const tools = [weatherTool({ request: { method: "get", url: backend.url } })];
  const { playground, said, run, until } = await openPrompt(page, toolroom, { model: scripted, tools });
  await run();
  await until("Completed");
  await said("Tool").getByText("Show all").click();
  await measure(page, `Type a reply, ${size} KiB result`, () => type(field(playground, "Message"), "weather"));
  await measure(page, `Scroll the result, ${size} KiB`, () => scroll(said("Tool")));
});

test.for([20, 1000])("%i tools", async (size, { page, toolroom }) => {
  const tools = Array.from({ length: size }, (_, i) => ({
    name: `report_${i}`,
    description: "Makes a report. ".repeat(12),
  }));
  const server = await startBackend(mcpServer(tools));
  await toolroom.api("POST /endpoints", { name: "reports", kind: "mcp", url: server.url });
  const { editor } = await openPrompt(page, toolroom);
  await press(editor, "Add Binding");
  await field(page, "Endpoint").selectOption("reports");
  await page.getByRole("radio", { name: "Specific tools" }).check();
  await press(page, "Choose all");
  await measure(page, `Scroll the picker, ${size} tools`, () => scroll(field(page, "report_0")));
  await measure(page, `Search the picker, ${size} tools`, () => type(field(page, "Search tools"), "report_17"));
});

/** Records what a page spends from `start` until it shows that its run has completed, and what it then holds. */
async function measureRun(page: Page, name: string, start: () => Promise<unknown>) {
  const metric = await metricsOf(page);
  const [busy, began] = [await metric("TaskDuration"), performance.now()];
  await start();
  // A locator would search the whole page again and again, and that would count as the page's work.
  const hasCompleted = () => document.querySelector("main header")?.textContent?.includes("Completed");
  await page.waitForFunction(hasCompleted, null, { polling: 100, timeout: 0 });
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
  runs[name] = {
    "wall ms": Math.round(performance.now() - began),
    "CPU ms": Math.round(1000 * ((await metric("TaskDuration")) - busy)),
    elements: await page.evaluate(() => document.querySelectorAll("*").length),
    "heap MB": Math.round((await metric("JSHeapUsedSize")) / 1e6),
  };
}

test.for([
  [20, 1],
  [500, 1],
  [500, 64],
])("%i rounds with results of %i KiB", async ([rounds, kib], { page, member, toolroom }) => {
  const watched = gate();
  await saveLongTask(toolroom, { rounds, resultBytes: kib * 1024, window: 200_000, start: watched.opened });
  const { id } = await toolroom.api<{ id: string }>("POST /runs", { prompt: "orders" });
  await page.goto(`/runs/${id}`);
  await page.getByText("Running").waitFor();
  await measureRun(page, `Follow ${rounds} rounds, ${kib} KiB each`, async () => watched.open());
  await page.close();

  const later = await member("viewer");
  await later.goto("/runs");
  const link = later.getByRole("link", { name: "orders" });
  await link.waitFor();
  await measureRun(later, `Open ${rounds} rounds, ${kib} KiB each`, () => link.click());
});
