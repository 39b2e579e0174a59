import type { Locator, Page } from "playwright-core";
import { describe } from "vitest";
import { asking, calling } from "./documents";
import {
  asPhone,
  button,
  checkPhone,
  checkScreen,
  downloaded,
  expect,
  expectText,
  expectToast,
  expectValue,
  field,
  focused,
  mcpServer,
  press,
  startBackend,
  test,
  withPython,
} from "./harness";
import { orderLines, saveLongTask } from "./workbench/long";
import { scripted, scriptModel } from "./workbench/model";
import { openPrompt, png, weatherTool, workbench } from "./workbench/page";

type Run = {
  id: string;
  turns: { summary?: string; window?: { cleared?: number[]; summarized?: number[] } }[];
  messages: unknown[];
};

/** Lists, for each message that is drawn, whether it is marked as out of the model's sight. */
async function marksIn(scope: Page | Locator): Promise<string[]> {
  const headings = await scope.locator('article:not([data-role="summary"]) > header').allInnerTexts();
  return headings.map((text) => /Summarised|Cleared/.exec(text)?.[0] ?? "");
}

/** Lists the same for each message of a run, as the API tells it. */
function marksOf({ messages, turns }: Run): string[] {
  const among = (kind: "cleared" | "summarized", i: number) => turns.some(({ window }) => window?.[kind]?.includes(i));
  return messages.map((_, i) => (among("summarized", i) && "Summarised") || (among("cleared", i) && "Cleared") || "");
}

test("a long run is folded, and marks what the model no longer sees", async ({ page, toolroom }) => {
  await saveLongTask(toolroom, {
    rounds: 45,
    resultBytes: 1500,
    window: 4000,
    remark: "The last was fine. ".repeat(12),
  });
  await page.goto("/prompts/orders");
  const { playground, run, until } = workbench(page);
  await run();
  await until("Completed");
  const live = await marksIn(playground);
  const stored = await toolroom.api<Run>(`GET /runs/${new URL(page.url()).searchParams.get("run")}`);
  const marks = marksOf(stored);
  expect(new Set(marks)).toEqual(new Set(["", "Cleared", "Summarised"]));
  expect(live.length).toBeLessThanOrEqual(41);
  expect(live.slice(1)).toEqual(marks.slice(1 - live.length));
  await playground.getByText(/Cache saved \$0\.\d+/).waitFor();
  await expect.poll(() => isInView(playground.getByText("All 45 orders are fine."))).toBe(true);

  await page.getByRole("link", { name: "Open run" }).click();
  await expectText(page.locator("dl")).toMatch(/[\d,]+ of 4,000 tokens[\s\S]*[\d,]+ read · saved \$/);
  expect(await marksIn(page)).toEqual(live);
  expect(await page.locator("main *").count()).toBeLessThan(6000);
  await checkScreen(page, "long-run");
  await press(page, "Go to the end");
  expect(await isInView(page.getByRole("article").getByText("All 45 orders are fine."))).toBe(true);

  await press(page, "Show turns 21–30");
  await focused(page.locator('[data-turn="21"]')).waitFor();

  const summaryTurn = 1 + stored.turns.findIndex(({ summary }) => summary);
  await field(page, "Turns of the timeline").selectOption(String(summaryTurn - ((summaryTurn - 1) % 10)));
  await page.getByRole("button", { name: `Turn ${summaryTurn} · summary` }).click();
  const summary = page.getByRole("article", { name: "Summary message" }).first();
  await expectText(summary).toMatch(/ in, 20 out · \$[\s\S]*I have read \d+ orders/);

  // The turn after a summary has the number that the API gives it.
  await press(page.locator(`#turn-${summaryTurn}`), "Fork before this turn");
  await expectValue(field(page, "Go on from")).toBe(String(summaryTurn));
  expect(await marksIn(playground)).not.toContain("Summarised");
  await field(page, "Go on from").selectOption({ label: "After summary 1" });
  await expect.poll(() => marksIn(playground)).toContain("Summarised");
  await run();
  await until("Completed");
  await expectText(playground.getByRole("article", { name: "Summary message" })).toContain("Kept");
  expect(await marksIn(playground)).toContain("Summarised");
  await page.getByText(/\d+ calls kept · \d+ no longer seen/).waitFor();

  // The original has summaries that the fork lacks, and their turns stay level all the same.
  await playground.getByRole("link", { name: "Compare" }).click();
  const marked = page.locator("[data-marked]");
  await expect.poll(() => marked.count()).toBe(2);
  await press(page, "Show");
  await expectText(marked.first()).toMatch(new RegExp(`Summary[\\s\\S]*"id": ${summaryTurn}\\b`));
  await expectText(marked.last()).toMatch(/Summary[\s\S]*All 45 orders are fine/);
  expect((await marked.first().boundingBox())?.y).toBe((await marked.last().boundingBox())?.y);
});

