import { asking, llmField } from "./documents";
import {
  checkScreen,
  choose,
  downloaded,
  expect,
  expectText,
  expectToast,
  expectValue,
  field,
  press,
  row,
  startBackend,
  submit,
  type Toolroom,
  test,
} from "./harness";
import { scripted, scriptModel } from "./workbench/model";
import { openPrompt, savedDocument, weatherTool, workbench } from "./workbench/page";

/** Saves version 1 of `trip` with a project tool at /old, and version 2 with it at /new. */
async function saveTwoVersions(toolroom: Toolroom) {
  const backend = await startBackend(() => ({ celsius: 4 }));
  const messages = asking("What is the weather in Oslo?");
  for (const path of ["/old", "/new"]) {
    await toolroom.api("POST /tools", weatherTool({ request: { method: "get", url: backend.url + path } }));
    const tools = [{ link: "get_weather" }];
    await toolroom.api("POST /prompts", { name: "trip", model: "demo/scripted", messages, tools });
  }
  return () => backend.requests.map(({ url }) => url.pathname);
}

test("a version is compared, exported and restored with its own copy of a linked tool", async ({ page, toolroom }) => {
  const called = await saveTwoVersions(toolroom);
  await page.goto("/prompts/trip/versions");
  await expectText(page.getByRole("main")).toMatch(/\/old[\s\S]*\/new/);
  await checkScreen(page, "linked-diff");

  await page.getByRole("link", { name: "Version 1" }).click();
  await page.getByRole("heading", { name: "Version 1" }).waitFor();
  expect(await downloaded(page, () => press(page, "Export as YAML"))).toContain("/old");
  await press(page, "Restore");
  await submit(page, "Restore");
  await expectToast(page, "Restored version 1 as version 3");

  await page.goto("/prompts/trip");
  const { editor, run, until, save } = workbench(page);
  await editor.getByText("its own copy of get_weather, which differs from the project's").waitFor();
  await run();
  await until("Completed");
  expect(called()).toEqual(["/old"]);
  await checkScreen(page, "linked-copy");

  await press(editor, "Use the project's");
  await save(4);
  expect(await savedDocument(toolroom)).toMatchObject({ tools: [{ link: "get_weather" }] });
});

test("a pipeline's versions differ by their copies of a linked tool", async ({ page, toolroom }) => {
  const prompt = {
    model: "demo/scripted",
    messages: asking("{{q}}"),
    tools: [{ link: "get_weather" }],
  };
  const nodes = [{ id: "n", kind: "subtask", fields: [llmField("answer", prompt)] }];
  for (const url of ["https://weather.example/old", "https://weather.example/new"]) {
    await toolroom.api("POST /tools", weatherTool({ request: { method: "get", url } }));
    await toolroom.api("POST /pipelines", { name: "letters", inputs: ["q"], nodes });
  }
  await page.goto("/pipelines/letters/builder");
  await page.getByRole("link", { name: "Versions" }).click();
  await expectText(page.getByRole("main")).toMatch(/\/old[\s\S]*\/new/);
  await checkScreen(page, "pipeline-linked-diff");
});

test("a deleted tool lives on in the editor, an export and a fork", async ({ page, toolroom }) => {
  const called = await saveTwoVersions(toolroom);
  const { id } = await toolroom.api<{ id: string }>("POST /runs?wait=5m", { prompt: "trip@1" });
  await toolroom.api("DELETE /tools/get_weather");

  await page.goto("/prompts/trip");
  const { editor, playground, tool, message, run, until, save } = workbench(page);
  await editor.getByText("its own copy of get_weather, which is no longer in the project").waitFor();
  expect(await downloaded(page, () => choose(page, "More actions", "Export as YAML"))).toContain("/new");
  await field(message(1), "Text").fill("What is the weather in Rome?");
  await save(3);
  expect(await page.getByRole("button", { name: "Save", exact: true }).isDisabled()).toBe(true);

  await page.goto(`/runs/${id}/fork?turn=1`);
  await tool("get_weather").click();
  await expectValue(field(page.getByRole("dialog"), "URL")).toContain("/old");
  await submit(page, "Apply");
  await field(message(1), "Text").fill("What is the weather in Lima?");
  await playground.getByText("Live", { exact: true }).click();
  await checkScreen(page, "fork-copy");
  await run();
  await until("Completed");
  expect(called()).toEqual(["/old", "/old"]);
});

