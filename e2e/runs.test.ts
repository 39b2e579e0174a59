import { asking, calling } from "./documents";
import { checkScreen, expect, expectText, expectValue, field, filter, press, startBackend, test } from "./harness";
import { gate, scripted, scriptModel } from "./workbench/model";
import { weatherTool } from "./workbench/page";

test("runs are listed and filtered, and a waiting one is answered on its page", async ({ page, toolroom }) => {
  await page.goto("/runs");
  await page.getByText("No runs yet").waitFor();
  await checkScreen(page, "runs-empty");

  await scriptModel(toolroom, 400);
  const messages = asking("What is the weather in Oslo?");
  for (const prompt of [
    "weather",
    { name: "refused", model: scripted, messages },
    { name: "manual", model: "demo/scripted", messages, tools: [weatherTool()] },
  ]) {
    await toolroom.api("POST /runs?wait=30s", { prompt, variables: { city: "Oslo" } });
  }
  await page.reload();
  const names = () => page.getByRole("table").getByRole("link").allInnerTexts();
  await expect.poll(names).toEqual(["manual", "refused", "weather"]);
  await checkScreen(page, "runs");

  await field(page, "Model").selectOption(scripted);
  await expect.poll(names).toEqual(["refused"]);
  await field(page, "Prompt").selectOption("weather");
  await page.getByText("No run matches").waitFor();
  await press(page, "Clear filters");
  await expectValue(field(page, "Model")).toBe("");
  await filter(page, "Started", "hour");
  await filter(page, "Status", "waiting");
  await page.reload();
  await expect.poll(names).toEqual(["manual"]);

  await page.getByRole("link", { name: "manual" }).click();
  await press(page, "Add Response");
  await field(page, "Response").fill("Sleet");
  await press(page, "Continue");
  await page.getByText("Completed").waitFor();
  await expectText(page.getByRole("article", { name: "Assistant message" }).last()).toContain("Sleet");

  await page.goto("/runs/run_missing");
  await page.getByText("Not found").first().waitFor();
});

test("a run's timeline shows its turns, and its calls side by side", async ({ page, toolroom }) => {
  const [both, seen] = [gate(), gate()];
  const backend = await startBackend(async ({ url }) => {
    if (backend.requests.length === 2) {
      both.open();
    }
    await seen.opened;
    return { location: url.searchParams.get("location"), celsius: 4 };
  });
  const calls = ["Oslo", "Bergen"].map((location) => calling("get_weather", { location }));
  await scriptModel(toolroom, ["Let me look.", ...calls], ["Both have 4 °C."]);
  const tools = [weatherTool({ request: { method: "get", url: backend.url } })];
  await toolroom.api("POST /prompts", {
    name: "trip",
    model: scripted,
    messages: asking("{{ask}}"),
    tools,
  });
  const { id } = await toolroom.api<{ id: string }>("POST /runs", {
    prompt: "trip",
    variables: { ask: "Oslo or Bergen?" },
  });
  await both.opened;

  await page.goto(`/runs/${id}`);
  const steps = page.getByRole("list", { name: "Timeline" }).getByRole("button");
  await expect.poll(() => steps.count()).toBe(3);
  seen.open();
  await page.getByText("Completed").waitFor();
  expect((await steps.allInnerTexts()).map((text) => text.split("\n")[0])).toEqual([
    "Turn 1",
    "get_weather",
    "get_weather",
    "Turn 2",
  ]);

  const bars = await steps
    .locator("[style]")
    .evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().toJSON()));
  const [, oslo, bergen, answer] = bars;
  expect(Math.max(oslo.left, bergen.left)).toBeLessThan(Math.min(oslo.right, bergen.right));
  expect(answer.left).toBeGreaterThan(Math.max(oslo.left, bergen.left));
  await expectText(page.locator("dl")).toMatch(/trip · v1[\s\S]*2,000 in, 40 out[\s\S]*\$0\.0044/);
  await expectText(page.getByRole("figure", { name: "Variables" })).toContain("Oslo or Bergen?");
  await checkScreen(page, "run");

  await page.getByRole("link", { name: "Open in Playground" }).click();
  await page.getByRole("region", { name: "Playground" }).getByText("Both have 4 °C.").waitFor();
});
