import { asking, llmField } from "./documents";
import { chooseFile } from "./explorer";
import { checkScreen, expect, expectFault, expectText, field, fill, press, row, submit, test } from "./harness";
import { scriptModel } from "./workbench/model";

test("a model's price and window say where they are from, wherever they are shown", async ({ page, toolroom }) => {
  await scriptModel(toolroom);
  await toolroom.api("POST /prompts", { name: "trip", model: "local/gpt-5-mini", messages: asking("Visit {{city}}") });
  const fields = [llmField("plan", "trip"), llmField("note", { model: "local/qwen3", messages: asking("{{plan}}") })];
  await toolroom.api("POST /pipelines", {
    name: "trips",
    inputs: ["city"],
    nodes: [{ id: "a", kind: "subtask", fields }],
  });
  const listed = /\$0\.25 in and \$2 out for a million tokens, from the built-in table \(OpenAI, catwalk v/;

  await page.goto("/prompts/trip");
  await expectText(page.getByRole("main")).toMatch(listed);

  await page.goto("/pipelines/trips");
  await press(page, "Upload rows");
  await chooseFile(page, "city\nOslo\n");
  await fill(page, { "Budget in dollars": "5" });
  await expectText(page.getByRole("dialog")).toMatch(listed);
  await page.getByText("local/qwen3 has no price").waitFor();
  await checkScreen(page, "budget-prices");

  await page.goto("/settings");
  await press(row(page, "local"), "Edit");
  await fill(page, { "Model id": "gpt-5-mini", "Cache write": "2.5" });
  await press(page, "Add model");
  const takes = page.getByRole("group", { name: "Windows and images" });
  await fill(takes, { "Model id": "qwen3", "Window in tokens": "32" });
  await field(takes, "Takes images").selectOption("No");
  await press(page, "Save");
  await expectFault(field(takes, "Window in tokens"), "100");
  await checkScreen(page, "provider-models");
  await fill(takes, { "Window in tokens": "32768" });
  await submit(page, "Save");
  expect(await toolroom.api("GET /providers/local")).toMatchObject({
    models: { qwen3: { context_window: 32768, images: false } },
    prices: { "gpt-5-mini": { input: 2, cache_write: 2.5, output: 10 } },
  });

  await press(row(page, "local"), "Prices");
  await expectText(row(page, "gpt-5-mini")).toMatch(
    /\$2\s+Your setting\s+\$2\s+\$2\.50\s+\$10\s+400,000\s+Built-in table/,
  );
  await expectText(row(page, "qwen3")).toMatch(/Unknown.*32,768\s+Your setting\s+No\s+Your setting/s);
  await checkScreen(page, "provider-prices");
});
