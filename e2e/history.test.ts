import type { Page } from "playwright-core";
import { asking } from "./documents";
import { button, checkScreen, expect, expectText, expectToast, field, fill, press, submit, test } from "./harness";
import { weatherTool, workbench } from "./workbench/page";

const prompt = (content: string) => ({ model: "demo/scripted", messages: asking(content) });
const tool = (word: string) => weatherTool({ request: { method: "get", url: `https://weather.example/${word}` } });
const suite = (word: string) => ({ name: "trips", prompt: prompt("Hello"), cases: [{ name: word }] });

/** For each kind: a document that holds a word, and the page and the link that lead to its versions. */
const kinds = [
  {
    path: "prompts",
    name: "trips",
    from: "/prompts/trips",
    document: (word: string) => ({ name: "trips", ...prompt(word) }),
  },
  {
    path: "pipelines",
    name: "trips",
    from: "/pipelines/trips",
    document: (word: string) => ({
      name: "trips",
      description: word,
      inputs: ["q"],
      nodes: [{ id: "n", kind: "review" }],
    }),
  },
  { path: "tools", name: "get_weather", from: "/tools", document: tool },
  { path: "suites", name: "trips", from: "/suites/trips", document: suite },
];

async function show(page: Page, version: number) {
  await page.getByRole("link", { name: `Version ${version}` }).click();
  await page.getByRole("heading", { name: `Version ${version}` }).waitFor();
}

for (const { path, name, from, document } of kinds) {
  test(`${path} are compared, labelled and restored`, async ({ page, member, toolroom }) => {
    for (const word of ["apricot", "banana", "cherry"]) {
      await toolroom.api(`POST /${path}`, document(word));
    }
    const main = page.getByRole("main");
    await page.goto(from);
    await page.getByRole("link", { name: /versions/i }).click();
    await expectText(main).toMatch(/banana[\s\S]*cherry/);
    await field(page, "Compare with").selectOption("1");
    await expectText(main).toMatch(/apricot[\s\S]*cherry/);

    await show(page, 2);
    await press(page, "Add label");
    await fill(page, { Label: "live" });
    await submit(page, "Set label");
    await main.getByText(`${name}@live`).waitFor();
    expect(await toolroom.api(`GET /${path}/${name}@live`)).toMatchObject({ version: 2 });
    await checkScreen(page, `history-${path}`);

    const viewer = await member("viewer");
    await viewer.goto(`/${path}/${name}/versions?version=2`);
    await viewer.getByText(`${name}@live`).waitFor();
    expect(await viewer.getByRole("button", { name: /label|Restore|Run|draft/ }).count()).toBe(0);

    await press(page, "Remove the label live");
    await submit(page, "Remove");
    await button(page, "Remove the label live").waitFor({ state: "detached" });

    // Someone else saves first, so the restore is refused once, and then follows their version.
    await show(page, 1);
    await press(page, "Restore");
    await toolroom.api(`POST /${path}`, document("damson"));
    await press(page.getByRole("dialog"), "Restore");
    await expectText(page.getByRole("dialog")).toMatch(/saved again as version 5[\s\S]*someone else has changed it/);
    await submit(page, "Restore");
    await expectToast(page, "Restored version 1 as version 5");
    await expectText(main).toMatch(/damson[\s\S]*apricot/);
    expect(await toolroom.api(`GET /${path}/${name}`)).toMatchObject({ version: 5, labels: {} });
  });
}

test("restoring a tool to what it already is makes no version, and says so", async ({ page, toolroom }) => {
  for (const word of ["apricot", "banana", "apricot"]) {
    await toolroom.api("POST /tools", tool(word));
  }
  await page.goto("/tools");
  await page.getByRole("link", { name: "v3: the versions of get_weather" }).waitFor();
  await checkScreen(page, "history-tool-list");
  await page.goto("/tools/get_weather/versions?version=1");
  await press(page, "Restore");
  await submit(page, "Restore");
  await expectToast(page, "Version 3 is already the same as version 1");
});

test("an old version of a suite is run from its history", async ({ page, toolroom }) => {
  await toolroom.api("POST /suites", suite("apricot"));
  await toolroom.api("POST /suites", suite("banana"));
  await page.goto("/suites/trips/versions?version=1");
  await press(page, "Run");
  await submit(page, "Run");
  await page.waitForURL(/checks/);
  await page.getByText("The suite trips, version 1:").waitFor();
  expect(await toolroom.api("GET /suite-checks")).toMatchObject({ items: [{ suite_version: 1 }] });
  await checkScreen(page, "history-old-check");
});

test("the editor follows a link to a tool's label", async ({ page, toolroom }) => {
  await toolroom.api("POST /tools", tool("apricot"));
  await toolroom.api("POST /tools", tool("banana"));
  await toolroom.api("PUT /tools/get_weather/labels/live", { version: 1 });
  await toolroom.api("POST /prompts", { name: "trip", ...prompt("Hello"), tools: [{ link: "get_weather@live" }] });
  await page.goto("/prompts/trip");
  const { editor, save } = workbench(page);
  await editor.getByText("GET", { exact: true }).waitFor();
  expect(await page.getByText(/older copy|own copy|No longer in the project/).count()).toBe(0);
  await editor.getByText("get_weather@live").click();
  await expectText(page.getByRole("dialog")).toContain("apricot");
  await checkScreen(page, "history-linked-label");

  await toolroom.api("PUT /tools/get_weather/labels/live", { version: 2 });
  await page.reload();
  await page.getByText("keeps an older copy of get_weather@live").waitFor();
  await save(2);
  expect(await toolroom.api("GET /prompts/trip")).toMatchObject({
    document: { tools: [{ link: "get_weather@live" }] },
    standalone: { tools: [{ request: { url: "https://weather.example/banana" } }] },
  });
});
