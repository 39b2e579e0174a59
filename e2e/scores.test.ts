import type { Page } from "playwright-core";
import { asking, calling } from "./documents";
import {
  asPhone,
  button,
  checkPhone,
  checkScreen,
  expect,
  expectFault,
  expectText,
  expectToast,
  expectValue,
  field,
  fill,
  filter,
  focused,
  hurryPolls,
  press,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { addModel, type ChatRequest, gate, type Piece, scripted } from "./workbench/model";
import { weatherTool } from "./workbench/page";

const solved = { name: "solved", judge: { model: scripted, question: "Was the problem solved?" } };
const short = { name: "short", cel: "size(answer) < 400" };

const isJudge = ({ messages }: ChatRequest) => messages[0]?.content.startsWith("You judge");

/** Saves the prompt support, whose every run is judged. By default the judge says yes, unless the user is rude. */
async function monitored(toolroom: Toolroom, judge?: () => Piece[] | number) {
  await addModel(toolroom, (request) => {
    if (!isJudge(request)) {
      return { turn: ["I have looked into it."] };
    }
    const isRude = request.messages[1]?.content.includes("rude");
    return { turn: judge?.() ?? [isRude ? "It is still open.\nVerdict: no" : "It was settled.\nVerdict: yes"] };
  });
  const monitor = { sample: 1, scores: [solved, short] };
  await toolroom.api("POST /prompts", { name: "support", model: scripted, messages: asking("{{ask}}"), monitor });
}

async function ask(toolroom: Toolroom, ask: string): Promise<string> {
  return (await toolroom.api<{ id: string }>("POST /runs?wait=30s", { prompt: "support", variables: { ask } })).id;
}

/** Returns the value and the comment of each score that a person has given a run. */
async function saidOf(toolroom: Toolroom, id: string) {
  type Scores = { items: { source: string; value: number; comment?: string }[] };
  const { items } = await toolroom.api<Scores>(`GET /runs/${id}/scores`);
  return items.filter(({ source }) => source === "person").map(({ value, comment }) => [value, comment]);
}

const scoreOf = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });

test("a run's page follows its judge, and a person gives, changes and withdraws a score", async ({
  page,
  toolroom,
  member,
}) => {
  const thinking = gate();
  const replies = [[thinking.opened, "Who knows."], ["It was <b>settled</b>.\nVerdict: yes"]];
  await monitored(toolroom, () => replies.shift() ?? 400);
  const undecided = await ask(toolroom, "Where is my parcel?");
  await hurryPolls(page);
  await page.goto(`/runs/${undecided}`);
  await expectText(scoreOf(page, "solved")).toMatch(/Was the problem solved\?\s+Pending\s+Judge · local\/chat/);
  thinking.open();
  await expectText(scoreOf(page, "solved")).toMatch(/Error[\s\S]*The judge has given no verdict/);
  await expectText(scoreOf(page, "short")).toMatch(/1\s+Expression/);

  await page.getByRole("link", { name: "The judge's run" }).click();
  await page.getByText(`This is the judge for ${undecided}.`).waitFor();
  expect(await button(page, "Score").count()).toBe(0);

  const id = await ask(toolroom, "Where is my refund?");
  await page.getByRole("link", { name: "Runs" }).first().click();
  const names = () => page.getByRole("table").getByRole("link").allInnerTexts();
  await expect.poll(names).toEqual(["support", "support"]);
  await filter(page, "Side runs", "any");
  await expect.poll(names).toEqual(["Judge", "Judge"]);

  await page.goto(`/runs/${id}`);
  await press(page, "Score");
  await press(page.getByRole("dialog"), "Save");
  await expectFault(field(page, "Name"), "Name is required");
  await page.getByRole("radio", { name: "No", exact: true }).check();
  await fill(page, { Name: "solved", Comment: "No date was given" });
  await submit(page, "Save");
  await expectText(scoreOf(page, "solved")).toMatch(
    /Yes \(1\)[\s\S]*<b>settled<\/b>\.\s+No \(0\)\s+Admin[\s\S]*No date was given/,
  );
  await checkScreen(page, "run-scores");

  await press(page, "Change");
  await page.getByRole("radio", { name: "A number" }).check();
  await fill(page, { Number: "half" });
  await press(page.getByRole("dialog"), "Save");
  await expectFault(field(page, "Number"), /must be a number/i);
  await fill(page, { Number: "0.5" });
  await submit(page, "Save");
  expect(await saidOf(toolroom, id)).toEqual([[0.5, "No date was given"]]);

  const viewer = await member("viewer");
  await viewer.goto(`/runs/${id}`);
  await expectText(scoreOf(viewer, "solved")).toContain("No date was given");
  expect(await viewer.getByRole("button", { name: /^(Score|Change|Withdraw)$/ }).count()).toBe(0);

  await press(page, "Withdraw");
  await submit(page, "Withdraw");
  await expectText(scoreOf(page, "solved")).not.toContain("Admin");
  expect(await saidOf(toolroom, id)).toEqual([]);
});