function isInView(locator: Locator): Promise<boolean> {
  return locator.evaluate((element) => {
    const { x, y, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + 2, y + height / 2));
  });
}

test("a search lists its tools, and a long result is fetched only on demand", async ({ page, toolroom }) => {
  const whole = `${orderLines(250_000)} The end.`;
  const tools = [
    { name: "get_order", description: "Gets the lines of an order.", call: () => whole },
    { name: "cancel_order", description: "Cancels an order that has not been sent." },
  ];
  await toolroom.api("POST /endpoints", { name: "shop", kind: "mcp", url: (await startBackend(mcpServer(tools))).url });
  await scriptModel(
    toolroom,
    [calling("search_tools", { query: "lines of an order" })],
    [calling("get_order")],
    [calling("read_result", { result: "r2", offset: 2048 })],
    ["That is all that I could read."],
  );
  const bindings = [{ search: true, max_result_bytes: 2048, endpoints: [{ endpoint: "shop" }] }];
  const fetched: string[] = [];
  page.on("request", (request) => request.url().includes("/result?") && fetched.push(request.url()));
  const { playground, call, said, run, until } = await openPrompt(page, toolroom, {
    model: scripted,
    bindings,
    budget: { tokens: 3000 },
  });
  await run();
  await until("Completed");

  await expectText(call("search_tools")).toContain("lines of an order");
  await expectText(field(playground, "Tools found")).toMatch(/^get_order Gets the lines.*\ncancel_order Cancels/);
  await expectText(said("Tool").nth(1)).toContain("244.1 KiB in all. The model was shown the first 2 KiB.");
  await expectText(said("Tool").nth(2)).toContain("Read from r2: byte 2,048 to 4,096.");
  await playground.getByText("The budget was spent").waitFor();
  await call("search_tools").scrollIntoViewIfNeeded();
  await checkScreen(page, "long-result");
  expect(fetched).toEqual([]);

  expect(await downloaded(page, () => press(playground, "Download"))).toBe(whole);
  await press(playground, "Open the whole");
  await press(page.getByRole("dialog"), "Next");
  await expectText(page.getByRole("dialog")).toMatch(/The end\.\s+Part 2 of 2/);
});

test("a comparison says so if results differ only past their start", async ({ page, toolroom }) => {
  const states = ["paid", "lost"];
  const backend = await startBackend(() => ({ lines: orderLines(500), state: states.shift() }));
  const turns = [[calling("get_weather", { location: "Oslo" })], ["Done."]];
  await scriptModel(toolroom, ...turns, ...turns);
  const tools = [weatherTool({ request: { method: "get", url: backend.url }, max_result_bytes: 100 })];
  const prompt = { model: scripted, messages: asking("Is it paid?"), tools };
  const origin = await toolroom.api<Run>("POST /runs?wait=1m", { prompt });
  const fork = await toolroom.api<Run>(`POST /runs/${origin.id}/fork?wait=1m`, { tools: "live" });

  await page.goto(`/runs/${fork.id}`);
  await page.getByRole("link", { name: "Compare" }).click();
  await expectText(page.getByRole("main")).toMatch(/the result of get_weather[\s\S]*They differ further on/);
});

test("a PDF in a result can be saved", async ({ page, toolroom }) => {
  const pdf = `%PDF-1.4\n1 0 obj <</Type /Page>> endobj\n%${"x".repeat(3_000_000)}\nstartxref\n0\n%%EOF\n`;
  const backend = await startBackend(
    (_, response) => void response.setHeader("Content-Type", "application/pdf").end(pdf),
  );
  await scriptModel(toolroom, [calling("get_weather", { location: "Oslo" })], ["It is a forecast."]);
  const tools = [weatherTool({ request: { method: "get", url: backend.url } })];
  const { said, run } = await openPrompt(page, toolroom, { model: scripted, tools });
  await run();
  expect((await downloaded(page, () => press(said("Tool"), "result.pdf · 2.9 MiB"))) === pdf).toBe(true);
});

async function dropFile(target: Locator, name: string, content: string) {
  const dataTransfer = await target.page().evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.content], file.name));
      return transfer;
    },
    { name, content },
  );
  await target.dispatchEvent("drop", { dataTransfer });
}

