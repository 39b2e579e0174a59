import type { Locator, Page } from "playwright-core";
import { buildPipeline, openItem, publish } from "./builder";
import { asking } from "./documents";
import { uploadCSV } from "./explorer";
import {
  checkScreen,
  choose,
  downloaded,
  expect,
  expectText,
  expectToast,
  field,
  fill,
  mcpServer,
  press,
  startBackend,
  storedText,
  submit,
  test,
} from "./harness";

const replies = {
  name: "replies",
  inputs: ["question"],
  nodes: [
    {
      id: "draft",
      kind: "subtask",
      next: "route",
      fields: [
        { name: "tone", type: "select", source: "input", options: ["calm", "upset"] },
        { name: "team", type: "short_text", source: "static", value: "support" },
      ],
    },
    { id: "route", kind: "gate", branches: [{ when: 'tone == "upset"', next: "check" }] },
    { id: "check", kind: "review", on_fail: "draft" },
  ],
};

const card = (page: Page, name: string) => page.getByRole("group", { name, exact: true });

/** Runs in a page, and collects in `positions` where each frame has shown the first node's card. */
function recordPositions() {
  const { positions } = Object.assign(window, { positions: new Set() });
  requestAnimationFrame(function look() {
    const card = document.querySelector(".react-flow__node-node");
    if (card?.checkVisibility({ visibilityProperty: true })) {
      positions.add(Math.round(card.getBoundingClientRect().x));
    }
    requestAnimationFrame(look);
  });
}

/** Drags an edge from the foot of one card to the top of another. */
async function connect(from: Locator, to: Locator) {
  const { mouse } = from.page();
  await from.locator('[data-handleid="next"]').hover();
  await mouse.down();
  await to.hover({ position: { x: 108, y: 12 } });
  await to.locator('[data-handleid="in"].valid').waitFor();
  await mouse.up();
}

/** Selects a card, and presses a key on it. */
async function pressOn(card: Locator, key: string) {
  await card.click();
  await card.and(card.page().locator(".selected:focus")).press(key);
}

test("a pipeline is built by clicking, and its LLM field is tried on a row", async ({ page, toolroom }) => {
  const server = await startBackend(mcpServer([{ name: "lookup", call: () => "It has shipped." }]));
  await toolroom.api("POST /endpoints", { name: "shop", kind: "mcp", url: server.url });
  await page.goto("/pipelines");
  await page.getByText("No pipelines yet").waitFor();
  await checkScreen(page, "pipelines-empty");

  const message = "Find {{order}}";
  await buildPipeline(page, { name: "orders", input: "order", message, endpoints: ["shop"], toolHistory: true });
  const prompt = { bindings: [{ endpoints: [{ endpoint: "shop" }] }] };
  expect(await toolroom.api("GET /pipelines/orders")).toMatchObject({
    document: {
      inputs: [{ name: "order" }],
      nodes: [
        { next: "review", fields: [{ name: "answer", tool_history: true, prompt }, { source: "input" }] },
        { id: "review", on_fail: "subtask" },
      ],
    },
  });

  await card(page, "Subtask subtask").click();
  await openItem(page, "answer");
  await fill(page, { order: "A-17" });
  await press(page, "Try");
  const trial = page.getByRole("region", { name: "Trial" });
  await trial.getByText("Find A-17", { exact: true }).waitFor();
  await trial.getByText("Completed").waitFor();
  await expectText(trial).toContain("It has shipped.");

  await page.getByRole("region", { name: "Messages" }).getByRole("textbox").last().fill("{{nothing}}");
  await page.getByRole("alert").getByText("{{nothing}} is neither an input").waitFor();
  await checkScreen(page, "builder-llm-field");
  await press(page, "Add 1 input");
  await field(trial, "nothing").waitFor();
});