test("a person works through the queue by keyboard, and is compared with the judge", async ({ page, toolroom }) => {
  await monitored(toolroom);
  const ids: string[] = [];
  for (const question of ["Fifth", "Fourth and rude", "Third", "Second", "First"]) {
    ids.unshift(await ask(toolroom, question));
  }
  const judged = () => toolroom.api<{ items: unknown[] }>("GET /scores/solved/queue?judged=true");
  await expect.poll(async () => (await judged()).items.length).toBe(5);

  await page.goto("/prompts/support");
  await page.getByRole("main").getByRole("link", { name: "Scores" }).click();
  await expectText(page.getByRole("table", { name: "Means of solved" })).toMatch(
    /Version 1\s+Judge\s+0\.8\s+0\.\d+ to [\d.]+\s+5/,
  );
  const secondIsLoaded = page.waitForRequest(new RegExp(`${ids[1]}/events`));
  await page.getByRole("region", { name: "solved" }).getByRole("link", { name: "Score runs" }).click();
  await secondIsLoaded;
  expect(page.url()).toContain("/scores/solved/queue?prompt=support&judged=true");

  const sheet = page.getByRole("region", { name: "Run", exact: true });
  const { keyboard } = page;
  async function pressFor(key: string, question: string) {
    await keyboard.press(key);
    await expectText(sheet).toContain(question);
  }
  await expectText(sheet).toContain("First");
  await page.getByText("Was the problem solved?").waitFor();
  expect(await page.getByRole("main").innerText()).not.toMatch(/settled|Verdict/);

  await keyboard.down("y");
  await expectText(sheet).toContain("Second");
  await keyboard.down("y"); // it is still held, so this is a repeat
  await keyboard.up("y");
  await keyboard.press("c");
  await focused(field(page, "Comment")).waitFor();
  await keyboard.type("nobody says why");
  await keyboard.press("Enter");
  await checkScreen(page, "score-queue");

  await page.route(
    "**/scores?*",
    (route) => route.fulfill({ status: 503, contentType: "application/problem+json", body: '{"detail": "Not now."}' }),
    { times: 1 },
  );
  await keyboard.press("n");
  await expectText(page.getByRole("alert")).toMatch(/That was not saved\s+Not now\./);
  await expectValue(field(page, "Comment")).toBe("nobody says why");
  await press(page, "No");
  await expectText(sheet).toContain("Third");
  await pressFor("y", "Fourth");
  await pressFor("b", "Third");
  await page.getByText("You said yes to this run.").waitFor();
  await keyboard.press("u");
  await button(page, "Skip").waitFor();
  await pressFor("s", "Fourth");
  await pressFor("n", "Fifth");
  await asPhone(page);
  await checkPhone(page, "score-queue", button(page, "Yes"), button(page, "Back"));
  await page.setViewportSize({ width: 1440, height: 900 });
  await pressFor("Y", "You have scored 4 runs, and skipped 1.");
  expect(await Promise.all(ids.map((id) => saidOf(toolroom, id)))).toEqual([
    [[1, undefined]],
    [[0, "nobody says why"]],
    [],
    [[0, undefined]],
    [[1, undefined]],
  ]);

  await page.getByRole("link", { name: "See the results" }).click();
  await expectText(page.getByRole("region", { name: "Agreement" })).toMatch(
    /on 3 of 4 runs \(75%\)[\s\S]*moderate agreement: kappa is 0\.5[\s\S]*Judge: yes\s+2\s+1\s+Judge: no\s+0\s+1/,
  );
  await expectText(page.getByRole("region", { name: "Where they differ" })).toMatch(
    new RegExp(`${ids[1]}[^]*It was settled\\.[^]*nobody says why`),
  );
  await page.getByRole("radio", { name: "Below 0.5" }).check();
  const low = page.getByRole("region", { name: "Runs", exact: true }).getByRole("listitem");
  await expect.poll(() => low.count()).toBe(3);
  await expectText(low.last()).toMatch(new RegExp(`${ids[3]}[^]*It is still open`));
  await checkScreen(page, "score-agreement");

  await page.getByRole("link", { name: "Score runs" }).click();
  await page.getByText("Run 1 of 1").waitFor();
  await press(page, "New score");
  await fill(page, { Name: "a/b" });
  await press(page, "Start");
  await expectFault(field(page, "Name"), /must not contain \//i);
  await fill(page, { Name: "100% polite?" });
  await submit(page, "Start");
  await page.getByText("Run 1 of 5").waitFor();
  await expectText(sheet).toContain("First");
  await pressFor("n", "Second");
  await page.getByRole("navigation").getByRole("link", { name: "Scores" }).click();
  await expectText(page.getByRole("table", { name: "Means of 100% polite?" })).toMatch(/People\s+0\s/);
});

test("the queue goes on past its first page, and a double press scores one run", async ({ page, toolroom }) => {
  await toolroom.api("POST /prompts", { name: "support", model: "demo/scripted", messages: asking("{{ask}}") });
  const [oldest, older] = [await ask(toolroom, "Oldest"), await ask(toolroom, "Older")];
  await Promise.all(Array.from({ length: 25 }, () => ask(toolroom, "Newer")));
  await page.goto("/scores/helpful/queue");
  await page.getByText("Run 1 of 25+").waitFor();
  for (let run = 2; run <= 26; run++) {
    await page.keyboard.press("s");
    await page.getByText(`Run ${run} of`).waitFor();
  }
  const sheet = page.getByRole("region", { name: "Run", exact: true });
  await expectText(sheet).toContain("Older");

  // Both halves are made at one moment, and the second lands on the next run.
  const halves = await page.evaluateHandle(() => [1, 2].map(() => new KeyboardEvent("keydown", { key: "y" })));
  await halves.evaluate((halves) => dispatchEvent(halves[0] as Event));
  await expectText(sheet).toContain("Oldest");
  await halves.evaluate((halves) => dispatchEvent(halves[1] as Event));
  await page.keyboard.press("s");
  await expectText(sheet).toContain("You have scored 1 run, and skipped 26.");
  expect([await saidOf(toolroom, older), await saidOf(toolroom, oldest)]).toEqual([[[1, undefined]], []]);
});

test("a monitor is made in the editor, and goes with its last score", async ({ page, toolroom }) => {
  await toolroom.api("POST /prompts", { name: "support", model: "demo/scripted", messages: asking("Hello") });
  const stored = async () =>
    (await toolroom.api<{ document: { monitor?: object } }>("GET /prompts/support")).document.monitor;
  await page.goto("/prompts/support");
  await press(page, "Add Score");
  await fill(page, { Name: "solved", Question: "Was the problem solved?", "Judge's model": "nowhere/m" });
  await field(page, "Name").focus();
  await press(page, "Apply");
  await expectFault(field(page, "Judge's model"), /nowhere/);
  await fill(page, { "Judge's model": "demo/scripted" });
  await field(page, "Name").focus();
  await checkScreen(page, "monitor-score");
  await submit(page, "Apply");
  await press(page, "Add Score");
  await page.getByRole("radio", { name: "Expression" }).check();
  await fill(page, { Name: "short", "CEL expression": "size(answr) < 400" });
  await press(page, "Apply");
  await expectFault(field(page, "CEL expression"), /answr/);
  await fill(page, { "CEL expression": short.cel });
  await submit(page, "Apply");
  await fill(page, { Sample: "" });
  await press(page, "Save");
  await expectFault(field(page, "Sample"), /more than 0 and at most 1/);
  await fill(page, { Sample: "0.25" });
  await press(page, "Save");
  await expectToast(page, "Saved version 2");
  const monitor = { sample: 0.25, scores: [{ ...solved, judge: { ...solved.judge, model: "demo/scripted" } }, short] };
  expect(await stored()).toEqual(monitor);

  await press(page, "Remove solved");
  await press(page, "Remove short");
  await press(page, "Save");
  await expectToast(page, "Saved version 3");
  expect(await stored()).toBeUndefined();
});

test("a try's calls say whether a mock, a simulator, the backend or nothing answered them", async ({
  page,
  toolroom,
}) => {
  const backend = await startBackend(() => ({ celsius: 9 }));
  const places = ["Oslo", "Bergen", "Narvik"];
  await addModel(toolroom, ({ messages, tools }) => {
    const isFirst = tools && messages.length === 1;
    return { turn: isFirst ? places.map((location) => calling("get_weather", { location })) : ["Mild."] };
  });
  const tools = [weatherTool({ request: { method: "get", url: backend.url } })];
  await toolroom.api("POST /prompts", { name: "trip", model: scripted, messages: asking("Where to?"), tools });
  const mocks = [
    { tool: "get_weather", when: 'arguments.location == "Oslo"', result: "Sleet" },
    {
      tool: "get_weather",
      when: 'arguments.location == "Bergen"',
      simulate: { model: scripted, instructions: "Weather." },
    },
    { tool: "get_weather", live: true },
  ];
  async function openTry(name: string, more: object) {
    await toolroom.api("POST /suites", { name, prompt: "trip", cases: [{ name: "north" }], ...more });
    const check = await toolroom.api<{ id: string }>("POST /suite-checks?wait=30s", { suite: name });
    const { items } = await toolroom.api<{ items: { id: string }[] }>(`GET /runs?batch=${check.id}&side_run=none`);
    await page.goto(`/runs/${items[0]?.id}`);
  }
  const calls = page.getByRole("region", { name: "Tool call get_weather" });

  await openTry("mocked", { mocks });
  await expect
    .poll(() => calls.allInnerTexts())
    .toEqual([
      expect.stringContaining("Answered by a mock (mocks[0])"),
      expect.stringContaining("Made up by a simulator (mocks[1])"),
      expect.stringContaining("Sent live by a mock (mocks[2])"),
    ]);
  expect(backend.requests.length).toBe(1);
  expect(await page.getByRole("region", { name: "Scores" }).count()).toBe(0);
  await page.getByRole("link", { name: "side runs" }).click();
  await page.getByRole("link", { name: "Simulator" }).click();
  await page.getByText("This is a simulator of a tool for run_").waitFor();

  await openTry("first", { until: "first_calls" });
  await expectText(calls.first()).toContain("Checked, not made");
  await page.getByText("which are checked and not made").waitFor();
  expect(await page.getByRole("main").innerText()).not.toMatch(/handed over/i);
  await page.getByRole("navigation").getByRole("link", { name: "Runs" }).click();
  await page.getByRole("link", { name: "All tool calls" }).click();
  await expect.poll(() => page.getByText("Checked, not made").count()).toBe(3);
  expect(backend.requests.length).toBe(1);
});
