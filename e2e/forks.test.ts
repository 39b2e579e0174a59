import { asking, calling, llmField } from "./documents";
import { openTask } from "./explorer";
import { checkScreen, choose, expect, expectText, expectValue, field, press, startBackend, test } from "./harness";
import { scripted, scriptModel } from "./workbench/model";
import { openPrompt, weatherTool, workbench } from "./workbench/page";

const ask = (location: string) => calling("get_weather", { location });

test("a failed row is forked at round 2 with another prompt, and its backend hears nothing", async ({
  page,
  toolroom,
}) => {
  const backend = await startBackend(({ body }) => ({ ...JSON.parse(body), celsius: 4 }));
  const asked = await scriptModel(
    toolroom,
    ...[[ask("Oslo")], [ask("Bergen")], [ask("Tromsø")], 400],
    ...[[ask("Tromsø")], ["All three have 4 °C."]],
    ...[[ask("Bodø")], ["Bodø has sleet."]],
  );
  const tools = [weatherTool({ request: { method: "post", url: backend.url } })];
  const prompt = { model: scripted, messages: asking("Weather in {{land}}?"), tools };
  const nodes = [{ id: "draft", kind: "subtask", fields: [llmField("note", prompt)] }];
  await toolroom.api("POST /pipelines", { name: "trips", inputs: ["land"], nodes });
  await toolroom.api("POST /pipelines/trips/tasks?wait=5m", [{ land: "Norway" }]);
  expect(backend.requests).toHaveLength(3);

  await page.goto("/pipelines/trips");
  const task = await openTask(page, 1);
  await task.getByRole("link", { name: "Fork" }).click();
  const { editor, playground, message, said, run, until } = workbench(page);
  await expectValue(field(playground, "land")).toBe("Norway");
  await field(playground, "Go on from").selectOption("After round 2");
  await expect.poll(() => said("Tool").count()).toBe(2);
  await message(1).locator("textarea").fill("Briefly, the weather in {{land}}?");
  await playground.getByText("Live", { exact: true }).click();
  await playground.getByText("Writes will be sent").waitFor();
  await checkScreen(page, "fork");
  await playground.getByText("Recorded", { exact: true }).click();
  await page.keyboard.press("ControlOrMeta+Enter");
  await until("Completed");
  expect(asked).toHaveLength(6);
  expect(asked[4].messages[0].content).toBe("Briefly, the weather in Norway?");
  expect(asked[4].messages.filter(({ role }) => role === "tool")).toHaveLength(2);

  await playground.getByRole("link", { name: "Compare" }).click();
  await page.getByText("Changed: prompt").waitFor();
  await page.reload();
  await page.getByText("First difference, in turn 4").waitFor();
  const marked = (name: string) => page.getByRole("region", { name, exact: true }).locator("[data-marked]");
  await expectText(marked("Original")).toContain("the script says no");
  await expectText(marked("Fork")).toContain("All three have 4 °C.");
  await press(page, "Show");
  await checkScreen(page, "comparison");

  // The changes are still there. With another result, the model makes a call that the recording lacks.
  await page.goBack();
  await until("Completed");
  await choose(editor, "Change a result", "Bergen");
  await field(editor, "Result of get_weather in round 2").fill("Try Bodø");
  await run();
  await press(playground, "Add Response");
  await field(playground, "Response").fill("Sleet");
  await run();
  await playground.getByText("First difference, in turn 2: the result of get_weather").waitFor();
  await until("Completed");
  expect(asked[6].messages[0].content).toContain("Briefly");
  expect(asked[6].messages.at(-1)?.content).toBe("Try Bodø");
  await playground.getByRole("link", { name: "Open run" }).click();
  await page.getByText("with 2 rounds kept").waitFor();
  await checkScreen(page, "run-of-a-fork");
  expect(backend.requests).toHaveLength(3);
});

test("four versions and models run side by side", async ({ page, toolroom }) => {
  await scriptModel(toolroom, [ask("Oslo")], ["It rains."], ["It will clear."]);
  const about = (content: string) => ({ messages: asking(content), tools: [] });
  await toolroom.api("POST /prompts", { name: "trip", model: "demo/scripted", ...about("Old {{city}}?") });
  await openPrompt(page, toolroom, about("New {{city}}?"));
  await page.getByRole("link", { name: "Side by side" }).click();
  const column = (n: number) => page.getByRole("region", { name: `Column ${n}` });
  await press(page, "Add a column");
  await press(page, "Add a column");
  expect(await page.getByRole("button", { name: "Add a column" }).isDisabled()).toBe(true);
  await field(column(4), "Model").fill(scripted);
  await field(page, "city").fill("Oslo");
  await press(page, "Run");
  for (const n of [1, 2, 3, 4]) {
    await column(n).getByText("Completed").waitFor();
    await expectText(column(n)).toContain(n === 2 ? "Old Oslo?" : "New Oslo?");
  }
  await field(page, "Message").fill("And tomorrow?");
  await field(page, "Message").press("Enter");
  await column(4).getByText("It will clear.").waitFor();
  await column(1).getByRole("article", { name: "User message" }).getByText("And tomorrow?").waitFor();
  await checkScreen(page, "side-by-side");
  await press(page, "Remove Column 3");
  await press(page, "Add a column");
  await expectText(column(4)).toContain("Replies skip this column, as it has not run yet");
  await checkScreen(page, "side-by-side-skipped");

  await column(3).getByRole("link", { name: "Compare" }).click();
  await page.getByText("Changed: model").waitFor();
  await expectText(page.getByRole("region", { name: "Changes" }).first()).toContain("get_weather");
});

test("side by side, a write waits for approval in each column", async ({ page, toolroom }) => {
  const backend = await startBackend(() => ({ celsius: 4 }));
  await scriptModel(toolroom, [ask("Oslo")], [ask("Oslo")], ["It rains."]);
  const tools = [weatherTool({ request: { method: "post", url: backend.url } })];
  await openPrompt(page, toolroom, { model: scripted, messages: asking("Oslo?"), tools });
  await page.getByRole("link", { name: "Side by side" }).click();
  await page.getByText("A write waits for your approval").waitFor();
  await press(page, "Run");
  const column = (n: number) => page.getByRole("region", { name: `Column ${n}` });
  for (const n of [1, 2]) {
    await expectText(column(n)).toContain("Its run holds every write");
  }
  expect(backend.requests).toHaveLength(0);
  await checkScreen(page, "side-by-side-writes");

  await press(column(1), "Approve");
  await column(1).getByText("It rains.").waitFor();
  expect(backend.requests).toHaveLength(1);
});
