import { asking } from "./documents";
import { checkScreen, expect, expectValue, field, fill, mcpServer, press, startBackend, submit, test } from "./harness";
import { scripted, scriptModel } from "./workbench/model";
import { openPrompt, savedDocument, weatherTool } from "./workbench/page";

test("a dialog asks before it loses what was typed, whichever way it is left", async ({ page }) => {
  await page.goto("/settings/projects");
  await page.getByRole("link", { name: "Secrets" }).click();
  await press(page, "Add secret");
  const dialog = page.getByRole("dialog", { name: "Add secret" });
  const question = page.getByRole("dialog", { name: "Discard your changes?" });
  await field(dialog, "Name").fill("WEATHER_KEY");

  await page.mouse.click(5, 5);
  const waysOut = [
    () => page.keyboard.press("Escape"),
    () => press(dialog, "Cancel"),
    () => press(dialog, "Close"),
    () => page.evaluate(() => history.back()),
  ];
  for (const leave of waysOut) {
    await leave();
    await submit(page, "Keep editing");
    await expectValue(field(dialog, "Name")).toBe("WEATHER_KEY");
    await expect.poll(() => page.url()).toContain("/settings/secrets");
  }

  await page.evaluate(() => history.back());
  await question.waitFor();
  await checkScreen(page, "discard-question");
  await submit(page, "Discard");
  await page.getByRole("table", { name: "Projects" }).waitFor();

  await press(page, "Add project");
  await field(page, "Name").fill("support");
  await field(page, "Name").fill("");
  await submit(page, "Cancel");
});

test("a run's page keeps a typed response, and asks before it loses edited arguments", async ({ page, toolroom }) => {
  await scriptModel(
    toolroom,
    ["get_weather", "book"].map((call) => ({ call, with: '{"location":"Oslo"}' })),
  );
  const backend = await startBackend(() => ({}));
  const book = weatherTool({ request: { method: "post", url: backend.url }, approval: true }, "book");
  const prompt = { model: scripted, messages: asking("Go"), tools: [weatherTool(), book] };
  const run = await toolroom.api<{ id: string }>("POST /runs?wait=30s", { prompt });
  await page.goto(`/runs/${run.id}`);
  await press(page.getByRole("region", { name: "Tool call get_weather" }), "Add Response");
  await field(page, "Response").fill("Sleet");
  await press(page, "Edit");
  await field(page, "Arguments").fill('{"location": "Bergen"}');

  const tools = page.getByRole("link", { name: "Tools", exact: true });
  await tools.click();
  await submit(page, "Keep editing");
  await expectValue(field(page, "Arguments")).toContain("Bergen");
  await tools.click();
  await submit(page, "Discard");
  await page.getByRole("heading", { name: "Tools", exact: true }).waitFor();
  await page.goBack();
  await expectValue(field(page, "Response")).toBe("Sleet");
});

test("a choice that is switched and back keeps what was typed under it", async ({ page, toolroom }) => {
  const server = await startBackend(mcpServer([{ name: "search" }, { name: "close" }]));
  await toolroom.api("POST /endpoints", { name: "tracker", kind: "mcp", url: server.url });
  const response_format = { type: "json_schema", schema: { type: "object", required: ["sky"] } };
  const request = { method: "get", url: server.url, retry: { maxAttempts: 7 } };
  const bench = await openPrompt(page, toolroom, { settings: { response_format }, tools: [weatherTool({ request })] });

  await bench.editor.getByText("Model settings").click();
  await field(page, "Response format").selectOption("text");
  await field(page, "Response format").selectOption("json_schema");

  await bench.tool("get_weather").click();
  await fill(page, { "Allowed values": "Oslo, Lima" });
  await field(page, "Type").selectOption("number");
  await field(page, "Type").selectOption("string");
  for (const name of ["Retry on a schedule", "Send an HTTP request"]) {
    await field(page, name).uncheck();
    await field(page, name).check();
  }
  await submit(page, "Apply");

  await press(page, "Add Binding");
  await field(page, "Endpoint").selectOption("tracker");
  await field(page, "Specific tools").check();
  await page.getByRole("checkbox", { name: "search" }).check();
  await field(page, "All tools").check();
  await field(page, "Specific tools").check();
  await submit(page, "Apply");

  await bench.save(2);
  const parameters = { properties: { location: { enum: ["Oslo", "Lima"] } } };
  expect(await savedDocument(toolroom)).toMatchObject({
    settings: { response_format },
    tools: [{ request, definition: { schema: { parameters } } }],
    bindings: [{ endpoints: [{ tools: ["search"] }] }],
  });
});
