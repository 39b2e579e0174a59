import type { Page } from "playwright-core";
import { asking, calling, llmField } from "./documents";
import {
  button,
  checkScreen,
  choose,
  downloaded,
  expect,
  expectFault,
  expectText,
  field,
  fill,
  press,
  row,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { gate, scripted, scriptModel } from "./workbench/model";
import { weatherTool } from "./workbench/page";

const ask = (location: string) => [calling("get_weather", { location })];

async function runSuite(page: Page, fields: Record<string, string> = {}) {
  await press(page, "Run");
  await fill(page, fields);
  await submit(page, "Run");
}

function getSuite(toolroom: Toolroom, name: string) {
  return toolroom.api<{ document: object }>(`GET /suites/${name}`);
}

test("runs become a suite, which names the changed call before a label is moved", async ({ page, toolroom }) => {
  const backend = await startBackend(() => ({ celsius: 4 }));
  const held = gate();
  const asBefore = [ask("Oslo"), ["It is 4 °C."]];
  const changed = [ask("Oslo, Norway"), ["It is 4 °C."]];
  await scriptModel(toolroom, ...asBefore, ...asBefore, [held.opened, ...ask("Oslo, Norway")], ...changed);
  const tools = [weatherTool({ request: { method: "post", url: backend.url } })];
  const savePrompt = (content: string) =>
    toolroom.api("POST /prompts", { name: "trip", model: scripted, messages: asking(content), tools });
  await savePrompt("Weather in {{city}}?");
  await toolroom.api("PUT /prompts/trip/labels/production", { version: 1 });
  await toolroom.api("POST /runs?wait=5m", { prompt: "trip", variables: { city: "Oslo" } });

  await page.goto("/suites");
  await page.getByText("No suites yet").waitFor();
  await checkScreen(page, "no-suites");
  await page.getByRole("link", { name: "Go to Runs" }).click();
  await page.getByRole("checkbox", { name: "Choose run_" }).check();
  await press(page, "Save as suite");
  await checkScreen(page, "save-runs");
  await submit(page, "Save");
  await expectText(row(page, "Oslo")).toContain('get_weather {"location":"Oslo"} · 1 round');
  await runSuite(page);
  await page.getByRole("heading", { name: "1 of 1 case passed" }).waitFor();

  await savePrompt("Weather in {{city}}? Name its country.");
  await page.goto("/prompts/trip/versions");
  await press(page, "Add label");
  await field(page, "Label").fill("production");
  const suites = page.getByRole("region", { name: "Suites" });
  await suites.getByText("Not checked").waitFor();
  await press(suites, "Run");
  await suites.getByRole("progressbar").waitFor();
  held.open();
  await suites.getByText('get_weather {"location":"Oslo, Norway"}').waitFor();
  await checkScreen(page, "label-with-suites");
  await submit(page, "Move anyway");
  expect(await toolroom.api("GET /prompts/trip@production")).toMatchObject({ version: 2 });
  expect(backend.requests).toHaveLength(1);

  // The new call has no result, so only a check with live tools can record it.
  await page.goto("/suites/trip");
  await row(page, "trip v2").getByText("1 of 1 case failed").waitFor();
  await checkScreen(page, "suite");
  await press(page, "Run");
  await page.getByText("Live", { exact: true }).click();
  await page.getByText("Writes are sent").waitFor();
  await checkScreen(page, "run-suite");
  await submit(page, "Run with live tools");
  await press(page, "Accept new behaviour");
  await page.getByText("1 case will change").waitFor();
  await submit(page, "Accept");
  await expectText(row(page, "Oslo")).toContain('get_weather {"location":"Oslo, Norway"}');
  expect(backend.requests).toHaveLength(2);
});

test("a suite is imported, edited, tried many times and exported, and a viewer only reads it", async ({
  member,
  page,
  toolroom,
}) => {
  const file = `
name: cities
prompt: weather
cases:
  - {name: Oslo, variables: {city: Oslo, id: 9007199254740993}, expect: {not_called: [get_weather]}}`;
  await page.goto("/suites");
  await press(page, "Import YAML");
  await field(page, "Suite document").fill(file);
  await submit(page, "Import");
  await expectText(row(page, "Oslo")).toContain("id: 9007199254740993");

  await press(page, "Edit");
  const editor = field(page, "Suite document");
  const yaml = await editor.inputValue();
  await editor.fill(`repeat: 1000\n${yaml}`);
  await press(page, "Save");
  await expectFault(editor, "Line 1: repeat");
  await toolroom.api("POST /suites", { ...(await getSuite(toolroom, "cities")).document, description: "Theirs" });
  await editor.fill(`description: Mine\n${yaml}`);
  await press(page, "Save");
  await page.getByText("Someone else has changed this suite").waitFor();
  await checkScreen(page, "edit-suite");
  expect((await getSuite(toolroom, "cities")).document).toMatchObject({ description: "Theirs" });
  await submit(page, "Overwrite theirs");

  const exported = await downloaded(page, () => choose(page, "Export", "YAML with a copy of the prompt"));
  expect(exported).toMatch(/description: Mine\nprompt:\n {2}name: weather\n.* id: 9007199254740993\n/s);

  await runSuite(page, { "Tries of each case": "3" });
  await page.getByText("0 of 3 tries passed").waitFor();
  await press(page, "Accept new behaviour");
  await page.getByText("1 case will still fail").waitFor();
  await checkScreen(page, "accept");

  const viewer = await member("viewer");
  await viewer.goto("/suites");
  await viewer.getByRole("link", { name: "1 of 1 case failed" }).waitFor();
  await checkScreen(viewer, "suites");
  await viewer.getByRole("link", { name: "1 of 1 case failed" }).click();
  await viewer.getByRole("link", { name: "Try 3" }).waitFor();
  await checkScreen(viewer, "check");
  expect(await button(viewer, "Accept new behaviour").count()).toBe(0);
  await viewer.getByRole("link", { name: "cities" }).click();
  await button(viewer, "Export").waitFor();
  expect(await viewer.getByRole("button", { name: /^(Run|Edit|Delete)$/ }).count()).toBe(0);

  const prompt = { model: "demo/scripted", messages: asking("Describe {{land}}") };
  const fields = [llmField("note", prompt)];
  await toolroom.api("POST /pipelines", {
    name: "lands",
    inputs: ["land"],
    nodes: [{ id: "draft", kind: "subtask", fields }],
  });
  await toolroom.api("POST /pipelines/lands/tasks?wait=5m", [{ land: "Norway" }, { land: "Peru" }]);
  await page.goto("/pipelines/lands?search=Peru");
  await press(page, "Save as suite");
  await checkScreen(page, "save-tasks");
  await submit(page, "Save");
  await row(page, "Peru").waitFor();
  expect(await getSuite(toolroom, "lands")).toMatchObject({ cases: 1 });
  await press(page, "Delete");
  await submit(page, "Delete");
  await expectText(page.getByRole("table", { name: "Suites" })).not.toContain("lands");
});

test("a check is tried out, kept to a budget, paused and retried like a batch", async ({ member, page, toolroom }) => {
  const held = gate();
  await scriptModel(toolroom, ["One"], 400, [held.opened, "Three"], ["Four"], ["Two"]);
  const cases = ["one", "two", "three", "four"].map((name) => ({ name }));
  const prompt = { model: scripted, messages: asking("Count") };
  await toolroom.api("POST /suites", { name: "count", prompt, cases });

  await page.goto("/suites/count");
  await press(page, "Run");
  await page.getByText("Budget and pace").click();
  await fill(page, { "Cases to try first": "1", "Runs at once": "1", "Budget in dollars": "1,5" });
  await press(page.getByRole("dialog"), "Run");
  await expectFault(field(page, "Budget in dollars"), "amount");
  await fill(page, { "Budget in dollars": "" });
  await checkScreen(page, "run-suite-limits");
  await submit(page, "Run");
  await page.getByText("Its trial ends with case 1").waitFor();
  await page.getByText(/The other 3 tries should take about/).waitFor();
  await checkScreen(page, "check-trial");

  await press(page, "Settings");
  await fill(page, { "Budget in tokens": "1", "Cases to try first": "" });
  await submit(page, "Save");
  await page.getByText("The budget of 1 tokens is spent").waitFor();
  await press(page, "Resume");
  await fill(page, { "Budget in tokens": "" });
  await checkScreen(page, "check-budget");
  await submit(page, "Resume");

  await button(page, "Retry 1 failed try").waitFor();
  await checkScreen(page, "check-running");
  await press(page, "Pause");
  await page.getByText("An owner has paused it").waitFor();
  held.open();
  await page.getByText("1 to go").waitFor();
  const viewer = await member("viewer");
  await viewer.goto(page.url());
  await viewer.getByText("An owner has paused it").waitFor();
  expect(await viewer.getByRole("button", { name: /^(Resume|Retry|Cancel)/ }).count()).toBe(0);

  await press(page, "Resume");
  await button(page, "Accept new behaviour").waitFor();
  await checkScreen(page, "check-failed");
  await press(page, "Retry 1 failed try");
  await page.getByRole("heading", { name: "4 of 4 cases passed" }).waitFor();
  await page.getByRole("button", { name: /^two/ }).getByText("Passed").waitFor();
  await checkScreen(page, "check-retried");
});
