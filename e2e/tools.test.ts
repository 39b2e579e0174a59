import {
  checkScreen,
  choose,
  discard,
  expect,
  expectText,
  expectToast,
  expectValue,
  field,
  fill,
  press,
  startBackend,
  submit,
  test,
} from "./harness";
import { openPrompt, pasteTool, weatherTool } from "./workbench/page";

test("a project tool is written in the form, tested, saved and linked", async ({ page, toolroom }) => {
  const backend = await startBackend(({ body }) => ({ asked: JSON.parse(body) }));
  await page.goto("/tools");
  await page.getByText("No project tools yet").waitFor();
  await checkScreen(page, "tools-empty");
  await page.getByRole("link", { name: "Add Tool" }).click();
  const dialog = page.getByRole("dialog");

  await field(dialog, "Name").fill("get_weather");
  await press(dialog, "Add parameter");
  await field(dialog, "Parameter name").fill("location");
  await field(dialog, "Required").check();
  await expectText(field(dialog, "Tool JSON")).toMatch(/"required": \[\s+"location"/);
  await press(dialog, "Save tool");
  await expectText(dialog.getByRole("alert")).toContain("is required");
  await expectText(dialog.locator(".cm-lintRange-error")).toContain('"description"');
  await checkScreen(page, "tool-fault");
  await field(dialog, "Description").fill("Get the current weather");

  await field(dialog, "Send an HTTP request").check();
  await field(dialog, "Method").selectOption("post");
  await field(dialog, "URL").fill(backend.url);
  await press(dialog, "Add header");
  await field(dialog, "Header name").fill("X-API-Key");
  await field(dialog, "Header value").fill("a-typed-key");
  await field(dialog, "Retry on a schedule").check();
  await field(dialog, "Max attempts").fill("2");
  await field(dialog, "Test arguments").fill('{"location": "Oslo"}');
  await press(dialog, "Test");
  await expectText(field(dialog, "Test result")).toMatch(/OK[\s\S]*"location": "Oslo"/);
  expect(backend.requests[0].headers["x-api-key"]).toBe("a-typed-key");
  await checkScreen(page, "tool-test");
  await submit(page, "Save tool");
  expect(await toolroom.api("GET /tools/get_weather")).toMatchObject({
    request: {
      method: "post",
      headers: { "X-API-Key": expect.stringContaining("{{secrets.") },
      retry: { maxAttempts: 2 },
    },
  });
  await checkScreen(page, "tools");

  const { editor, tool, said, run, until, save } = await openPrompt(page, toolroom);
  await choose(editor, "Add Tool", "Link a project tool");
  await field(dialog, "get_weather").check();
  await checkScreen(page, "editor-link");
  await submit(page, "Link");
  await save(2);

  await tool("get_weather").click();
  await field(dialog, "URL").fill(`${backend.url}/v2`);
  await submit(page, "Save tool");
  await editor.getByText("Version 2 keeps an older copy of get_weather").waitFor();
  await run();
  await until("Completed");
  await expectText(said("Tool")).toContain("asked");
  expect(backend.requests[1].url.pathname).toBe("/v2");
});

test("the JSON view converts other APIs' tools, and marks its errors", async ({ page }) => {
  await page.goto("/tools?add=true");
  const dialog = page.getByRole("dialog");
  const { description, parameters } = weatherTool().definition.schema;
  for (const [name, tool] of Object.entries({
    openai: { type: "function", function: { name: "openai", description, parameters } },
    anthropic: { name: "anthropic", description, input_schema: parameters },
    mcp: { name: "mcp", description, inputSchema: parameters },
  })) {
    await pasteTool(page, tool);
    await expectValue(field(dialog, "Name")).toBe(name);
    await expectValue(field(dialog, "Parameter name")).toBe("location");
    await expectText(field(dialog, "Tool JSON")).toContain('"definition"');
  }

  await pasteTool(page, weatherTool({ request: { method: "fetch", url: "http://127.0.0.1" } }));
  await expectText(dialog.locator(".cm-lintRange-error")).toBe('"method": "fetch"');
  await pasteTool(page, '{"name": oops');
  await expectText(dialog.getByRole("status")).toContain("This is not JSON");

  await page.keyboard.press("Escape");
  await submit(page, "Keep editing");
  await expectText(field(dialog, "Tool JSON")).toBe('{"name": oops');
});

test("a save replaces no tool unasked, and a tool is deleted", async ({ page, toolroom }) => {
  await toolroom.api("POST /tools", weatherTool());
  await page.goto("/tools?add=true");
  const dialog = page.getByRole("dialog");
  await pasteTool(page, weatherTool());
  await press(dialog, "Save tool");
  await expectText(dialog.getByRole("alert")).toContain("another tool of this name");
  await discard(page);

  await page.getByRole("link", { name: "get_weather", exact: true }).click();
  await field(dialog, "Description").fill("Mine");
  await toolroom.api("POST /tools", weatherTool({ approval: true }));
  await press(dialog, "Save tool");
  await expectText(dialog.getByRole("alert")).toContain("Someone else has changed");
  await submit(page, "Save tool");
  await page.getByRole("cell", { name: "Mine" }).waitFor();

  await press(page, "Delete get_weather");
  await submit(page, "Delete");
  await page.getByText("No project tools yet").waitFor();
});

test("Back and Cancel ask before typed work is lost", async ({ page }) => {
  await page.goto("/tools");
  await page.getByRole("link", { name: "Add Tool" }).click();
  await fill(page, { Name: "half_done" });
  await page.evaluate(() => history.back());
  await submit(page, "Keep editing");
  await press(page, "Cancel");
  await submit(page, "Keep editing");
  await expectValue(field(page, "Name")).toBe("half_done");
  await page.evaluate(() => history.back());
  await submit(page, "Discard");
  await page.waitForURL("/tools");
});

test("a key in a path becomes a secret, which can be made plain or allowed at another host", async ({
  page,
  toolroom,
}) => {
  const key = "Zq81LmW0pXc7RtY2bNv5Kd";
  const echo = ({ url }: { url: URL }) => ({ path: url.pathname });
  const [first, second] = [await startBackend(echo), await startBackend(echo)];
  const open = () => page.getByRole("link", { name: "get_weather", exact: true }).click();
  await toolroom.api("POST /tools", weatherTool({ request: { method: "get", url: first.url } }));
  await page.goto("/tools");

  await open();
  const checked = page.waitForResponse(/checks\/tool/);
  await fill(page, { URL: `${first.url}/hooks/${key.slice(0, -1)}` });
  await checked;
  await fill(page, { URL: `${first.url}/hooks/${key}` });
  await submit(page, "Save tool");
  await expectToast(page, "A key is kept as the secret GET_WEATHER_PATH_2_");
  expect(await toolroom.api("GET /secrets"), "a half-typed key is none").toMatchObject({ items: { length: 1 } });

  await open();
  await page.getByText("Secret or plain", { exact: true }).click();
  await field(page, "Path segment 2").selectOption("Plain");
  await checkScreen(page, "tool-marks");
  await submit(page, "Save tool");
  await open();
  await expectValue(field(page, "URL")).toBe(`${first.url}/hooks/${key}`);
  await page.getByText("Secret or plain (1 marked)").click();
  await field(page, "Path segment 2").selectOption("Secret");
  await submit(page, "Save tool");

  await open();
  await fill(page, { URL: (await field(page, "URL").inputValue()).replace(first.url, second.url) });
  await page.getByText(`The secret may not be sent to ${second.url}`).scrollIntoViewIfNeeded();
  await checkScreen(page, "tool-moved");
  await press(page, "Allow this host");
  await fill(page, { Value: key });
  await submit(page, "Save");
  await page.getByText("The secret may not be sent").waitFor({ state: "detached" });
  await fill(page, { "Test arguments": '{"location": "Oslo"}' });
  await press(page, "Test");
  await expectText(field(page, "Test result")).toContain("/hooks/[redacted]");
  expect(second.requests[0].url.pathname).toBe(`/hooks/${key}`);
});