test("faults are marked, renames keep references, and tasks move to the new version", async ({ page, toolroom }) => {
  await toolroom.api("POST /pipelines", replies);
  await page.goto("/pipelines/replies/builder");
  await uploadCSV(page, "question\nWhere is it?\nIs it red?\n");
  await page.getByRole("link", { name: "Builder" }).click();

  await card(page, "Gate route").press("Enter");
  await fill(page, { When: "mood == 1" });
  await card(page, "Gate route").getByText("1 fault").waitFor();
  await checkScreen(page, "builder-gate");
  await page.reload();
  await choose(page, "1 fault", "undeclared reference");
  await fill(page, { When: 'tone == "calm"' });

  await card(page, "Subtask draft").click();
  await openItem(page, "tone");
  await fill(page, { Name: "mood", Options: "calm\nupset\nglad" });
  await page.getByRole("region", { name: "Preview" }).getByLabel("mood").selectOption("glad");
  await checkScreen(page, "builder-input-field");
  await press(page, "Back to the node");
  await card(page, "Review check").click();
  await fill(page, { ID: "audit", "Max reworks": "1" });
  await page.getByRole("switch", { name: "Not for the task's other reviewers" }).check();

  await toolroom.api("POST /pipelines", { ...replies, description: "Changed elsewhere" });
  await press(page, "Publish");
  await submit(page, "Publish mine as version 3");
  await submit(page, "Move tasks");
  await expectToast(page, "Moved 2 tasks to version 3");
  expect(await toolroom.api("GET /pipelines/replies")).toMatchObject({
    document: {
      nodes: [{}, { branches: [{ when: 'mood == "calm"', next: "audit" }] }, { max_reworks: 1, new_reviewer: true }],
    },
  });

  await page.getByRole("link", { name: "Versions" }).click();
  await page.getByRole("link", { name: "Version 2" }).click();
  await page.getByRole("heading", { name: "Version 2" }).waitFor();
  await page.getByText("description: Changed elsewhere").waitFor();
  await checkScreen(page, "builder-versions");
  await press(page, "Open as a draft");
  await card(page, "Review check").waitFor();

  // The second time there is a draft to lose.
  await page.goto("/pipelines/replies/versions?version=1");
  await press(page, "Open as a draft");
  await page.getByRole("dialog", { name: "Replace your draft with version 1?" }).waitFor();
  await checkScreen(page, "builder-replace-draft");
  await submit(page, "Replace the draft");
  await page.waitForURL(/builder/);
});

test("the canvas connects, moves and deletes nodes, and a viewer only reads", async ({ page, member, toolroom }) => {
  await toolroom.api("POST /pipelines", replies);
  const viewer = await member("viewer");
  await viewer.goto("/pipelines/replies/builder");
  await card(viewer, "Review check").waitFor();
  expect(await viewer.getByRole("button", { name: /Add|Remove/ }).count()).toBe(0);
  await card(viewer, "Review check").click();
  expect(await field(viewer, "On fail").isDisabled()).toBe(true);
  expect(await viewer.getByRole("button", { name: /Publish|Add|Delete/ }).count()).toBe(0);
  await viewer.close();

  await page.addInitScript(recordPositions);
  await page.goto("/pipelines/replies/builder");
  await card(page, "Subtask draft").hover();
  expect(await page.evaluate("positions.size"), "a card is first seen where it stays").toBe(1);
  await connect(card(page, "Subtask draft"), card(page, "Review check"));
  await card(page, "Gate route").getByText("1 fault").waitFor();
  await pressOn(card(page, "Gate route"), "Delete");
  await submit(page, "Delete");
  await pressOn(card(page, "Review check"), "ArrowRight");
  await publish(page, 2);
  const position = { x: 5, y: expect.any(Number) };
  expect(await toolroom.api("GET /pipelines/replies")).toMatchObject({
    document: { nodes: [{ next: "check" }, { id: "check", position }] },
  });
});

test("a prompt becomes a pipeline, which is exported, imported and deleted", async ({ page, toolroom }) => {
  await page.goto("/prompts/weather");
  await choose(page, "More actions", "Use in a pipeline");
  await press(page, "Create pipeline");
  await card(page, "Subtask subtask").waitFor();
  await checkScreen(page, "builder");
  const yaml = await downloaded(page, () => choose(page, "More actions", "Export as YAML"));
  expect(yaml).toContain("prompt: weather@1");

  const messages = asking("Is it cold in {{city}}?");
  await toolroom.api("POST /prompts", { name: "weather", model: "demo/scripted", messages });
  await page.reload();
  await openItem(page, "subtask");
  await openItem(page, "answer");
  await page.getByText("The prompt has a newer version").waitFor();
  await checkScreen(page, "builder-newer-prompt");
  await press(page, "Use v2");
  await publish(page, 2);
  expect(JSON.stringify(await toolroom.api("GET /pipelines/weather"))).toContain("weather@2");

  const tool = {
    type: "function",
    definition: { schema: { name: "lookup", description: "Finds an order.", parameters: { type: "object" } } },
    request: {
      type: "http",
      method: "get",
      url: "http://127.0.0.1/",
      headers: { Authorization: "Bearer sesame-1234" },
    },
  };
  const prompt = { model: "demo/scripted", messages: asking("Hello"), tools: [tool] };
  await choose(page, "More actions", "Import YAML");
  await fill(page, { "Pipeline document": yaml.replace("weather@1", "missing") });
  await press(page, "Import");
  await page.getByText('there is no saved prompt "missing"').waitFor();
  await fill(page, { "Pipeline document": yaml.replace("weather@1", JSON.stringify(prompt)) });
  await submit(page, "Import");
  await expect.poll(() => storedText(page)).toContain("{{secrets.");
  expect(await storedText(page)).toContain("lookup");
  expect(await storedText(page)).not.toContain("sesame");

  await choose(page, "More actions", "Delete pipeline");
  await press(page, "Delete");
  await page.getByText("No pipelines yet").waitFor();
  await expect.poll(() => storedText(page)).not.toContain("lookup");
});