describe("with Python", () => {
  test.override({ flags: withPython });

  const platform = { endpoints: [{ endpoint: "Platform Tools" }] };
  const running = (...lines: string[]) => [calling("run_code", { code: lines.join("\n") })];

  test("files go with a run, its repeat and a reply, and what is written can be saved", async ({ page, toolroom }) => {
    const copy = running(
      "import base64, os",
      'os.makedirs("out", exist_ok=True)',
      'open("out/loud.txt", "w").write(open("note.txt").read().upper())',
      `open("out/dot.png", "wb").write(base64.b64decode("${png}"))`,
    );
    const requests = await scriptModel(toolroom, copy, ["Done."], ["Again."], ["Thanks."]);
    const lastAsked = () => JSON.stringify(requests.at(-1)?.messages.at(-1));
    const { editor, playground, said, run, until } = await openPrompt(page, toolroom, { model: scripted });
    const box = field(playground, "Message");
    await dropFile(box, "note.txt", "hello");
    await expectToast(
      page,
      "Only run_code can read a file. Bind the endpoint Platform Tools to give the prompt that tool.",
    );
    await toolroom.api("POST /prompts", {
      name: "trip",
      model: scripted,
      messages: asking("Shout it."),
      bindings: [platform],
    });
    await page.reload();
    await editor.waitFor();

    const chooser = page.waitForEvent("filechooser");
    await press(playground, "Attach files for run_code");
    const file = (name: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from("hello") });
    await (await chooser).setFiles([file("note.txt"), file("stray.txt")]);
    await press(playground, "Remove stray.txt");
    await run();
    await until("Completed");
    const files = field(playground, "Files");
    await expectText(files).toMatch(
      /^dot.png\s+70 bytes · written\s+loud.txt\s+5 bytes · written\s+note.txt\s+5 bytes · given$/,
    );
    expect(await downloaded(page, () => press(files, "Download loud.txt"))).toBe("HELLO");
    expect(await downloaded(page, () => press(files, "Download note.txt"))).toBe("hello");
    await checkScreen(page, "long-files");
    await press(files, "Preview dot.png");
    await expect
      .poll(() => page.getByAltText("dot.png").evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBe(1);
    await press(page.getByRole("dialog"), "Close");

    await run();
    await said("Assistant").getByText("Again.").waitFor();
    await until("Completed");
    expect(lastAsked()).toContain("note.txt");

    await dropFile(box, "more.txt", "");
    await button(playground, "Remove more.txt").waitFor();
    await box.fill("And this.");
    await press(playground, "Send");
    await said("Assistant").getByText("Thanks.").waitFor();
    expect([lastAsked().includes("more.txt"), lastAsked().includes("note.txt")]).toEqual([true, false]);
    await until("Completed");

    await page.reload();
    await expectText(field(playground, "Attached files")).toMatch(/^note.txt\s+5 bytes\s+Attach again$/);
    await until("Completed");
    await run();
    await playground.getByText("This tab no longer has note.txt.").waitFor();
    expect(requests).toHaveLength(4);
  });

  test("a program's calls are folded under it, but for one that waits", async ({ page, toolroom }) => {
    const shop = await startBackend(
      mcpServer([{ name: "get_order", annotations: { readOnlyHint: true } }, { name: "refund" }]),
    );
    await toolroom.api("POST /endpoints", { name: "shop", kind: "mcp", url: shop.url });
    const program = running(
      'orders = tools.call_many([("get_order", {"id": i}) for i in range(60)])',
      'print(len(orders), tools.call("refund", {"id": 7}))',
    );
    await scriptModel(toolroom, program, ["Refunded."]);
    const bindings = [platform, { from_code: true, endpoints: [{ endpoint: "shop", approval: "writes" }] }];
    const { playground, call, said, run, until } = await openPrompt(page, toolroom, { model: scripted, bindings });
    await run();
    await until("Waiting");
    const calls = field(call("run_code"), "Calls of the program");
    await expectText(calls).toMatch(/^61 calls from the program\s+1 Needs approval\s+60 OK\s+refund/);
    await expect.poll(() => isInView(button(call("refund"), "Approve"))).toBe(true);
    await checkScreen(page, "long-program");

    const playgroundURL = page.url();
    await page.goto("/inbox");
    await press(page, "refund");
    await expectText(page.getByRole("region", { name: "Program", exact: true })).toContain("tools.call_many");
    await checkScreen(page, "long-inbox");
    await page.goto(playgroundURL);
    await press(call("refund"), "Approve");
    await until("Completed");
    await expectText(said("Tool")).toContain("60 {'id': 7}");

    await playground.getByRole("link", { name: "Open run" }).click();
    await page.getByRole("list", { name: "Timeline" }).waitFor();
    await press(page, "61 calls from the program");
    const lines = page.getByRole("button", { name: /^get_order/ });
    expect(await lines.count()).toBe(50);
    await lines.first().click();
    await page.getByRole("region", { name: "Tool call get_order" }).waitFor();
    await asPhone(page);
    await lines.first().scrollIntoViewIfNeeded();
    await checkPhone(page, "long-program", lines.first());
  });
});
