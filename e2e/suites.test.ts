import { text } from "node:stream/consumers";
import type { Download, Page } from "playwright-core";
import { asking, calling, llmField } from "./documents";
import {
  asPhone,
  button,
  checkPhone,
  checkScreen,
  choose,
  downloaded,
  expect,
  expectFault,
  expectText,
  field,
  fill,
  hurryPolls,
  press,
  row,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { addModel, gate, scripted } from "./workbench/model";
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

function attach(page: Page, name: string, content: string, encoding: BufferEncoding = "utf8") {
  const file = { name, mimeType: "text/csv", buffer: Buffer.from(content, encoding) };
  return page.locator('input[accept*=".csv"]').setInputFiles(file);
}

/** Collects the paths of the requests for a whole suite, which grow with its cases. */
function wholeReads(page: Page): string[] {
  const paths: string[] = [];
  page.on("request", (request) => {
    paths.push(...(new URL(request.url()).pathname.match(/^\/api\/v1\/suites\/[^/]+$/) ?? []));
  });
  return paths;
}

test("runs become a suite, which names the changed call before a label is moved", async ({ page, toolroom }) => {
  const backend = await startBackend(() => ({ celsius: 4 }));
  const held = gate();
  await addModel(toolroom, ({ messages }) => {
    if (messages.at(-1)?.role === "tool") {
      return { turn: ["It is 4 °C."] };
    }
    return { turn: messages[0]?.content.includes("country") ? [held.opened, ...ask("Oslo, Norway")] : ask("Oslo") };
  });
  const tools = [weatherTool({ request: { method: "post", url: backend.url } })];
  const savePrompt = (content: string) =>
    toolroom.api("POST /prompts", { name: "trip", model: scripted, messages: asking(content), tools });
  await savePrompt("Weather in {{city}}?");
  await toolroom.api("PUT /prompts/trip/labels/production", { version: 1 });
  await toolroom.api("POST /runs?wait=5m", { prompt: "trip", variables: { city: "Oslo" } });

  await hurryPolls(page);
  await page.goto("/suites");
  await page.getByText("No suites yet").waitFor();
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
  await press(suites, "Compare with version 1");
  await suites.getByRole("progressbar").waitFor();
  held.open();
  await suites.getByText('get_weather {"location":"Oslo, Norway"}').waitFor();
  await suites.getByText("Not clearly better or worse than version 1: −100 points").waitFor();
  await checkScreen(page, "label-with-suites");
  await submit(page, "Move anyway");
  expect(await toolroom.api("GET /prompts/trip@production")).toMatchObject({ version: 2 });
  expect(backend.requests).toHaveLength(1);

  // The new call has no result, so only a check with live tools can record it.
  await page.goto("/suites/trip");
  await expectText(row(page, "v2 against v1")).toMatch(/Unclear.*v1: 100% · v2: 0%/s);
  await press(page, "Run");
  await page.getByText("Live", { exact: true }).click();
  await page.getByText("Writes are sent").waitFor();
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
  await hurryPolls(page);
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
  expect((await getSuite(toolroom, "cities")).document).toMatchObject({ description: "Theirs" });
  await submit(page, "Overwrite theirs");

  const exported = await downloaded(page, () => choose(page, "Export", "YAML with a copy of the prompt"));
  expect(exported).toMatch(/description: Mine\nprompt:\n {2}name: weather\n.* id: 9007199254740993\n/s);

  await runSuite(page, { "Tries of each case": "3" });
  await page.getByText("0 of 3 tries passed").waitFor();
  await page.getByRole("link", { name: "Try 3" }).waitFor();
  await press(page, "Accept new behaviour");
  await page.getByText("1 case will still fail").waitFor();
  await checkScreen(page, "accept");

  const viewer = await member("viewer");
  await viewer.goto("/suites");
  await viewer.getByRole("link", { name: "1 of 1 case failed" }).waitFor();
  await checkScreen(viewer, "suites");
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
  await submit(page, "Save");
  await row(page, "Peru").waitFor();
  expect(await getSuite(toolroom, "lands")).toMatchObject({ cases: 1 });
  await press(page, "Delete");
  await submit(page, "Delete");
  await expectText(page.getByRole("table", { name: "Suites" })).not.toContain("lands");
});

test("a file of rows becomes a suite, which compares versions and keeps its file", async ({ page, toolroom }) => {
  await addModel(toolroom, ({ messages: [first, second], tools }) => {
    if (first?.content.startsWith("Guess")) {
      return { turn: ["No idea"] };
    }
    return { turn: tools && !second ? ask("Oslo") : ["4"] };
  });
  const tools = [weatherTool()];
  for (const content of ["Work out {{sum}}", "Guess {{sum}}"]) {
    await toolroom.api("POST /prompts", { name: "sums", model: scripted, messages: asking(content), tools });
  }
  await toolroom.api("PUT /prompts/sums/labels/production", { version: 1 });
  const rows = Array.from({ length: 12 }, (_, n) => `${n} + ${4 - n};4;${n < 5 ? "süß" : "hard"}\n`).join("");
  const csv = `Question;Result (€);Kind\n${rows}Total;48;\n`;

  await hurryPolls(page);
  await page.goto("/suites");
  await press(page, "New from a file");
  await page.locator('input[accept*=".csv"]').setInputFiles("../internal/base/rows/testdata/openpyxl.xlsx");
  await button(page, "Save 0 cases").waitFor();
  await field(page, "Sheet").selectOption("Orders");
  await button(page, "Save 2 cases").waitFor();
  await attach(page, "fours.csv", csv.replace("€", "$"), "latin1");
  await field(page, "Encoding").selectOption("windows-1252");
  await field(page, "Column for {{sum}}").selectOption("Question");
  await field(page, "Expected answer").selectOption("Result ($)");
  await field(page, "Tag").selectOption("Kind");
  await page.getByText(/^Line 14/).waitFor();
  const simulates = field(page, "Have local/chat make up the tools' results");
  await simulates.uncheck();
  await page.getByText("A call of a tool will fail its case").waitFor();
  await checkScreen(page, "suite-from-file");
  await simulates.check();
  await submit(page, "Save 12 cases");
  await field(page, "Tag").selectOption("süß");
  await page.getByText("5 of 12 cases").waitFor();
  await expectText(row(page, "1 + 3")).toContain('answer has "4"');
  await page.getByText(/fours.csv: line 14/).waitFor();

  await press(page, "Edit");
  const editor = field(page, "Suite document");
  const yaml = await editor.inputValue();
  expect(yaml).not.toContain("data:");
  await attach(page, "new.csv", csv);
  await page.getByText("new.csv").waitFor();
  await press(page, "Save");
  await expectFault(editor, "Line 9: rows.charset: new.csv reads as UTF-8");
  await checkScreen(page, "edit-rows");
  await editor.fill(yaml.replace("$", "€").replace(/ *charset.*\n/, ""));
  await submit(page, "Save");
  await page.getByText("12 cases from new.csv").waitFor();

  const downloads: Download[] = [];
  page.on("download", (download) => downloads.push(download));
  await choose(page, "Export", "YAML and new.csv, with a copy");
  await expect.poll(() => downloads.map((file) => file.suggestedFilename())).toEqual(["fours.suite.yaml", "new.csv"]);
  const [exported = "", file] = await Promise.all(downloads.map(async (file) => text(await file.createReadStream())));
  expect([exported.includes("data:"), file]).toEqual([false, csv]);

  // Two checks of one version each are enough to compare them.
  for (const prompt of ["sums@1", "sums@2"]) {
    await toolroom.api("POST /suite-checks?wait=5m", { suite: "fours", prompt });
  }
  await page.goto("/prompts/sums/versions");
  await press(page, "Add label");
  await field(page, "Label").fill("production");
  await page.getByText(/^Worse than version 1: −100 points \(95% interval −/).waitFor();
  await button(page, "Move anyway").waitFor();

  await page.goto("/suites/fours");
  await press(page, "Run");
  await press(page, "Add variant");
  await field(page, "Prompt of variant 1").selectOption("sums@1");
  await fill(page, { "Settings of variant 1": "temperature: hot" });
  await press(page.getByRole("dialog"), "Run");
  await expectFault(field(page, "Settings of variant 1"), "number");
  await fill(page, { "Settings of variant 1": "seed: 1" });
  await page.getByText("24 tries (12 cases × 2 variants)").waitFor();
  await checkScreen(page, "run-variants");
  await submit(page, "Run");
  await press(page, "Accept new behaviour");
  await page.getByText("12 cases from new.csv will still fail").waitFor();
  await press(page.getByRole("dialog"), "Cancel");
  await page.getByRole("navigation").getByRole("link", { name: "Suites" }).click();
  await page.getByRole("link", { name: "Better sums v1, seed: 1 is better than baseline" }).waitFor();

  await press(page, "Import YAML");
  await editor.fill(exported);
  await press(page, "Import");
  await expectFault(editor, /rows.file: the content of new.csv is missing/);
  await attach(page, "new.csv", csv);
  await page.getByText("Choose another file").waitFor();
  await press(page, "Import");
  await page.getByText("The suite fours exists, with 12 cases").waitFor();
  await submit(page, "Import anyway");
  expect(await getSuite(toolroom, "fours")).toMatchObject({ version: 3, cases: 12 });
});

test("a large suite is shown, searched and edited without being loaded", async ({ page, toolroom }) => {
  const user = { model: "demo/scripted", goal: "Learn whether to bring a coat" };
  const cases = [
    { name: "coat", tags: ["chat"], user, mocks: [{ tool: "get_weather", live: true }] },
    ...Array.from({ length: 600 }, (_, n) => ({ name: `city ${n}`, variables: { city: n } })),
  ];
  await toolroom.api("POST /suites", {
    name: "large",
    prompt: "weather",
    variants: [{ name: "today" }, { name: "cold", settings: { temperature: 0 } }],
    mocks: [{ tool: "get_weather", when: 'arguments.location == "Oslo"', result: { celsius: 4 } }],
    scores: [{ name: "short", cel: "size(answer) < 400", min: 1 }],
    cases,
  });
  const reads = wholeReads(page);

  await page.goto("/suites/large");
  await expectText(row(page, "cold")).toContain("temperature: 0");
  await expectText(row(page, "coat")).toMatch(/Live.*chat.*simulated user: Learn/s);
  await checkScreen(page, "suite-parts");
  await press(page, "Show more cases");
  await row(page, "city 98").waitFor();
  await field(page, "Find a case").fill("city 59");
  await page.getByText("11 of 601 cases").waitFor();

  await press(page, "Edit");
  const editor = field(page, "Suite document");
  const yaml = await editor.inputValue();
  expect(yaml).not.toContain("cases:");
  await editor.fill(`description: Many cities\n${yaml}`);
  await submit(page, "Save");
  await page.getByText("Many cities").waitFor();
  await page.getByRole("link", { name: "Versions" }).click();
  await page.getByText("Not shown or compared here: its 601 written cases").waitFor();
  expect(reads).toEqual([]);
  expect(await downloaded(page, () => press(page, "Export as YAML"))).toContain("name: city 599");

  await press(page, "Run");
  await page.getByText("Calls of get_weather can really be sent").waitFor();
  await page.getByRole("checkbox", { name: /^today/ }).uncheck();
  await page.getByText("cold (baseline)").waitFor();
  await asPhone(page);
  await press(page, "Add variant");
  await checkPhone(page, "run-variants", button(page, "Run with live mocks"), field(page, "Settings of variant 1"));
});