test("words between braces get a field, unless they are escaped or came from a run", async ({ page, toolroom }) => {
  const requests = await scriptModel(toolroom, ["Hi {{first_name}}"], ["Again"]);
  const messages = asking(String.raw`Dear {{Customer Name}}, keep \{{this}} and {{#each}}`);
  const { editor, playground, said, run, until } = await openPrompt(page, toolroom, { model: scripted, messages });
  const variables = playground.getByRole("group", { name: "Variables" }).getByRole("textbox");
  await field(playground, "Customer Name").fill("Ann");
  expect(await editor.locator("mark").allTextContents()).toEqual(["{{Customer Name}}"]);
  await run();
  await until("Completed");

  await press(playground, "Add to the prompt as an example");
  await expectValue(field(field(editor, "Message 2"), "Text")).toBe(String.raw`Hi \{{first_name}}`);
  expect(await variables.count()).toBe(1);
  await checkScreen(page, "braces");
  await run();
  await said("Assistant").getByText("Again").waitFor();
  const asked = "Dear Ann, keep {{this}} and {{#each}}";
  expect(requests[1].messages.map(({ content }) => content)).toEqual([asked, "Hi {{first_name}}", asked]);
});

test("a suite names the version that passed, and a namesake gets nothing of it", async ({ page, toolroom }) => {
  const { message, run, until, save } = await openPrompt(page, toolroom);
  await field(message(1), "Text").fill("Say hello");
  await run();
  await until("Completed");
  await save(2);
  const { items } = await toolroom.api<{ items: { id: string }[] }>("GET /runs");
  await toolroom.api("POST /suite-recordings", { name: "greeting", runs: [items[0].id] });
  await toolroom.api("POST /suite-checks?wait=5m", { suite: "greeting" });
  const saved = await toolroom.api<{ id: string }>("POST /runs?wait=5m", { prompt: "trip" });
  await toolroom.api("PUT /prompts/trip/labels/production", { version: 2 });
  const fields = [llmField("answer", "trip")];
  await toolroom.api("POST /pipelines", {
    name: "letters",
    inputs: ["q"],
    nodes: [{ id: "n", kind: "subtask", fields }],
  });
  const document = await savedDocument(toolroom);
  await toolroom.api("POST /prompts", { ...document, model: scripted });
  await scriptModel(toolroom, ["Hello"]);

  await page.goto("/suites");
  await expectText(row(page, "greeting")).toMatch(/now at v3.*Passed.*trip v2 on demo\/scripted/s);
  await checkScreen(page, "suite-versions");

  await page.goto("/prompts/trip/versions");
  await press(page, "Add label");
  const suites = page.getByRole("region", { name: "Suites" });
  await press(suites, "Run");
  await suites.getByText("1 of 1 case passed").waitFor();
  await checkScreen(page, "label-other-model");
  await press(suites, "Run on this version's");
  await suites.getByText("It ran on demo/scripted").waitFor({ state: "hidden" });

  await page.goto("/prompts/trip");
  await choose(page, "More actions", "Delete prompt");
  await expectText(page.getByRole("dialog")).toMatch(
    /trip@production.*suite greeting.*answer of the pipeline letters/s,
  );
  await checkScreen(page, "delete-prompt");
  await submit(page, "Delete");
  await page.goto("/suites");
  await expectText(row(page, "greeting")).toContain("trip is deleted");

  await toolroom.api("POST /prompts", document);
  await page.reload();
  await expectText(row(page, "greeting")).toMatch(/now at v1.*Not checked/s);
  await page.goto(`/runs/${saved.id}`);
  await page.getByText("trip · v2 · deleted").waitFor();
  expect(await page.getByRole("link", { name: "Open in Playground" }).count()).toBe(0);
});

test("a suite with its own copy says so, and a label names its suites", async ({ page, toolroom }) => {
  const prompt = { name: "trip", model: "demo/scripted", messages: asking("Where is order") };
  const cases = [{ name: "any" }];
  await toolroom.api("POST /prompts", prompt);
  await toolroom.api("PUT /prompts/trip/labels/production", { version: 1 });
  await toolroom.api("POST /suites", { name: "frozen", prompt, cases });
  await toolroom.api("POST /suites", { name: "released", prompt: "trip@production", cases });
  await toolroom.api("POST /suites", { name: "smoke", prompt: "trip@production", cases });
  await toolroom.api("PUT /suites/smoke/labels/nightly", { version: 1 });
  await toolroom.api("POST /suites", { name: "smoke", prompt, cases });

  await page.goto("/suites/frozen");
  await page.getByText("This suite does not test the saved prompt trip").waitFor();
  await checkScreen(page, "suite-own-copy");
  await press(page, "Test the saved prompt");
  await submit(page, "Save");
  await page.getByText("Tests trip on demo/scripted").waitFor();

  await page.goto("/prompts/trip/versions");
  await press(page, "Remove the label production");
  const dependents = page.getByRole("dialog").getByRole("listitem");
  await expect.poll(() => dependents.allTextContents()).toEqual(["The suite released", "The suite smoke@nightly"]);
  await checkScreen(page, "remove-label");

  const run = await toolroom.api<{ id: string }>("POST /runs?wait=5m", { prompt: "trip", variables: { number: 17 } });
  for (const path of [`/prompts/trip?run=${run.id}`, `/runs/${run.id}`]) {
    await page.goto(path);
    await page.getByText('Warning: nothing in the prompt reads the variable "number".').waitFor();
  }
  await checkScreen(page, "run-warning");
});
